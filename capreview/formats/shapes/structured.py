"""An OmniCapBench row as a caption: shots and subshots are windows, and events are apart."""

from collections.abc import Iterator
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.words import count, quoted
from capreview.formats.findings import Findings
from capreview.formats.parsed import ParsedCaption, Span
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.times import ends_of, time_of
from capreview.formats.parsing.values import text_of

TRACKS = ("references", "events", "shots")


def tracks_of(caption: Any) -> Record:
    """A caption's lists, including where a model put all three inside `events`."""
    if not isinstance(caption, dict):
        return {}
    inner = caption.get("events")
    return inner if isinstance(inner, dict) and all(key in inner for key in TRACKS) else caption


def objects(value: Any) -> list[Record]:
    """The objects in a list. Any other value has none."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def object_at(record: Record, *keys: str) -> Record:
    """The object under these keys in turn, or an empty one."""
    for key in keys:
        inner = record.get(key)
        record = inner if isinstance(inner, dict) else {}
    return record


def structured_key(row: Record) -> str | None:
    """The key that holds a row's structured caption. Plain `shots` are only windows."""
    if "windows" in row:
        return None
    for key in ("mtss_caption", "model_prediction"):
        if key in row and isinstance(row[key], dict | None):
            return key
    subshots = (shot.get("visual_description") for shot in objects(row.get("shots")))
    return "shots" if any(isinstance(each, list) for each in subshots) else None


def read_structured(place: str, row: Record, findings: Findings) -> ParsedCaption:
    """The caption in a row of a file of structured captions."""
    wrapper = next((key for key in ("mtss_caption", "model_prediction") if key in row), None)
    if wrapper and row.get("status", "success") != "success":
        raise BadValue(f"its status is {quoted(row['status'])}, so it has no caption.")
    tracks = tracks_of(row[wrapper] if wrapper else row)
    shots = objects(tracks.get("shots"))
    if not tracks or not (wrapper or shots):
        raise BadValue(f'"{wrapper or "the record"}" is not an object with "shots".')
    windows = [each for shot in shots for each in _windows(shot)]
    events = [
        (each.get("time_range"), event_text(each), False) for each in objects(tracks.get("events"))
    ]
    caption = ParsedCaption(place, spans=list(_timed(windows)), events=list(_timed(events)))
    if untimed := len(windows) + len(events) - len(caption.spans) - len(caption.events):
        lost = count(untimed, "shot, subshot or event", "shots, subshots or events")
        findings.warnings.append(f"{place}: left out {lost} with no time range.")
    return caption


def shot_text(shot: Record) -> str:
    """A shot's transition and camera, in words."""
    camera = ", ".join(str(value) for value in object_at(shot, "camera").values() if value)
    parts = [str(shot.get("shot_transfer") or ""), camera and f"Camera: {camera}."]
    return " ".join(filter(None, parts)) or "A shot."


def event_text(event: Record) -> str:
    """An event's description and any spoken line, or else its type."""
    content = object_at(event, "content")
    line = f"“{content['line']}”" if content.get("line") else ""
    return f"{content.get('description') or ''} {line}".strip() or str(event.get("type") or "")


def _windows(shot: Record) -> Iterator[tuple[Any, str, bool]]:
    yield shot.get("time_range"), shot_text(shot), True
    for each in objects(shot.get("visual_description")):
        yield each.get("sub_shot_time"), str(each.get("sub_shot_content") or ""), False


def _timed(items: list[tuple[Any, str, bool]]) -> Iterator[Span]:
    for times, text, is_shot in items:
        try:
            start, end = ends_of(times[:2] if isinstance(times, list) else times)
            time_of(start, "start"), time_of(end, "end")
        except BadValue:
            continue
        yield Span(start, end, text_of(text, "text"), None, is_shot)
