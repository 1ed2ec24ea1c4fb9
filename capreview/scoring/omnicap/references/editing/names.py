"""Names in place of ids: the file says `[PERSON_1]`, and the person reads and types `[baker]`."""

import re
from collections import Counter
from collections.abc import Callable

from capreview.scoring.omnicap.references.editing.items import (
    EditedEntity,
    EditedEvent,
    ItemTrack,
    Tracks,
)
from capreview.scoring.omnicap.references.values import ID_FORMS

LONGEST_NAME = 32
BRACKETED = re.compile(r"\[([^\[\]\n]+)\]")
_ENTITY_ID = ID_FORMS[ItemTrack.ENTITY].pattern
_MENTION = re.compile(rf"{BRACKETED.pattern}|(?<![A-Z\d_])({_ENTITY_ID})(?![A-Z\d_])", re.I)


class Naming:
    """A short name for each entity, or each event, of a video. No two are alike."""

    def __init__(self, tracks: Tracks, track: ItemTrack = ItemTrack.ENTITY) -> None:
        own: dict[str, EditedEntity | EditedEvent] = {}
        for item in tracks.entities if track is ItemTrack.ENTITY else tracks.events:
            if item.id:
                own.setdefault(item.id.upper(), item)
        wanted = {item.id: _name(tracks, item) for item in own.values()}
        uses = Counter(name.casefold() for name in wanted.values())
        self.names = {
            id_: name
            if name == id_ or (uses[name.casefold()] == 1 and name.upper() not in own)
            else f"{name} · {id_}"
            for id_, name in wanted.items()
        }
        """By id, as the item spells it."""
        self._by_id = {id_.upper(): name for id_, name in self.names.items()}
        # A text that is open keeps its meaning when a namesake is added.
        self._by_name = {name.casefold(): id_ for id_, name in reversed(wanted.items())}
        self._by_name |= {id_.casefold(): id_ for id_ in self.names}
        self._by_name |= {name.casefold(): id_ for id_, name in self.names.items()}

    def name(self, id_: str) -> str:
        """An id that no item has stands for itself."""
        return self._by_id.get(id_.upper(), id_)

    def id(self, name: str) -> str | None:
        """The id that a name or an id means, in any letter case."""
        return self._by_name.get(name.strip().casefold())

    def shown(self, text: str) -> str:
        """A text from the file, as the person reads it."""
        return with_mentions(
            text, lambda id_: f"[{self.name(id_)}]" if id_.upper() in self._by_id else None
        )

    def stored(self, text: str) -> str:
        """A text as the person typed it, for the file."""
        return BRACKETED.sub(lambda found: f"[{self.id(found[1]) or found[1]}]", text)

    def mentioned(self, text: str) -> list[str]:
        """The ids of the items that a text from the file mentions."""
        found = (each[1] or each[2] for each in _MENTION.finditer(text))
        return [self._by_name[id_.casefold()] for id_ in found if id_.upper() in self._by_id]


def with_mentions(text: str, change: Callable[[str], str | None]) -> str:
    """The text with each mention, brackets and all, replaced by what `change` gives for its id."""

    def replaced(found: re.Match[str]) -> str:
        if (changed := change(found[1] or found[2])) is not None:
            return changed
        return f"[{with_mentions(found[1], change)}]" if found[1] else found[0]

    return _MENTION.sub(replaced, text)


def short_name(description: str) -> str:
    """`baker`, from `A baker, who runs the shop.`"""
    words = re.sub(r"^\s*(?:an?|the)\s+(?=\S)", "", description, flags=re.I)
    return _shortened(re.split(r"[,;，。]|(?<=\w{4})\.\s", words)[0])


def bare_id(text: str) -> str:
    """`PERSON_1`, from `[person_1]`."""
    return text.strip("[] ").upper()


def _name(tracks: Tracks, item: EditedEntity | EditedEvent) -> str:
    if isinstance(item, EditedEntity):
        return short_name(item.name) or item.id
    words = item.line or item.description
    return _shortened(Naming(tracks).shown(words) if "_" in words else words) or item.id


def _shortened(text: str) -> str:
    words = " ".join(re.sub(r"[\[\]]", "", text).split()).rstrip(".")
    return f"{words[:LONGEST_NAME].rsplit(' ', 1)[0]}…" if len(words) > LONGEST_NAME else words
