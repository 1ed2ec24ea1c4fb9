"""One window in JSON: an object, a short list, a line, or a text keyed by its times."""

import re
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.parsed import MOST_WINDOWS, Span, too_many_windows
from capreview.formats.parsing.columns import Chosen, columns_of, present
from capreview.formats.parsing.json_text import Record, RepeatedKeys, pairs_of
from capreview.formats.parsing.paths import item_of
from capreview.formats.parsing.times import DASH, ends_of, is_range
from capreview.formats.parsing.values import text_of
from capreview.formats.shapes.mapping import FieldMapping

LISTS = ("windows", "events", "segments", "timeline", "scenes", "annotations", "captions")
"""The usual names of a list of windows."""
_TIME = r"\d[\d:.,]{0,20}\s?(?:s|secs?|seconds?)?"
_TIME_KEY = rf"(?i)\s?[\[(<]?(?:from )?{_TIME}(?:\s?(?:{DASH}|,)\s?(?:{_TIME}|end))?[\])>]?\s?"
_SET_OFF = r"[\])>*]*(?:\s?[:,|–-]|(?<=[\])>s])|(?<=:\d\d))\s"
_LINE = rf"(?is)\W{{0,4}}((?:from )?{_TIME}\s?{DASH}\s?{_TIME}){_SET_OFF}(.*)"


def is_time_key(key: str) -> bool:
    """Whether a key is a time or a range."""
    return key[:1] in "0123456789[(<Ff " and bool(re.fullmatch(_TIME_KEY, key))


def is_window(value: Any, chosen: Chosen = ()) -> bool:
    """Whether a value has the times of one window."""
    if isinstance(value, dict):
        at = columns_of(names := tuple(value), chosen and present(chosen, names)).at
        if len(names) == 1 and not at:
            return is_time_key(names[0]) and not names[0].isdigit()
        if "windows" in value or not ("start" in at or "time" in at):
            return False
        times = value[names[at.get("start", at.get("time", 0))]]
        if "text" in at and (text := value[names[at["text"]]]) is not None:
            return isinstance(item_of(text), str) and not are_side_by_side(times, text)
        if "reply" in at:
            # Beside a reply, a lone time is a date or how long the model took.
            return is_range([times, value[names[at["end"]]]] if "end" in at else times)
        return "overview" not in at and not any(map(holds_objects, value.values()))
    if isinstance(value, list | tuple):
        return len(value) in (2, 3) and any(isinstance(each, str) for each in (value[0], value[-1]))
    return isinstance(value, str) and bool(re.fullmatch(_LINE, value))


def holds_objects(value: Any) -> bool:
    """Whether a value is a list that begins with an object."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def holds_windows(value: Any, chosen: Chosen = ()) -> bool:
    """Whether a value is a list of windows, or an object keyed by their times."""
    if isinstance(value, dict):
        return bool(value) and all(map(is_time_key, value))
    return isinstance(value, list) and any(
        is_window(each, chosen) and not (isinstance(each, str) and len(value) == 1)
        for each in value[:3]
    )


def are_side_by_side(times: Any, texts: Any) -> bool:
    """Whether these are a list of texts and a list of their times, and not one window's."""
    if not (isinstance(times, list) and isinstance(texts, list)):
        return False
    return not (len(texts) == 1 and len(times) == 2 and is_range(times))


def listed_spans(entries: Any, mapping: FieldMapping) -> list[Span]:
    """The windows in a list, or in an object keyed by their times."""
    if isinstance(entries, dict):
        entries = [{key: value} for key, value in pairs_of(entries)]
    if not isinstance(entries, list):
        raise BadValue(f'"{mapping.windows}" is not a list.')
    if len(entries) > MOST_WINDOWS:
        raise too_many_windows()
    spans = []
    for number, entry in enumerate(entries, 1):
        try:
            spans += spans_of(entry, mapping) if has_roles(entry) else [_bare_span(entry)]
        except BadValue as cause:
            raise BadValue(f"in window {number}, {cause}") from None
    return spans


def has_roles(entry: Any) -> bool:
    """Whether an item of a list of windows is an object with named parts."""
    return isinstance(entry, dict) and (len(entry) != 1 or not is_time_key(next(iter(entry))))


def _bare_span(entry: Any) -> Span:
    if isinstance(entry, dict):
        ((times, text),) = entry.items()
        if isinstance(text, dict):
            place = columns_of(tuple(text)).place("text")
            text = None if place is None else list(text.values())[place]
    elif isinstance(entry, str) and (line := re.fullmatch(_LINE, entry)):
        times, text = line.groups()
    elif isinstance(entry, list | tuple) and is_window(entry):
        text_first = isinstance(entry[0], str) and not is_time_key(entry[0])
        text, times = (entry[0], entry[1:]) if text_first else (entry[-1], entry[:-1])
    else:
        raise BadValue('this is not an object with a "start", an "end" and a "text".')
    return Span(*ends_of(times), text_of(text, "text").strip())


def spans_of(entry: Record, mapping: FieldMapping, place: str | None = None) -> list[Span]:
    """An object's window: once for each of its ranges, or for each of its texts and times."""
    if isinstance(entry, RepeatedKeys):
        raise BadValue("a key is there twice.")
    texts, starts = mapping.value(entry, mapping.text), mapping.value(entry, mapping.start)
    end = mapping.value(entry, mapping.end)
    times = mapping.value(entry, mapping.time) if starts is None else None
    listed: Any = times if starts is None else starts
    if are_side_by_side(listed, texts):
        return _side_by_side(texts, listed if starts is None else _paired(listed, end), place)
    text = item_of(texts)
    if text is None and mapping.text and not mapping.has(entry, mapping.text):
        raise BadValue(f'"{mapping.text}" is missing.')
    text = "" if text is None and mapping.text else text_of(text, "text")
    # The native form's text is kept exactly.
    text = text if mapping.text == "text" and "text" in entry else text.strip()
    ranges = [(item_of(starts), None)] if times is None else _ranges(times, mapping.several_ranges)
    if end is not None:
        ranges = [(start, item_of(end)) for start, _ in ranges]
    elif ranges[0][1] is None and mapping.has(entry, mapping.end):
        raise BadValue("the end is missing.")
    lasts, shot = mapping.value(entry, mapping.lasts), entry.get("shot") is True
    return [Span(a, b, text, place, shot, lasts if b is None else None) for a, b in ranges]


def _ranges(times: Any, several: bool) -> list[tuple[Any, Any]]:
    if isinstance(times, dict):
        at, values = columns_of(tuple(times)).at, list(times.values())
        start, end = (values[at[role]] if role in at else None for role in ("start", "end"))
        return [(start, end)]
    if several and isinstance(times, list) and times and all(type(t) is list for t in times):
        # A range may have a score after its end.
        return [ends_of(each[:2] if len(each) == 3 else each) for each in times]
    return [ends_of(times)]


def _paired(starts: list[Any], ends: Any) -> list[Any]:
    if not isinstance(ends, list):
        return starts
    if len(ends) != len(starts):
        raise BadValue(f"there are {len(starts):,} starts for {len(ends):,} ends.")
    return list(zip(starts, ends, strict=True))


def _side_by_side(texts: list[Any], times: list[Any], place: str | None) -> list[Span]:
    if len(times) != len(texts):
        raise BadValue(f"there are {len(times):,} time ranges for {len(texts):,} sentences.")
    return [
        Span(*ends_of(time), text_of(text, "text").strip(), place)
        for time, text in zip(times, texts, strict=True)
    ]
