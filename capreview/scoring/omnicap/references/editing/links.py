"""Keeping a shot's links in step with what a person does to times and words."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.editing.entities import LINK_KEYS
from capreview.scoring.omnicap.references.editing.items import (
    ItemTrack,
    TrackEntry,
    entries,
    list_under,
    listed_in,
    text_in,
)


def link(shot: TrackEntry, track: ItemTrack, ids: Iterable[str]) -> None:
    """Add these entities or events to a shot's list, unless they are in it."""
    for id_ in ids:
        if id_ and not is_linked(shot, track, id_):
            list_under(shot.record, LINK_KEYS[track]).append(id_)


def unlink(shot: TrackEntry, track: ItemTrack, id_: str) -> None:
    """Take an entity or event off a shot's list."""
    links = listed_in(shot.record, LINK_KEYS[track])
    links[:] = [each for each in links if text_in(each).upper() != id_.upper()]


def is_linked(shot: TrackEntry, track: ItemTrack, id_: str) -> bool:
    """Whether a shot lists this entity or event."""
    links = listed_in(shot.record, LINK_KEYS[track])
    return any(text_in(each).upper() == id_.upper() for each in links)


@contextmanager
def events_following(caption: Record) -> Iterator[None]:
    """An event that comes to overlap a shot is linked to it, and one that stops is unlinked.

    Other links are left as they were set.
    """
    before = _overlaps(caption)
    yield
    for pair, (shot, event, overlaps) in _overlaps(caption).items():
        overlapped = before[pair][2] if pair in before else None
        if overlaps and not overlapped:
            link(shot, ItemTrack.EVENT, [event.id])
        elif not overlaps and overlapped is not False:
            unlink(shot, ItemTrack.EVENT, event.id)


def _overlaps(caption: Record) -> dict[tuple[int, int], tuple[TrackEntry, TrackEntry, bool]]:
    shots, events = (
        [(each, times) for each in entries(caption, track) if (times := each.times)]
        for track in (ItemTrack.SHOT, ItemTrack.EVENT)
    )
    return {
        (id(shot.value), id(event.value)): (
            shot,
            event,
            b[0] < a[1] and (a[0] < b[1] or a[0] == b[0]),
        )
        for shot, a in shots
        for event, b in events
    }
