"""Captions in JSON of any usual shape, told by the names and types of its parts."""

import re
from collections.abc import Iterator
from typing import Any

from capreview.errors import BadValue
from capreview.formats.captions.json_windows import TIME_KEY, Fields, is_window, span_of, spans_of
from capreview.formats.captions.native import plain_native
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import CaptionRows, ParsedCaption
from capreview.formats.parsing.columns import plain
from capreview.formats.parsing.json_text import (
    Record,
    RepeatedKeys,
    entries,
    not_an_object,
    pairs_of,
)
from capreview.formats.parsing.values import clip_of, name_of, text_of
from capreview.formats.replies import envelopes
from capreview.words import listed, quoted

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
LISTS = ("windows", "events", "segments", "timeline", "scenes", "annotations", "captions")
_ABOUT_THE_FILE = ("version", "externaldata", "info", "licenses", "meta", "metadata")
_HAS_TIMES = r"""(?s)\s*(?:```|<think|[\[{]\s*["'\[{])|.*?\d:\d\d.*?\d:\d\d.*?\d:\d\d"""


class JsonCaptions:
    """Give it each value of a file in turn, and then take `found()`."""

    def __init__(self, options: Options, findings: Findings, in_reply: bool = False) -> None:
        self._options, self._findings, self._in_reply = options, findings, in_reply
        self._chosen = tuple(options.columns.items())
        self._whole: list[ParsedCaption] = []
        self._rows = CaptionRows()

    def found(self) -> list[ParsedCaption]:
        return [*self._whole, *self._rows.captions.values()]

    def take_line(self, place: str, line: str) -> bool:
        caption = plain_native(place, line) if '"windows"' in line else None
        if caption is not None:
            self._whole.append(caption)
        return caption is not None

    def read(self, place: str, value: Any) -> None:
        if (
            isinstance(value, list)
            and value
            and is_window(value[0], self._chosen)
            and type(value[0]) is not dict
        ):
            with self._findings.record(place):
                self._whole.append(self._caption(place, value))
            return
        for where, each in entries(place, value):
            try:
                if not isinstance(each, dict):
                    raise BadValue(not_an_object(each))
                self._object(where, each)
            except BadValue as cause:
                self._findings.problems.append((where, str(cause)))

    def of_text(self, place: str, text: str, role: str) -> ParsedCaption:
        """A cell of a table that has no times of its own."""
        if role == "overview":
            return ParsedCaption(place, overview=text)
        return self._reply(place, text) if role == "reply" else self._prose(place, text)

    def _object(self, place: str, record: Record) -> None:
        fields = Fields(record, self._chosen)
        if is_window(record, self._chosen):
            self._row(place, fields)
        elif inner := self._wrapped(record, fields):
            self.read(place, inner)
        elif self._is_by_clip(record, fields):
            for clip, value in pairs_of(record):
                if plain(clip) not in _ABOUT_THE_FILE:
                    with self._findings.record(where := f"{place}, clip {quoted(clip)}"):
                        self._keep(where, value, clip)
        else:
            self._keep(place, record, None)

    def _wrapped(self, record: Record, fields: Fields) -> Any:
        """What `results` or the like holds, where that is many captions and not one's windows."""
        if "clip" in fields.columns.at and "videos" not in record and "images" not in record:
            return None
        inner = [record[key] for key in WRAPPERS if isinstance(record.get(key), dict | list)]
        if "videos" in record and len(inner) > 1:
            inner = [each for each in inner if each is not record["videos"]]
        if not inner or (isinstance(inner[0], list) and not all(type(e) is dict for e in inner[0])):
            return None
        first = inner[0][0] if isinstance(inner[0], list) and inner[0] else None
        own = (
            first
            and is_window(first, self._chosen)
            and not Fields(first, self._chosen).names_a_clip
        )
        return None if own else inner[0]

    def _is_by_clip(self, record: Record, fields: Fields) -> bool:
        about_one = (
            fields.columns.at
            or envelopes.KEYS & record.keys()
            or {*LISTS, "shots"} & {*map(plain, record)}
        )
        if about_one or self._in_reply or not record:
            return False
        if any(":" in key and re.fullmatch(TIME_KEY, key) for key in record) or all(
            re.fullmatch(TIME_KEY, key) and not key.isdigit() for key in record
        ):
            return False
        return all(
            isinstance(v, dict | list | str)
            for k, v in record.items()
            if plain(k) not in _ABOUT_THE_FILE
        )

    def _row(self, place: str, fields: Fields) -> None:
        """A window's own `id` or `name` is not its clip's."""
        clip = clip_of(fields["clip"]) if fields.names_a_clip and not self._in_reply else None
        caption = self._rows.of(clip, _model(fields["model"]), place)
        caption.note_folder(clip and fields["clip"])
        span, caption.unit = span_of(fields.record, self._chosen)
        caption.spans.append(span._replace(place=place))
        if span.end is not None:
            caption.duration = fields["duration"]
        caption.fps = fields["fps"]
        if (
            fields.columns.at.get("overview") != fields.columns.at.get("text")
            and fields["overview"]
        ):
            caption.overview = text_of(fields["overview"], "overview")

    def _keep(self, place: str, value: Any, clip: str | None) -> None:
        """Several sentences with no times are several captions, as sets of references have them."""
        several = value if isinstance(value, list) else None
        if isinstance(value, dict) and not (fields := Fields(value, self._chosen)).columns.timed:
            several = fields["text"] if "text" not in fields.columns.rivals else None
        if (
            isinstance(several, list)
            and several
            and all(type(s) is str and not is_window(s, ()) for s in several)
        ):
            for text in several:
                bare = (
                    {k: text if v is several else v for k, v in value.items()}
                    if isinstance(value, dict)
                    else text
                )
                self._keep(place, bare, clip)
            return
        key = None if clip is None else clip_of(clip)
        caption = self._caption(place, value)
        caption.clip = key or caption.clip
        caption.note_folder(clip)
        self._whole.append(caption)

    def _caption(self, place: str, value: Any) -> ParsedCaption:
        if isinstance(value, str):
            return self._prose(place, value)
        if isinstance(value, list):
            if len(value) == 1 and type(value[0]) is dict and not is_window(value[0], self._chosen):
                return self._caption(place, value[0])
            spans, unit = spans_of(value, self._chosen)
            return ParsedCaption(place, spans=spans, unit=unit)
        if not isinstance(value, dict):
            raise BadValue(not_an_object(value))
        fields = Fields(value, self._chosen)
        caption = self._content(place, fields)
        bare_envelope = not {"choices", "candidates", "role", "object"}.isdisjoint(value)
        if (
            not self._in_reply
            and "clip" in fields.columns.at
            and (fields.names_a_clip or not bare_envelope)
        ):
            caption.clip = clip_of(fields["clip"])
            caption.note_folder(fields["clip"])
        caption.model = _model(fields["model"]) or caption.model
        caption.duration, caption.fps = fields["duration"] or caption.duration, fields["fps"]
        return caption

    def _content(self, place: str, fields: Fields) -> ParsedCaption:
        record = fields.record
        if not envelopes.KEYS.isdisjoint(record) and (reply := envelopes.reply_in(record)):
            if reply.cut_off:
                self._findings.warnings.append(
                    f"{place}: the reply was cut off at its length limit."
                )
            caption = self._reply(place, reply.text)
            caption.model = _model(reply.model)
            return caption
        if "windows" not in record and (
            {"mtss_caption", "model_prediction", "shots"} & record.keys()
        ):
            from capreview.formats.captions.structured import read_structured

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
                self._reply(place, reply) if isinstance(reply, str) else self._caption(place, reply)
            )
        text = fields["text"]
        if isinstance(text, dict):
            return self._caption(place, text)
        if text is not None and not fields.columns.timed and "end" not in fields.columns.at:
            still = "clip" in fields.columns.at and plain(fields.name("clip")).startswith("im")
            text = text_of(text, "caption")
            return ParsedCaption(place, overview=text) if still else self._prose(place, text)
        inner = [value for value in fields.record.values() if isinstance(value, dict)]
        if self._in_reply and len(fields.record) == len(inner) == 1:
            return self._caption(place, inner[0])
        raise BadValue(
            f'there is neither an "overview" nor any "windows". Its keys are '
            f"{listed(map(quoted, fields.record), 8) or 'none'}; "
            "name the text with --column text=NAME."
        )

    def _prose(self, place: str, text: str) -> ParsedCaption:
        """A caption's text, which is read as a reply only if it plainly is one."""
        timed = re.match(_HAS_TIMES, text[:2000]) or is_window(text, ())
        return (
            self._reply(place, text)
            if timed
            else ParsedCaption(place, overview=text_of(text, "caption"))
        )

    def _reply(self, place: str, text: str) -> ParsedCaption:
        from capreview.formats.replies.reply import read_reply

        if self._in_reply:
            from capreview.formats.replies.prose import read_prose

            return read_prose(place, text, self._findings)
        return read_reply(place, text, self._options, self._findings)


def _is_time_key(key: str, record: Record) -> bool:
    """A bare number is one only among others."""
    timed = key[:1] in "0123456789[(<Ff " and re.fullmatch(TIME_KEY, key)
    return bool(timed) and (not key.isdigit() or all(other[:1].isdigit() for other in record))


def _model(value: Any) -> str | None:
    return None if value in (None, "") else name_of(value, "model")
