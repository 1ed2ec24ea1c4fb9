"""Questions that SQLite answers without the whole study being read."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum

import msgspec

from capreview.store import kinds
from capreview.store.chains import written_heads
from capreview.store.connection import Connection
from capreview.store.kinds import Key
from capreview.store.records import Note, ReviewRecord


class ReviewMark(Enum):
    """What a reviewer can leave for the lead, as the canonical JSON of a review spells it."""

    SKIP = '"outcome":"skipped"'
    UNSURE = '"unsure":'
    NOTE = '"note":'


def has_captions(file: Connection) -> bool:
    """Whether the study has any caption, withdrawn or not."""
    return bool(file.value("SELECT 1 FROM captions"))


def has_drafts(file: Connection) -> bool:
    """Whether anyone has left a draft in this file."""
    return bool(file.value("SELECT 1 FROM drafts"))


def caption_ids(file: Connection) -> set[str]:
    """The id of every caption, withdrawn or not."""
    return {identity for (identity,) in file.rows("SELECT id FROM captions")}


def imported_models(file: Connection) -> dict[str, str | None]:
    """By caption id, the name that its model was imported with, before any renaming."""
    return dict(file.rows("SELECT id, model FROM captions"))


def captions_marked(file: Connection, *marks: ReviewMark) -> list[str]:
    """The sorted ids of the captions on which any revision of a review has one of the marks."""
    marked = " OR ".join("content GLOB ?" for _ in marks)
    rows = file.rows(
        "SELECT DISTINCT json_extract(key, '$[0]') FROM revisions NOT INDEXED"
        f" WHERE kind = 'review' AND ({marked}) ORDER BY 1",
        [f"*{mark.value}*" for mark in marks],  # SQLite finds these sooner than with `instr`.
    )
    return [caption for (caption,) in rows]


def last_assignment(file: Connection, person: str) -> int | None:
    """The row number of the newest assignment to a person, if they have any."""
    number: int | None = file.value(
        "SELECT max(number) FROM revisions WHERE kind = ? AND json_extract(key, '$[1]') = ?",
        [kinds.ASSIGNMENT.name, person],
    )
    return number


def review_saves(file: Connection) -> Iterator[tuple[str, Key, str, str | None]]:
    """Each saving of a review: its revision, its key, the installation, and the clip's fingerprint.

    The savings of one revision come together.
    """
    read_key = kinds.key_decoder.decode
    for identity, key, installation, footage in file.rows(
        "SELECT id, key, json_extract(note, '$.installation'), json_extract(note, '$.footage')"
        " FROM revisions NOT INDEXED CROSS JOIN notes ON notes.revision = id WHERE kind = 'review'"
    ):
        yield identity, read_key(key), installation, footage


def saves_can_differ(file: Connection) -> bool:
    """Whether any note names a clip's fingerprint, or two name different installations."""
    first = file.value(
        "SELECT json_quote(json_extract(note, '$.installation')) FROM notes WHERE json_valid(note)"
    )
    sql = """SELECT 1 FROM notes WHERE note GLOB '*"footage"*' OR NOT instr(note, ?)"""
    return bool(file.value(sql, [f'"installation":{first}']))


def timed_reviews(file: Connection) -> Iterator[tuple[Key, ReviewRecord, list[Note]]]:
    """Each review done at the desk: its key, its latest content, and the notes of all its saves."""
    read_note, notes = msgspec.json.Decoder(Note).decode, defaultdict(list)
    timed = """SELECT revision, note FROM notes WHERE instr(note, '"played":[')"""
    for revision, written in file.rows(timed):
        with suppress(msgspec.DecodeError):
            notes[revision].append(read_note(written))
    if not notes:
        return
    read_review = kinds.REVIEW.decoder.decode
    for key, revisions, written in written_heads(file, kinds.REVIEW):
        if own := [note for each in revisions for note in notes.get(each, ())]:
            yield key, read_review(written), own
