"""Lines with no header: Charades-STA, `[clip,] start, end, text`, or a clip and its caption."""

import csv

import regex as re

from capreview.core.errors import BadValue
from capreview.core.model.clip import CLIP_ENDINGS
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile, has_reply_markup, unknown_header
from capreview.formats.parsed import CaptionRows, ParsedFile, Span
from capreview.formats.parsing.origins import is_prose
from capreview.formats.parsing.times import is_range, is_time
from capreview.formats.parsing.values import clip_of, text_of

SAMPLE = """\
street 0 3.2##A bus passes.
street 3.2 6.5##It rains.
"""
_CHARADES = r"\s*+(?P<clip>\S.{0,300}?)\s++(?P<start>\S++)\s++(?P<end>[^\s#]++)\s*+##(?P<text>.*)"
_AFTER_A_VIDEO = (
    rf"(?i)(?P<clip>[^|,;\t]{{1,300}}?\.(?:{'|'.join(sorted(CLIP_ENDINGS))}))"
    r"(?: *+(?:\|++|:++|##|[,;\t]|[-–] ) *+| ++|$)(?P<text>.*)"
)
_AFTER_A_SEPARATOR = r"(?P<clip>[^\s|]{1,300}?)(?: *+(?:\|{2,}+|::|##|\t|$) *+|\|)(?P<text>.*)"
_AFTER_AN_ID = (
    r"(?P<clip>vid(?:eo)?\d++|(?=\S{0,99}\d)[^\W_]*+[\w-]{0,99}_[\w-]*+):? ++(?P<text>.*)"
)


def claims(file: InputFile) -> bool:
    """Whether most of the first lines are windows of one form, outside any reply."""
    return not has_reply_markup(file.text) and bool(
        _line_pattern(file.text) or _clip_pattern(file.text)
    )


def read(file: InputFile, findings: Findings) -> ParsedFile:
    """A caption for each clip that the lines name."""
    pattern = _line_pattern(file.text)
    if pattern is None:
        return _clip_a_line(file, findings)
    header = [cell.strip(' "') for cell in re.split(r"[,;\t]", file.first_line)]
    if len(header) > 2 and not re.search(r"\d", file.first_line):
        findings.header, findings.fields = tuple(header), dict.fromkeys(header, "")
        raise unknown_header(header)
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


def _clip_a_line(file: InputFile, findings: Findings) -> ParsedFile:
    from capreview.formats.captions.mapped import read_mapped
    from capreview.formats.shapes.mapping import FieldMapping
    from capreview.formats.shapes.records import PlacedRecord, Records

    if (pattern := _clip_pattern(file.text)) is None:
        raise file.unrecognised()
    records = Records(str(file.path), ())
    for number, line in enumerate(map(str.strip, file.text.split("\n")), 1):
        place = f"{file.path}, line {number}"
        if match := pattern.fullmatch(line):
            text = match["text"]
            text = next(csv.reader([text]))[0] if re.fullmatch(r'"(?:[^"]|"")*+"', text) else text
            records.entries.append(PlacedRecord(place, {"clip": match["clip"], "text": text}))
        elif line:
            cause = "this does not have a clip and a text, as the other lines do."
            findings.problems.append((place, cause))
    mapping = FieldMapping(clip="clip", text="text")
    return ParsedFile(read_mapped(records, file.options, findings, mapping).captions)


def _clip_pattern(text: str) -> re.Pattern[str] | None:
    """The pattern of a clip and a text that most of the first lines fit."""
    lines = [line.strip() for line in text[:100_000].split("\n", 40)[:40] if line.strip()]
    for source in (_AFTER_A_VIDEO, _AFTER_A_SEPARATOR, _AFTER_AN_ID) if len(lines) > 1 else ():
        pattern = re.compile(source)
        texts = [_text_in(pattern.fullmatch(line)) for line in lines]
        # Only a video's name tells a line from a header.
        begins = source == _AFTER_A_VIDEO or is_prose(texts[0])
        if begins and sum(map(bool, texts)) > len(lines) / 2:
            return pattern
    return None


def _text_in(line: re.Match[str] | None) -> str:
    """A line's caption. Empty if it has none, or has a time in place of its clip or its text."""
    if line is None or is_time(line["clip"]) or is_range(line["clip"]):
        return ""
    timed = re.match(r"[\d:.]+\s*[-–,;|\t]", line["text"])
    return "" if timed or not re.search(r"\p{L}", line["text"]) else line["text"]


def _separated(separator: str) -> str:
    digits = r"-?\d[\d:.]*+s?" if separator == "," else r"-?\d[\d:.,]*+s?"
    gap = rf'"? *+{re.escape(separator)} *+"?'
    clip = rf'(?P<clip>[^{re.escape(separator)}"]{{1,300}}+){gap}'
    times = rf'(?P<start>{digits}){gap}(?P<end>{digits})"? *+{re.escape(separator)}'
    return rf'"?(?:{clip})??{times}(?P<text>(?!\s*"?{digits}"?{re.escape(separator)}).*)'


def _line_pattern(text: str) -> re.Pattern[str] | None:
    """The pattern of a timed line that most of the first lines fit."""
    lines = [line for line in text[:100_000].split("\n", 40)[:40] if line.strip()]
    for source in (_CHARADES, *map(_separated, "\t;,")):
        pattern = re.compile(source)
        matches = [m for line in lines if (m := pattern.fullmatch(line))]
        if sum(m["start"].lstrip("-")[:1].isdigit() for m in matches) > len(lines) / 2:
            return pattern
    return None
