"""One window in JSON, of any usual shape."""

import re
from typing import Any

from capreview.errors import BadValue
from capreview.formats.parsed import MOST_WINDOWS, Span, too_many_windows
from capreview.formats.parsing.columns import VAGUE, columns_of, plain
from capreview.formats.parsing.json_text import Record, RepeatedKeys, pairs_of
from capreview.formats.parsing.times import DASH, ends_of
from capreview.formats.parsing.values import text_of

Chosen = tuple[tuple[str, str], ...]
_TIME = r"\d[\d:.,]{0,20}\s?(?:s|secs?|seconds?)?"
TIME_KEY = rf"(?i)\s?[\[(<]?(?:from )?{_TIME}(?:\s?(?:{DASH}|,)\s?(?:{_TIME}|end))?[\])>]?\s?"
_SET_OFF = r"[\])>*]*(?:\s?[:,|–-]|(?<=[\])>s])|(?<=:\d\d))\s"
_LINE = rf"(?is)\W{{0,4}}((?:from )?{_TIME}\s?{DASH}\s?{_TIME}){_SET_OFF}(.*)"
_NATIVE = {"start", "end", "text"}


class Fields:
    """An object's values by role."""

    def __init__(self, record: Record, chosen: Chosen) -> None:
        self.record, self._names, self._chosen = record, tuple(record), chosen
        self.columns = columns_of(self._names, chosen)

    def __getitem__(self, role: str) -> Any:
        place = self.columns.place(role)
        return None if place is None else self.record[self._names[place]]

    def name(self, role: str) -> str:
        """The key that plays a role."""
        return self._names[self.columns.at[role]]

    def sure_of(self, role: str) -> bool:
        """Whether the role's key was chosen by the user, or seldom means anything else."""
        return role in dict(self._chosen) or plain(self.name(role)) not in VAGUE[role]

    @property
    def names_a_clip(self) -> bool:
        return "clip" in self.columns.at and self.sure_of("clip")


def is_window(value: Any, chosen: Chosen) -> bool:
    """Whether a value is one window: an object, a short list or a line with times."""
    if isinstance(value, dict):
        at = columns_of(tuple(value), chosen).at
        if len(value) == 1 and not at:
            return bool(re.fullmatch(TIME_KEY, key := next(iter(value)))) and not key.isdigit()
        if "windows" in value or not ("start" in at or "time" in at):
            return False
        text = list(value.values())[at["text"]] if "text" in at else None
        return isinstance(text, str) or (
            text is None
            and not {"reply", "overview"} & at.keys()
            and not any(map(_holds_objects, value.values()))
        )
    if isinstance(value, list | tuple):
        return len(value) in (2, 3) and any(isinstance(each, str) for each in (value[0], value[-1]))
    return isinstance(value, str) and bool(re.fullmatch(_LINE, value))


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def spans_of(listed: Any, chosen: Chosen) -> tuple[list[Span], str | None]:
    """With the unit that their keys name, if any."""
    if isinstance(listed, dict):
        listed = [{key: value} for key, value in pairs_of(listed)]
    if not isinstance(listed, list):
        raise BadValue("the windows are not a list.")
    if len(listed) > MOST_WINDOWS:
        raise too_many_windows()
    spans, units = [], set()
    for number, entry in enumerate(listed, 1):
        try:
            if (
                type(entry) is dict
                and entry.keys() == _NATIVE
                and entry["end"] is not None
                and not chosen
            ):
                spans.append(Span(entry["start"], entry["end"], text_of(entry["text"], "text")))
                continue
            span, unit = span_of(entry, chosen)
        except BadValue as cause:
            raise BadValue(f"in window {number}, {cause}") from None
        spans.append(span)
        units.add(unit)
    if len(units) > 1:
        raise BadValue("the windows' keys name different units of time.")
    return spans, next(iter(units), None)


def span_of(entry: Any, chosen: Chosen) -> tuple[Span, str | None]:
    """One window, with the unit that its keys name, if any."""
    if isinstance(entry, str) and (line := re.fullmatch(_LINE, entry)):
        return Span(*ends_of(line[1]), text_of(line[2].strip(), "text")), None
    if isinstance(entry, list | tuple) and is_window(entry, chosen):
        text_first = isinstance(entry[0], str) and not re.fullmatch(TIME_KEY, entry[0])
        text, times = (entry[0], entry[1:]) if text_first else (entry[-1], entry[:-1])
        return Span(*ends_of(times), text_of(text, "text").strip()), None
    if not isinstance(entry, dict):
        raise BadValue('this is not an object with a "start", an "end" and a "text".')
    if isinstance(entry, RepeatedKeys):
        raise BadValue("a key is there twice.")
    fields = Fields(entry, chosen)
    at = fields.columns.at
    if not at and len(entry) == 1:
        ((times, text),) = entry.items()
        text = Fields(text, chosen)["text"] if isinstance(text, dict) else text
        return Span(*ends_of(times), text_of(text, "text").strip()), None
    text = text_of(fields["text"], "text")
    text = text if "text" in entry else text.strip()
    if "start" not in at and isinstance(fields["time"], dict):
        fields = Fields(fields["time"], chosen)
        at = fields.columns.at
    start, end = (fields["start"], fields["end"]) if "start" in at else ends_of(fields["time"])
    if "end" in at and (end := fields["end"]) is None:
        raise BadValue("the end is missing.")
    lasts = fields["duration"] if end is None else None
    return Span(start, end, text, None, entry.get("shot") is True, lasts), fields.columns.unit
