"""JSON and JSON Lines, in the native form or any other usual shape."""

import re

from capreview.formats.captions.native import plain_native
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedFile
from capreview.formats.parsing.json_text import is_json, json_values
from capreview.formats.replies.embedded import reply_reader
from capreview.formats.shapes.json_collection import JsonCollection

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
    collection = JsonCollection(options, findings, reply_reader(options, findings))

    def take_native(place: str, line: str) -> bool:
        caption = plain_native(place, line) if '"windows"' in line else None
        if caption is not None:
            collection.add(caption)
        return caption is not None

    quick = None if options.time_unit or options.columns else take_native
    for place, value in json_values(file.path, text, findings, quick):
        collection.read(place, value)
    return ParsedFile(collection.found())


def _unfenced(text: str) -> str:
    """Lines of JSON that each name their clip, pasted from a chat. Empty if it is anything else."""
    if not text.lstrip().startswith("```"):
        return ""
    lines = ["" if re.fullmatch(r"\s*+```\w*+\s*+", line) else line for line in text.split("\n")]
    records = [line for line in lines if line.strip()]
    named = all(line.startswith("{") and '"clip"' in line for line in records)
    return "\n".join(lines) if named and len(records) > 1 else ""
