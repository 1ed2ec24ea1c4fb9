"""Opening a study file, and writing to it all or nothing."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Any, Self

from capreview.disk.databases import SQLITE_MAGIC, ZIP_MAGIC, first_bytes, sqlite_address
from capreview.disk.interrupts import past_stopping
from capreview.disk.scratch import clear_abandoned
from capreview.disk.whole import written_whole
from capreview.errors import Busy, Refusal
from capreview.store.library import Database
from capreview.store.schema import APPLICATION_ID, FORMAT_VERSION, TABLES

SECONDS_TO_WAIT_FOR_A_LOCK = 5
PACK_REVIEWER = "pack reviewer"

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "it is read-only, or was moved while open. Put it in a folder that "
    "you can write to.",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened for writing. Check the folder's permissions.",
    sqlite3.SQLITE_IOERR: "the disk refused. Check that it is connected and has free space.",
}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class StudyFile:
    """One connection to a study. It stays in the thread that opened it."""

    def __init__(self, path: Path, scratch: Path | None = None) -> None:
        """`scratch` is where the bytes are while a new study is being made."""
        self.path = path
        address = sqlite_address((scratch or path).absolute()) + ("" if scratch else "?mode=rw")
        with self._explained():
            # With an isolation level, one raw write would leave a transaction open for good.
            connection = sqlite3.connect(
                address, uri=True, isolation_level=None, timeout=SECONDS_TO_WAIT_FOR_A_LOCK
            )
            self._db = Database(connection, execute_plugins=False)
        self._patience: float = SECONDS_TO_WAIT_FOR_A_LOCK

    @classmethod
    def open(cls, path: Path) -> Self:
        start = first_bytes(path)
        if not start.startswith(SQLITE_MAGIC):
            hint = "Make one with `capreview import`."
            if start.startswith(ZIP_MAGIC):
                hint = "If it is a bundle, put it in a study with `capreview merge`."
            raise Refusal(f"{path}: this is not a capreview study. {hint}")
        file = cls(path)
        try:
            file._check_version()
            # The rollback journal stays: a copy of an open WAL database lacks its newest rows.
            file.run("PRAGMA synchronous = FULL")
            # On macOS a plain fsync stops at the drive's cache.
            file.run("PRAGMA fullfsync = ON")
        except Refusal:
            file.close()
            raise
        return file

    def rows(self, sql: str, values: Sequence[object] = ()) -> Iterator[tuple[Any, ...]]:
        with self._explained():
            cursor = self._db.execute(sql, values)
            while rows := cursor.fetchmany(1000):
                yield from rows

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        with self._explained():
            row = self._db.execute(sql, values).fetchone()
        return row[0] if row else None

    def run(self, sql: str, values: Sequence[object] = ()) -> int:
        """Run a statement, and say how many rows it changed."""
        with self._explained():
            return self._db.execute(sql, values).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        with self._explained():
            return self._db.conn.executemany(sql, rows).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything in the block is on disk when it ends, or none of it is."""
        if self._db.conn.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            past_stopping()
            self.run("COMMIT")
        finally:
            if self._db.conn.in_transaction:
                with suppress(sqlite3.Error):
                    self._db.conn.rollback()

    def check_writable(self) -> None:
        """By a write that is taken back, since permissions alone do not tell."""
        with suppress(Busy), self.without_waiting():
            self.run("BEGIN IMMEDIATE")
            try:
                self.set_local("probe", "")
            finally:
                self._db.conn.rollback()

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

    def holds(self, kind: str) -> bool:
        return bool(self.value("SELECT 1 FROM revisions WHERE kind = ?", [kind]))

    def local(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM local WHERE name = ?", [name])
        return value

    def set_local(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO local VALUES (?, ?)", [name, value])

    @property
    def study_id(self) -> str:
        return self.local("study") or ""

    @property
    def pack_reviewer(self) -> str | None:
        """Whose pack this file holds the work on, if it does."""
        return self.local(PACK_REVIEWER)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def lay_out(self, study_id: str | None) -> None:
        self.run(f"PRAGMA application_id = {APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        for table in TABLES:
            self.run(table)
        self.set_local("study", study_id or secrets.token_hex(16))

    def _check_version(self) -> None:
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise Refusal(f"{self.path}: this is a database, but not a capreview study.")
        refuse_if_newer(self.path, self.value("PRAGMA user_version"))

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


@contextmanager
def changing(path: Path, study_id: str | None = None) -> Iterator[StudyFile]:
    """The study inside one transaction. A new one appears at `path` only if the block succeeds."""
    if path.exists():
        clear_abandoned(path.parent)
        with amending(path) as file:
            yield file
        return
    with written_whole(path) as scratch:
        with StudyFile(path, scratch) as file, file.transaction():
            file.lay_out(study_id)
            yield file
        if path.exists():
            raise Refusal(f"{path}: another program made this file meanwhile. Run this again.")


@contextmanager
def rehearsing(path: Path, study_id: str | None = None) -> Iterator[StudyFile]:
    """Like `changing`, on a copy that is thrown away."""
    with TemporaryDirectory() as folder:
        copy, exists = Path(folder, "study"), path.exists()
        if exists:
            with StudyFile.open(path) as original:
                original.run("VACUUM INTO ?", [str(copy)])
        with StudyFile(path, copy) as file, file.transaction():
            if not exists:
                file.lay_out(study_id)
            yield file


@contextmanager
def amending(path: Path) -> Iterator[StudyFile]:
    """A study that must already exist, inside one transaction."""
    with StudyFile.open(path) as file, file.transaction():
        yield file


def refuse_if_newer(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise Refusal(
            f"{path}: it was saved by a newer capreview (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Update capreview to open it."
        )
