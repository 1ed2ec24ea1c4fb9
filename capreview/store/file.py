"""Opening a study file, and making a new one all or nothing."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from capreview.core.disk.databases import SQLITE_MAGIC, ZIP_MAGIC, first_bytes
from capreview.core.disk.whole import written_whole
from capreview.core.errors import Busy, Refusal
from capreview.store.connection import Connection
from capreview.store.contents import Contents
from capreview.store.schema import (
    APPLICATION_ID,
    FORMAT_VERSION,
    PACK_REVIEWER,
    TABLES,
    refuse_if_newer,
)


class StudyFile(Connection):
    """An open study file: what it holds now, and the values that are local to it."""

    _contents: tuple[object, Contents] | None = None

    @classmethod
    def open(cls, path: Path) -> Self:
        """Refuses anything but a study of a format that this release reads."""
        start = first_bytes(path)
        if not start.startswith(SQLITE_MAGIC):
            hint = "Make one with `capreview import`."
            if start.startswith(ZIP_MAGIC):
                hint = "If it is a bundle, put it in a study with `capreview merge`."
            raise Refusal(f"{path}: this is not a capreview study. {hint}")
        file = cls(path)
        try:
            if file.value("PRAGMA application_id") != APPLICATION_ID:
                raise Refusal(f"{path}: this is a database, but not a capreview study.")
            refuse_if_newer(path, file.value("PRAGMA user_version"))
            # The rollback journal stays: a copy of an open WAL database lacks its newest rows.
            file.run("PRAGMA synchronous = FULL")
            # On macOS a plain fsync stops at the drive's cache.
            file.run("PRAGMA fullfsync = ON")
        except Refusal:
            file.close()
            raise
        return file

    @property
    def contents(self) -> Contents:
        """What the study holds now. What has been read is kept until someone writes."""
        edition = self.edition
        if self._contents is None or self._contents[0] != edition:
            self._contents = edition, Contents(self)
        return self._contents[1]

    def check_writable(self) -> None:
        """Refuse a read-only study. A write is tried and undone, as permissions do not tell."""
        with suppress(Busy), self.without_waiting(), self.transaction(keep=False):
            self.set_local("probe", "")

    def local(self, name: str) -> str | None:
        """A value that belongs to this file, and does not travel."""
        value: str | None = self.value("SELECT value FROM local WHERE name = ?", [name])
        return value

    def locals_under(self, prefix: str) -> dict[str, str]:
        """The local values whose names start with `prefix`, by the rest of their names."""
        rows = self.rows("SELECT name, value FROM local WHERE instr(name, ?) = 1", [prefix])
        return {name.removeprefix(prefix): value for name, value in rows}

    def set_local(self, name: str, value: str) -> None:
        """Set a value that belongs to this file."""
        self.run("INSERT OR REPLACE INTO local VALUES (?, ?)", [name, value])

    def drop_local(self, name: str) -> None:
        """Remove a value that belongs to this file."""
        self.run("DELETE FROM local WHERE name = ?", [name])

    @property
    def study_id(self) -> str:
        """What a study has in common with its packs and bundles."""
        return self.local("study") or ""

    @property
    def pack_reviewer(self) -> str | None:
        """Whose pack this file holds the work on, if it does."""
        return self.local(PACK_REVIEWER)

    def close(self) -> None:
        self._contents = None
        super().close()


Changing = Callable[[str | None], AbstractContextManager[StudyFile]]
"""Gives a study inside one transaction. If that has to be made, it gets the id that is passed."""


@contextmanager
def creating(path: Path, study_id: str | None = None) -> Iterator[StudyFile]:
    """A new study inside one transaction. It appears at `path` only if the block succeeds."""
    with written_whole(path) as scratch:
        with StudyFile(path, scratch) as file, file.transaction():
            _lay_out(file, study_id)
            yield file
        if path.exists():
            raise Refusal(f"{path}: another program made this file meanwhile. Run this again.")


@contextmanager
def rehearsing(path: Path, study_id: str | None = None) -> Iterator[StudyFile]:
    """A copy of the study, or a new one, that is thrown away after the block."""
    with TemporaryDirectory() as folder:
        copy, exists = Path(folder, "study"), path.exists()
        if exists:
            with StudyFile.open(path) as original:
                original.run("VACUUM INTO ?", [str(copy)])
        with StudyFile(path, copy) as file, file.transaction():
            if not exists:
                _lay_out(file, study_id)
            yield file


def _lay_out(file: StudyFile, study_id: str | None) -> None:
    file.run(f"PRAGMA application_id = {APPLICATION_ID}")
    file.run(f"PRAGMA user_version = {FORMAT_VERSION}")
    for table in TABLES:
        file.run(table)
    file.set_local("study", study_id or secrets.token_hex(16))
