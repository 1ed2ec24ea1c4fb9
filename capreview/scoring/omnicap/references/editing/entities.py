"""Adding an entity, and the changes to an id that reach every place where it is used."""

import json
import re
from collections.abc import Callable
from itertools import count
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.editing.items import (
    ID_KEYS,
    ItemTrack,
    TrackEntry,
    entries,
    list_under,
    listed_in,
    text_in,
)
from capreview.scoring.omnicap.references.editing.names import Naming, with_mentions
from capreview.scoring.omnicap.references.values import ENTITY_TYPES, EVENT_TYPES

LINK_KEYS = {ItemTrack.ENTITY: "references_in_shot", ItemTrack.EVENT: "active_events"}


def new_id(caption: Record, kind: str) -> str:
    """One that nothing mentions, so that a new item never inherits a stray mention."""
    used = set(re.findall(r"[A-Z]+_\d+", json.dumps(caption).upper()))
    return next(id_ for n in count(1) if (id_ := f"{kind.upper()}_{n}") not in used)


def add_entity(caption: Record, kind: str, at: int, name: str = "") -> Record:
    """A person, animal, object or scene, first seen at this time."""
    features = {"detail_description": "", "timestamp": "" if kind == "scene" else at / 1000}
    entity = {
        "ref_id": new_id(caption, kind),
        "type": kind,
        "semantic_description": name,
        "appearance_anchor": {"id_features": features, "attributes": {}},
    }
    list_under(caption, ItemTrack.ENTITY).append(entity)
    return entity


def change_id(caption: Record, entry: TrackEntry, id_: str) -> None:
    """Give an entity or event another id, in every mention, link and speaker too."""
    if not id_ or any(sign in id_ for sign in "[] "):
        raise BadValue("Write an id like PERSON_2 or SFX_1, with no spaces or brackets.")
    if any(each.id.upper() == id_.upper() for each in _others(caption, entry)):
        advice = " To make the two one, merge them." if entry.track is ItemTrack.ENTITY else ""
        raise BadValue(f"Another {entry.track.noun} has the id {id_}.{advice}")
    redirect(caption, entry, id_)
    entry.record[ID_KEYS[entry.track]] = id_


def change_type(caption: Record, entry: TrackEntry, kind: str) -> None:
    """The id follows the type: PERSON_2 as an animal becomes ANIMAL_1."""
    known = ENTITY_TYPES if entry.track is ItemTrack.ENTITY else EVENT_TYPES
    if kind not in known:
        raise BadValue(f"The type is one of {', '.join(known)}.")
    entry.record["type"] = kind
    if not entry.id.startswith(f"{kind.upper()}_"):
        change_id(caption, entry, new_id(caption, kind))


def merge_entities(caption: Record, entry: TrackEntry, into: TrackEntry) -> Record:
    """The two are one. `into` keeps its own words, and takes those that it lacks."""
    if not into.id:
        raise BadValue("That entity has no id. Give it one first.")
    redirect(caption, entry, into.id)
    _fill(into.record, entry.record)
    entry.remove()
    return into.record


def redirect(caption: Record, entry: TrackEntry, id_: str | None) -> None:
    """Point every use of an item's id at another. With None, mentions become its plain name."""
    old = entry.id.upper()
    # Of two with one id, the other keeps the uses.
    if not old or any(each.id.upper() == old for each in _others(caption, entry)):
        return
    name = Naming(caption, entry.track).name(old).removesuffix(f" · {entry.id}")
    plain = entry.type if name == entry.id else name
    key = LINK_KEYS[entry.track]
    for shot in entries(caption, ItemTrack.SHOT):
        links = listed_in(shot.record, key)
        if any(_bare(link) == old for link in links):
            changed = [id_ if _bare(link) == old else link for link in links]
            links[:] = [link for n, link in enumerate(changed) if link and link not in changed[:n]]

    def reworded(key: str, text: str) -> str:
        if key == "speaker" and _bare(text) == old:
            return id_ or plain
        if key in ID_KEYS.values():
            return text
        if key.endswith("_ref") and _bare(text) == old:
            return id_ or ""
        mention = f"[{id_}]" if id_ else plain
        return with_mentions(text, lambda found: mention if found.upper() == old else None)

    _reword(caption, "", reworded)


def _others(caption: Record, entry: TrackEntry) -> list[TrackEntry]:
    return [each for each in entries(caption, entry.track) if each.value is not entry.value]


def _bare(value: Any) -> str:
    return text_in(value).strip("[] ").upper()


def _reword(value: Any, key: str, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, dict):
        value.update({own: _reword(each, own, change) for own, each in value.items()})
    elif isinstance(value, list) and key not in LINK_KEYS.values():
        value[:] = [_reword(each, key, change) for each in value]
    return change(key, value) if isinstance(value, str) else value


def _fill(record: Record, other: Record) -> None:
    """Words only: another's timestamp or attributes may not suit this one's type."""
    for key, value in other.items():
        if key in ("timestamp", "attributes"):
            continue
        if isinstance(value, dict) and isinstance(record.get(key), dict):
            _fill(record[key], value)
        elif not record.get(key):
            record[key] = value
