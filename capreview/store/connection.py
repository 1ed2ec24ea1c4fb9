"""Talking to SQLite: statements, transactions and locks, with its errors explained."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from capreview.core.disk.databases import sqlite_address
from capreview.core.disk.interrupts import past_stopping
from capreview.core.errors import Busy, Refusal

SECONDS_TO_WAIT_FOR_A_LOCK = 5

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "it is read-only, or was moved while open. Put it in a folder that "
    "you can write to.",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened for writing. Check the folder's permissions.",
    sqlite3.SQLITE_IOERR: "the disk refused. Check that it is connected and has free space.",
}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Connection:
    """One connection to a study's database. It stays in the thread that opened it."""

    def __init__(self, path: Path, scratch: Path | None = None) -> None:
        """`scratch` is where the bytes are while a new study is being made."""
        self.path = path
        self._patience: float = SECONDS_TO_WAIT_FOR_A_LOCK
        self._rollbacks = 0
        address = sqlite_address((scratch or path).absolute()) + ("" if scratch else "?mode=rw")
        with self._explained():
            # With an isolation level, one write would leave a transaction open for good.
            # A desk's study is read on one thread, and then handed to the window's.
            self._sqlite = sqlite3.connect(
                address,
                uri=True,
                isolation_level=None,
                timeout=self._patience,
                check_same_thread=False,
            )

    def rows(self, sql: str, values: Sequence[object] = ()) -> Iterator[tuple[Any, ...]]:
        """The rows of a query, read as they are wanted."""
        with self._explained():
            cursor = self._sqlite.execute(sql, values)
            while rows := cursor.fetchmany(1000):
                yield from rows

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        with self._explained():
            row = self._sqlite.execute(sql, values).fetchone()
        return row[0] if row else None

    def run(self, sql: str, values: Sequence[object] = ()) -> int:
        """Run a statement, and say how many rows it changed."""
        with self._explained():
            return self._sqlite.execute(sql, values).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        """Run a statement once for each row of values."""
        with self._explained():
            return self._sqlite.executemany(sql, rows).rowcount

    @property
    def edition(self) -> tuple[int, int, int]:
        """Changes whenever the data may have, by this connection's doing or any other's."""
        return self.value("PRAGMA data_version"), self._sqlite.total_changes, self._rollbacks

    @contextmanager
    def transaction(self, keep: bool = True) -> Iterator[None]:
        """Everything in the block is on disk when it ends, or none of it is."""
        if self._sqlite.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        kept = False
        try:
            yield
            if keep:
                past_stopping()
                self.run("COMMIT")
                kept = True
        finally:
            if not kept:
                self._rollbacks += 1
                with suppress(sqlite3.Error):
                    self._sqlite.rollback()

    def wait_at_most(self, seconds: float) -> None:
        """How long to wait for another program's lock before raising `Busy`."""
        self._patience = seconds
        self.run(f"PRAGMA busy_timeout = {round(seconds * 1000)}")

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """In the block, a study that another program has locked is refused at once."""
        usual = self._patience
        self.wait_at_most(0)
        try:
            yield
        finally:
            self.wait_at_most(usual)

    def close(self) -> None:
        """Close the connection."""
        self._sqlite.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            raise _refusal(self.path, error) from error


def _refusal(path: Path, error: sqlite3.DatabaseError) -> Refusal:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return Busy(f"{path}: another program is using it. Try again when that has finished.")
    if code in _DAMAGE:
        return Refusal(f"{path}: it is damaged ({error}). Use a copy, or merge the bundles again.")
    unforeseen = f"SQLite could not use it ({error}). Try again, or with a copy on a local disk."
    return Refusal(f"{path}: {_CAUSES.get(code, unforeseen)}")
