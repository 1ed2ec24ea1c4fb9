"""What a rule finds in a reference, and where."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from capreview.core.words import quoted
from capreview.formats.captions.structured import tracks_of
from capreview.formats.parsing.json_text import Record

ID_KEYS = {"references": "ref_id", "events": "event_id", "shots": "shot_id"}
NOUNS = {"references": "entity", "events": "event", "shots": "shot"}
SLIGHT_RULES = frozenset({"unused_entity", "unlinked_event", "missing_transfer", "nested_tracks"})


class Level(StrEnum):
    """An error fails a check, and a warning does not."""

    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True)
class Place:
    """A place in one video's record. With no track, `field` is a key of the record itself."""

    track: str | None = None
    """`references`, `events` or `shots`."""
    index: int | None = None
    """From 0, in the track's list as it is written, whatever its entries are."""
    subshot: int | None = None
    """From 0, in the shot's `visual_description`."""
    field: str | None = None
    """A key of the item, with dots between nested keys: `content.speaker`."""

    def at(self, field: str) -> "Place":
        """A field of this item."""
        return Place(self.track, self.index, self.subshot, field)

    def in_words(self, video: Record) -> str:
        """Such as `shot 2 (shot_2), subshot 1, sub_shot_time`, counting from 1."""
        item = self.track
        if self.track and self.index is not None:
            item = f"{NOUNS[self.track]} {self.index + 1}"
            record = tracks_of(video.get("mtss_caption"))[self.track][self.index]
            if isinstance(record, dict) and (name := record.get(ID_KEYS[self.track])):
                item += f" ({bare(name)})"
        subshot = None if self.subshot is None else f"subshot {self.subshot + 1}"
        return ", ".join(filter(None, [item, subshot, self.field]))


@dataclass(frozen=True, slots=True)
class Problem:
    """One broken rule."""

    rule: str
    """A name for programs, such as `undefined_entity`."""
    place: Place
    cause: str
    """What is wrong, as a sentence."""
    advice: str
    """What to do about it, as a sentence."""
    level: Level = Level.WARNING

    @property
    def message(self) -> str:
        return f"{self.cause} {self.advice}"

    @property
    def is_slight(self) -> bool:
        """Whether it is worth a look, though a sound reference may have it."""
        return self.rule in SLIGHT_RULES


def bare(value: Any, most: int = 60) -> str:
    """A value from the file as a message shows it, short and on one line, with no quotes."""
    return quoted(value, most)[1:-1]
