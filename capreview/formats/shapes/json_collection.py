"""The JSON in a model's reply. All of it is the model's text, so names of keys alone map it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.columns import VAGUE, Chosen, columns_of, plain, present
from capreview.formats.parsing.json_text import Record, entries, not_an_object
from capreview.formats.parsing.paths import item_of, leaves_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.applying import captions_of
from capreview.formats.shapes.envelopes import Answer
from capreview.formats.shapes.mapping import FieldMapping
from capreview.formats.shapes.questions import no_text
from capreview.formats.shapes.records import WRAPPERS, is_bare_list, with_windows
from capreview.formats.shapes.structured import structured_key
from capreview.formats.shapes.survey import Survey
from capreview.formats.shapes.texts import ReadReply
from capreview.formats.shapes.windows import (
    LISTS,
    has_roles,
    holds_objects,
    holds_windows,
    is_window,
)


class JsonCollection:
    """Gathers the captions in a reply. Give it each value in turn, and then take `found()`."""

    def __init__(self, findings: Findings, read_prose: ReadReply) -> None:
        self._findings, self._read_prose = findings, read_prose
        self._captions: list[ParsedCaption] = []

    def found(self) -> list[ParsedCaption]:
        """The captions so far. Windows that came one by one are one caption."""
        return self._captions

    def read(self, place: str, value: Any, chosen: Chosen) -> None:
        """Add the captions in one value. What cannot be read is noted as a problem."""
        with self._findings.record(place):
            for record, is_loose in _records(place, value, chosen):
                mapping = _mapping(record, chosen)
                for caption in captions_of(place, record, mapping, self._answer, self._findings):
                    caption.fps = _frame_rate(record["windows"][0] if is_loose else record)
                    if is_loose and self._captions and self._captions[-1].spans:
                        self._captions[-1].spans += caption.spans
                    else:
                        self._captions.append(caption)

    def _answer(self, place: str, answer: Answer) -> ParsedCaption:
        if answer.is_reply and answer.text:
            return self._read_prose(place, answer.text)
        return ParsedCaption(place, overview=answer.text)


def _frame_rate(record: Any) -> Any:
    place = columns_of(tuple(record)).at.get("fps") if isinstance(record, dict) else None
    return None if place is None else list(record.values())[place]


def _records(place: str, value: Any, chosen: Chosen) -> Iterator[tuple[Record, bool]]:
    """Each object that is a caption, and whether it stands for windows that had none round them."""
    if is_bare_list(value):
        yield {"windows": value}, True
        return
    windows = []
    for _, each in entries(place, value):
        if not isinstance(each, dict):
            raise BadValue(not_an_object(each))
        if is_window(each, chosen):
            windows.append(each)
        elif (inner := _inner(each := with_windows(each), chosen)) is not None:
            yield from _records(place, inner, chosen)
        else:
            yield each, False
    if windows:
        yield {"windows": windows}, True


def _inner(record: Record, chosen: Chosen) -> Any:
    """What an object only wraps, if it is no caption itself."""
    if envelopes.is_envelope(record) or structured_key(record) or _lists(record, chosen):
        return None
    at, values = columns_of(tuple(record), chosen).at, list(record.values())
    own = [values[at[role]] for role in ("overview", "reply", "text") if role in at]
    own = own or [record[key] for key in WRAPPERS if key in record] or values[: len(values) == 1]
    return own[0] if own and (isinstance(own[0], dict) or holds_objects(own[0])) else None


def _lists(record: Record, chosen: Chosen) -> list[str]:
    if record.get("windows") is not None:
        return ["windows"]
    return [key for key, value in record.items() if holds_windows(value, chosen)]


def _mapping(record: Record, chosen: Chosen) -> FieldMapping:
    if envelopes.is_envelope(record):
        holders = (key for key, value in record.items() if envelopes.is_envelope(value))
        return FieldMapping(reply=envelopes.own_key(record) or next(holders, "response"))
    if key := structured_key(record):
        return FieldMapping(structured=key)
    survey, lists = Survey([record]), _lists(record, chosen)
    overview = survey.named("overview", chosen)
    columns = columns_of(survey.names, chosen)
    text = survey.names[columns.at["text"]] if "text" in columns.at else None
    if (
        columns.timed
        and text
        and isinstance(record[text], list)
        and text not in lists
        and "windows" not in record
    ):
        return replace(survey.times(chosen, text), overview=overview)
    if len(lists) > 1:
        raise BadValue(f"the windows could be {listed(map(quoted, lists))}. Keep one of them.")
    usual = (
        key
        for key, value in record.items()
        if plain(key) in LISTS and (value == [] or holds_objects(value))
    )
    if windows := next(iter(lists or usual), None):
        if (
            text
            and not overview
            and "text" not in columns.rivals
            and plain(text) not in VAGUE["text"]
        ):
            overview = text if isinstance(item_of(record[text]), str) else None
        items = record[windows] if isinstance(record[windows], list) else []
        own, inner = (
            Survey(list(filter(has_roles, items))),
            tuple(p for p in chosen if p[0] != "overview"),
        )
        text = own.named("reply" if "reply" in dict(inner) else "text", inner) or own.named("reply")
        return replace(own.times(inner, text), windows=windows, overview=overview)
    if overview:
        return FieldMapping(overview=overview)
    if reply := None if "text" in dict(chosen) else survey.named("reply", chosen):
        return FieldMapping(reply=reply)
    if text is None:
        raise no_text(survey)
    return FieldMapping(text=survey.named("text", chosen))


def within(chosen: Chosen, value: Any) -> Chosen:
    """The choices of text and times that name some key inside a model's own output."""
    own = tuple(pair for pair in chosen if pair[0] not in ("clip", "model"))
    return own and present(own, [key for path, _ in leaves_of(value) for key in path.split(".")])
