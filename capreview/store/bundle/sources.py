"""A bundle or a study, as something that records can be merged from."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol, TypeVar

from capreview.core.disk.databases import SQLITE_MAGIC, ZIP_MAGIC, first_bytes
from capreview.core.errors import BadValue, Refusal
from capreview.store.bundle.lines import (
    CaptionLine,
    RevisionLine,
    caption_lines,
    read_caption,
    read_revision,
    revision_lines,
)
from capreview.store.bundle.reading import CAPTIONS, REVISIONS, Bundle
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.store.own_work import refuse_unsaved, unsaved_edits

Record = TypeVar("Record")


class MergeSource(Protocol):
    """Something that records can be merged from."""

    path: Path
    study_id: str
    size: int
    """How many records it holds."""

    def captions(self) -> Iterator[CaptionLine]: ...
    def revisions(self) -> Iterator[RevisionLine]: ...
    def links(self) -> dict[str, Path]: ...


def open_source(path: Path) -> MergeSource:
    """A bundle or a study, whatever the file is called."""
    start = first_bytes(path)
    if start.startswith(SQLITE_MAGIC):
        return _StudySource(path)
    if start.startswith(ZIP_MAGIC):
        return BundleSource(path)
    what = "is not a capreview study or bundle" if start else "is empty"
    raise Refusal(f"{path}: this file {what}. Bundles come from `capreview export`.")


class BundleSource:
    """A bundle's records, each checked as it is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.bundle = Bundle(path)
        self.study_id = self.bundle.study_id
        self.size = sum(self.bundle.counts.values())

    def captions(self) -> Iterator[CaptionLine]:
        return self._records("captions", CAPTIONS, read_caption)

    def revisions(self) -> Iterator[RevisionLine]:
        return self._records("revisions", REVISIONS, read_revision)

    def _records(self, what: str, name: str, read: Callable[[str], Record]) -> Iterator[Record]:
        found = 0
        for record in _checked(f"{self.path}, {name} line", self.bundle.lines(name), read):
            found += 1
            yield record
        if found != self.bundle.counts[what]:
            raise self.bundle.damaged(f"{name} does not hold what the manifest counts")

    def links(self) -> dict[str, Path]:
        return {}


class _StudySource:
    """Its rows are checked like a bundle's lines, since anyone can edit a database."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with StudyFile.open(path) as file:
            refuse_unsaved(file, unsaved_edits(file), "merged")
            self.study_id = file.study_id
            self.size = file.value(
                "SELECT (SELECT count(*) FROM captions) + (SELECT count(*) FROM revisions)"
            )

    def captions(self) -> Iterator[CaptionLine]:
        with StudyFile.open(self.path) as file:
            lines = (record.line() for record in caption_lines(file))
            yield from _checked(f"{self.path}, caption", lines, read_caption)

    def revisions(self) -> Iterator[RevisionLine]:
        with StudyFile.open(self.path) as file:
            lines = (record.line() for record in revision_lines(file))
            yield from _checked(f"{self.path}, revision", lines, read_revision)

    def links(self) -> dict[str, Path]:
        with StudyFile.open(self.path) as file:
            return present_links(file)


def _checked(place: str, lines: Iterable[str], read: Callable[[str], Record]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        try:
            yield read(line)
        except BadValue as cause:
            raise Refusal(f"{place} {number}: {cause} Ask for the file to be sent again.") from None
