"""JSON and JSON Lines, in the native form or any other usual shape."""

import re
from collections.abc import Iterator
from typing import Any

from capreview.formats.captions.native import plain_native
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile
from capreview.formats.parsing.json_text import is_json, json_values
from capreview.formats.replies.embedded import reply_reader
from capreview.formats.shapes.json_collection import JsonCollection, read_records

SAMPLE = """\
{"clip": "street", "start": 0, "end": 3.2, "text": "A bus passes."}
{"clip": "street", "start": 3.2, "end": 6.5, "text": "It rains."}
"""


def claims(file: InputFile) -> bool:
    """Whether the file is JSON, bare or as records in a code fence."""
    return is_json(file.text) or bool(_unfenced(file.text))


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """The captions in each line, or in the whole document."""
    options = file.options
    text = file.text if options.kind or is_json(file.text) else _unfenced(file.text)

    def values(collection: JsonCollection) -> Iterator[tuple[str, Any]]:
        def take_native(place: str, line: str) -> bool:
            caption = plain_native(place, line) if '"windows"' in line else None
            if caption is not None:
                collection.add(caption)
            return caption is not None

        quick = None if options.time_unit or options.columns else take_native
        return json_values(file.path, text, findings, quick)

    read_reply = reply_reader(options, findings)
    parsed = read_records(str(file.path), values, options, findings, read_reply)
    native = [caption for caption in parsed.captions if caption.rows]
    roles = ["clip", "model", "overview", "windows", "start", "end", "text"] if native else []
    for role in roles:
        if role != "overview" or any(caption.overview for caption in native):
            parsed.columns.setdefault(role, role)
    return parsed


def _unfenced(text: str) -> str:
    """Lines of JSON that each name their clip, pasted from a chat. Empty if it is anything else."""
    if not text.lstrip().startswith("```"):
        return ""
    lines = ["" if re.fullmatch(r"\s*+```\w*+\s*+", line) else line for line in text.split("\n")]
    records = [line for line in lines if line.strip()]
    named = all(line.startswith("{") and '"clip"' in line for line in records)
    return "\n".join(lines) if named and len(records) > 1 else ""
