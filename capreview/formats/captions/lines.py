"""A window a line, with no header: Charades-STA, or `[clip,] start, end, text`."""

import csv

import regex as re

from capreview.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile, has_reply_markup
from capreview.formats.parsed import CaptionRows, ParsedFile, Span
from capreview.formats.parsing.values import clip_of, text_of

SAMPLE = """\
street 0 3.2##A bus passes.
street 3.2 6.5##It rains.
"""
_CHARADES = r"\s*+(?P<clip>\S.{0,300}?)\s++(?P<start>\S++)\s++(?P<end>[^\s#]++)\s*+##(?P<text>.*)"


def claims(file: InputFile) -> bool:
    """Whether most of the first lines are windows of one form, outside any reply."""
    return not has_reply_markup(file.text) and _line_pattern(file.text) is not None


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """A caption for each clip that the lines name."""
    pattern = _line_pattern(file.text)
    if pattern is None:
        raise file.unrecognised()
    rows = CaptionRows()
    for number, line in enumerate(file.text.split("\n"), 1):
        if line.strip():
            place = f"{file.path}, line {number}"
            with findings.record(place):
                match = pattern.fullmatch(line)
                if match is None:
                    raise BadValue(
                        "this does not have a start, an end and a text, as the other lines do."
                    )
                words = text_of(match["text"].strip(), "text")
                if pattern.pattern != _CHARADES and re.fullmatch(r'"(?:[^"]|"")*+"', words):
                    words = next(csv.reader([words]))[0]
                clip = clip_of(match["clip"]) if match["clip"] else None
                caption = rows.of(clip, None, place)
                caption.spans.append(Span(match["start"], match["end"], words, place))
                caption.note_folder(match["clip"])
    return ParsedFile(list(rows.captions.values()))


def _separated(separator: str) -> str:
    digits = r"-?\d[\d:.]*+s?" if separator == "," else r"-?\d[\d:.,]*+s?"
    gap = rf'"? *+{re.escape(separator)} *+"?'
    clip = rf'(?P<clip>[^{re.escape(separator)}"]{{1,300}}+){gap}'
    times = rf'(?P<start>{digits}){gap}(?P<end>{digits})"? *+{re.escape(separator)}'
    return rf'"?(?:{clip})??{times}(?P<text>(?!\s*"?{digits}"?{re.escape(separator)}).*)'


def _line_pattern(text: str) -> re.Pattern[str] | None:
    """The one that most of the first lines fit."""
    lines = [line for line in text[:100_000].split("\n", 40)[:40] if line.strip()]
    for source in (_CHARADES, *map(_separated, "\t;,")):
        pattern = re.compile(source)
        matches = [m for line in lines if (m := pattern.fullmatch(line))]
        if sum(m["start"].lstrip("-")[:1].isdigit() for m in matches) > len(lines) / 2:
            return pattern
    return None
