"""The fields of each kind of item: what the person reads there, and what typing there changes."""

from dataclasses import dataclass
from enum import Enum, auto

from capreview.core.errors import BadValue
from capreview.core.model.clock import clock
from capreview.formats.parsing.times import time_of
from capreview.scoring.omnicap.references.editing import entities, timing
from capreview.scoring.omnicap.references.editing.items import (
    EditedEntity,
    EditedEvent,
    EditedShot,
    EditedSubshot,
    ItemTrack,
    LinkedItem,
    TrackItem,
    Tracks,
)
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
    field: str = ""
    """The item's attribute that it shows, if there is one."""
    hint: str = ""
    choices: tuple[str, ...] = ()

    @property
    def is_live(self) -> bool:
        """Whether each key counts. Half a time or half an id means nothing, so those wait."""
        return self.holds not in (Holds.TYPE, Holds.ID, Holds.START, Holds.END, Holds.MOMENT)


def _camera(label: str, field: str, choices: str) -> Slot:
    return Slot(label, Holds.WORDS, field, choices=tuple(choices.split(", ")))


_MENTION = "Type [ to mention an entity."
_TIMES = [Slot("Start", Holds.START, "times"), Slot("End", Holds.END, "times")]
_IN_SHOTS = Slot("In shots", Holds.SHOTS, hint="1 2 5")
_ID = Slot("Id", Holds.ID, "id")
SEEN_AT = Slot("Seen at", Holds.MOMENT, "seen_at")
_MOVEMENT = _camera(
    "Movement",
    "movement",
    "static, pan left, pan right, tilt up, tilt down, zoom in, zoom out, tracking, handheld",
)
_SHOT = [
    _camera("Framing", "framing", "wide shot, full shot, medium shot, close-up, extreme close-up"),
    _camera("Angle", "angle", "eye level, high angle, low angle, overhead, dutch angle"),
    _MOVEMENT,
    Slot(
        "Transition",
        Holds.WORDS,
        "transition",
        choices=("Hard cut.", "Opening shot.", "Dissolve.", "Fade in.", "Wipe."),
    ),
    Slot("Entities", Holds.ENTITIES, "entities", "Who and what is in the shot"),
    Slot("Events", Holds.EVENTS, "events", "What is heard in the shot"),
    *_TIMES,
]


def slots_of(item: TrackItem) -> list[Slot]:
    """An item's fields, with the one to type in first at the front."""
    if item.is_broken:
        return []
    if isinstance(item, EditedShot):
        return _SHOT
    if isinstance(item, EditedEvent):
        spoken = [
            Slot("Line", Holds.WORDS, "line", "The words that are said"),
            Slot("Speaker", Holds.SPEAKER, "speaker", "An entity, or “narrator”"),
        ]
        return [
            *(spoken if item.kind == "dialogue" else []),
            Slot("Heard", Holds.PROSE, "description", f"What is heard? {_MENTION}"),
            *_TIMES,
            _IN_SHOTS,
            Slot("Type", Holds.TYPE, "type", choices=EVENT_TYPES),
            _ID,
        ]
    if isinstance(item, EditedEntity):
        traits = Slot("Attributes", Holds.PAIRS, "attributes", "age: adult; hair: short")
        return [
            Slot("Name", Holds.WORDS, "name", "Who or what it is: A baker."),
            Slot("Looks", Holds.PROSE, "looks", "What tells it from others"),
            *([traits] if item.kind == "person" or item.attributes else []),
            *([SEEN_AT] if item.kind != "scene" or item.seen_at != "" else []),
            _IN_SHOTS,
            Slot("Type", Holds.TYPE, "type", choices=ENTITY_TYPES),
            _ID,
        ]
    return [Slot("Seen", Holds.PROSE, "words", f"What happens? {_MENTION}"), *_TIMES]


def holds_the_words(item: TrackItem, slot: Slot) -> bool:
    """Whether a field has the words that a split shares between the item's two parts."""
    return slot.field == (item.words_field if isinstance(item, EditedEvent) else "words")


def read_slot(tracks: Tracks, item: TrackItem, slot: Slot) -> str:
    """A field as the person reads it."""
    match slot.holds, item:
        case Holds.PROSE, _:
            return Naming(tracks).shown(getattr(item, slot.field))
        case Holds.SPEAKER, EditedEvent(speaker=speaker):
            naming, bare = Naming(tracks), speaker.strip("[] ")
            is_entity = bare.upper() in map(str.upper, naming.names)
            return f"[{naming.name(bare)}]" if is_entity else bare
        case Holds.ENTITIES | Holds.EVENTS, EditedShot() as shot:
            naming = naming_for(tracks, slot)
            return "".join(f"[{naming.name(id_.strip('[]'))}] " for id_ in shot.links(_named(slot)))
        case Holds.SHOTS, _:
            numbered = enumerate(tracks.shots, 1)
            return " ".join(str(n) for n, shot in numbered if shot.lists(item.track, item.id))
        case Holds.PAIRS, EditedEntity(attributes=attributes):
            return "; ".join(map(_pair_text, attributes.items()))
        case Holds.START | Holds.END, _:
            return clock(item.times[slot.holds is Holds.END]) if item.times else ""
        case Holds.MOMENT, EditedEntity(seen_at=int(moment)):
            return clock(moment)
    text: str = getattr(item, slot.field)
    return text


def write_slot(tracks: Tracks, item: TrackItem, slot: Slot, text: str) -> None:
    """Take what the person typed in a field."""
    match slot.holds, item:
        case Holds.WORDS, _:
            setattr(item, slot.field, text)
        case Holds.PROSE, _:
            naming = Naming(tracks)
            setattr(item, slot.field, naming.stored(text))
            if isinstance(item, EditedSubshot):
                tracks.shot_of(item).link(ItemTrack.ENTITY, *naming.mentioned(item.words))
        case Holds.SPEAKER, EditedEvent() as event:
            name = (BRACKETED.findall(text) or [text.strip()])[-1]
            event.speaker = Naming(tracks).id(name) or name
        case Holds.ENTITIES | Holds.EVENTS, EditedShot() as shot:
            naming = naming_for(tracks, slot)
            ids = (naming.id(name) or name for name in BRACKETED.findall(text))
            shot.links(_named(slot))[:] = list(dict.fromkeys(ids))
        case Holds.PAIRS, EditedEntity() as entity:
            entity.attributes = _pairs(text, entity.attributes)
        case Holds.MOMENT, EditedEntity() as entity:
            entity.seen_at = _time(text, "time") if text.strip() else ""
        case Holds.SHOTS, _:
            _put_in_shots(tracks, item, text)
        case Holds.TYPE, LinkedItem() as linked:
            entities.change_type(tracks, linked, text.strip().lower())
        case Holds.ID, LinkedItem() as linked:
            entities.change_id(tracks, linked, text.strip().upper())
        case Holds.START | Holds.END, _:
            time = _time(text, slot.label.lower())
            times = timing.moved_edge(item, time, closing=slot.holds is Holds.END)
            timing.retime(tracks, item, *times, together=False)
    item.entered.add(slot.field)


def naming_for(tracks: Tracks, slot: Slot) -> Naming:
    """The names that may stand in brackets in a field."""
    return Naming(tracks, _named(slot))


def _named(slot: Slot) -> ItemTrack:
    return ItemTrack.EVENT if slot.holds is Holds.EVENTS else ItemTrack.ENTITY


def _time(text: str, what: str) -> int:
    try:
        return time_of(text, what)
    except BadValue as cause:
        raise BadValue(str(cause)[0].upper() + str(cause)[1:]) from None


def _put_in_shots(tracks: Tracks, item: TrackItem, text: str) -> None:
    numbers = "".join(sign if sign.isdecimal() else " " for sign in text).split()
    for number, shot in enumerate(tracks.shots, 1):
        if str(number) in numbers:
            shot.link(item.track, item.id)
        else:
            shot.unlink(item.track, item.id)


def _pair_text(pair: tuple[str, str]) -> str:
    return ": ".join(pair).removesuffix(": ")


def _pairs(text: str, before: dict[str, str]) -> dict[str, str]:
    """An attribute that was not retyped stays whole, even if it has semicolons."""
    kept = {}
    for key, value in before.items():
        if (shown := f"; {_pair_text((key, value))};") in f"; {text};":
            kept[key] = value
            text = f"; {text};".replace(shown, ";", 1).strip("; ")
    typed = (part.partition(":") for part in text.split(";") if part.strip())
    return kept | {key.strip(): value.strip() for key, _, value in typed}
