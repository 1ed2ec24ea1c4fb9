"""The time and the play that went into each pass that was reviewed at the desk."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

import msgspec

from capreview.model.caption import Pass
from capreview.model.review import Outcome
from capreview.store.contents import Contents
from capreview.store.records import Note

BARELY_PLAYED = 0.2
"""Footage starts playing by itself, so under this share of it counts as unplayed."""


@dataclass(frozen=True, slots=True)
class Sitting:
    """One reviewer's verdict on one pass, with the time and play of all its revisions."""

    reviewer: str
    caption: str
    which: Pass
    accepted: bool
    changed: frozenset[int]
    """The positions of the windows that were mended."""
    active_ms: int
    played: tuple[float | None, ...]
    """The share of each window; for an overview, of the clip."""
    at: str
    """When it was first saved."""


def sittings(contents: Contents) -> list[Sitting]:
    """Oldest first. Practice is left out, and imported reviews have no times."""
    decode, notes = msgspec.json.Decoder(Note).decode, defaultdict(list)
    timed = """SELECT revision, note FROM notes WHERE instr(note, '"played"')"""
    for revision, written in contents.file.rows(timed):
        with suppress(msgspec.DecodeError):
            notes[revision].append(decode(written))
    found = []
    for each in contents.review_chains() if notes else ():
        record = each.head.content
        own = [n for r in each.revisions for n in notes.get(r.id, ()) if n.played is not None]
        if len(each.key) < 3 or each.key[0] in contents.practice or not own:
            continue
        if record.outcome in (Outcome.ACCEPTED, Outcome.REJECTED):
            found.append(
                Sitting(
                    reviewer=contents.roster.name_of(each.key[2]),
                    caption=each.key[0],
                    which=Pass(each.key[1]),
                    accepted=record.outcome is Outcome.ACCEPTED,
                    changed=frozenset(s for c in record.changes or () for s in c.sources),
                    active_ms=sum(note.active_ms or 0 for note in own),
                    played=_most_played(own),
                    at=min(note.at for note in own),
                )
            )
    return sorted(found, key=lambda each: each.at)


def _most_played(notes: list[Note]) -> tuple[float | None, ...]:
    if len(notes) == 1:
        return notes[0].played or ()
    return tuple(
        max((part for part in shares if part is not None), default=None)
        for shares in zip_longest(*(note.played or () for note in notes))
    )
