"""PostgreSQL: any number of processes. They write one at a time, so every rule of the store holds as on SQLite."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from sqlalchemy import Connection, Engine, MetaData, create_engine

from collectors.errors import Failure
from registry.store.dialects import DATABASE_FILE
from registry.store.dialects.base import Dialect, Stales, Writes
from registry.store.dialects.postgres_peers import LOCKS, RUNNING, WRITING, PostgresPeers
from registry.store.dialects.sqlite import SQLite

ROWS_AT_ONCE = 200
DERIVED = ("entries", "vectors", "revisits")  # which the service makes again
DEFAULTS = {
    "application_name": "lkr",
    "connect_timeout": 5,
    # A server that has vanished is noticed in half a minute, and not in two hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
# A process that freezes in the middle of a write must not stop the others for good.
SESSION = "SET jit = off; SET synchronous_commit = on; SET idle_in_transaction_session_timeout = '{}'"


def _driver(connection: Connection) -> psycopg.Connection[Any]:
    return cast("psycopg.Connection[Any]", connection.connection.driver_connection)


class PostgreSQL(Dialect):
    driver_error, is_server = psycopg.Error, True

    def __init__(self, url: str) -> None:
        try:
            self._address: dict[str, Any] = DEFAULTS | conninfo_to_dict(url) | {"client_encoding": "utf8"}
        except psycopg.ProgrammingError:  # whose message may quote the password
            raise Failure("LKR_DATABASE_URL should look like postgresql://user:password@host:5432/name.") from None
        self.name = f"the database {self._address.get('dbname', '')} on {self._address.get('host', 'this machine')}"

    def open_engine(self, *, writes: bool) -> Engine:
        def connect() -> psycopg.Connection[Any]:
            driver = psycopg.connect(**self._address)
            driver.execute(SESSION.format("2min" if writes else "1h"))
            driver.commit()
            return driver

        level = "READ COMMITTED" if writes else "REPEATABLE READ"
        return create_engine("postgresql+psycopg://", creator=connect, isolation_level=level, hide_parameters=True)

    @contextmanager
    def transaction(self, connection: Connection, *, writes: bool) -> Iterator[None]:
        with connection.begin():
            if writes:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({LOCKS}, {WRITING})")
            yield

    @contextmanager
    def savepoint(self, connection: Connection) -> Iterator[None]:
        with connection.begin_nested():
            yield

    def in_transaction(self, connection: Connection) -> bool:
        return not connection.invalidated and _driver(connection).info.transaction_status == TransactionStatus.INTRANS

    @contextmanager
    def schema_change(self, connection: Connection) -> Iterator[None]:
        with self.transaction(connection, writes=True):
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")  # a backup comes first
            if _driver(connection).info.parameter_status("server_encoding") != "UTF8":
                raise Failure("its encoding must be UTF8")
            yield

    def tell_peers(self, connection: Connection, stales: Stales) -> None:
        counts = (f"{name} = {name} + {stales >= level:d}" for name, level in zip(Writes._fields, Stales, strict=True))
        connection.exec_driver_sql(f"UPDATE writes SET {', '.join(counts)}")

    def why(self, error: Exception) -> str:
        why = super().why(error)
        return f"{why}. Have a superuser run CREATE EXTENSION vector there" if "create extension" in why else why

    def peers(self) -> PostgresPeers:
        return PostgresPeers(self._address)

    def check_alone(self, connection: Connection) -> None:
        lock = f"SELECT pg_try_advisory_xact_lock({LOCKS}, {RUNNING})"
        if not connection.exec_driver_sql(lock).scalar_one():
            raise Failure("an lkr serve is using it. Stop every one first")

    def after_erasing(self, connection: Connection) -> None:
        """A client can do nothing about the server's log."""

    def sweep(self, connection: Connection) -> None:
        """Autovacuum frees the space. Only VACUUM FULL would overwrite it, and that stops every process's reads."""

    def copy_to(self, file: Path, create_schema: Callable[[Path, str], None]) -> None:
        with self.connected(writes=False) as source:
            create_schema(file, source.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one())
            with SQLite(file).connected(writes=True) as target:
                _copy_rows(source, target, _tables_of(target))

    def replace_with(self, file: Path, aside: Path, create_schema: Callable[[Path, str], None]) -> None:
        with self.connected(writes=True) as target, SQLite(file).connected(writes=False) as source:
            target.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            self.check_alone(target)
            self.copy_to(aside / DATABASE_FILE, create_schema)
            tables = _tables_of(source)
            target.exec_driver_sql(f"TRUNCATE {', '.join(tables.tables)}")
            _copy_rows(source, target, tables)
            for name, table in tables.tables.items():
                if table.autoincrement_column is not None and "id" in table.c:
                    target.exec_driver_sql(
                        f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}"
                    )


def _tables_of(sqlite: Connection) -> MetaData:
    (tables := MetaData()).reflect(sqlite)
    return tables


def _copy_rows(source: Connection, target: Connection, tables: MetaData) -> None:
    for table in reversed(tables.sorted_tables):
        target.execute(table.delete())
    for table in tables.sorted_tables:
        if table.name not in DERIVED:
            # A row that refers to another of its table comes after those that do not.
            own = [key.parent.is_not(None) for key in table.foreign_keys if key.column.table is table]
            rows = source.execute(table.select().order_by(*own).execution_options(yield_per=ROWS_AT_ONCE))
            for some in rows.mappings().partitions():
                target.execute(table.insert(), [{**row} for row in some])
