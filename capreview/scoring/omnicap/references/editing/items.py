"""A video's shots, subshots, events and entities, as the typed values that the editor changes.

`item_json` reads them from a file's JSON and writes them back.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, NamedTuple, cast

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


class Spot(NamedTuple):
    """Where an item is: its place in its list, and for a subshot the place of its shot."""

    track: ItemTrack
    place: int
    shot: int = -1


@dataclass(eq=False, kw_only=True)
class TrackItem:
    """One item of a track. Two with the same values are still two items."""

    track: ClassVar[ItemTrack]
    id: str = ""
    times: Times | None = None
    """Its range, even a backwards one. None for an entity, or a range that cannot be read."""
    is_new: bool = True
    written: object = None
    """The JSON that it was read from, so that a save keeps all that the person did not change."""
    entered: set[str] = field(default_factory=set)
    """The fields that the person gave. They are written afresh, even if they read as before."""

    @property
    def is_broken(self) -> bool:
        """Whether the file has something other than an object here. It can only be deleted."""
        return not (self.is_new or isinstance(self.written, dict))


@dataclass(eq=False, kw_only=True)
class EditedSubshot(TrackItem):
    """What is seen in one part of a shot."""

    track = ItemTrack.SUBSHOT
    words: str = ""


@dataclass(eq=False, kw_only=True)
class EditedShot(TrackItem):
    """The footage from one cut to the next."""

    track = ItemTrack.SHOT
    framing: str = ""
    angle: str = ""
    movement: str = ""
    transition: str = ""
    subshots: list[EditedSubshot] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    entities: list[str] = field(default_factory=list)

    def links(self, track: ItemTrack) -> list[str]:
        """The ids of the events, or of the entities, that the shot lists."""
        return self.events if track is ItemTrack.EVENT else self.entities

    def lists(self, track: ItemTrack, id_: str) -> bool:
        """Whether the shot lists this event or entity, in any letter case."""
        return id_.upper() in map(str.upper, self.links(track))

    def link(self, track: ItemTrack, *ids: str) -> None:
        """List these events or entities, unless they are listed already."""
        for id_ in ids:
            if id_ and not self.lists(track, id_):
                self.links(track).append(id_)

    def unlink(self, track: ItemTrack, id_: str) -> None:
        """Take an event or entity off the shot's list."""
        self.links(track)[:] = [each for each in self.links(track) if each.upper() != id_.upper()]


@dataclass(eq=False, kw_only=True)
class LinkedItem(TrackItem):
    """An event or an entity: it has a type, and shots list it by its id."""

    type: str = ""

    @property
    def kind(self) -> str:
        """Its type in small letters, however the file spells it."""
        return self.type.lower()


@dataclass(eq=False, kw_only=True)
class EditedEvent(LinkedItem):
    """A line of dialogue, a sound effect or music."""

    track = ItemTrack.EVENT
    description: str = ""
    speaker: str = ""
    line: str = ""

    @property
    def words_field(self) -> str:
        return "line" if self.kind == "dialogue" else "description"

    @property
    def words(self) -> str:
        """What the speaker says, or what another sound is."""
        return self.line if self.words_field == "line" else self.description

    @words.setter
    def words(self, text: str) -> None:
        setattr(self, self.words_field, text)


@dataclass(eq=False, kw_only=True)
class EditedEntity(LinkedItem):
    """A person, animal, object or scene."""

    track = ItemTrack.ENTITY
    name: str = ""
    looks: str = ""
    seen_at: int | str = ""
    """When it is best seen, in milliseconds, or the text that the file has in place of a time."""
    attributes: dict[str, str] = field(default_factory=dict)

    @property
    def moment(self) -> int | None:
        """When it is best seen, if that is known."""
        return self.seen_at if isinstance(self.seen_at, int) else None


@dataclass(eq=False)
class Tracks:
    """All the items of one video."""

    shots: list[EditedShot] = field(default_factory=list)
    events: list[EditedEvent] = field(default_factory=list)
    entities: list[EditedEntity] = field(default_factory=list)
    written: dict[str, object] = field(default_factory=dict)
    """The caption's JSON, for its keys besides the tracks."""

    def by_spot(self) -> dict[Spot, TrackItem]:
        """Every item, in the editor's order: shots with their subshots, events, entities."""
        found: dict[Spot, TrackItem] = {}
        for place, shot in enumerate(self.shots):
            found[Spot(shot.track, place)] = shot
            found |= {Spot(each.track, n, place): each for n, each in enumerate(shot.subshots)}
        for items in (self.events, self.entities):
            found |= {Spot(each.track, place): each for place, each in enumerate(items)}
        return found

    def at(self, spot: Spot | None) -> TrackItem | None:
        """The item there, if there is one."""
        return self.by_spot().get(spot) if spot else None

    def spot_of(self, item: TrackItem) -> Spot:
        """Where an item is now."""
        return next(spot for spot, each in self.by_spot().items() if each is item)

    def shot_of(self, subshot: TrackItem) -> EditedShot:
        """The shot that holds a subshot."""
        return next(shot for shot in self.shots if subshot in shot.subshots)

    def shot_at(self, time: int) -> EditedShot | None:
        """The shot that is on screen at this time."""
        return next((s for s in self.shots if s.times and s.times[0] <= time < s.times[1]), None)

    def siblings(self, item: TrackItem) -> list[TrackItem]:
        """The very list that holds an item. Put only items of the same kind in it."""
        if item.track is ItemTrack.SUBSHOT:
            return cast(list[TrackItem], self.shot_of(item).subshots)
        lists = {
            EditedShot.track: self.shots,
            EditedEvent.track: self.events,
            EditedEntity.track: self.entities,
        }
        return cast(list[TrackItem], lists[item.track])

    def remove(self, item: TrackItem) -> None:
        """Take an item out, and leave any links to it."""
        self.siblings(item).remove(item)
