"""The time and the play that went into each pass that was reviewed at the desk."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from capreview.core.model.caption import Pass
from capreview.core.model.review import Outcome
from capreview.store.holdings import Holdings
from capreview.store.queries import timed_reviews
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
    """The share of each window that was played; for an overview, the share of the clip."""
    at: str
    """When the verdict was first saved."""


_known: WeakKeyDictionary[Holdings, list[WorkSession]] = WeakKeyDictionary()


def work_sessions(holdings: Holdings) -> list[WorkSession]:
    """Every timed verdict, oldest first. Practice is left out, and imports have no times."""
    if holdings not in _known:
        _known[holdings] = sorted(_read(holdings), key=attrgetter("at"))
    return _known[holdings]


def _read(holdings: Holdings) -> Iterator[WorkSession]:
    roster, passes = holdings.roster, {which.value: which for which in Pass}
    names = {key: roster.name_of(key) for key in roster.names}
    live, practice = holdings.live, holdings.practice
    for (caption, which, reviewer), record, notes in timed_reviews(holdings.file):
        accepted = record.outcome is Outcome.ACCEPTED
        has_verdict = accepted or record.outcome is Outcome.REJECTED
        if has_verdict and caption in live and caption not in practice:
            yield WorkSession(
                reviewer=names.get(reviewer, reviewer),
                caption=caption,
                which=passes[which],
                accepted=accepted,
                changed=tuple([s for change in record.changes or () for s in change.sources]),
                active_ms=sum([note.active_ms or 0 for note in notes]),
                played=_most_played(notes),
                at=min([note.at for note in notes]),
            )


def _most_played(notes: list[Note]) -> tuple[float | None, ...]:
    if len(notes) == 1:
        return notes[0].played or ()
    return tuple(
        max((part for part in shares if part is not None), default=None)
        for shares in zip_longest(*(note.played or () for note in notes))
    )
