"""The texts in one JSON object that could each be its caption."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from capreview.errors import BadValue
from capreview.formats.parsing.columns import Chosen, meanings_of, present
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.origins import Origin, is_plain, is_prose, origin_of, words_of
from capreview.formats.parsing.paths import item_of, leaves_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.json_windows import TIME_KEY, Fields, is_window
from capreview.formats.shapes.rivals import CONVERSATIONS, ENVELOPES, Rival

_NOT_TEXT = ("clip", "model", "start", "end", "time", "duration", "fps")
_PLURALS = frozenset({"sentences", "captions", "texts", "descriptions", "narrations"})
_HEARD = frozenset({"no_speech_prob", "avg_logprob", "words"})
"""Keys that only a speech recogniser's segments have."""


def rivals_in(fields: Fields) -> list[Rival]:
    """Each key that holds a text or windows, or whose name says that it should."""
    record = fields.record
    busy = {fields.name(role) for role in _NOT_TEXT if role in fields.columns.at}
    found = []
    for name, value in record.items():
        if name in busy and not (isinstance(value, list) and value and type(value[0]) is dict):
            continue
        if isinstance(value, str):
            found.append(Rival(name, value))
        elif isinstance(value, list | dict) and value:
            found += _nested(name, value, fields)
        elif not value and value != 0 and origin_of(name) in (Origin.MODEL, Origin.TRUTH):
            found.append(Rival(name, ""))
    return found


def _nested(name: str, value: Any, fields: Fields) -> Iterator[Rival]:
    if name in (*ENVELOPES, *CONVERSATIONS) and isinstance(value, list):
        if isinstance(value[0], dict):
            yield Rival(name, envelopes.last_text(value))
    elif holds_windows(value, fields.chosen):
        first = value[0] if isinstance(value, list) else value
        heard = isinstance(first, dict) and not _HEARD.isdisjoint(first) and len(fields.record) > 1
        spoken = Origin.SPEECH if heard and origin_of(name) is Origin.UNKNOWN else None
        yield Rival(name, sample_of(first), True, spoken)
    elif isinstance(item_of(value), str) or (
        isinstance(value, list) and all(isinstance(each, str) for each in value)
    ):
        yield Rival(
            name, " ".join(map(str, map(item_of, value))), _is_parallel(name, value, fields)
        )
    elif isinstance(item_of(value), dict) and (
        meanings_of(name) or origin_of(name) not in (Origin.UNKNOWN, Origin.ASIDE)
    ):
        sample = sample_of(value)
        if sample or is_plain(name):
            yield Rival(name, sample)


def outputs_below(record: Record) -> Iterator[Rival]:
    """Texts further down that are marked as the model's or the truth's, such as `result.pred`."""
    for name, value in record.items():
        if isinstance(value, dict) and origin_of(name) in (Origin.UNKNOWN, Origin.ASIDE):
            for key, inner in value.items():
                marked = origin_of(key) in (Origin.MODEL, Origin.TRUTH)
                if marked and isinstance(text := item_of(inner), str) and is_prose(text):
                    yield Rival(f"{name}.{key}", text)


def for_windows(chosen: Chosen) -> Chosen:
    """The choices that are about a caption's windows, and not about the caption."""
    return tuple(pair for pair in chosen if pair[0] not in ("clip", "model", "overview"))


def holds_windows(value: Any, chosen: Chosen) -> bool:
    """Whether a value is a list of windows, or an object keyed by their times."""
    if isinstance(value, dict):
        return bool(value) and all(re.fullmatch(TIME_KEY, key) for key in value)
    chosen = for_windows(chosen)
    return isinstance(value, list) and any(
        is_window(each, present(chosen, tuple(each)) if isinstance(each, dict) else ())
        and not (isinstance(each, str) and len(value) == 1)
        for each in value[:3]
    )


def _is_parallel(name: str, texts: list[Any], fields: Fields) -> bool:
    """Whether a list of texts goes with a list of times."""
    if len(texts) == 1 and origin_of(name) is Origin.MODEL and _PLURALS.isdisjoint(words_of(name)):
        return False
    if origin_of(name) is Origin.ASIDE or not all(isinstance(text, str) for text in texts):
        return False
    lists = (v for v in fields.record.values() if isinstance(v, list) and v is not texts)
    if "text" in fields.columns.at and name == fields.name("text"):
        with suppress(BadValue):
            return isinstance(fields["time"] or fields["start"], list)
    timed = fields.columns.timed or origin_of(name) is not Origin.UNKNOWN
    return timed and any(
        len(each) == len(texts) and isinstance(each[0], list | int | float) for each in lists
    )


def sample_of(value: Any) -> str:
    """The first sentence inside a value, or else its longest string."""
    texts = [
        text
        for _, leaf in leaves_of(value)
        for text in (leaf[:3] if isinstance(leaf, list | tuple) else [leaf])
        if isinstance(text, str)
    ]
    return next(filter(is_prose, texts), None) or max(texts, key=len, default="")
