"""Adding, retiming, splitting, merging and deleting. Each returns the item to select next."""

from collections.abc import Iterable
from copy import deepcopy

from capreview.core.errors import BadValue
from capreview.core.model.clock import seconds
from capreview.formats.captions.structured import object_at
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.editing.entities import LINK_KEYS, new_id, redirect
from capreview.scoring.omnicap.references.editing.items import (
    ItemTrack,
    Times,
    TrackEntry,
    entries,
    entry_of,
    list_under,
    listed_in,
    object_under,
    shot_of,
    subshots_of,
    text_in,
)
from capreview.scoring.omnicap.references.editing.links import link
from capreview.scoring.omnicap.references.editing.names import Naming

NEW_EVENT_MS = 2000
NEAR_A_BOUNDARY_MS = 500
"""A measured cut this near to a shot's edge is that edge."""


def add_event(caption: Record, kind: str, at: int, duration: int) -> Record:
    """Dialogue, a sound effect or music, from this time."""
    speech = {"speaker": "", "line": ""} if kind == "dialogue" else {}
    end = duration if kind == "music" else min(at + NEW_EVENT_MS, duration)
    event = {
        "event_id": new_id(caption, kind),
        "type": kind,
        "time_range": [seconds(at), seconds(end if end > at else at + NEW_EVENT_MS)],
        "content": {"description": "", **speech},
    }
    return _insert(caption, caption, ItemTrack.EVENT, event, at)


def add_shot(caption: Record, at: int, duration: int) -> Record:
    """A shot that fills the gap at this time. Inside another, it starts here."""
    if inside := shot_at(caption, at):
        return split(caption, inside, at)
    edges = [edge for each in entries(caption, ItemTrack.SHOT) for edge in each.times or ()]
    start = max((edge for edge in edges if edge <= at), default=0)
    end = min((edge for edge in edges if edge > at), default=max(duration, at + 1))
    shot = {
        "shot_id": "",
        "time_range": [seconds(start), seconds(end)],
        "shot_transfer": "",
        "visual_description": [_subshot(start, end)],
        "camera": {"shot_type": "", "angle": "", "movement": ""},
        "active_events": [],
        "references_in_shot": [],
    }
    _insert(caption, caption, ItemTrack.SHOT, shot, start)
    _renumber(caption)
    return shot


def add_subshot(caption: Record, at: int, duration: int) -> Record:
    """From this time to the next subshot, or to the end of the shot. It may overlap others."""
    shot = shot_at(caption, at)
    if shot is None or shot.times is None:
        first: Record = add_shot(caption, at, duration)[ItemTrack.SUBSHOT][0]
        return first
    starts = [each.times[0] for each in subshots_of(shot) if each.times]
    end = min(edge for edge in (*starts, shot.times[1]) if edge > at)
    return _insert(caption, shot.record, ItemTrack.SUBSHOT, _subshot(at, end), at)


def cut_into_shots(caption: Record, cuts: Iterable[int], duration: int) -> Record:
    """Start a shot at each cut that has none."""
    made = [] if entries(caption, ItemTrack.SHOT) else [add_shot(caption, 0, duration)]
    given = [edge for each in entries(caption, ItemTrack.SHOT) for edge in each.times or ()]
    for cut in cuts:
        if all(abs(edge - cut) > NEAR_A_BOUNDARY_MS for edge in given if 0 < edge < duration):
            if shot_at(caption, cut) is None:
                made.append(add_shot(caption, cut, duration))
            made.append(add_shot(caption, cut, duration))
    if not made:
        raise BadValue("A shot starts at every measured cut already.")
    return made[0]


def shot_at(caption: Record, at: int) -> TrackEntry | None:
    """The shot that is on screen at this time."""
    shots = entries(caption, ItemTrack.SHOT)
    return next((s for s in shots if (times := s.times) and times[0] <= at < times[1]), None)


def moved_edge(entry: TrackEntry, time: int, closing: bool) -> Times:
    """Its range with one edge at this time. Past its other edge, an event moves there whole."""
    times = entry.times
    if times is not None:
        moved = (times[0], time) if closing else (time, times[1])
        if moved[0] <= moved[1] or (entry.track is not ItemTrack.EVENT and times[0] <= times[1]):
            return moved
    length = abs(times[1] - times[0]) if times else NEW_EVENT_MS
    return (max(0, time - length), time) if closing else (time, time + length)


def retime(caption: Record, entry: TrackEntry, start: int, end: int, together: bool) -> Record:
    """With `together`, a shot or subshot that shared a boundary with it still does."""
    if end < start or (end == start and entry.track is ItemTrack.SHOT):
        raise BadValue(f"The {entry.track.noun} would end before it starts.")
    old, moves = entry.times, [(entry, (start, end))]
    if together and old and entry.track is not ItemTrack.EVENT:
        for other in entries(caption, entry.track):
            times = other.times
            if other.siblings is not entry.siblings or other.value is entry.value or not times:
                continue
            pulled = (
                end if times[0] == old[1] else times[0],
                start if times[1] == old[0] else times[1],
            )
            if pulled != times and times[0] < times[1]:
                if pulled[0] >= pulled[1]:
                    raise BadValue(
                        f"That leaves nothing of the next {entry.track.noun}. Merge them."
                    )
                moves.append((other, pulled))
    for each, times in moves:
        before = each.times
        each.set_times(*times)
        if each.track is ItemTrack.SHOT:
            _fit_subshots(each, before or times, times)
    for each, _ in moves:
        for subshot in [each] if each.track is ItemTrack.SUBSHOT else subshots_of(each):
            _rehome(caption, subshot)
    if entry.track is not ItemTrack.SHOT and (old is None or old[0] != start):
        entry = entry_of(caption, entry.record)
        holder = shot_of(caption, entry).record if entry.track is ItemTrack.SUBSHOT else caption
        entry.remove()
        _insert(caption, holder, entry.track, entry.record, start)
    return entry.record


def split(
    caption: Record, entry: TrackEntry, at: int, words: tuple[str, str] | None = None
) -> Record:
    """Cut it in two at this time. `words` are each part's; without them the first has all."""
    times = entry.times
    if times is None or not times[0] < at < times[1]:
        raise BadValue(f"Move the playhead inside the {entry.track.noun}, past its first frame.")
    later = deepcopy(entry.record)
    later.pop("sub_shot_id", None)
    entry.siblings.insert(entry_of(caption, entry.record).spot.place + 1, later)
    second = entry_of(caption, later)
    entry.set_times(times[0], at)
    second.set_times(at, times[1])
    if entry.track is ItemTrack.SHOT:
        _share_subshots(entry, second, at)
        _renumber(caption)
        return later
    if entry.track is ItemTrack.EVENT:
        later["event_id"] = new_id(caption, entry.type or "sfx")
    for each, text in zip((entry, second), words or (words_of(entry), ""), strict=True):
        _set_words(each, text.strip())
    return later


def merge_with_next(caption: Record, entry: TrackEntry) -> Record:
    """One item in place of it and the next. An event's next is of its own type and speaker."""
    later = [
        each
        for each in entries(caption, entry.track)
        if each.siblings is entry.siblings and each.spot > entry.spot
        if isinstance(each.value, dict) and _voice(each) == _voice(entry)
    ]
    if not later:
        among = {ItemTrack.SUBSHOT: " in this shot", ItemTrack.EVENT: " of this type and speaker"}
        raise BadValue(f"There is no later {entry.track.noun}{among.get(entry.track, '')}.")
    other = later[0]
    if edges := [*(entry.times or ()), *(other.times or ())]:
        entry.set_times(min(edges), max(edges))
    if entry.track is ItemTrack.SHOT:
        list_under(entry.record, ItemTrack.SUBSHOT).extend(
            list_under(other.record, ItemTrack.SUBSHOT)
        )
        for track, key in LINK_KEYS.items():
            link(entry, track, map(text_in, listed_in(other.record, key)))
    elif entry.track is ItemTrack.SUBSHOT:
        _set_words(entry, _joined(words_of(entry), words_of(other)))
    else:
        content, more = (object_under(each.record, "content") for each in (entry, other))
        for key in ("description", "line"):
            if more.get(key):
                content[key] = _joined(text_in(content.get(key)), text_in(more[key]))
        redirect(caption, other, entry.id)
    other.remove()
    if entry.track is ItemTrack.SHOT:
        _renumber(caption)
    return entry.record


def delete(caption: Record, entry: TrackEntry) -> None:
    """Links to it go too. A mention of an entity becomes its name in plain words."""
    if entry.track in LINK_KEYS:
        redirect(caption, entry, None)
    entry.remove()
    if entry.track is ItemTrack.SHOT:
        _renumber(caption)


def words_of(entry: TrackEntry) -> str:
    """What a subshot describes, a speaker says, or another sound is."""
    if entry.track is ItemTrack.SUBSHOT:
        return text_in(entry.record.get("sub_shot_content"))
    return text_in(object_at(entry.record, "content").get(words_key(entry)))


def words_key(entry: TrackEntry) -> str:
    """The key of the text that `words_of` gives."""
    if entry.track is ItemTrack.SUBSHOT:
        return "sub_shot_content"
    return "line" if entry.type == "dialogue" else "description"


def _set_words(entry: TrackEntry, text: str) -> None:
    within = () if entry.track is ItemTrack.SUBSHOT else ("content",)
    object_under(entry.record, *within)[words_key(entry)] = text


def _joined(first: str, second: str) -> str:
    return first if first == second else f"{first} {second}".strip()


def _voice(entry: TrackEntry) -> tuple[str, str]:
    return entry.type, text_in(object_at(entry.record, "content").get("speaker")).upper()


def _subshot(start: int, end: int) -> Record:
    return {"sub_shot_time": [seconds(start), seconds(end)], "sub_shot_content": ""}


def _insert(
    caption: Record, holder: Record, track: ItemTrack, record: Record, start: int
) -> Record:
    """Before the first that starts later."""
    own = list_under(holder, track)
    later = (
        each.spot.place
        for each in entries(caption, track)
        if each.siblings is own and (times := each.times) and times[0] > start
    )
    own.insert(next(later, len(own)), record)
    return record


def _renumber(caption: Record) -> None:
    for shot in entries(caption, ItemTrack.SHOT):
        shot.record["shot_id"] = f"shot_{shot.spot.place + 1}"


def _fit_subshots(shot: TrackEntry, old: Times, new: Times) -> None:
    """Those at its edges follow them, and those that would stick out are trimmed."""
    for each in subshots_of(shot):
        if (times := each.times) and times[0] < new[1] and new[0] <= times[1]:
            start = new[0] if times[0] == old[0] else max(times[0], new[0])
            end = new[1] if times[1] == old[1] else min(times[1], new[1])
            if start <= end and (start, end) != times:
                each.set_times(start, end)


def _rehome(caption: Record, subshot: TrackEntry) -> None:
    """A subshot that now lies in another shot moves there."""
    subshot = entry_of(caption, subshot.value)
    if (times := subshot.times) is None:
        return
    own, home = shot_of(caption, subshot).times, shot_at(caption, times[0])
    if home and own and not (times[0] < own[1] and own[0] < times[1]) and home.times != own:
        subshot.remove()
        _insert(caption, home.record, ItemTrack.SUBSHOT, subshot.record, times[0])
        link(home, ItemTrack.ENTITY, Naming(caption).mentioned(words_of(subshot)))


def _share_subshots(first: TrackEntry, second: TrackEntry, at: int) -> None:
    """One that spans the cut is in both shots, with the same words."""
    for early, late in zip(subshots_of(first), subshots_of(second), strict=True):
        times = early.times
        if times and times[0] < at < times[1]:
            early.set_times(times[0], at)
            late.set_times(at, times[1])
            late.record.pop("sub_shot_id", None)
        else:
            (early if times and times[0] >= at else late).remove()
    for shot in (first, second):
        if not listed_in(shot.record, ItemTrack.SUBSHOT) and shot.times:
            list_under(shot.record, ItemTrack.SUBSHOT).append(_subshot(*shot.times))
