"""A structured caption, read as strictly as the benchmark reads it."""

from dataclasses import dataclass
from typing import Any

from capreview.formats.captions.structured import TRACKS, object_at, objects, tracks_of
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.measures import Range, mentions, range_of, words_of

_OWN_IDS = ("speaker", "source_ref", "target_ref", "ref_id")


@dataclass(slots=True, eq=False)
class Reference:
    """A person, animal, object or scene that a caption names by an id."""

    id: str
    type: str
    record: Record

    @property
    def detail(self) -> Any:
        """The description of how it looks, if there is one."""
        return object_at(self.record, "appearance_anchor", "id_features").get("detail_description")


@dataclass(slots=True, eq=False)
class Event:
    """A line of dialogue, or another sound."""

    id: str
    times: Range | None
    is_dialogue: bool
    words: list[str]
    content: Record
    record: Record

    @property
    def speaker(self) -> str:
        return str(self.content.get("speaker", "")).upper().strip()

    @property
    def mentioned(self) -> set[str]:
        """The ids of the references that it names."""
        own = [self.record[k] for k in _OWN_IDS if k in self.record and k not in self.content]
        return mentions([self.content, *own])


@dataclass(slots=True, eq=False)
class Subshot:
    """A timed description of part of a shot."""

    id: Any
    times: Range | None
    text: Any
    mentioned: set[str]


@dataclass(slots=True, eq=False)
class Shot:
    """One shot of the video, with its subshots."""

    id: str
    times: Range | None
    subshots: list[Subshot]
    record: Record

    def listed(self, key: str) -> list[Any]:
        """The list under this key, or an empty one if something else is there."""
        value = self.record.get(key)
        return value if isinstance(value, list) else []


@dataclass(slots=True)
class Structured:
    """A caption in the benchmark's form. It is `valid` if it has all three lists."""

    valid: bool
    references: list[Reference]
    events: list[Event]
    shots: list[Shot]
    subshots: list[Subshot]

    @property
    def invalid_ranges(self) -> int:
        """How many of its events, shots and subshots have no usable times."""
        return sum(
            each.times is None for own in (self.events, self.shots, self.subshots) for each in own
        )


def structured(value: Any) -> Structured:
    """Read a caption from parsed JSON, as far as it has the benchmark's form."""
    tracks = tracks_of(value)
    references = [
        Reference(id_of(each.get("ref_id")), str(each.get("type") or "").lower(), each)
        for each in objects(tracks.get("references"))
    ]
    shots = [
        Shot(
            id_of(each.get("shot_id")),
            range_of(each.get("time_range")),
            list(map(_subshot, objects(each.get("visual_description")))),
            each,
        )
        for each in objects(tracks.get("shots"))
    ]
    valid = all(isinstance(tracks.get(key), list) for key in TRACKS)
    events = list(map(_event, objects(tracks.get("events"))))
    return Structured(
        valid, references, events, shots, [s for shot in shots for s in shot.subshots]
    )


def id_of(value: Any) -> str:
    """An id in capitals, as ids are compared, or "" if there is none."""
    return str(value).upper() if value else ""


def _subshot(record: Record) -> Subshot:
    text = record.get("sub_shot_content", "")
    return Subshot(
        record.get("sub_shot_id"), range_of(record.get("sub_shot_time")), text, mentions(text)
    )


def _event(record: Record) -> Event:
    content, spoken = object_at(record, "content"), str(record.get("type")).lower() == "dialogue"
    line = content.get("line")
    words = words_of(str(line)) if spoken and line is not None else []
    return Event(
        id_of(record.get("event_id")),
        range_of(record.get("time_range")),
        spoken,
        words,
        content,
        record,
    )
