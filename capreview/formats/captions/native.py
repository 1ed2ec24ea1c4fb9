"""capreview's own caption form: a JSON object a caption."""

import json
from functools import lru_cache

from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption, Failure, Window
from capreview.core.model.clock import seconds
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.times import time_of
from capreview.formats.parsing.values import LONGEST_TEXT, clip_of, name_of

_KEYS = {"clip", "model", "overview", "windows"}
_model_named = lru_cache(64, typed=True)(lambda name: name_of(name, "model"))


def native_record(caption: Caption) -> Record:
    """A caption in the native form, with times in seconds."""
    record: Record = {"clip": caption.clip, "model": caption.model}
    if caption.overview is not None:
        record["overview"] = caption.overview
    if caption.windows or caption.events:
        record["windows"] = list(map(_window, caption.windows))
    if caption.events:
        record["events"] = list(map(_window, caption.events))
    return record


def failure_record(failure: Failure) -> Record:
    """A failure in the native form."""
    return {"clip": failure.clip, "model": failure.model, "failed": failure.reason}


def _window(window: Window) -> Record:
    times = {"start": seconds(window.start), "end": seconds(window.end)}
    return {**times, "text": window.text, **({"shot": True} if window.shot else {})}


def plain_native(place: str, line: str) -> ParsedCaption | None:
    """Quickly read a line in exactly the native form. Other lines go to the general reader."""
    try:
        record = json.loads(line)
        if (
            not record.keys() <= _KEYS
            or len(line) > LONGEST_TEXT
            or "\\ud" in line
            or "\\uD" in line
        ):
            return None
        rows = []
        for window in record["windows"]:
            start, end, text = window["start"], window["end"], window["text"]
            if len(window) != 3 or type(text) is not str or str in (type(start), type(end)):
                return None
            rows.append((time_of(start, "start"), time_of(end, "end"), text))
        clip, model = clip_of(record["clip"]), _model_named(record["model"])
        overview = record.get("overview")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, BadValue):
        return None
    sound = rows and type(record["windows"]) is list and isinstance(overview, str | None)
    caption = ParsedCaption(place, clip, model, overview, rows=rows)
    caption.note_folder(record["clip"])
    return caption if sound else None
