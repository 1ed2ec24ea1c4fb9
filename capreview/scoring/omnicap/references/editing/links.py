"""Keeping the events that each shot lists in step with changes to their times."""

from collections.abc import Iterator
from contextlib import contextmanager

from capreview.scoring.omnicap.references.editing.items import (
    EditedEvent,
    EditedShot,
    Times,
    Tracks,
)


@contextmanager
def events_following(tracks: Tracks) -> Iterator[None]:
    """An event that comes to overlap a shot is linked to it, and one that stops is unlinked.

    Other links are left as they were set.
    """
    before = _overlaps(tracks)
    yield
    for (shot, event), overlaps in _overlaps(tracks).items():
        overlapped = before.get((shot, event))
        if overlaps and not overlapped:
            shot.link(event.track, event.id)
        elif not overlaps and overlapped is not False:
            shot.unlink(event.track, event.id)


def _overlaps(tracks: Tracks) -> dict[tuple[EditedShot, EditedEvent], bool]:
    return {
        (shot, event): _is_heard_in(shot.times, event.times)
        for shot in tracks.shots
        for event in tracks.events
        if shot.times and event.times
    }


def _is_heard_in(shot: Times, event: Times) -> bool:
    return event[0] < shot[1] and (shot[0] < event[1] or shot[0] == event[0])
