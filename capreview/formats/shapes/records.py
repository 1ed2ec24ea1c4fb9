"""JSON as records: in a list, under a wrapper such as `results`, or keyed by clip."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from capreview.core.words import quoted
from capreview.formats.findings import Findings
from capreview.formats.options import TEXT_ROLES, Options
from capreview.formats.parsing.columns import VAGUE, Chosen, columns_of, plain
from capreview.formats.parsing.json_text import Record, entries, not_an_object, pairs_of
from capreview.formats.parsing.origins import is_plain, is_prose, origin_of, words_of
from capreview.formats.parsing.paths import key_in, lists_in, rebased, sample_of, value_at
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.claims import Text, best, tell_left_out, wanted
from capreview.formats.shapes.windows import LISTS, holds_objects, is_time_key, is_window

WRAPPERS = (
    *("results", "database", "annotations", "predictions", "data", "clips", "items", "sentences"),
    *("samples", "logs", "videos"),
)
_ABOUT_THE_FILE = ("version", "externaldata", "info", "licenses", "meta", "metadata")


class PlacedRecord(NamedTuple):
    """A record, and where it is."""

    place: str
    record: Record
    key: str | None = None
    """The clip's name, where the file is keyed by clip."""


@dataclass(slots=True)
class Records:
    """All the records of a file or a sheet."""

    place: str
    chosen: Chosen
    """The user's choices, as paths from a record."""
    entries: list[PlacedRecord] = field(default_factory=list)
    is_table: bool = False
    title: str | None = None
    """The sheet's title, in a workbook of several sheets."""
    chosen_set: str | None = None
    """The wrapper that the user chose as the text."""


def json_records(
    file: str, values: Iterable[tuple[str, Any]], options: Options, findings: Findings
) -> Records:
    """The records in a file's values, each of which has its place."""
    chosen = tuple(options.columns.items())
    found = Records(file, chosen)

    def add(place: str, value: Any, chosen: Chosen, shared: Record) -> None:
        if is_bare_list(value):
            found.entries.append(PlacedRecord(place, shared | {"windows": value}))
            return
        for where, each in entries(place, value):
            if not isinstance(each, dict):
                findings.problems.append((where, not_an_object(each)))
            elif wrapper := _wrapper(file, each, chosen, options, findings):
                path, inner = wrapper
                rest = tuple(p for p in rebased(chosen, path) if plain(p[1]) != plain(path))
                found.chosen = rest
                found.chosen_set = path if len(rest) < len(chosen) else found.chosen_set
                add(where, inner, rest, shared | _shared(each, chosen))
            elif _is_by_clip(each, chosen):
                found.entries += _by_clip(where, each, shared)
            else:
                found.entries.append(
                    PlacedRecord(where, with_windows(shared | each if shared else each))
                )

    for place, value in values:
        add(place, value, chosen, {})
    return found


def is_bare_list(value: Any) -> bool:
    """Whether a value is a list of windows that are lines or short lists."""
    first = value[0] if isinstance(value, list) and value else {}
    return not isinstance(first, dict) and is_window(first)


def with_windows(record: Record) -> Record:
    """The record, with any texts that are keyed by their times as its list of windows."""
    keyed = [{key: value} for key, value in pairs_of(record) if is_time_key(key)]
    if keyed and not all(key[:1].isdigit() for key in record):
        keyed = [each for each in keyed if not next(iter(each)).isdigit()]
    if not keyed:
        return record
    return {key: value for key, value in record.items() if not is_time_key(key)} | {
        "windows": keyed
    }


def _shared(wrapper: Record, chosen: Chosen) -> Record:
    """What a wrapper says of all the records in it."""
    at, pairs = columns_of(tuple(wrapper), chosen).at, list(wrapper.items())
    roles = ("fps", "model") if "model" in dict(chosen) else ("fps",)
    return dict(pairs[at[role]] for role in roles if role in at)


def _by_clip(place: str, keyed: Record, shared: Record) -> Iterator[PlacedRecord]:
    for clip, value in pairs_of(keyed):
        if plain(clip) in _ABOUT_THE_FILE:
            continue
        if holds_objects(value) and len(value) == 1 and not is_window(value[0]):
            value = value[0]
        record = with_windows(value) if isinstance(value, dict) else {"captions": value}
        yield PlacedRecord(
            f"{place}, clip {quoted(clip)}", shared | record if shared else record, clip
        )


def _wrapper(
    file: str, record: Record, chosen: Chosen, options: Options, findings: Findings
) -> tuple[str, Any] | None:
    """The path to what holds many captions, and what it holds."""
    at = columns_of(tuple(record), chosen).at
    if "clip" in at and "videos" not in record and "images" not in record:
        return None
    if is_window(record, chosen):
        return None
    given = [key for r, name in chosen if r in TEXT_ROLES and (key := key_in(record, name))]
    marked = given or [k for k in record if is_plain(k) and origin_of(k) is wanted(options)]
    if any(_is_many(record[key], chosen) for key in marked):
        sets = [
            Text(key, sample_of(value), timed=True)
            for key, value in record.items()
            if (is_plain(key) or key in (*WRAPPERS, *given)) and _is_many(value, chosen)
        ]
        named = [each for each in sets if each.name in given] or sets
        taken = best(file, named, options) or named[0]
        tell_left_out(file, [taken], sets, options, findings)
        return taken.name, record[taken.name]
    keys = [key for key in WRAPPERS if _wraps(record.get(key), rebased(chosen, key))]
    if given or any(key not in keys and sample_of(record[key]) for key in marked):
        return None
    if keys:
        # A harness puts its scores under `results`, and the captions under `samples`.
        own = (k for k in keys if k == "samples" and not is_prose(sample_of(record[keys[0]])))
        inner = record[key := next(own, keys[0])]
        if key == "samples" and isinstance(inner, dict):
            by_task = [each for own in inner.values() if holds_objects(own) for each in own]
            inner = by_task if by_task and not is_window(by_task[0]) else inner
        return key, inner
    if at.keys() & {"clip", *TEXT_ROLES} or envelopes.KEYS & record.keys():
        return None
    return _list_of_clips(record, chosen)


def _list_of_clips(record: Record, chosen: Chosen) -> tuple[str, Any] | None:
    """A list under any other name, whose records each name a clip."""
    clip = dict(chosen).get("clip")
    if clip is None and _is_by_clip(record, chosen):
        return None
    for path, objects in lists_in([record]):
        if not _names_a_clip(objects[0], inner := rebased(chosen, path)):
            continue
        # A path through some list may lead to the one clip of the record that it starts from.
        each_own = clip and (key_in(objects[0], dict(inner)["clip"]) or not value_at(record, clip))
        if each_own or (clip is None and "." not in path):
            return path, objects
    return None


def _names_a_clip(record: Record, chosen: Chosen) -> bool:
    if name := dict(chosen).get("clip"):
        return value_at(record, name) is not None
    place = columns_of(names := tuple(record)).at.get("clip")
    return place is not None and plain(names[place]) not in VAGUE["clip"]


def _is_many(value: Any, chosen: Chosen) -> bool:
    if isinstance(value, dict):
        return _is_by_clip(value, ())
    return holds_objects(value) and _names_a_clip(value[0], chosen)


def _wraps(inner: Any, chosen: Chosen) -> bool:
    if holds_objects(inner):
        return not is_window(inner[0], chosen) or _names_a_clip(inner[0], chosen)
    return isinstance(inner, dict) and bool(inner)


def _is_by_clip(record: Record, chosen: Chosen) -> bool:
    """Whether an object's keys are the names of clips."""
    about_one = (
        not record
        or columns_of(tuple(record)).at
        or envelopes.KEYS & record.keys()
        or envelopes.own_key(record)
        or {*LISTS, "shots"} & {*map(plain, record)}
        or any(key_in(record, name.partition(".")[0]) for _, name in chosen)
        or (len(record) < 20 and any(map(_names_a_text, record)))
        or any(":" in key and is_time_key(key) for key in record)
        or all(is_time_key(key) and not key.isdigit() for key in record)
    )
    own = (value for key, value in record.items() if plain(key) not in _ABOUT_THE_FILE)
    return not about_one and all(isinstance(value, dict | list | str | None) for value in own)


def _names_a_text(key: str) -> bool:
    """Whether a key names a text, as `pred_caption` does. `human` or `gt_01` may be a clip."""
    words = set(words_of(key))
    marked = words & {"pred", "predict", "gt"} or len(words - {"video", "clip"}) > 1
    return bool(marked) and is_plain(key) and not re.search(r"\d", key)
