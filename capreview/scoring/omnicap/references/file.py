"""A reference file as it is written, with its faults and every unknown field."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.formats.findings import Findings
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.text import read_text

_CONTENT = re.compile(r"\S")
_RECORD_START = re.compile(r'^(?:\{|[ \t]*\{"video_path")', re.M)


class PredictionsGiven(Refusal):
    """The file holds a model's predictions, where a reference was wanted."""


@dataclass(frozen=True, slots=True)
class BrokenLine:
    """Text that is not a JSON object. It is kept, so that saving the file loses nothing."""

    line: int
    text: str
    cause: str


@dataclass(slots=True)
class ReferenceFile:
    """The records of a file, which may be changed, added to and written back."""

    path: Path
    videos: list[Record] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Where each video began when the file was read."""
    broken: list[BrokenLine] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def write(self) -> None:
        """Replace the file whole, with a video a line and then any broken lines."""
        lines = [json.dumps(video, ensure_ascii=False) for video in self.videos]
        text = "".join(f"{line}\n" for line in [*lines, *(each.text for each in self.broken)])
        with written_whole(self.path) as scratch:
            # Half of a Unicode character goes back as the JSON escape that it came from.
            scratch.write_bytes(text.encode(errors="backslashreplace"))


def read_reference_file(path: Path, encoding: str | None = None) -> ReferenceFile:
    """Read JSON Lines, indented objects or a list. Refuses only a file with no reference in it."""
    findings = Findings()
    text = read_text(path, findings, encoding)
    file = ReferenceFile(path, warnings=findings.all_warnings())
    for line, value in _values(text):
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                file.videos.append(each)
                file.lines.append(line)
            elif isinstance(each, BrokenLine):
                file.broken.append(each)
            else:
                file.broken.append(BrokenLine(line, json.dumps(each), "it is another value"))
    if not any("mtss_caption" in video for video in file.videos):
        raise _not_a_reference(file)
    return file


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value, or the broken text in its place, with the line where it begins."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while content := _CONTENT.search(text, end):
        line += text.count("\n", start, content.start())
        start = content.start()
        following = _RECORD_START.search(text, start + 1)
        piece = text[start : following.start() if following else len(text)]
        try:
            # A list may fill the file. Any other value ends before the next record.
            value, length = decoder.raw_decode(piece if end or piece[0] != "[" else text[start:])
        except (ValueError, RecursionError) as error:
            value, length = BrokenLine(line, piece.rstrip(), _cause(error, line)), len(piece)
        end = start + length
        yield line, value


def _cause(error: Exception, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "it is nested too deeply, or has too long a number"
    if error.pos >= len(error.doc.rstrip()):
        return "it is cut short"
    what = error.msg.lower().removesuffix(" at")
    return f"{what} at line {line + error.lineno - 1}, column {error.colno}"


def _not_a_reference(file: ReferenceFile) -> Refusal:
    if file.broken and not file.videos:
        first = file.broken[0]
        return Refusal(
            f"{file.path}, line {first.line}: this is not a JSON object ({first.cause}). "
            "Write one video a line."
        )
    cause = 'no line has an "mtss_caption". Name a reference file.'
    if any("model_prediction" in video for video in file.videos):
        return PredictionsGiven(f"{file.path}: these are predictions, and {cause}")
    return Refusal(f"{file.path}: {cause}")
