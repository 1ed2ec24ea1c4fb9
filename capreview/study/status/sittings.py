"""The time and the play that went into each pass that was reviewed at the desk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import msgspec

from capreview.core.model.caption import Pass
from capreview.core.model.review import Outcome
from capreview.store import kinds
from capreview.store.chains import chain
from capreview.store.contents import Contents
from capreview.store.records import Note

BARELY_PLAYED = 0.2
"""Footage starts playing by itself, so under this share of it counts as unplayed."""


class WorkSession(NamedTuple):
    """One reviewer's verdict on one pass, with the time and play of all its revisions."""

    reviewer: str
    caption: str
    which: Pass
    accepted: bool
    changed: tuple[int, ...]
    """The positions of the windows that were mended."""
    active_ms: int
    played: tuple[float | None, ...]
    """The share of each window; for an overview, of the clip."""
    at: str
    """When it was first saved."""


_known: WeakKeyDictionary[Contents, list[WorkSession]] = WeakKeyDictionary()


def sittings(contents: Contents) -> list[WorkSession]:
    """Oldest first. Practice is left out, and imported reviews have no times."""
    if contents not in _known:
        _known[contents] = sorted(_read(contents), key=attrgetter("at"))
    return _known[contents]


def _read(contents: Contents) -> Iterator[WorkSession]:
    """A merge waits for this, so only a pass that was saved again has its chain built."""
    file, roster = contents.file, contents.roster
    read_note, notes = msgspec.json.Decoder(Note).decode, defaultdict(list)
    timed = """SELECT revision, note FROM notes WHERE instr(note, '"played":[')"""
    for revision, written in file.rows(timed):
        with suppress(msgspec.DecodeError):
            notes[revision].append(read_note(written))
    if not notes:
        return
    read_key = msgspec.json.Decoder(tuple[str, Pass, str]).decode
    names = {key: roster.name_of(key) for key in roster.names}
    counted = contents.live.keys() - contents.practice.keys()
    for written, revisions, identity, content in file.rows(
        "SELECT key, count(*), id, content FROM revisions WHERE kind = 'review' GROUP BY key"
    ):
        caption, which, reviewer = key = read_key(written)
        own, record = notes.get(identity, []), kinds.REVIEW.decoder.decode(content)
        if revisions > 1 and (whole := chain(file, kinds.REVIEW, key)):
            own = [note for each in whole.revisions for note in notes.get(each.id, ())]
            record = whole.head.content
        accepted = record.outcome is Outcome.ACCEPTED
        if own and caption in counted and (accepted or record.outcome is Outcome.REJECTED):
            yield WorkSession(
                reviewer=names.get(reviewer, reviewer),
                caption=caption,
                which=which,
                accepted=accepted,
                changed=tuple([s for change in record.changes or () for s in change.sources]),
                active_ms=sum([note.active_ms or 0 for note in own]),
                played=_most_played(own),
                at=min([note.at for note in own]),
            )


def _most_played(notes: list[Note]) -> tuple[float | None, ...]:
    if len(notes) == 1:
        return notes[0].played or ()
    return tuple(
        max((part for part in shares if part is not None), default=None)
        for shares in zip_longest(*(note.played or () for note in notes))
    )
