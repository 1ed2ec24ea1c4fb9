"""One caption in JSON of any usual shape, told by the names and types of its parts."""

import re
from collections.abc import Iterator
from typing import Any

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.columns import plain
from capreview.formats.parsing.json_text import (
    Record,
    RepeatedKeys,
    not_an_object,
    pairs_of,
)
from capreview.formats.parsing.values import clip_of, name_of, text_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.json_windows import (
    TIME_KEY,
    Chosen,
    Fields,
    is_window,
    spans_of,
)
from capreview.formats.shapes.texts import ReadReply, text_caption
from capreview.words import listed, quoted

LISTS = ("windows", "events", "segments", "timeline", "scenes", "annotations", "captions")


class JsonCaptionReader:
    """Reads a JSON value that is one caption. A model's reply inside it goes to `read_reply`."""

    def __init__(
        self, chosen: Chosen, findings: Findings, read_reply: ReadReply, in_reply: bool
    ) -> None:
        self._chosen, self._findings = chosen, findings
        self._read_reply, self._in_reply = read_reply, in_reply

    def read(self, place: str, value: Any) -> ParsedCaption:
        """The caption in a text, a list of windows or an object."""
        if isinstance(value, str):
            return text_caption(place, value, self._read_reply)
        if isinstance(value, list):
            if len(value) == 1 and type(value[0]) is dict and not is_window(value[0], self._chosen):
                return self.read(place, value[0])
            spans, unit = spans_of(value, self._chosen)
            return ParsedCaption(place, spans=spans, unit=unit)
        if not isinstance(value, dict):
            raise BadValue(not_an_object(value))
        fields = Fields(value, self._chosen)
        failed = None if self._in_reply else _failure(fields)
        caption = ParsedCaption(place, failed=failed) if failed else self._content(place, fields)
        bare_envelope = not {"choices", "candidates", "role", "object"}.isdisjoint(value)
        if (
            not self._in_reply
            and "clip" in fields.columns.at
            and (fields.names_a_clip or not bare_envelope)
        ):
            caption.clip = clip_of(fields["clip"])
            caption.note_folder(fields["clip"])
        caption.model = model_of(fields["model"]) or caption.model
        caption.duration, caption.fps = fields["duration"] or caption.duration, fields["fps"]
        return caption

    def _content(self, place: str, fields: Fields) -> ParsedCaption:
        record = fields.record
        if not envelopes.KEYS.isdisjoint(record) and (reply := envelopes.reply_in(record)):
            if reply.cut_off:
                self._findings.warnings.append(
                    f"{place}: the reply was cut off at its length limit."
                )
            caption = self._read_reply(place, reply.text)
            caption.model = model_of(reply.model)
            return caption
        if "windows" not in record and (
            {"mtss_caption", "model_prediction", "shots"} & record.keys()
        ):
            from capreview.formats.shapes.structured import read_structured

            if structured := read_structured(place, record, self._findings):
                return structured
        if keyed := [{k: v} for k, v in pairs_of(record) if _is_time_key(k, record)]:
            overview = fields["overview"]
            overview = None if overview is None else text_of(overview, "overview")
            return ParsedCaption(place, overview=overview, spans=spans_of(keyed, self._chosen)[0])
        if isinstance(record, RepeatedKeys):
            twice = next(k for n, (k, _) in enumerate(record.pairs) if k in dict(record.pairs[:n]))
            raise BadValue(f"the key {quoted(twice)} is there twice.")
        overview, windows = fields["overview"], self._windows(fields)
        if windows is None and overview is None:
            return self._loose_text(place, fields)
        spans, unit = spans_of(windows or [], self._chosen)
        if (
            overview is None
            and "overview" not in fields.columns.at
            and "text" not in fields.columns.rivals
        ):
            overview = (
                fields["text"]
                if isinstance(fields["text"], str) and fields.sure_of("text")
                else None
            )
        overview = None if overview is None else text_of(overview, "overview")
        events = (
            spans_of(record["events"], ())[0]
            if "windows" in record and record.get("events")
            else []
        )
        return ParsedCaption(place, None, None, overview, spans, events, unit)

    def _windows(self, fields: Fields) -> Any:
        record = fields.record
        if "windows" in record:
            if not isinstance(record["windows"], list | dict | None):
                raise BadValue('"windows" is not a list.')
            return record["windows"]
        if isinstance(times := fields["time"], list) and isinstance(texts := fields["text"], list):
            if len(times) != len(texts):
                raise BadValue(
                    f"there are {len(times):,} time ranges for {len(texts):,} sentences."
                )
            return list(zip(times, texts, strict=True))
        lists = list(self._lists_of_windows(record))
        if len(lists) > 1:
            raise BadValue(f"the windows could be {listed(map(quoted, lists))}. Keep one of them.")
        empty = (
            value for key, value in record.items() if plain(key) in LISTS and value is not None
        )
        return record[lists[0]] if lists else next((v for v in empty if isinstance(v, list)), None)

    def _lists_of_windows(self, record: Record) -> Iterator[str]:
        for key, value in record.items():
            if (
                isinstance(value, list) and any(is_window(each, self._chosen) for each in value[:3])
            ) or (
                isinstance(value, dict) and value and all(re.fullmatch(TIME_KEY, k) for k in value)
            ):
                yield key

    def _loose_text(self, place: str, fields: Fields) -> ParsedCaption:
        if (reply := fields["reply"]) is not None and "text" not in dict(self._chosen):
            if isinstance(reply, list) and len(reply) == 1 and isinstance(reply[0], str):
                reply = reply[0]
            return (
                self._read_reply(place, reply)
                if isinstance(reply, str)
                else self.read(place, reply)
            )
        text = fields["text"]
        if isinstance(text, dict):
            return self.read(place, text)
        if text is not None and not fields.columns.timed and "end" not in fields.columns.at:
            still = "clip" in fields.columns.at and plain(fields.name("clip")).startswith("im")
            text = text_of(text, "caption")
            return (
                ParsedCaption(place, overview=text)
                if still
                else text_caption(place, text, self._read_reply)
            )
        inner = [value for value in fields.record.values() if isinstance(value, dict)]
        if self._in_reply and len(fields.record) == len(inner) == 1:
            return self.read(place, inner[0])
        raise BadValue(
            f'there is neither an "overview" nor any "windows". Its keys are '
            f"{listed(map(quoted, fields.record), 8) or 'none'}; "
            "name the text with --column text=NAME."
        )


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


def _is_time_key(key: str, record: Record) -> bool:
    """A bare number is one only among others."""
    timed = key[:1] in "0123456789[(<Ff " and re.fullmatch(TIME_KEY, key)
    return bool(timed) and (not key.isdigit() or all(other[:1].isdigit() for other in record))


def model_of(value: Any) -> str | None:
    """A model's name, or None where it is absent or empty."""
    return None if value in (None, "") else name_of(value, "model")
