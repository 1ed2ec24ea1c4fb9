"""One caption in JSON of any usual shape, told by the names and types of its parts."""

import re
from contextlib import nullcontext
from typing import Any

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.parsed import MOST_WINDOWS, ParsedCaption, Span, too_many_windows
from capreview.formats.parsing.columns import Chosen, plain
from capreview.formats.parsing.json_text import Record, RepeatedKeys, not_an_object, pairs_of
from capreview.formats.parsing.origins import is_prose
from capreview.formats.parsing.paths import item_of, leaves_of
from capreview.formats.parsing.times import is_range, is_time, time_of
from capreview.formats.parsing.values import name_of, text_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.json_rivals import for_windows, holds_windows
from capreview.formats.shapes.json_windows import (
    TIME_KEY,
    Fields,
    bare_span,
    has_texts_for,
    is_window,
    object_spans,
)
from capreview.formats.shapes.narrowing import (
    caption_fields,
    has_one_text,
    lifted,
    window_fields,
    within,
)
from capreview.formats.shapes.rivals import Rival, TextChooser, option
from capreview.formats.shapes.texts import ReadReply, text_caption
from capreview.formats.shapes.unnamed import require_known_end, require_no_times
from capreview.words import listed, quoted

LISTS = ("windows", "events", "segments", "timeline", "scenes", "annotations", "captions")
STRUCTURED = frozenset({"mtss_caption", "model_prediction", "shots"})
_OF_A_WINDOW = ("start", "end", "time", "text")
_NATIVE = {"start", "end", "text"}


class JsonCaptionReader:
    """Reads a JSON value that is one caption. A model's reply inside it goes to `read_reply`.

    There is no `chooser` for the JSON in a reply, all of which is the model's.
    """

    def __init__(
        self, findings: Findings, read_reply: ReadReply, chooser: TextChooser | None
    ) -> None:
        self._findings, self._read_reply, self._chooser = findings, read_reply, chooser

    def read(self, place: str, value: Any, chosen: Chosen) -> ParsedCaption:
        """The caption in a text, a list of windows or an object."""
        if isinstance(value, str):
            return text_caption(place, value, self._read_reply)
        if isinstance(value, list):
            if len(value) == 1 and type(value[0]) is dict and not is_window(value[0], chosen):
                return self.read(place, value[0], chosen)
            spans, unit = self._spans(place, value, chosen)
            return ParsedCaption(place, spans=spans, unit=unit)
        if not isinstance(value, dict):
            raise BadValue(not_an_object(value))
        return self.of_fields(place, self.narrowed(place, lifted(value, chosen), outermost=False))

    def narrowed(self, place: str, fields: Fields, outermost: bool) -> Fields:
        """An object without the texts that are not its caption."""
        record = fields.record
        if self._chooser is None or _failure(fields):
            return fields
        if has_one_text(fields, self._chooser, outermost):
            return fields
        if not fields.chosen and (_is_structured(record) or _time_keys(record)):
            return fields
        return caption_fields(place, fields, self._chooser, outermost)

    def of_fields(self, place: str, fields: Fields) -> ParsedCaption:
        """The caption in an object that has been narrowed, with its model but not its clip."""
        failed = self._chooser and _failure(fields)
        caption = ParsedCaption(place, failed=failed) if failed else self._content(place, fields)
        caption.model = model_of(fields["model"]) or caption.model
        caption.duration = fields["duration"] or caption.duration
        note_frames(caption, fields)
        self.note_roles(fields, ("model",))
        return caption

    def window(self, place: str, fields: Fields) -> tuple[list[Span], str | None]:
        """The windows in an object that has one text."""
        spans, unit = object_spans(fields)
        if self._chooser:
            if spans[0].end is None and spans[0].lasts is None:
                require_known_end(place, fields.record)
            self.note_roles(fields, _OF_A_WINDOW)
        return spans, unit

    def note_roles(self, fields: Fields, roles: tuple[str, ...]) -> None:
        """Remember which keys played these roles, where any did."""
        known = self._chooser.roles if self._chooser else roles
        for role in roles:
            if role not in known and role in fields.columns.at:
                self._note(role, fields.name(role))

    def _note(self, role: str, name: str) -> None:
        if self._chooser:
            self._chooser.roles.setdefault(role, self._chooser.path + name)

    def _spans(self, place: str, entries: Any, chosen: Chosen) -> tuple[list[Span], str | None]:
        if isinstance(entries, dict):
            entries = [{key: value} for key, value in pairs_of(entries)]
        if not isinstance(entries, list):
            raise BadValue("the windows are not a list.")
        if len(entries) > MOST_WINDOWS:
            raise too_many_windows()
        spans, units, native = [], set[str | None](), False
        for number, entry in enumerate(entries, 1):
            try:
                if not isinstance(entry, dict):
                    spans.append(bare_span(entry))
                    units.add(None)
                elif _is_native(entry) and not chosen:
                    spans.append(Span(entry["start"], entry["end"], text_of(entry["text"], "text")))
                    native = True
                else:
                    fields = lifted(entry, chosen)
                    if self._chooser and len(entry) > 1:
                        fields = window_fields(place, fields, self._chooser, alone=False)
                    own, unit = self.window(place, fields)
                    spans += own
                    units.add(unit)
            except BadValue as cause:
                raise BadValue(f"in window {number}, {cause}") from None
        if len(units) > 1:
            raise BadValue("the windows' keys name different units of time.")
        for role in ("start", "end", "text") if native else ():
            self._note(role, role)
        return spans, next(iter(units), None)

    def _content(self, place: str, fields: Fields) -> ParsedCaption:
        record = fields.record
        if not envelopes.KEYS.isdisjoint(record) and (reply := envelopes.reply_in(record)):
            if reply.cut_off:
                self._findings.warnings.append(
                    f"{place}: the reply was cut off at its length limit."
                )
            caption = self._read_reply(place, reply.text)
            caption.model = model_of(reply.model)
            self._note("reply", reply.key)
            return caption
        if _is_structured(record):
            from capreview.formats.shapes.structured import read_structured

            if structured := read_structured(place, record, self._findings):
                self._note("windows", next(key for key in record if key in STRUCTURED))
                return structured
        if keyed := _time_keys(record):
            spans = self._spans(place, keyed, fields.chosen)[0]
            return ParsedCaption(place, overview=self._overview(fields, "overview"), spans=spans)
        if isinstance(record, RepeatedKeys):
            twice = next(k for n, (k, _) in enumerate(record.pairs) if k in dict(record.pairs[:n]))
            raise BadValue(f"the key {quoted(twice)} is there twice.")
        pairs = (
            None
            if "windows" in record and "time" not in dict(fields.chosen)
            else _side_by_side(fields)
        )
        windows = self._windows(fields) if pairs is None else pairs
        if windows is None and (fields["overview"] is None or "reply" in dict(fields.chosen)):
            return self._loose_text(place, fields)
        spans, unit = self._spans(place, windows or [], for_windows(fields.chosen))
        plain_text = (
            "overview" not in fields.columns.at
            and "text" not in fields.columns.rivals
            and isinstance(fields["text"], str)
            and fields.sure_of("text")
        )
        overview = self._overview(fields, "text" if plain_text else "overview")
        has_events = "windows" in record and record.get("events")
        events = self._spans(place, record["events"], ())[0] if has_events else []
        if pairs is not None:
            unit = fields.columns.unit
            self.note_roles(fields, _OF_A_WINDOW)
        return ParsedCaption(place, None, None, overview, spans, events, unit)

    def _overview(self, fields: Fields, role: str) -> str | None:
        if (value := item_of(fields[role])) is None:
            return None
        self._note("overview", fields.name(role))
        return text_of(value, "overview")

    def _windows(self, fields: Fields) -> Any:
        record = fields.record
        if "windows" in record:
            if not isinstance(record["windows"], list | dict | None):
                raise BadValue('"windows" is not a list.')
            self._note("windows", "windows")
            return record["windows"]
        lists = [key for key, value in record.items() if holds_windows(value, fields.chosen)]
        if len(lists) > 1:
            raise BadValue(f"the windows could be {listed(map(quoted, lists))}. Keep one of them.")
        usual = (
            key
            for key, value in record.items()
            if plain(key) in LISTS and type(value) is list and not _are_ranges(value)
        )
        if (key := next(iter(lists or usual), None)) is not None:
            self._note("windows", key)
        return None if key is None else record[key]

    def _loose_text(self, place: str, fields: Fields) -> ParsedCaption:
        by_law = "text" in dict(fields.chosen) and "text" in fields.columns.at
        role = "reply" if fields["reply"] is not None and not by_law else "text"
        value = fields[role]
        if value is None or (role == "text" and self._chooser is None and _is_timed(fields)):
            return self._sole_object(place, fields)
        self.note_roles(fields, (role,))
        if not isinstance(text := item_of(value), str) and isinstance(value, list | dict):
            with self._chooser.inside(fields.name(role)) if self._chooser else nullcontext():
                return self.read(place, value, within(fields.chosen, value))
        if role == "reply":
            caption = self._read_reply(
                place, text if isinstance(text, str) else text_of(text, "reply")
            )
        elif "clip" in fields.columns.at and plain(fields.name("clip")).startswith("im"):
            return ParsedCaption(place, overview=text_of(text, "caption"))
        else:
            caption = text_caption(place, text_of(text, "caption"), self._read_reply)
        if self._chooser and not caption.spans:
            name = fields.name(role)
            require_no_times(place, _own_fields(fields, name), Rival(name, text), self._chooser)
        return caption

    def _sole_object(self, place: str, fields: Fields) -> ParsedCaption:
        record = fields.record
        inner = [value for value in record.values() if isinstance(value, dict)]
        if self._chooser is None and len(record) == len(inner) == 1:
            return self.read(place, inner[0], fields.chosen)
        if "reply" in fields.columns.at:
            raise BadValue(f"{quoted(fields.name('reply'))} has no text.")
        texts = [(p, v) for p, v in leaves_of(record) if isinstance(v, str) and is_prose(v)]
        samples = (f"\n  {option('text', p)} for {quoted(v)}" for p, v in dict(texts[:8]).items())
        raise BadValue(
            f'there is neither an "overview" nor any "windows". Its keys are '
            f"{listed(map(quoted, record), 8) or 'none'}; "
            f"name the text with --column text=NAME.{''.join(samples)}"
        )


def _own_fields(fields: Fields, text: str) -> Record:
    """Without any list of times that belongs to another list of texts, which was left out."""
    others = {name: value for name, value in fields.source.items() if name != text}
    return {
        name: value
        for name, value in fields.record.items()
        if not (isinstance(value, list) and has_texts_for(value, others))
    }


def _is_timed(fields: Fields) -> bool:
    return not isinstance(fields["text"], dict) and (
        fields.columns.timed or "end" in fields.columns.at
    )


def _are_ranges(value: list[Any]) -> bool:
    return bool(value) and isinstance(value[0], list) and is_range(value[0])


def _is_native(entry: Record) -> bool:
    return (
        type(entry) is dict
        and entry.keys() == _NATIVE
        and entry["end"] is not None
        and type(entry["text"]) is not list
    )


def _is_structured(record: Record) -> bool:
    if STRUCTURED.isdisjoint(record):
        return False
    return "windows" not in record and any(
        isinstance(record[key], dict | None) or _has_subshots(record[key])
        for key in STRUCTURED & record.keys()
    )


def _has_subshots(shots: Any) -> bool:
    return isinstance(shots, list) and any(
        isinstance(shot, dict) and isinstance(shot.get("visual_description"), list)
        for shot in shots
    )


def _side_by_side(fields: Fields) -> list[tuple[Any, Any]] | None:
    """A list of texts with a list of ranges, or with lists of starts and ends."""
    if not fields.columns.timed or "text" in fields.columns.rivals or fields["text"] is None:
        return None
    times, texts = fields["start" if "start" in fields.columns.at else "time"], fields["text"]
    if not (isinstance(times, list) and isinstance(texts, list)):
        return None
    if "start" in fields.columns.at and isinstance(ends := fields["end"], list):
        if len(ends) != len(times):
            raise BadValue(f"there are {len(times):,} starts for {len(ends):,} ends.")
        times = list(map(list, zip(times, ends, strict=True)))
    if len(times) != len(texts):
        raise BadValue(f"there are {len(times):,} time ranges for {len(texts):,} sentences.")
    return list(zip(times, texts, strict=True))


def note_frames(caption: ParsedCaption, fields: Fields) -> None:
    """Keep what a record says of its clip's frames, there or in an object such as `metadata`."""
    if "fps" not in fields.columns.at and caption.spans:
        inner = (Fields(v, ()) for v in fields.source.values() if type(v) is dict and len(v) < 50)
        about = next((each for each in inner if "fps" in each.columns.at), None)
        if about and not about.columns.rivals and is_time(about["fps"]):
            fields = about
            caption.frames = _frame_count(about)
    caption.fps = fields["fps"] or caption.fps
    if "frames" not in fields.columns.rivals:
        caption.frames = fields["frames"] or caption.frames


def _frame_count(about: Fields) -> Any:
    """A `duration` there only tells frames from seconds, since a caption's id may rest on one."""
    if not is_time(about["duration"]):
        return None
    return time_of(about["duration"], "duration") * time_of(about["fps"], "frame rate") / 1e6


def _failure(fields: Fields) -> str | None:
    """The reason under `failed`, in a record that has no caption beside it."""
    reason = fields.record.get("failed")
    if not reason:
        return None
    lists = (value for key, value in fields.record.items() if plain(key) in LISTS)
    texts = (fields[role] for role in ("overview", "text", "reply"))
    if any(lists) or any(str(text or "").strip() for text in texts):
        return None
    if reason is not True and not isinstance(reason, str):
        raise BadValue('"failed" is not a text. Give the reason, such as "refused".')
    return ("" if reason is True else text_of(reason, "reason").strip()) or "no reason given"


def _time_keys(record: Record) -> list[Record]:
    return [{key: value} for key, value in pairs_of(record) if _is_time_key(key, record)]


def _is_time_key(key: str, record: Record) -> bool:
    """A bare number is one only among others."""
    timed = key[:1] in "0123456789[(<Ff " and re.fullmatch(TIME_KEY, key)
    return bool(timed) and (not key.isdigit() or all(other[:1].isdigit() for other in record))


def model_of(value: Any) -> str | None:
    """A model's name, or None where it is absent or empty."""
    return None if value in (None, "") else name_of(item_of(value), "model")
