"""What one process on a PostgreSQL database knows of the others. Its locks end with its connection."""

from typing import Any

import psycopg

from registry.model.errors import Unavailable
from registry.store.dialects.base import Writes

# Advisory locks. A duty's is in the class after this one.
LOCKS = int.from_bytes(b"lkr")
WRITING, RUNNING = 1, 2


class PostgresPeers:
    def __init__(self, address: dict[str, Any]) -> None:
        self._address = address
        self._connection: psycopg.AsyncConnection[Any] | None = None
        self._duties: set[str] = set()

    async def writes(self) -> Writes:
        try:
            if self._connection and not self._connection.closed:
                try:
                    return await _writes(self._connection)
                except psycopg.OperationalError:  # the server may only have restarted
                    self.close()
            self._duties.clear()
            self._connection = await psycopg.AsyncConnection.connect(autocommit=True, **self._address)
            await self._connection.execute(f"SELECT pg_advisory_lock_shared({LOCKS}, {RUNNING})")
            return await _writes(self._connection)
        except psycopg.OperationalError:
            self.close()
            raise Unavailable from None

    async def leads(self, duty: str) -> bool:
        """The first process to ask has the duty for as long as it lives."""
        if not self._connection or self._connection.closed:
            return False
        if duty not in self._duties:
            try:
                taken = await self._connection.execute(
                    f"SELECT pg_try_advisory_lock({LOCKS + 1}, hashtext(%s))", [duty]
                )
            except psycopg.OperationalError:
                return False
            if await taken.fetchone() == (True,):
                self._duties.add(duty)
        return duty in self._duties

    def close(self) -> None:
        if self._connection:
            self._connection.pgconn.finish()
            self._connection = None


async def _writes(connection: psycopg.AsyncConnection[Any]) -> Writes:
    [row] = await (await connection.execute("SELECT total, staling, naming FROM writes")).fetchall()
    return Writes(*row)
