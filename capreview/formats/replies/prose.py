"""Windows from lines, bullets, numbered blocks or prose, with times before or after the text."""

from collections.abc import Iterator
from itertools import pairwise

import regex as re

from capreview.formats.findings import Findings
from capreview.formats.parsed import MOST_WINDOWS, ParsedCaption, Span, too_many_windows
from capreview.formats.parsing.values import text_of
from capreview.formats.replies.marks import BULLET, TimeMark, marks_in
from capreview.formats.replies.structure import is_timeline

_DECORATION = r"[ \t*_#>•-]{0,12}+(?:\d[.)] )?[ \t*_]{0,6}+"
_OVERVIEW = re.compile(
    rf"^{_DECORATION}(?:(?:video|clip|overall|brief|short|general|scene) )?"
    r"(?:overview|summary|概述|概要|总结)"
    r"(?: of the (?:video|clip))?[ *_]{0,6}+(?:[:：–—-][ *_]{0,6}+|$)",
    re.I | re.M,
)
_SECTION = r"(?:timeline|windows|segments|(?:key )?events|scenes|breakdown|timestamps)"
_HEADING = re.compile(
    rf"^[ \t]{{0,9}}+(?:#.*|[-*_=]{{3,}}+|\*\*[^*\n]{{1,80}}+\*\*:?|[^\n.!?]{{0,200}}:[*_]{{0,2}})"
    rf"[ \t]*+$|[*_]{{0,2}}\b{_SECTION}:[*_]{{0,2}}",
    re.I | re.M,
)
_BARE_LINE = re.compile(rf"{BULLET}(?:\d{{1,4}}[.)]?)?[\s*_:=-]*+", re.I)
_TEXT_LABEL = re.compile(
    r"^[\s*_-]{0,9}+(?:description|caption|text|event|action)[*_]{0,2} ?:[*_]{0,2}", re.I | re.M
)
_BULLET = re.compile(r"^[ \t]*+(?:[*•·▪●◦+>|-]|\d{1,4}[.)]|#++)[ \t]++", re.M)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_LETTER = re.compile(r"\p{L}")
_SENTENCE_END = re.compile(r"[.!?][\"”']?(?=\s|$)|[。！？]|\n")
_LEADS_IN = re.compile(
    r"(?:[\s,*_\[(（【<–—-]|\b(?:from|at|during|in|time(?:stamp)?:)){0,12}$", re.I
)
_SIGN_OFF = re.compile(
    r"\W{0,4}(?:let me know|i hope|hope th|would you like|feel free|if you|note:)", re.I
)
_LEAD_IN = re.compile(r"\W{0,4}(?:sure|okay|ok|certainly|of course|here(?:'s|’s| is| are))\b", re.I)
_COURTESIES = re.compile(rf"^(?:{_LEAD_IN.pattern}[^.!?]*+[.!?]*+)+", re.I)


def read_prose(place: str, text: str, findings: Findings) -> ParsedCaption:
    """The overview and windows in a text. Unless times structure it, it is all overview."""
    overview: str | None
    # French is typed with spaces that do not break, before a unit or a colon.
    overview, rest = split_overview(text.replace("\xa0", " ").replace("\u202f", " "))
    marks = marks_in(rest)
    if not marks and overview and len(within := marks_in(overview)) > 1:
        rest, marks, overview = overview, within, None
    if not marks:
        return _all_overview(place, text, "no times were found", findings)
    left: list[str] = []
    heads = _heads(rest, marks)
    pieces = list(_led(rest, heads, left) if heads else _trailed(rest, marks, left))
    if sum(len(mark.times) for mark, _ in pieces) > MOST_WINDOWS:
        raise too_many_windows()
    # What ends in a colon only announces the windows.
    told = (piece for piece in left if piece.strip() and f"{piece}:" not in rest)
    said = [words for piece in told if (words := _said(piece))]
    if not is_timeline(rest, pieces, said):
        return _all_overview(place, text, "its times are only mentioned in passing", findings)
    findings.leave_out(place, said)
    if all(
        "frame" in rest[mark.begin : mark.finish].lower().replace("time frame", "")
        for mark, _ in pieces
    ):
        findings.gather(
            "its times are called frames. If they are the clip's, use --time-unit frames.", place
        )
    spans = [Span(*times, text_of(words, "text")) for mark, words in pieces for times in mark.times]
    return ParsedCaption(place, overview=overview and text_of(overview, "overview"), spans=spans)


def _all_overview(place: str, text: str, reason: str, findings: Findings) -> ParsedCaption:
    findings.gather(f"{reason}, so the reply is read as an overview.", place)
    return ParsedCaption(place, overview=text_of(_untimed(text), "overview"))


def _said(piece: str) -> str:
    """What a piece of a reply says about the clip, without its headings and courtesies."""
    lines = (line for line in _HEADING.sub("", piece).split("\n") if not _OVERVIEW.match(line))
    own = (_COURTESIES.sub("", line) for line in lines if not _SIGN_OFF.match(line.strip()))
    words = _tidy("\n".join(own))
    return words if _LETTER.search(words) else ""


def split_overview(text: str) -> tuple[str | None, str]:
    """The part headed "overview" or "summary", and the text without it."""
    heading = _OVERVIEW.search(text)
    if heading is None:
        return None, text
    body = text[heading.end() :]
    begins = len(body) - len(body.lstrip())
    following = _HEADING.search(body, begins + 1)
    ends = [len(body), following.start() if following else len(body)]
    ends += [mark.begin for mark in marks_in(body[: ends[-1]]) if mark.opens in ("line", "title")][
        :1
    ]
    ends += [m.start() for m in [re.search(r"^[ \t]*+\|", body[: min(ends)], re.M)] if m]
    paragraphs = [p for p in body[: min(ends)].split("\n\n") if not _SIGN_OFF.match(p.strip())]
    overview = _tidy("\n".join(paragraphs))
    return overview or None, f"{text[: heading.start()]}\n\n{body[min(ends) :]}"


def _untimed(text: str) -> str:
    first, _, rest = text.strip().partition("\n")
    lead_in = _LEAD_IN.match(first) and first.rstrip().endswith(":") and rest.strip()
    return _OVERVIEW.sub("", rest if lead_in else text, count=1).strip()


def _heads(text: str, marks: list[TimeMark]) -> list[TimeMark]:
    """The marks that head windows. None if the times come after their text."""
    opening = [m for m in marks if m.opens in ("line", "title")]
    inner = [
        m
        for m in marks
        if m.opens == "sentence"
        and (m.delimited or m.bracketed or not opening[1:])
        and _followed(text, m)
    ]
    if opening:
        # A block may give its description first, and its times on a line below.
        described_first = _tidy(text[: opening[0].begin]) and not _tidy(text[marks[-1].finish :])
        trailing = (
            marks[0] is not opening[0] and not marks[0].opens and len(opening) < len(marks) / 2
        )
        if (described_first and marks[-1].opens == "line") or trailing:
            return []
        later = [
            m for m in inner if m.begin > opening[0].begin and not (m.bracketed and opening[1:])
        ]
        return sorted([*opening, *later], key=lambda mark: mark.begin)
    first = marks[0]
    announced = text[max(0, first.begin - 9) : first.begin].rstrip(" *").endswith(":")
    if (
        inner
        and inner[0] is first
        and _followed(text, marks[-1])
        and (announced or not first.bracketed)
    ):
        return inner
    return []


def _followed(text: str, mark: TimeMark) -> bool:
    return bool(re.search(r"\w", text[mark.finish : mark.finish + 40].partition("\n")[0]))


def _led(text: str, heads: list[TimeMark], left: list[str]) -> Iterator[tuple[TimeMark, str]]:
    left.append(text[: heads[0].begin])
    ends = [*(mark.begin for mark in heads[1:]), len(text)]
    bodies = [_paragraphs(text[mark.finish : end]) for mark, end in zip(heads, ends, strict=True)]
    # What follows the last window is more of it only if the others run to several paragraphs too.
    most = max(map(len, bodies[:-1]), default=1) or 1
    left += bodies[-1][most:]
    bodies[-1] = [p for p in bodies[-1][:most] if not _SIGN_OFF.match(p)] or bodies[-1][:1]
    for mark, body in zip(heads, bodies, strict=True):
        words = _tidy("\n".join(body))
        yield mark, ": ".join(filter(None, [mark.title, words]))


def _paragraphs(body: str) -> list[str]:
    """A text's paragraphs, without later headings that stand alone: they head what follows."""
    found = [each for each in _BLANK_LINE.split(body) if _tidy(each)]
    return found[:1] + [each for each in found[1:] if not _HEADING.fullmatch(each.strip())]


def _trailed(text: str, marks: list[TimeMark], left: list[str]) -> Iterator[tuple[TimeMark, str]]:
    """Windows whose times trail: each takes the text since the last mark, to its sentence's end."""
    position, words = 0, ""
    for mark, following in pairwise([*marks, None]):
        assert mark is not None
        before = text[position : mark.begin]
        before = before[:-60] + _LEADS_IN.sub("", before[-60:])
        if mark is marks[0]:
            *earlier, before = re.split(r"\n[ \t]*+\n|:[*_]{0,2}[ \t]*+\n", before.rstrip())
            left += earlier
        limit = following.begin if following else len(text)
        closed = mark.opens == "line" or (
            bool(re.search(r"[.!?。][\"”']?\s*$", before[-9:]))
            and (mark.bracketed or not mark.delimited)
        )
        end = None if closed else _SENTENCE_END.search(text, mark.finish, limit)
        stop = end.end() if end else mark.finish if closed or following else limit
        if end and "\n" not in end.group():
            stop = _with_untimed_sentences(text, stop, limit, last=following is None)
        tail = text[mark.finish : stop]
        own = _tidy(before + (" " if mark.delimited and tail.strip(" .\n") else "") + tail)
        if re.search(r"\w", own) and own.lower() != "and":
            words = re.sub(r"^(?:and|while)\s", "", own)
        position = stop
        yield mark, words
    left.append(text[position:])


def _with_untimed_sentences(text: str, stop: int, limit: int, last: bool) -> int:
    """Where times are inside sentences, one with none goes on from the sentence before."""
    line_end = text.find("\n", stop, limit)
    if line_end >= 0 or last:
        return line_end if line_end >= 0 else limit
    return max((end.end() for end in _SENTENCE_END.finditer(text, stop, limit)), default=stop)


def _tidy(text: str) -> str:
    lines = [
        line
        for line in text.split("\n")
        if not _BARE_LINE.fullmatch(line) or (line.strip().isdigit() and "\n" not in text.strip())
    ]
    text = _BULLET.sub("", _TEXT_LABEL.sub("", "\n".join(lines))).replace("**", "")
    return " ".join(text.split()).lstrip(":：,;|–—- ").removeprefix(". ").rstrip(",;| ")
