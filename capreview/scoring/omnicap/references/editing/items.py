"""The entities, events, shots and subshots of a caption, where they lie in its JSON.

Nothing is read into another shape and written back, so fields that we do not know are kept.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from capreview.core.errors import BadValue
from capreview.core.model.clock import seconds
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.times import ends_of, time_of

Times = tuple[int, int]
"""A start and an end, in milliseconds."""


class ItemTrack(StrEnum):
    """A kind of item, by the key of its list."""

    SHOT = "shots"
    SUBSHOT = "visual_description"
    EVENT = "events"
    ENTITY = "references"

    @property
    def noun(self) -> str:
        return self.name.lower()


ID_KEYS = dict(zip(ItemTrack, ("shot_id", "sub_shot_id", "event_id", "ref_id"), strict=True))


class Spot(NamedTuple):
    """Where an item is: its place in its list, and for a subshot the place of its shot."""

    track: ItemTrack
    place: int
    shot: int = -1


@dataclass(frozen=True, slots=True, eq=False)
class TrackEntry:
    """One item of a caption. Changing its `record` changes the caption."""

    spot: Spot
    siblings: list[Any]
    value: Any
    """An object, unless the file is faulty."""

    @property
    def track(self) -> ItemTrack:
        return self.spot.track

    @property
    def record(self) -> Record:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def id(self) -> str:
        return text_in(self.record.get(ID_KEYS[self.track]))

    @property
    def type(self) -> str:
        return text_in(self.record.get("type")).lower()

    @property
    def times(self) -> Times | None:
        """Its range, even a backwards one. None if it has none that can be read."""
        return times_in(self.record.get(self._time_key))

    def set_times(self, start: int, end: int) -> None:
        self.record[self._time_key] = [seconds(start), seconds(end)]

    def remove(self) -> None:
        """By identity, since it may have moved, and another may be its equal."""
        del self.siblings[next(n for n, each in enumerate(self.siblings) if each is self.value)]

    @property
    def _time_key(self) -> str:
        return "sub_shot_time" if self.track is ItemTrack.SUBSHOT else "time_range"


def entries(caption: Record, *tracks: ItemTrack) -> list[TrackEntry]:
    """The items of these tracks, or of all: shots with their subshots, events, entities."""

    def under(holder: Record, track: ItemTrack, shot: int = -1) -> list[TrackEntry]:
        own = listed_in(holder, track)
        return [TrackEntry(Spot(track, place, shot), own, value) for place, value in enumerate(own)]

    wanted, found = tracks or tuple(ItemTrack), []
    for shot in under(caption, ItemTrack.SHOT):
        found += [shot] if ItemTrack.SHOT in wanted else []
        if ItemTrack.SUBSHOT in wanted:
            found += under(shot.record, ItemTrack.SUBSHOT, shot.spot.place)
    for track in (ItemTrack.EVENT, ItemTrack.ENTITY):
        found += under(caption, track) if track in wanted else []
    return found


def entry_at(caption: Record, spot: Spot | None) -> TrackEntry | None:
    """The item there, if there is one."""
    if spot is None:
        return None
    if spot.track is ItemTrack.SUBSHOT:
        shot = entry_at(caption, Spot(ItemTrack.SHOT, spot.shot))
        own = subshots_of(shot) if shot else []
    else:
        own = entries(caption, spot.track)
    return next((each for each in own if each.spot == spot), None)


def entry_of(caption: Record, record: Record) -> TrackEntry:
    """The item that is this very object, wherever it has moved."""
    return next(each for each in entries(caption) if each.value is record)


def shot_of(caption: Record, subshot: TrackEntry) -> TrackEntry:
    """The shot that holds a subshot."""
    return entries(caption, ItemTrack.SHOT)[subshot.spot.shot]


def subshots_of(shot: TrackEntry) -> list[TrackEntry]:
    """The subshots that a shot holds."""
    own = listed_in(shot.record, ItemTrack.SUBSHOT)
    return [
        TrackEntry(Spot(ItemTrack.SUBSHOT, n, shot.spot.place), own, each)
        for n, each in enumerate(own)
    ]


def text_in(value: Any) -> str:
    """A field's value as text, whatever a model put there."""
    return "" if value is None else str(value)


def times_in(value: Any) -> Times | None:
    """A range as milliseconds, or None if it is not one."""
    try:
        start, end = ends_of(value[:2] if isinstance(value, list) else value)
        return time_of(start, "start"), time_of(end, "end")
    except BadValue:
        return None


def listed_in(record: Record, key: str) -> list[Any]:
    """The list under a key, to read. Something else there is an empty one."""
    value = record.get(key)
    return value if isinstance(value, list) else []


def list_under(record: Record, key: str) -> list[Any]:
    """The list under a key, to change. A lone value there becomes its first item."""
    value = record.get(key)
    if not isinstance(value, list):
        value = record[str(key)] = [value] if value else []
    return value


def object_under(record: Record, *keys: str) -> Record:
    """The object under these keys in turn, to change. Words in its place become its description."""
    for key in keys:
        if not isinstance(value := record.get(key), dict):
            record[key] = {"description": value} if value else {}
        record = record[key]
    return record
