"""One thread writes, and commits whatever queued up during the last commit with a single sync to disk."""

import asyncio
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from registry.model.errors import StorageFailure, Unavailable
from registry.store.dialects.base import Dialect, Stales

GROUP_SIZE = 256
IN_DOUBT = "The database went away during the write, which may or may not be stored."

_STALE = "stales cache"


def stale(connection: Connection, what: Stales) -> None:
    """For a change that finds out only as it runs which cached reads no longer hold."""
    connection.info[_STALE] = max(what, connection.info.get(_STALE, what))


@dataclass
class Write:
    change: Callable[[Connection, list[Any]], list[Any]]
    item: Any
    done: "asyncio.Future[Any]"
    stales: Stales
    afterwards: Callable[[Connection], object] | None = None  # run after the commit, outside any transaction
    result: Any = None
    error: BaseException | None = None


class Writer:
    def __init__(self, dialect: Dialect, on_commit: Callable[[Stales], None]) -> None:
        """`on_commit` is told, before any caller hears, which cached reads are stale."""
        self._dialect = dialect
        self._engine = dialect.open_engine(writes=True)
        self._connection = self._engine.connect()
        self._on_commit = on_commit
        self._waiting: list[Write] = []
        self._is_committing = False
        self._groups: queue.SimpleQueue[list[Write]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._write_groups, name="writer", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._groups.put([])
        self._thread.join()
        self._connection.close()
        self._engine.dispose()

    def queue(self, write: Write) -> "asyncio.Future[Any]":
        self._waiting.append(write)
        if len(self._waiting) == 1 and not self._is_committing:
            write.done.get_loop().call_soon(self._start_commit)  # after the other requests that have already arrived
        return write.done

    def _start_commit(self) -> None:
        group, self._waiting = self._waiting[:GROUP_SIZE], self._waiting[GROUP_SIZE:]
        self._is_committing = bool(group)
        if group:
            self._groups.put(group)

    def _write_groups(self) -> None:
        while group := self._groups.get():
            self._commit(group)
            self._finish(group)
            with suppress(RuntimeError):  # the service has stopped, and nobody waits
                group[0].done.get_loop().call_soon_threadsafe(self._acknowledge, group)

    def _acknowledge(self, group: list[Write]) -> None:
        self._start_commit()
        self._on_commit(max(write.stales for write in group))
        for write in group:
            if write.done.cancelled():
                continue
            if write.error:
                write.done.set_exception(write.error)
            else:
                write.done.set_result(write.result)

    def _commit(self, group: list[Write], *, may_reconnect: bool = True) -> None:
        connection, has_begun = self._connection, False
        try:
            with self._dialect.transaction(connection, writes=True):
                has_begun = True
                for _, alike in groupby(group, lambda write: write.change):
                    self._apply(list(alike))
                group[0].stales = max(connection.info.pop(_STALE, Stales.NOTHING), *(it.stales for it in group))
                self._dialect.tell_peers(connection, group[0].stales)
        except Exception as error:  # noqa: BLE001 - every caller must hear, and the writer must live
            if connection.invalidated and may_reconnect and not has_begun:  # the server may only have restarted
                self._commit(group, may_reconnect=False)
                return
            for write in group:
                if connection.invalidated:
                    write.error = Unavailable(IN_DOUBT) if has_begun else Unavailable()
                else:
                    why = self._dialect.why(error)
                    write.error = StorageFailure(
                        f"Nothing was stored, because the database could not be written: {why}."
                    )

    def _finish(self, group: list[Write]) -> None:
        for write in group:
            try:
                if write.afterwards and not write.error:
                    write.afterwards(self._connection)
            except Exception as error:  # noqa: BLE001 - likewise
                why = self._dialect.why(error)
                write.error = StorageFailure(f"What was deleted is still in the database's files: {why}.")

    def _apply(self, writes: list[Write]) -> None:
        try:
            with self._dialect.savepoint(self._connection):
                results = writes[0].change(self._connection, [write.item for write in writes])
        except Exception as error:
            if isinstance(error, OperationalError) or not self._dialect.in_transaction(self._connection):
                raise
            if len(writes) == 1:
                writes[0].error = error
            else:  # so that only the one at fault fails
                for write in writes:
                    self._apply([write])
        else:
            for write, result in zip(writes, results, strict=True):
                write.result = result
