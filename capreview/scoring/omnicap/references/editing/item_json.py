"""Reading a caption's JSON into typed items, and writing them back.

Only a field that has changed is written, over a copy of the JSON that it was read from. So fields
that we do not know, and odd or broken values, come through a save as they were.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from capreview.core.errors import BadValue
from capreview.core.model.clock import seconds
from capreview.formats.captions.structured import tracks_of
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.times import ends_of, time_of
from capreview.scoring.omnicap.references.editing.items import (
    EditedEntity,
    EditedEvent,
    EditedShot,
    EditedSubshot,
    ItemTrack,
    Times,
    TrackItem,
    Tracks,
)
from capreview.scoring.omnicap.references.editing.names import bare_id, with_mentions

AnItem = TypeVar("AnItem", bound=TrackItem)


def text_in(value: object) -> str:
    """A field's value as text, whatever a model put there."""
    return "" if value is None else str(value)


def _list_in(value: object) -> list[Any]:
    """A lone value in place of a list is its only entry."""
    return value if isinstance(value, list) else [value] if value else []


def _object_in(value: object) -> Record:
    """Words in place of an object are its description."""
    return value if isinstance(value, dict) else {"description": value} if value else {}


def _read_times(value: object) -> Times | None:
    try:
        start, end = ends_of(value[:2] if isinstance(value, list) else value)
        return time_of(start, "start"), time_of(end, "end")
    except BadValue:
        return None


def _write_times(times: Times, _: object) -> list[float]:
    return [seconds(times[0]), seconds(times[1])]


def _read_moment(value: object) -> int | str:
    try:
        return time_of(value, "time")
    except BadValue:
        return text_in(value)


def _write_moment(moment: int | str, _: object) -> float | str:
    return seconds(moment) if isinstance(moment, int) else moment


def _read_ids(value: object) -> list[str]:
    return list(map(text_in, _list_in(value)))


def _write_ids(ids: list[str], was: object) -> list[object]:
    originals = {text_in(each): each for each in _list_in(was)}
    return [originals.get(id_, id_) for id_ in ids]


def _read_pairs(value: object) -> dict[str, str]:
    if isinstance(value, dict):
        return {key: text_in(each) for key, each in value.items()}
    return {text_in(value): ""} if value else {}


def _write_pairs(pairs: dict[str, str], was: object) -> Record:
    old = was if isinstance(was, dict) else {}
    return {
        key: old[key] if key in old and text_in(old[key]) == text else text
        for key, text in pairs.items()
    }


@dataclass(frozen=True, slots=True)
class _Field:
    """Where a typed field lies in an item's JSON, and how it is spelt there."""

    path: str
    """Nested keys, with dots between them."""
    read: Callable[[object], Any] = text_in
    write: Callable[[Any, object], object] = lambda value, was: value
    """From the typed value and the old JSON to the new JSON. None removes the key."""
    optional: bool = False
    """Whether a new item goes without the key while the field is empty."""


_TIME_RANGE = _Field("time_range", _read_times, _write_times)
_FIELDS = {
    ItemTrack.SHOT: {
        "id": _Field("shot_id"),
        "times": _TIME_RANGE,
        "transition": _Field("shot_transfer"),
        "framing": _Field("camera.shot_type"),
        "angle": _Field("camera.angle"),
        "movement": _Field("camera.movement"),
        "events": _Field("active_events", _read_ids, _write_ids),
        "entities": _Field("references_in_shot", _read_ids, _write_ids),
    },
    ItemTrack.SUBSHOT: {
        "id": _Field("sub_shot_id", write=lambda id_, was: id_ or None, optional=True),
        "times": _Field("sub_shot_time", _read_times, _write_times),
        "words": _Field("sub_shot_content"),
    },
    ItemTrack.EVENT: {
        "id": _Field("event_id"),
        "type": _Field("type"),
        "times": _TIME_RANGE,
        "description": _Field("content.description"),
        "speaker": _Field("content.speaker", optional=True),
        "line": _Field("content.line", optional=True),
    },
    ItemTrack.ENTITY: {
        "id": _Field("ref_id"),
        "type": _Field("type"),
        "name": _Field("semantic_description"),
        "looks": _Field("appearance_anchor.id_features.detail_description"),
        "seen_at": _Field("appearance_anchor.id_features.timestamp", _read_moment, _write_moment),
        "attributes": _Field("appearance_anchor.attributes", _read_pairs, _write_pairs),
    },
}
_ID_KEYS = {fields["id"].path for fields in _FIELDS.values()}
_LINK_KEYS = {_FIELDS[ItemTrack.SHOT][name].path for name in ("events", "entities")}


def json_path(item: TrackItem, field: str) -> str:
    """Where a field lies in an item's JSON, as the rules name it: `content.speaker`."""
    return _FIELDS[item.track][field].path


def read_tracks(caption: object) -> Tracks:
    """The items of a caption, whatever its faults. Changing them leaves the JSON as it is."""
    written = _object_in(caption) | tracks_of(caption)
    return Tracks(
        shots=[_read_shot(each) for each in _list_in(written.get(EditedShot.track))],
        events=[_read(EditedEvent(), each) for each in _list_in(written.get(EditedEvent.track))],
        entities=[
            _read(EditedEntity(), each) for each in _list_in(written.get(EditedEntity.track))
        ],
        written=written,
    )


def write_tracks(tracks: Tracks) -> Record:
    """The caption's JSON, with three lists where they belong."""
    return tracks.written | {
        EditedEntity.track.value: list(map(_write, tracks.entities)),
        EditedEvent.track.value: list(map(_write, tracks.events)),
        EditedShot.track.value: list(map(_write, tracks.shots)),
    }


def replace_mentions(tracks: Tracks, old: str, new: str | None, plain: str) -> None:
    """Put the id `new`, or else the words `plain`, wherever a text mentions the id `old`.

    It works on the JSON, since fields that we do not know may mention an id too.
    """

    def reworded(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {own: reworded(each, own) for own, each in value.items()}
        if isinstance(value, list) and key not in _LINK_KEYS:
            return [reworded(each, key) for each in value]
        if not isinstance(value, str) or key in _ID_KEYS:
            return value
        if key == "speaker" and bare_id(value) == old:
            return new or plain
        if key.endswith("_ref") and bare_id(value) == old:
            return new or ""
        mention = f"[{new}]" if new else plain
        return with_mentions(value, lambda found: mention if found.upper() == old else None)

    for item in tracks.by_spot().values():
        _read(item, reworded(_write(item)))
    tracks.written = reworded(tracks.written)


def fill_gaps(entity: EditedEntity, other: EditedEntity) -> None:
    """Give an entity the words that it lacks from another, in fields that we do not know too."""

    def filled(own: Record, more: Record) -> Record:
        own = dict(own)
        for key, value in more.items():
            # Another's timestamp or attributes may not suit this entity's type.
            if key in ("timestamp", "attributes"):
                continue
            if isinstance(value, dict) and isinstance(own.get(key), dict):
                own[key] = filled(own[key], value)
            elif not own.get(key):
                own[key] = value
        return own

    _read(entity, filled(_object_in(_write(entity)), _object_in(_write(other))))


def _read(item: AnItem, written: object) -> AnItem:
    item.is_new, item.written = False, written
    if isinstance(written, dict):
        for name, field in _FIELDS[item.track].items():
            setattr(item, name, field.read(_value_at(written, field.path)))
    return item


def _read_shot(written: object) -> EditedShot:
    subshots = written.get(EditedSubshot.track) if isinstance(written, dict) else None
    return _read(
        EditedShot(subshots=[_read(EditedSubshot(), each) for each in _list_in(subshots)]), written
    )


def _write(item: TrackItem) -> object:
    if item.is_broken:
        return item.written
    record = _object_in(item.written)
    for name, field in _FIELDS[item.track].items():
        value, was = getattr(item, name), _value_at(record, field.path)
        if (item.is_new and not field.optional) or name in item.entered or value != field.read(was):
            record = _with_value(record, field.path, field.write(value, was))
    if isinstance(item, EditedShot):
        subshots = list(map(_write, item.subshots))
        if subshots != _list_in(record.get(EditedSubshot.track)):
            record = record | {EditedSubshot.track.value: subshots}
    return record


def _value_at(record: Record, path: str) -> object:
    key, _, rest = path.partition(".")
    return _value_at(_object_in(record.get(key)), rest) if rest else record.get(key)


def _with_value(record: Record, path: str, value: object) -> Record:
    key, _, rest = path.partition(".")
    if rest:
        return record | {key: _with_value(_object_in(record.get(key)), rest, value)}
    if value is None:
        return {own: each for own, each in record.items() if own != key}
    return record | {key: value}
