"""The fields of each kind of item: what the person reads there, and what typing there changes."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.model.clock import clock, seconds
from capreview.formats.captions.structured import object_at
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.times import time_of
from capreview.scoring.omnicap.references.editing import entities, timing
from capreview.scoring.omnicap.references.editing.items import (
    ID_KEYS,
    ItemTrack,
    TrackEntry,
    entries,
    object_under,
    shot_of,
    text_in,
)
from capreview.scoring.omnicap.references.editing.links import is_linked, link, unlink
from capreview.scoring.omnicap.references.editing.names import BRACKETED, Naming
from capreview.scoring.omnicap.references.values import ENTITY_TYPES, EVENT_TYPES


class Holds(Enum):
    """What is typed in a field."""

    PROSE = auto()
    """Sentences, which may mention entities."""
    WORDS = auto()
    SPEAKER = auto()
    ENTITIES = auto()
    EVENTS = auto()
    SHOTS = auto()
    """The shots that list this entity or event."""
    PAIRS = auto()
    """An object, as `age: adult; hair: short`."""
    TYPE = auto()
    ID = auto()
    START = auto()
    END = auto()
    MOMENT = auto()


@dataclass(frozen=True, slots=True)
class Slot:
    """One field of an item."""

    label: str
    holds: Holds
    path: tuple[str, ...] = ()
    hint: str = ""
    choices: tuple[str, ...] = ()

    @property
    def is_live(self) -> bool:
        """Whether each key counts. Half a time or half an id means nothing, so those wait."""
        return self.holds not in (Holds.TYPE, Holds.ID, Holds.START, Holds.END, Holds.MOMENT)


def _camera(label: str, key: str, choices: str) -> Slot:
    return Slot(label, Holds.WORDS, ("camera", key), choices=tuple(choices.split(", ")))


_FEATURES = ("appearance_anchor", "id_features")
_MENTION = "Type [ to mention an entity."
_TIMES = [Slot("Start", Holds.START), Slot("End", Holds.END)]
_IN_SHOTS = Slot("In shots", Holds.SHOTS, hint="1 2 5")
_ID = Slot("Id", Holds.ID)
SEEN_AT = Slot("Seen at", Holds.MOMENT, (*_FEATURES, "timestamp"))
_MOVEMENT = _camera(
    "Movement",
    "movement",
    "static, pan left, pan right, tilt up, tilt down, zoom in, zoom out, tracking, handheld",
)
_SHOT = [
    _camera(
        "Framing", "shot_type", "wide shot, full shot, medium shot, close-up, extreme close-up"
    ),
    _camera("Angle", "angle", "eye level, high angle, low angle, overhead, dutch angle"),
    _MOVEMENT,
    Slot(
        "Transition",
        Holds.WORDS,
        ("shot_transfer",),
        choices=("Hard cut.", "Opening shot.", "Dissolve.", "Fade in.", "Wipe."),
    ),
    Slot("Entities", Holds.ENTITIES, ("references_in_shot",), "Who and what is in the shot"),
    Slot("Events", Holds.EVENTS, ("active_events",), "What is heard in the shot"),
    *_TIMES,
]


def slots_of(entry: TrackEntry) -> list[Slot]:
    """An item's fields, with the one to type in first at the front."""
    if not isinstance(entry.value, dict):
        return []
    if entry.track is ItemTrack.SHOT:
        return _SHOT
    if entry.track is ItemTrack.SUBSHOT:
        return [
            Slot("Seen", Holds.PROSE, ("sub_shot_content",), f"What happens? {_MENTION}"),
            *_TIMES,
        ]
    if entry.track is ItemTrack.EVENT:
        spoken = [
            Slot("Line", Holds.WORDS, ("content", "line"), "The words that are said"),
            Slot("Speaker", Holds.SPEAKER, ("content", "speaker"), "An entity, or “narrator”"),
        ]
        return [
            *(spoken if entry.type == "dialogue" else []),
            Slot("Heard", Holds.PROSE, ("content", "description"), f"What is heard? {_MENTION}"),
            *_TIMES,
            _IN_SHOTS,
            Slot("Type", Holds.TYPE, ("type",), choices=EVENT_TYPES),
            _ID,
        ]
    traits = Slot(
        "Attributes", Holds.PAIRS, ("appearance_anchor", "attributes"), "age: adult; hair: short"
    )
    return [
        Slot("Name", Holds.WORDS, ("semantic_description",), "Who or what it is: A baker."),
        Slot("Looks", Holds.PROSE, (*_FEATURES, "detail_description"), "What tells it from others"),
        *([traits] if entry.type == "person" or _value(entry, traits) else []),
        *([SEEN_AT] if entry.type != "scene" or text_in(_value(entry, SEEN_AT)) else []),
        _IN_SHOTS,
        Slot("Type", Holds.TYPE, ("type",), choices=ENTITY_TYPES),
        _ID,
    ]


def read_slot(caption: Record, entry: TrackEntry, slot: Slot) -> str:
    """A field as the person reads it."""
    value, times = _value(entry, slot), entry.times
    match slot.holds:
        case Holds.PROSE:
            return Naming(caption).shown(text_in(value))
        case Holds.SPEAKER:
            naming, bare = Naming(caption), text_in(value).strip("[] ")
            return (
                f"[{naming.name(bare)}]" if bare.upper() in map(str.upper, naming.names) else bare
            )
        case Holds.ENTITIES | Holds.EVENTS:
            naming = naming_for(caption, slot)
            ids = value if isinstance(value, list) else [value] if value else []
            return "".join(f"[{naming.name(text_in(id_).strip('[]'))}] " for id_ in ids)
        case Holds.SHOTS:
            shots = entries(caption, ItemTrack.SHOT)
            return " ".join(
                str(s.spot.place + 1) for s in shots if is_linked(s, entry.track, entry.id)
            )
        case Holds.PAIRS if isinstance(value, dict):
            return "; ".join(
                f"{key}: {text_in(each)}".removesuffix(": ") for key, each in value.items()
            )
        case Holds.ID:
            return entry.id
        case Holds.START | Holds.END:
            return clock(times[slot.holds is Holds.END]) if times else ""
        case Holds.MOMENT if (moment := seen_at(entry)) is not None:
            return clock(moment)
    return text_in(value)


def write_slot(caption: Record, entry: TrackEntry, slot: Slot, text: str) -> None:
    """Take what the person typed in a field."""
    value: Any = text
    match slot.holds:
        case Holds.PROSE:
            naming = Naming(caption)
            value = naming.stored(text)
            if entry.track is ItemTrack.SUBSHOT:
                link(shot_of(caption, entry), ItemTrack.ENTITY, naming.mentioned(value))
        case Holds.SPEAKER:
            name = (BRACKETED.findall(text) or [text.strip()])[-1]
            value = Naming(caption).id(name) or name
        case Holds.ENTITIES | Holds.EVENTS:
            naming = naming_for(caption, slot)
            value = list(dict.fromkeys(naming.id(name) or name for name in BRACKETED.findall(text)))
        case Holds.PAIRS:
            value = _pairs(text, _value(entry, slot))
        case Holds.MOMENT:
            value = seconds(_time(text, "time")) if text.strip() else ""
        case Holds.SHOTS:
            return _put_in_shots(caption, entry, text)
        case Holds.TYPE:
            return entities.change_type(caption, entry, text.strip().lower())
        case Holds.ID:
            return entities.change_id(caption, entry, text.strip().upper())
        case Holds.START | Holds.END:
            return _retime(caption, entry, slot, _time(text, slot.label.lower()))
    object_under(entry.record, *slot.path[:-1])[slot.path[-1]] = value
    return None


def naming_for(caption: Record, slot: Slot) -> Naming:
    """The names that may stand in brackets in a field."""
    return Naming(caption, ItemTrack.EVENT if slot.holds is Holds.EVENTS else ItemTrack.ENTITY)


def seen_at(entity: TrackEntry) -> int | None:
    """The moment at which an entity is best seen, if it has one."""
    try:
        return time_of(_value(entity, SEEN_AT), "time")
    except BadValue:
        return None


def _value(entry: TrackEntry, slot: Slot) -> Any:
    path = slot.path or (ID_KEYS[entry.track],)
    if path[-1] == "description" and isinstance(words := entry.record.get(path[0]), str):
        return words
    return object_at(entry.record, *path[:-1]).get(path[-1])


def _time(text: str, what: str) -> int:
    try:
        return time_of(text, what)
    except BadValue as cause:
        raise BadValue(str(cause)[0].upper() + str(cause)[1:]) from None


def _retime(caption: Record, entry: TrackEntry, slot: Slot, time: int) -> None:
    times = timing.moved_edge(entry, time, closing=slot.holds is Holds.END)
    timing.retime(caption, entry, *times, together=False)


def _put_in_shots(caption: Record, entry: TrackEntry, text: str) -> None:
    numbers = "".join(sign if sign.isdecimal() else " " for sign in text).split()
    for shot in entries(caption, ItemTrack.SHOT):
        if str(shot.spot.place + 1) in numbers:
            link(shot, entry.track, [entry.id])
        else:
            unlink(shot, entry.track, entry.id)


def _pairs(text: str, before: Any) -> Record:
    """A value that was not retyped keeps its type, and any semicolons."""
    kept: Record = {}
    for key, value in before.items() if isinstance(before, dict) else ():
        if f"; {key}: {value};" in f"; {text};":
            kept[key] = value
            text = f"; {text};".replace(f"; {key}: {value};", ";", 1).strip("; ")
    typed = (part.partition(":") for part in text.split(";") if part.strip())
    return kept | {key.strip(): value.strip() for key, _, value in typed}
