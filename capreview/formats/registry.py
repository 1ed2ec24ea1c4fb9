"""Telling a file's kind from its content, and handing it to that kind's reader."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.errors import BadValue
from capreview.formats.captions.json_captions import JsonCaptions
from capreview.formats.captions.subtitles import cues, is_subtitles
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption
from capreview.formats.parsing.json_text import is_json, json_values
from capreview.formats.parsing.text import ZIP_START, decoded, read_bytes
from capreview.words import quoted

if TYPE_CHECKING:
    from capreview.formats.parsing.grids import Grid

STRICT_ENDINGS = (".jsonl", ".ndjson", ".json", ".vtt", ".srt", ".csv", ".tsv", ".xlsx")
"""A file with such a name and no structure at all is broken, and is no reply in prose."""


@dataclass(slots=True)
class ParsedFile:
    kind: str
    captions: list[ParsedCaption]
    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)


def read_any(path: Path, options: Options, findings: Findings) -> ParsedFile:
    raw = read_bytes(path)
    if raw.startswith(ZIP_START):
        from capreview.formats.captions.tables import caption_header
        from capreview.formats.parsing.grids import workbook_grids

        grids = workbook_grids(path, raw, caption_header(options), findings)
        return _tables(grids, options, findings)
    text, encoding = decoded(path, raw, findings, options.encoding)
    del raw
    for kind, read in _READERS.items():
        if options.kind in (None, kind) and (reading := read(path, text, options, findings)):
            reading.encoding = encoding
            return reading
    raise _shapeless(text)


def _json(path: Path, text: str, options: Options, findings: Findings) -> ParsedFile | None:
    if not (options.kind or is_json(text) or (text := _unfenced(text))):
        return None
    reader = JsonCaptions(options, findings)
    quick = None if options.time_unit or options.columns else reader.take_line
    for place, value in json_values(path, text, findings, quick):
        reader.read(place, value)
    return ParsedFile("json", reader.found())


def _subtitles(path: Path, text: str, options: Options, findings: Findings) -> ParsedFile | None:
    if not (options.kind or (is_subtitles(text) and not _is_wrapped(text.partition("-->")[0]))):
        return None
    spans = cues(str(path), text)
    return ParsedFile("subtitles", [ParsedCaption(str(path), spans=spans)] if spans else [])


def _table(path: Path, text: str, options: Options, findings: Findings) -> ParsedFile | None:
    from capreview.formats.captions.tables import caption_header, is_markdown
    from capreview.formats.parsing.grids import text_grid

    sure = options.kind or path.suffix.lower() in (".csv", ".tsv")
    if not sure and (is_markdown(text) or _is_wrapped(text) or text.startswith("[Script")):
        return None
    grid = text_grid(path, text, caption_header(options))
    return grid and _tables([grid], options, findings)


def _lines(path: Path, text: str, options: Options, findings: Findings) -> ParsedFile | None:
    from capreview.formats.captions.lines import line_pattern, read_lines

    pattern = line_pattern(text) if options.kind or not _is_wrapped(text) else None
    return pattern and ParsedFile("lines", read_lines(path, text, pattern, findings))


def _reply(path: Path, text: str, options: Options, findings: Findings) -> ParsedFile | None:
    from capreview.formats.replies.reply import read_reply

    ending = None if options.kind else path.suffix.lower()
    if ending in (".csv", ".tsv"):
        findings.header = tuple(
            text.strip().partition("\n")[0].replace(";", ",").replace("\t", ",").split(",")
        )
        return None
    caption = read_reply(str(path), text, options, findings)
    if ending in STRICT_ENDINGS and not caption.spans and caption.overview == text.strip():
        return None
    return ParsedFile("reply", [caption])


_READERS = {
    "json": _json,
    "subtitles": _subtitles,
    "table": _table,
    "lines": _lines,
    "reply": _reply,
}
"""From the strictest down. The first that claims a file reads it."""


def _unfenced(text: str) -> str:
    """Lines of JSON that each name their clip, pasted from a chat. Empty if it is anything else."""
    if not text.lstrip().startswith("```"):
        return ""
    lines = ["" if re.fullmatch(r"\s*+```\w*+\s*+", line) else line for line in text.split("\n")]
    records = [line for line in lines if line.strip()]
    named = all(line.startswith("{") and '"clip"' in line for line in records)
    return "\n".join(lines) if named and len(records) > 1 else ""


def _is_wrapped(text: str) -> bool:
    return "```" in text or "</think" in text


def _tables(grids: list["Grid"], options: Options, findings: Findings) -> ParsedFile:
    from capreview.formats.captions.tables import read_table

    reading = ParsedFile("table", [])
    for grid in grids:
        own, reading.columns = read_table(grid, options, findings)
        reading.captions += own
    return reading


def _shapeless(text: str) -> BadValue:
    first = quoted(text.strip().partition("\n")[0], 100)
    return BadValue(
        f"it begins {first}, and is not JSON, subtitles or a table with a known header. Name a "
        "table's columns with --column text=NAME, and any --column start=NAME, or use "
        "--kind reply if this is a model's reply."
    )
