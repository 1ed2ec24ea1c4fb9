"""JSON and JSON Lines, in the native form or any other usual shape."""

import re
from collections.abc import Iterator
from typing import Any

from capreview.formats.captions.native import plain_native
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedCaption, ParsedFile
from capreview.formats.parsing.json_text import is_json, json_values

SAMPLE = """\
{"clip": "street", "start": 0, "end": 3.2, "text": "A bus passes."}
{"clip": "street", "start": 3.2, "end": 6.5, "text": "It rains."}
"""
_OF_A_TOOL = r'(?i)"(?:(?:pred|generated|gt_|filtered_)\w*|choices|candidates|conversations)"\s*:'
_CLIP = r'(?i)"(?:vid|videos?|(?:video|image)_?(?:id|uid|name|path))"\s*:\s*\[?"([^"]*)"'


def claims(file: InputFile) -> bool:
    """Whether the file is JSON, bare or as records in a code fence."""
    return is_json(file.text) or bool(_unfenced(file.text))


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """The captions in each line, or in the whole document."""
    options = file.options
    text = file.text if options.kind or is_json(file.text) else _unfenced(file.text)
    values = list(_values(file, text, findings))
    native = [value for _, value in values if isinstance(value, ParsedCaption)]
    if len(native) == len(values):
        return _with_native_roles(ParsedFile(native))
    # `view` does not wait for the general reader where every line is in the native form.
    from capreview.formats.captions.mapped import read_mapped
    from capreview.formats.shapes.applying import NATIVE
    from capreview.formats.shapes.records import json_records

    others = (pair for pair in values if not isinstance(pair[1], ParsedCaption))
    records = json_records(str(file.path), others, options, findings)
    keys = {key for entry in records.entries for key in entry.record}
    is_native = native and keys <= {"clip", "model", "overview", "windows", "failed"}
    no_windows = is_native and not any(entry.record.get("windows") for entry in records.entries)
    parsed = read_mapped(records, options, findings, NATIVE if no_windows else None)
    if native:
        lines = {place: number for number, (place, _) in enumerate(values)}
        parsed.captions = sorted(
            [*native, *parsed.captions], key=lambda c: lines.get(c.place, len(values))
        )
    return _with_native_roles(parsed)


def _values(file: InputFile, text: str, findings: Findings) -> Iterator[tuple[str, Any]]:
    """Each value with its place. A line in exactly the native form is already a caption."""
    options = file.options
    quick = None if options.time_unit or options.columns or options.keeps_spans else _native_line
    return json_values(file.path, text, findings, quick)


def _native_line(place: str, line: str) -> ParsedCaption | None:
    return plain_native(place, line) if '"windows"' in line else None


def _with_native_roles(parsed: ParsedFile) -> ParsedFile:
    if native := [caption for caption in parsed.captions if caption.rows]:
        roles = ["clip", "model", "windows", "start", "end", "text"]
        roles += ["overview"] if any(caption.overview for caption in native) else []
        parsed.columns = {role: role for role in roles} | parsed.columns
    return parsed


def _unfenced(text: str) -> str:
    """JSON pasted from a chat that is no model's reply. Empty if it is anything else."""
    if not text.lstrip().startswith("```"):
        return ""
    lines = ["" if re.fullmatch(r"\s*+```\w*+\s*+", line) else line for line in text.split("\n")]
    records, bare = [line for line in lines if line.strip()], "\n".join(lines)
    native = len(records) > 1 and all(line[0] == "{" and '"clip"' in line for line in records)
    closed = text.rstrip().endswith("```") and is_json(bare)
    of_a_tool = closed and (re.search(_OF_A_TOOL, bare) or len(set(re.findall(_CLIP, bare))) > 1)
    return bare if native or of_a_tool else ""
