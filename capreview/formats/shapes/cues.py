"""The cues of SRT and WebVTT."""

import html
import re

from capreview.formats.parsed import Span
from capreview.formats.parsing.values import text_of

_CUE = r"[ \t]*+(-?\d[\w:.,]*+)[ \t]*+-->[ \t]*+(\S*+)(?:[ \t]++\w++:\S++)*[ \t]*+"
_MARKUP = (
    r"(?i)</?(?:[cibusv]|font|lang|ruby|rt)(?:[ .][^<>]{0,200})?>|<[\d:.]{1,20}>|\{\\[^{}]{0,200}\}"
)


def is_subtitles(text: str) -> bool:
    """Whether the text begins as WebVTT, or has a cue's times near its start."""
    start = text[:2000]
    return start.lstrip().startswith("WEBVTT") or (
        "-->" in start and any(re.fullmatch(_CUE, line) for line in start.split("\n"))
    )


def cues(place: str, text: str) -> list[Span]:
    """Each cue as a window, with its lines joined and its markup gone."""
    lines, pattern = text.split("\n"), re.compile(_CUE)
    times = {
        n: _times(lines, n, pattern)
        for n, line in enumerate(lines)
        if "-->" in line or line[:1].isdigit()
    }
    starts = [n for n, found in times.items() if found]
    spans = []
    for start, following in zip(starts, [*starts[1:], len(lines)], strict=False):
        body = _body(lines[start + 1 : following], last=following == len(lines))
        words = " ".join(html.unescape(re.sub(_MARKUP, "", " ".join(body))).split())
        begin, end = times[start] or ("", "")
        spans.append(Span(begin, end, text_of(words, "text"), f"{place}, line {start + 1}"))
    return spans


def _times(lines: list[str], number: int, pattern: re.Pattern[str]) -> tuple[str, str] | None:
    """A spoilt cue is still a cue, to be refused, and is not taken for text."""
    line = lines[number]
    if cue := pattern.fullmatch(line):
        return cue[1], cue[2]
    if "-->" not in line:
        numbered = number > 0 and lines[number - 1].strip().isdigit()
        cue = re.fullmatch(r"(\d\d:\d\d[\d:.,]*+)\s*+(?:[-–—=]++ ?>?\s*+(\d[\d:.,]*+)?)?\s*+", line)
        return (cue[1], cue[2] or "") if cue and (numbered or cue[2]) else None
    begin, _, rest = line.partition("-->")
    clocks = [
        re.fullmatch(r"\S*\d:\d\S*", side) for side in (begin.strip()[:99], *rest[:99].split()[:1])
    ]
    return (begin.strip(), rest.strip()) if any(clocks) else None


def _body(lines: list[str], last: bool) -> list[str]:
    """Without the next cue's name, or any comment or style between the two."""
    filled = [n for n, line in enumerate(lines) if line.strip()]
    if filled and not last:
        end = filled[-1]
        named = end == len(lines) - 1 and end > 0 and not lines[end - 1].strip()
        numbered = (
            lines[end].strip().isdigit()
            and end > 0
            and (end == len(lines) - 1 or not lines[end - 1].strip())
            and (len(filled) > 1 or named)
        )
        lines = lines[:end] if named or numbered else lines
    for number, line in enumerate(lines):
        if number and not lines[number - 1].strip() and re.match(r"(?:NOTE|STYLE|REGION)\b", line):
            return lines[:number]
    return lines
