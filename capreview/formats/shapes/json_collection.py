"""Finding the captions in JSON: in a list, under a wrapper, keyed by clip, or a record a window."""

import re
from typing import Any

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import CaptionRows, ParsedCaption
from capreview.formats.parsing.columns import plain
from capreview.formats.parsing.json_text import (
    Record,
    entries,
    not_an_object,
    pairs_of,
)
from capreview.formats.parsing.values import clip_of, text_of
from capreview.formats.shapes import envelopes
from capreview.formats.shapes.json_caption import LISTS, JsonCaptionReader, model_of
from capreview.formats.shapes.json_windows import TIME_KEY, Fields, is_window, span_of
from capreview.formats.shapes.texts import ReadReply
from capreview.words import quoted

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
_ABOUT_THE_FILE = ("version", "externaldata", "info", "licenses", "meta", "metadata")


class JsonCollection:
    """Gathers captions from JSON values. Give it each value in turn, and then take `found()`."""

    def __init__(
        self, options: Options, findings: Findings, read_reply: ReadReply, in_reply: bool = False
    ) -> None:
        self._findings, self._in_reply = findings, in_reply
        self._chosen = tuple(options.columns.items())
        self._reader = JsonCaptionReader(self._chosen, findings, read_reply, in_reply)
        self._whole: list[ParsedCaption] = []
        self._rows = CaptionRows()

    def found(self) -> list[ParsedCaption]:
        """The captions so far, with those made of a record a window last."""
        return [*self._whole, *self._rows.captions.values()]

    def add(self, caption: ParsedCaption) -> None:
        """Add a caption that was read some other way, keeping the file's order."""
        self._whole.append(caption)

    def read(self, place: str, value: Any) -> None:
        """Add the captions in one value. A bad record is noted, and the rest are read."""
        if (
            isinstance(value, list)
            and value
            and is_window(value[0], self._chosen)
            and type(value[0]) is not dict
        ):
            with self._findings.record(place):
                self._whole.append(self._reader.read(place, value))
            return
        for where, each in entries(place, value):
            try:
                if not isinstance(each, dict):
                    raise BadValue(not_an_object(each))
                self._object(where, each)
            except BadValue as cause:
                self._findings.problems.append((where, str(cause)))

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
        caption = self._rows.of(clip, model_of(fields["model"]), place)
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
        caption = self._reader.read(place, value)
        caption.clip = key or caption.clip
        caption.note_folder(clip)
        self._whole.append(caption)
