"""The cues of SRT and WebVTT, by WebVTT's parsing rules, but for refusing a spoilt time."""

import html
import re
from html.entities import html5

from capreview.formats.findings import Findings
from capreview.formats.parsed import Span
from capreview.formats.parsing.values import text_of

_TIMES = r"[ \t]*+(-?\d[\w:.,]*+)[ \t]*+-->[ \t]*+"
_CUE = rf"{_TIMES}(\S*+)(?:[ \t]++\w++:\S++)*[ \t]*+"
_WITH_ANY_SETTINGS = rf"{_TIMES}([\d:.,]++(?=[a-z]{{3,}}:)|\S*+)(.*)"
_NUMBERED_CUE = r"(?m)^\d++[ \t]*+\n[\d:]{5,}+[.,]\d++ *+--> *+[\d:]{5,}+[.,]\d++.*+\n\S"
_NO_ARROW = r"(\d\d:\d\d[\d:.,]*+)\s*+(?:[-–—=]++ ?>?\s*+(\d[\d:.,]*+)?)?\s*+"
_TAGS = "[cibusv]|font|lang|ruby|rb|span|em|strong"
_MARKUP = rf"(?i)</?(?:{_TAGS})(?:[ \t.][^<>]{{0,200}})?>|<[\d:.]{{1,20}}>|\{{\\[^{{}}]{{0,200}}\}}"
# The end tag of a ruby text may be left to the end of its ruby.
_RUBY_TEXT = r"(?i)<(r[tp])(?:[ .][^<>]{0,200})?>(.*?)(?:</\1>|(?=</ruby>|<r[tp]>)|$)"
_COMMENT = r"(?:NOTE|STYLE|REGION)\b"
_ENTITY = re.compile(r"&(#\d{1,8}|#[xX][\da-fA-F]{1,8}|\w{1,32});")


def is_subtitles(text: str) -> bool:
    """Whether the text begins as WebVTT, or has a cue's times near its start."""
    start = text[:2000]
    return _is_webvtt(start) or (
        "-->" in start
        and (
            any(re.fullmatch(_CUE, line) for line in start.split("\n"))
            or bool(re.search(_NUMBERED_CUE, start))
        )
    )


def srt_unescaped(text: str) -> str:
    """A cue's text with only whole HTML escapes decoded, and not the `&copy` of `a=1&copy=2`."""
    return _ENTITY.sub(
        lambda m: html.unescape(m[0]) if m[1][0] == "#" or f"{m[1]};" in html5 else m[0], text
    )


def cues(place: str, text: str, findings: Findings) -> list[Span]:
    """Each cue as a window, with its lines joined and its markup gone."""
    lines, webvtt = text.split("\n"), _is_webvtt(text[:2000])
    times = {
        n: found
        for n, line in enumerate(lines)
        if ("-->" in line or line[:1].isdigit()) and (found := _times(lines, n))
    }
    starts, spans = list(times), []
    for start, following in zip(starts, [*starts[1:], len(lines)], strict=False):
        where, (begin, end, settings) = f"{place}, line {start + 1}", times[start]
        body = _body(lines[start + 1 : following], last=following == len(lines))
        body, stray = _blocks(body, webvtt)
        unread = [*stray, settings] if ":" not in settings else stray
        findings.leave_out(where, unread)
        words = _unmarked(" ".join(body), where, findings)
        words = html.unescape(words) if webvtt else srt_unescaped(words)
        spans.append(Span(begin, end, text_of(" ".join(words.split()), "text"), where))
    return spans


def _is_webvtt(start: str) -> bool:
    return start.lstrip().startswith("WEBVTT")


def _times(lines: list[str], number: int) -> tuple[str, str, str] | None:
    """A line's start, end and settings. A spoilt cue is still a cue, to be refused."""
    line = lines[number]
    if (cue := re.fullmatch(_WITH_ANY_SETTINGS, line)) and (":" in cue[1] or ":" in cue[2]):
        return cue[1], cue[2], cue[3]
    if cue and not cue[3].strip():
        return cue[1], cue[2], ""
    opens_block = number == 0 or not lines[number - 1].strip()
    numbered = number > 0 and lines[number - 1].strip().isdigit()
    named = numbered and (number == 1 or not lines[number - 2].strip())
    if "-->" not in line:
        if (cue := re.fullmatch(_NO_ARROW, line)) is None:
            return None
        # Inside a cue, "09:00 - 17:00" is what a sign says.
        exact = bool(re.search(r":\d\d[.,]\d", cue[1]))
        is_cue = named or (exact and (numbered or (opens_block and bool(cue[2]))))
        return (cue[1], cue[2] or "", "") if is_cue else None
    begin, _, rest = line.partition("-->")
    clocks = [
        re.fullmatch(r"\S*\d:\d\S*", side) for side in (begin.strip()[:99], *rest[:99].split()[:1])
    ]
    in_text = len(begin.split()) > 1 and not named and (not opens_block or re.match(_COMMENT, line))
    return (begin.strip(), rest.strip(), "") if any(clocks) and not in_text else None


def _body(lines: list[str], last: bool) -> list[str]:
    """A cue's lines of text, without the next cue's name."""
    filled = [n for n, line in enumerate(lines) if line.strip()]
    if not filled or last:
        return lines
    end = filled[-1]
    named = end == len(lines) - 1 and end > 0 and not lines[end - 1].strip()
    numbered = (
        lines[end].strip().isdigit()
        and end > 0
        and (end == len(lines) - 1 or not lines[end - 1].strip())
        and (len(filled) > 1 or named)
    )
    return lines[:end] if named or numbered else lines


def _blocks(lines: list[str], webvtt: bool) -> tuple[list[str], list[str]]:
    """A cue's own lines, and any after them that are neither a cue nor a comment."""
    own: list[str] = []
    stray: list[str] = []
    into: list[str] | None = own
    for number, line in enumerate(lines):
        if number and line.strip() and not lines[number - 1].strip():
            if re.match(_COMMENT, line):
                into = None
            elif into is not own or (webvtt and not lines[number - 1] and "".join(own).strip()):
                into = stray
        if into is not None:
            into.append(line)
    return own, [" ".join(stray)]


def _unmarked(text: str, place: str, findings: Findings) -> str:
    if "<" in text:
        text, readings = re.subn(_RUBY_TEXT, "", text)
        if readings:
            findings.gather("ruby text, which only spells out its base, was left out.", place)
        text = re.sub(r"(?i)<br ?/?>", " ", text)
    return re.sub(_MARKUP, "", text)
