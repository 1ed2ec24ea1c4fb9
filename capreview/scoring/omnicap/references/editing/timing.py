"""Adding, retiming, splitting, merging and deleting. Each returns the item to select next."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import TypeVar

from capreview.core.errors import BadValue
from capreview.scoring.omnicap.references.editing.entities import new_id, redirect
from capreview.scoring.omnicap.references.editing.items import (
    EditedEvent,
    EditedShot,
    EditedSubshot,
    ItemTrack,
    LinkedItem,
    Times,
    TrackItem,
    Tracks,
)
from capreview.scoring.omnicap.references.editing.names import Naming

AnItem = TypeVar("AnItem", bound=TrackItem)
NEW_EVENT_MS = 2000
NEAR_A_BOUNDARY_MS = 500
"""A measured cut this near to a shot's edge is that edge."""


def add_event(tracks: Tracks, kind: str, at: int, duration: int) -> EditedEvent:
    """Add dialogue, a sound effect or music, from this time."""
    end = duration if kind == "music" else min(at + NEW_EVENT_MS, duration)
    event = EditedEvent(
        id=new_id(tracks, kind),
        type=kind,
        times=(at, end if end > at else at + NEW_EVENT_MS),
        entered={"speaker", "line"} if kind == "dialogue" else set(),
    )
    return _insert(tracks.events, event, at)


def add_shot(tracks: Tracks, at: int, duration: int) -> EditedShot:
    """Add a shot that fills the gap at this time. Inside another shot, it starts here."""
    if inside := tracks.shot_at(at):
        return split(tracks, inside, at)
    edges = _edges(tracks.shots)
    start = max((edge for edge in edges if edge <= at), default=0)
    end = min((edge for edge in edges if edge > at), default=max(duration, at + 1))
    shot = EditedShot(times=(start, end), subshots=[EditedSubshot(times=(start, end))])
    _insert(tracks.shots, shot, start)
    _renumber(tracks)
    return shot


def add_subshot(tracks: Tracks, at: int, duration: int) -> EditedSubshot:
    """Add a subshot from this time to the next one, or to its shot's end. It may overlap others."""
    shot = tracks.shot_at(at)
    if shot is None or shot.times is None:
        return add_shot(tracks, at, duration).subshots[0]
    starts = [each.times[0] for each in shot.subshots if each.times]
    end = min(edge for edge in (*starts, shot.times[1]) if edge > at)
    return _insert(shot.subshots, EditedSubshot(times=(at, end)), at)


def cut_into_shots(tracks: Tracks, cuts: Iterable[int], duration: int) -> EditedShot:
    """Start a shot at each cut that has none."""
    made = [] if tracks.shots else [add_shot(tracks, 0, duration)]
    given = [edge for edge in _edges(tracks.shots) if 0 < edge < duration]
    for cut in cuts:
        if all(abs(edge - cut) > NEAR_A_BOUNDARY_MS for edge in given):
            if tracks.shot_at(cut) is None:
                made.append(add_shot(tracks, cut, duration))
            made.append(add_shot(tracks, cut, duration))
    if not made:
        raise BadValue("A shot starts at every measured cut already.")
    return made[0]


def moved_edge(item: TrackItem, time: int, closing: bool) -> Times:
    """An item's range with one edge at this time. Past its other edge, an event moves whole."""
    times = item.times
    if times is not None:
        moved = (times[0], time) if closing else (time, times[1])
        if moved[0] <= moved[1] or (not isinstance(item, EditedEvent) and times[0] <= times[1]):
            return moved
    length = abs(times[1] - times[0]) if times else NEW_EVENT_MS
    return (max(0, time - length), time) if closing else (time, time + length)


def retime(tracks: Tracks, item: TrackItem, start: int, end: int, together: bool) -> TrackItem:
    """With `together`, a shot or subshot that shared a boundary with the item still does."""
    if end < start or (end == start and isinstance(item, EditedShot)):
        raise BadValue(f"The {item.track.noun} would end before it starts.")
    old, moves = item.times, {item: (start, end)}
    if together and old and not isinstance(item, EditedEvent):
        for other in tracks.siblings(item):
            if other is item or not (times := other.times):
                continue
            pulled = (
                end if times[0] == old[1] else times[0],
                start if times[1] == old[0] else times[1],
            )
            if pulled != times and times[0] < times[1]:
                if pulled[0] >= pulled[1]:
                    raise BadValue(
                        f"That leaves nothing of the next {item.track.noun}. Merge them."
                    )
                moves[other] = pulled
    item.entered.add("times")
    for each, times in moves.items():
        if isinstance(each, EditedShot):
            _fit_subshots(each, each.times or times, times)
        each.times = times
    for each in moves:
        for moved in list(each.subshots) if isinstance(each, EditedShot) else [each]:
            if isinstance(moved, EditedSubshot):
                _rehome(tracks, moved)
    if not isinstance(item, EditedShot) and (old is None or old[0] != start):
        siblings = tracks.siblings(item)
        siblings.remove(item)
        _insert(siblings, item, start)
    return item


def split(tracks: Tracks, item: AnItem, at: int, words: tuple[str, str] | None = None) -> AnItem:
    """Cut an item in two at this time. `words` are each part's; without them the first has all."""
    times = item.times
    if times is None or not times[0] < at < times[1]:
        raise BadValue(f"Move the playhead inside the {item.track.noun}, past its first frame.")
    later, siblings = deepcopy(item), tracks.siblings(item)
    siblings.insert(siblings.index(item) + 1, later)
    item.times, later.times = (times[0], at), (at, times[1])
    if isinstance(item, EditedShot) and isinstance(later, EditedShot):
        _share_subshots(item, later, at)
        _renumber(tracks)
    elif isinstance(item, EditedSubshot | EditedEvent) and isinstance(
        later, EditedSubshot | EditedEvent
    ):
        later.id = new_id(tracks, item.kind or "sfx") if isinstance(item, EditedEvent) else ""
        item.words, later.words = map(str.strip, words or (item.words, ""))
    return later


def merge_with_next(tracks: Tracks, item: TrackItem) -> TrackItem:
    """Make one item of this and the next. An event's next is of its own type and speaker."""
    siblings = tracks.siblings(item)
    later = siblings[siblings.index(item) + 1 :]
    other = next((e for e in later if not e.is_broken and _voice(e) == _voice(item)), None)
    if other is None:
        among = {ItemTrack.SUBSHOT: " in this shot", ItemTrack.EVENT: " of this type and speaker"}
        raise BadValue(f"There is no later {item.track.noun}{among.get(item.track, '')}.")
    if edges := _edges([item, other]):
        item.times = min(edges), max(edges)
    if isinstance(item, EditedShot) and isinstance(other, EditedShot):
        item.subshots += other.subshots
        for track in (ItemTrack.ENTITY, ItemTrack.EVENT):
            item.link(track, *other.links(track))
    elif isinstance(item, EditedSubshot) and isinstance(other, EditedSubshot):
        item.words = _joined(item.words, other.words)
    elif isinstance(item, EditedEvent) and isinstance(other, EditedEvent):
        item.description = _joined(item.description, other.description)
        item.line = _joined(item.line, other.line)
        redirect(tracks, other, item.id)
    siblings.remove(other)
    if isinstance(item, EditedShot):
        _renumber(tracks)
    return item


def delete(tracks: Tracks, item: TrackItem) -> None:
    """Delete an item and the links to it. A mention of an entity becomes its plain name."""
    if isinstance(item, LinkedItem):
        redirect(tracks, item, None)
    tracks.remove(item)
    if isinstance(item, EditedShot):
        _renumber(tracks)


def _edges(items: Sequence[TrackItem]) -> list[int]:
    return [edge for each in items for edge in each.times or ()]


def _joined(first: str, second: str) -> str:
    return first if second in (first, "") else f"{first} {second}".strip()


def _voice(item: TrackItem) -> tuple[str, str] | None:
    return (item.kind, item.speaker.upper()) if isinstance(item, EditedEvent) else None


def _insert(items: list[AnItem], item: AnItem, start: int) -> AnItem:
    """Put an item before the first one that starts later."""
    later = (place for place, each in enumerate(items) if each.times and each.times[0] > start)
    items.insert(next(later, len(items)), item)
    return item


def _renumber(tracks: Tracks) -> None:
    for number, shot in enumerate(tracks.shots, 1):
        shot.id = f"shot_{number}"


def _fit_subshots(shot: EditedShot, old: Times, new: Times) -> None:
    """Subshots at the shot's edges follow those, and any that would stick out are trimmed."""
    for each in shot.subshots:
        if (times := each.times) and times[0] < new[1] and new[0] <= times[1]:
            start = new[0] if times[0] == old[0] else max(times[0], new[0])
            end = new[1] if times[1] == old[1] else min(times[1], new[1])
            if start <= end:
                each.times = start, end


def _rehome(tracks: Tracks, subshot: EditedSubshot) -> None:
    """A subshot that now lies in another shot moves there."""
    if (times := subshot.times) is None:
        return
    own, home = tracks.shot_of(subshot).times, tracks.shot_at(times[0])
    if home and own and not (times[0] < own[1] and own[0] < times[1]) and home.times != own:
        tracks.remove(subshot)
        _insert(home.subshots, subshot, times[0])
        home.link(ItemTrack.ENTITY, *Naming(tracks).mentioned(subshot.words))


def _share_subshots(first: EditedShot, second: EditedShot, at: int) -> None:
    """Each shot begins with all the subshots. One that spans the cut stays in both."""
    for early, late in list(zip(first.subshots, second.subshots, strict=True)):
        times = early.times
        if times and times[0] < at < times[1]:
            early.times, late.times, late.id = (times[0], at), (at, times[1]), ""
        elif times and times[0] >= at:
            first.subshots.remove(early)
        else:
            second.subshots.remove(late)
    for shot in (first, second):
        shot.subshots = shot.subshots or [EditedSubshot(times=shot.times)]
