"""One window in JSON, of any usual shape."""

import re
from typing import Any

from capreview.errors import BadValue
from capreview.formats.parsed import Span
from capreview.formats.parsing.columns import VAGUE, Chosen, columns_of, plain
from capreview.formats.parsing.json_text import Record, RepeatedKeys
from capreview.formats.parsing.origins import Origin, origin_of
from capreview.formats.parsing.paths import item_of
from capreview.formats.parsing.times import DASH, ends_of, is_range
from capreview.formats.parsing.values import text_of

_TIME = r"\d[\d:.,]{0,20}\s?(?:s|secs?|seconds?)?"
TIME_KEY = rf"(?i)\s?[\[(<]?(?:from )?{_TIME}(?:\s?(?:{DASH}|,)\s?(?:{_TIME}|end))?[\])>]?\s?"
_SET_OFF = r"[\])>*]*(?:\s?[:,|–-]|(?<=[\])>s])|(?<=:\d\d))\s"
_LINE = rf"(?is)\W{{0,4}}((?:from )?{_TIME}\s?{DASH}\s?{_TIME}){_SET_OFF}(.*)"


class Fields:
    """An object's values by role."""

    def __init__(self, record: Record, chosen: Chosen, source: Record | None = None) -> None:
        self.source = record if source is None else source
        """The object as the file has it, where `record` has more keys or fewer."""
        self.record, self._names, self.chosen = record, tuple(record), chosen
        self.columns = columns_of(self._names, chosen)

    def __getitem__(self, role: str) -> Any:
        place = self.columns.place(role)
        return None if place is None else self.record[self._names[place]]

    def name(self, role: str) -> str:
        """The key that plays a role."""
        return self._names[self.columns.at[role]]

    def sure_of(self, role: str) -> bool:
        """Whether the role's key was chosen by the user, or seldom means anything else."""
        return role in dict(self.chosen) or plain(self.name(role)) not in VAGUE[role]

    @property
    def names_a_clip(self) -> bool:
        return "clip" in self.columns.at and self.sure_of("clip")

    @property
    def has_range(self) -> bool:
        """Whether it has a start and an end that can be read."""
        if self.columns.rivals.keys() & {"start", "end", "time"}:
            return False
        return is_range(
            [self["start"], self["end"]] if "start" in self.columns.at else self["time"]
        )


def is_window(value: Any, chosen: Chosen) -> bool:
    """Whether a value is one window: an object, a short list or a line with times."""
    if isinstance(value, dict):
        at = columns_of(tuple(value), chosen).at
        if len(value) == 1 and not at:
            return bool(re.fullmatch(TIME_KEY, key := next(iter(value)))) and not key.isdigit()
        if "windows" in value or not ("start" in at or "time" in at):
            return False
        values = list(value.values())
        text = values[at["text"]] if "text" in at else None
        if text is None and "reply" in at:
            return isinstance(values[at["reply"]], str) and Fields(value, chosen).has_range
        if isinstance(text, list) and isinstance(item_of(text), str) and "start" in at:
            return not isinstance(values[at["start"]], list)
        times = values[at.get("start", at.get("time", 0))]
        if isinstance(times, list) and has_texts_for(times, value):
            return False
        return isinstance(text, str) or (
            text is None and "overview" not in at and not any(map(_holds_objects, values))
        )
    if isinstance(value, list | tuple):
        return len(value) in (2, 3) and any(isinstance(each, str) for each in (value[0], value[-1]))
    return isinstance(value, str) and bool(re.fullmatch(_LINE, value))


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def has_texts_for(times: list[Any], record: Record) -> bool:
    """Whether a record has a list of as many texts as there are times in this list."""
    return any(
        isinstance(texts, list)
        and len(texts) == len(times)
        and all(isinstance(text, str) for text in texts)
        and origin_of(name) in (Origin.CAPTION, Origin.MODEL, Origin.TRUTH)
        and "label" not in plain(name)
        for name, texts in record.items()
    )


def bare_span(entry: Any) -> Span:
    """A window that is a line of text or a short list."""
    if isinstance(entry, str) and (line := re.fullmatch(_LINE, entry)):
        return Span(*ends_of(line[1]), text_of(line[2].strip(), "text"))
    if isinstance(entry, list | tuple) and is_window(entry, ()):
        text_first = isinstance(entry[0], str) and not re.fullmatch(TIME_KEY, entry[0])
        text, times = (entry[0], entry[1:]) if text_first else (entry[-1], entry[:-1])
        return Span(*ends_of(times), text_of(text, "text").strip())
    raise BadValue('this is not an object with a "start", an "end" and a "text".')


def object_spans(fields: Fields) -> tuple[list[Span], str | None]:
    """A window that is an object, once for each of its ranges, and any unit that its keys name."""
    entry, at, chosen = fields.record, fields.columns.at, dict(fields.chosen)
    if isinstance(entry, RepeatedKeys):
        raise BadValue("a key is there twice.")
    if not at and len(entry) == 1:
        ((times, text),) = entry.items()
        text = Fields(text, fields.chosen)["text"] if isinstance(text, dict) else text
        return [Span(*ends_of(times), text_of(text, "text").strip())], None
    role = "reply" if "reply" in chosen or "text" not in at else "text"
    if role not in at and (wanted := chosen.get("text")):
        raise missing(wanted)
    text = text_of(item_of(fields[role if role in at else "text"]), "text")
    text = text if "text" in entry else text.strip()
    if "start" not in at and isinstance(fields["time"], dict):
        fields, chosen = Fields(fields["time"], ()), {}
        at = fields.columns.at
    if "start" in at:
        ranges = [(item_of(fields["start"]), None)]
    else:
        several = "time" in chosen or (
            "time" in at and plain(fields.name("time")).endswith("windows")
        )
        ranges = ranges_of(fields["time"]) if several else [ends_of(fields["time"])]
    if "end" in chosen or ("end" in at and not ("time" in chosen and ranges[0][1] is not None)):
        if (end := item_of(fields["end"])) is None:
            raise BadValue("the end is missing.")
        ranges = [(start, end) for start, _ in ranges]
    shot = entry.get("shot") is True
    spans = [
        Span(start, end, text, None, shot, fields["duration"] if end is None else None)
        for start, end in ranges
    ]
    return spans, fields.columns.unit


def ranges_of(value: Any) -> list[tuple[Any, Any]]:
    """Each range in a list of them, which may have a score after its end; or the one range."""
    if isinstance(value, list) and value and all(isinstance(each, list) for each in value):
        return [ends_of(each[:2] if len(each) == 3 else each) for each in value]
    return [ends_of(value)]


def missing(name: str) -> BadValue:
    """The error for a record that lacks a key which the user chose."""
    return BadValue(f'"{name}" is missing.')
