"""Adding an entity, and the changes to an id that reach every place where it is used."""

import json
import re
from itertools import count

from capreview.core.errors import BadValue
from capreview.scoring.omnicap.references.editing.item_json import (
    fill_gaps,
    replace_mentions,
    write_tracks,
)
from capreview.scoring.omnicap.references.editing.items import EditedEntity, LinkedItem, Tracks
from capreview.scoring.omnicap.references.editing.names import Naming, bare_id
from capreview.scoring.omnicap.references.values import ENTITY_TYPES, EVENT_TYPES


def new_id(tracks: Tracks, kind: str) -> str:
    """An id that nothing mentions, so that a new item never inherits a stray mention."""
    used = set(re.findall(r"[A-Z]+_\d+", json.dumps(write_tracks(tracks)).upper()))
    return next(id_ for n in count(1) if (id_ := f"{kind.upper()}_{n}") not in used)


def add_entity(tracks: Tracks, kind: str, at: int, name: str = "") -> EditedEntity:
    """Add a person, animal, object or scene, first seen at this time."""
    seen_at = "" if kind == "scene" else at
    entity = EditedEntity(id=new_id(tracks, kind), type=kind, name=name, seen_at=seen_at)
    tracks.entities.append(entity)
    return entity


def change_id(tracks: Tracks, item: LinkedItem, id_: str) -> None:
    """Give an entity or event another id, in every mention, link and speaker too."""
    if not id_ or any(sign in id_ for sign in "[] "):
        raise BadValue("Write an id like PERSON_2 or SFX_1, with no spaces or brackets.")
    if _another_has(tracks, item, id_):
        advice = " To make the two one, merge them." if isinstance(item, EditedEntity) else ""
        raise BadValue(f"Another {item.track.noun} has the id {id_}.{advice}")
    redirect(tracks, item, id_)
    item.id = id_


def change_type(tracks: Tracks, item: LinkedItem, kind: str) -> None:
    """The id follows the type: PERSON_2 as an animal becomes ANIMAL_1."""
    known = ENTITY_TYPES if isinstance(item, EditedEntity) else EVENT_TYPES
    if kind not in known:
        raise BadValue(f"The type is one of {', '.join(known)}.")
    item.type = kind
    if not item.id.startswith(f"{kind.upper()}_"):
        change_id(tracks, item, new_id(tracks, kind))


def merge_entities(tracks: Tracks, entity: EditedEntity, into: EditedEntity) -> EditedEntity:
    """Make two entities one. `into` keeps its own words, and takes those that it lacks."""
    if not into.id:
        raise BadValue("That entity has no id. Give it one first.")
    redirect(tracks, entity, into.id)
    fill_gaps(into, entity)
    tracks.remove(entity)
    return into


def redirect(tracks: Tracks, item: LinkedItem, id_: str | None) -> None:
    """Point every use of an item's id at another. With None, mentions become its plain name."""
    old = item.id.upper()
    # Of two with one id, the other keeps the uses.
    if not old or _another_has(tracks, item, old):
        return
    name = Naming(tracks, item.track).name(old).removesuffix(f" · {item.id}")
    for shot in tracks.shots:
        links = shot.links(item.track)
        if old in map(bare_id, links):
            changed = (id_ if bare_id(link) == old else link for link in links)
            links[:] = list(dict.fromkeys(filter(None, changed)))
    replace_mentions(tracks, old, id_, plain=item.kind if name == item.id else name)


def _another_has(tracks: Tracks, item: LinkedItem, id_: str) -> bool:
    others = (each for each in tracks.siblings(item) if each is not item)
    return any(each.id.upper() == id_.upper() for each in others)
