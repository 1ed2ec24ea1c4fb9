"""JSON objects that hold many captions: under a wrapper such as `results`, or keyed by clip."""

import re
from typing import Any

from capreview.formats.options import TEXT_ROLES
from capreview.formats.parsing.columns import Chosen, plain
from capreview.formats.parsing.origins import is_plain, words_of
from capreview.formats.parsing.paths import key_in, lists_in, value_at
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.json_caption import LISTS
from capreview.formats.shapes.json_rivals import sample_of
from capreview.formats.shapes.json_windows import TIME_KEY, Fields, is_window
from capreview.formats.shapes.narrowing import lifted, rebased
from capreview.formats.shapes.rivals import Rival, TextChooser

WRAPPERS = (
    "results",
    "database",
    "annotations",
    "predictions",
    "data",
    "videos",
    "clips",
    "items",
    "sentences",
)
ABOUT_THE_FILE = ("version", "externaldata", "info", "licenses", "meta", "metadata")
Wrapper = tuple[str, Any]
"""The path to what holds many captions, and what it holds."""


def wrapper_in(place: str, fields: Fields, chooser: TextChooser | None) -> Wrapper | None:
    """What holds many captions, and not one's windows. There is no `chooser` in a reply."""
    record, chosen = fields.record, fields.chosen
    if "clip" in fields.columns.at and "videos" not in record and "images" not in record:
        return None
    keys = [key for key in WRAPPERS if isinstance(record.get(key), dict | list)]
    if "videos" in keys and len(keys) > 1:
        keys.remove("videos")
    if chooser:
        given = [fields.name(r) for r, _ in chosen if r in TEXT_ROLES and r in fields.columns.at]
        wanted = given or [k for k in record if is_plain(k) and chooser.is_marked(Rival(k, ""))]
        if any(_is_many(record[key], chosen) for key in wanted):
            key = _wanted_set(place, fields, given, chooser)
            return key, record[key]
        if given or any(key not in keys and sample_of(record[key]) for key in wanted):
            return None
    if keys and _wraps(record[keys[0]], rebased(chosen, keys[0])):
        return keys[0], record[keys[0]]
    return _by_its_records(fields) if chooser else None


def _wanted_set(place: str, fields: Fields, given: list[str], chooser: TextChooser) -> str:
    """Of `predictions` and `references`, each for many clips, the one to read."""
    rivals = [
        Rival(key, sample_of(value), True)
        for key, value in fields.record.items()
        if (is_plain(key) or key in (*WRAPPERS, *given)) and _is_many(value, fields.chosen)
    ]
    named = [each for each in rivals if each.name in given] or rivals
    taken = named[0] if len(named) == 1 else chooser.best(place, named) or named[0]
    chooser.settle([taken], [each for each in rivals if each is not taken], every_record=False)
    return taken.name


def _is_many(value: Any, chosen: Chosen) -> bool:
    if isinstance(value, dict):
        return is_by_clip(Fields(value, ()))
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and Fields(first, chosen).names_a_clip


def _wraps(inner: Any, chosen: Chosen) -> bool:
    if isinstance(inner, dict) or not inner:
        return bool(inner)
    if not all(type(each) is dict for each in inner):
        return False
    return not is_window(inner[0], chosen) or lifted(inner[0], chosen).names_a_clip


def _by_its_records(fields: Fields) -> Wrapper | None:
    """A list under any other name whose records each name a clip, or lmms-eval's `logs`."""
    record, chosen, clip = fields.record, fields.chosen, dict(fields.chosen).get("clip")
    if fields.columns.at.keys() & {"clip", *TEXT_ROLES} or envelopes.KEYS & record.keys():
        return None
    if isinstance(record.get("logs"), list):
        return "logs", record["logs"]
    if clip is None and is_by_clip(fields):
        return None
    for path, objects in lists_in(record):
        inner = rebased(chosen, path)
        if not lifted(objects[0], inner).names_a_clip:
            continue
        # A path through some list may lead to the one clip of the record that it starts from.
        each_own = clip and (key_in(objects[0], dict(inner)["clip"]) or not value_at(record, clip))
        if each_own or (clip is None and "." not in path):
            return path, objects
    return None


def is_by_clip(fields: Fields) -> bool:
    """Whether an object's keys are the names of clips."""
    record = fields.record
    about_one = (
        fields.columns.at
        or Fields(record, ()).columns.at
        or envelopes.KEYS & record.keys()
        or {*LISTS, "shots"} & {*map(plain, record)}
        or any(key_in(record, name.partition(".")[0]) for _, name in fields.chosen)
        or (len(record) < 20 and any(map(_names_a_text, record)))
    )
    if about_one or not record:
        return False
    if any(":" in key and re.fullmatch(TIME_KEY, key) for key in record) or all(
        re.fullmatch(TIME_KEY, key) and not key.isdigit() for key in record
    ):
        return False
    own = (value for key, value in record.items() if plain(key) not in ABOUT_THE_FILE)
    return all(isinstance(value, dict | list | str) for value in own)


def _names_a_text(key: str) -> bool:
    """`pred_caption` does, and a clip may well be called `human`, `target` or `gt_01`."""
    words = set(words_of(key))
    marked = words & {"pred", "predict", "gt"} or len(words - {"video", "clip"}) > 1
    return bool(marked) and is_plain(key) and not re.search(r"\d", key)
