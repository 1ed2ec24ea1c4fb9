"""What the parts of a `Study` share: one file, opened on first use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from capreview.core.disk.scratch import clear_abandoned
from capreview.store.contents import Contents
from capreview.store.file import StudyFile, creating


class StudyHandle:
    """The path of a study that may not exist yet, and its file once that is open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: StudyFile | None = None

    def open(self) -> StudyFile:
        """The open file. Refuses anything but a study."""
        if self._file is None:
            self._file = StudyFile.open(self.path)
        return self._file

    def close(self) -> None:
        """Close the file, if it was opened."""
        if self._file is not None:
            self._file.close()

    @contextmanager
    def changing(self, study_id: str | None = None) -> Iterator[StudyFile]:
        """One transaction. A study that does not exist is created, if the block succeeds."""
        if self._file is None and not self.path.exists():
            with creating(self.path, study_id) as file:
                yield file
        else:
            clear_abandoned(self.path.parent)
            with self.open().transaction():
                yield self.open()


class StudyPart:
    """The base of `study.captions`, `study.team` and the other parts."""

    def __init__(self, handle: StudyHandle) -> None:
        self._handle = handle

    @property
    def _file(self) -> StudyFile:
        return self._handle.open()

    @property
    def _contents(self) -> Contents:
        return self._file.contents
