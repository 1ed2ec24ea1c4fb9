"""What WhisperX and whisper.cpp write, other than subtitles: JSON, and tables in milliseconds."""

import re
from typing import Any

from capreview.core.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedCaption, ParsedFile, Span
from capreview.formats.parsing.json_text import Record, first_record, json_records
from capreview.formats.parsing.values import text_of
from capreview.formats.shapes.structured import object_at, objects

SAMPLE = """\
{"systeminfo": "AVX = 1", "result": {"language": "en"}, "transcription": [
  {"offsets": {"from": 0, "to": 3200}, "text": " A bus passes."},
  {"offsets": {"from": 3200, "to": 6500}, "text": " It rains."}]}
"""
_WHISPERX = {"segments", "word_segments", "language", "language_probability", "speaker_embeddings"}
_WHISPER_CPP = {"systeminfo", "model", "params", "result", "transcription"}
_ROWS = {
    "start\tend\ttext": r"(\d++)\t(\d++)\t(.*)",
    "start,end,text": r'(\d++),(\d++),"( .*|)"',
    "start,end,speaker,text": r'(\d++),(\d++),[^,]*+,"( .*|)"',
}
"""WhisperX writes the tabs. whisper.cpp writes the commas, and a space before each text."""
SHORTEST_USUAL = 300
"""Most segments are longer than this many milliseconds, and few windows this many seconds."""


def claims(file: InputFile) -> bool:
    """Whether the file is a recogniser's own. With `--column`, it is JSON or a table like any."""
    if file.options.columns:
        return False
    if rows := _rows(file.text):
        long = sum(int(end) - int(start) >= SHORTEST_USUAL for _, start, end, _ in rows)
        return long > len(rows) / 2 and not file.options.time_unit
    keys = (first_record(file.text) or {}).keys()
    return ("word_segments" in keys and keys <= _WHISPERX) or (
        "transcription" in keys and keys <= _WHISPER_CPP and '"offsets"' in file.text
    )


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """One caption, with a window for each segment. The single words only repeat the segments."""
    place = str(file.path)
    if rows := _rows(file.text):
        findings.gather(
            "its times were read as ms, as Whisper's are. If not, give --time-unit.", place
        )
        spans = [Span(a, b, _unquoted(text), f"{place}, row {n}") for n, a, b, text in rows]
        caption = ParsedCaption(place, spans=spans, unit="ms")
        return ParsedFile([caption], {role: role for role in ("start", "end", "text")})
    parsed = ParsedFile([])
    for where, record in json_records(file.path, file.text, findings):
        with findings.record(where):
            caption, parsed.columns = _caption(where, record)
            parsed.captions.append(caption)
    return parsed


def _rows(text: str) -> list[tuple[int, str, str, str]]:
    header, _, body = text.lstrip().partition("\n")
    if header not in _ROWS:
        return []
    lines = [(n, line) for n, line in enumerate(body.split("\n"), 2) if line.strip()]
    found = [(n, m[1], m[2], m[3]) for n, line in lines if (m := re.fullmatch(_ROWS[header], line))]
    return found if len(found) == len(lines) else []


def _unquoted(text: str) -> str:
    """A quoted text, whether whisper.cpp escaped its quotes by backslashes or by doubling."""
    if len(text) > 2 and text.startswith('" ') and text.endswith('"'):
        text = text[1:-1]
    return text_of(re.sub(r'\\(["\\])|"(")', r"\1\2", text).strip(), "text")


def _caption(place: str, record: Record) -> tuple[ParsedCaption, dict[str, str]]:
    if "transcription" not in record:
        spans = [_span(each, each, "start", "end") for each in objects(record.get("segments"))]
        roles = {"windows": "segments", "start": "start", "end": "end", "text": "text"}
        return ParsedCaption(place, spans=spans), roles
    segments = objects(record["transcription"])
    spans = [_span(each, object_at(each, "offsets"), "from", "to") for each in segments]
    roles = {"windows": "transcription", "start": "offsets.from", "end": "offsets.to"}
    return ParsedCaption(place, spans=spans, unit="ms"), roles | {"text": "text"}


def _span(segment: Record, times: dict[str, Any], start: str, end: str) -> Span:
    if times.get(start) is None or times.get(end) is None:
        raise BadValue("a segment has no start or no end.")
    return Span(times[start], times[end], text_of(segment.get("text"), "text").strip())
