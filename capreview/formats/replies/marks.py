"""Finding the times in prose, and telling those that head a window from those it mentions."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex as re

from capreview.core.errors import BadValue
from capreview.core.words import quoted
from capreview.formats.parsed import MOST_WINDOWS, too_many_windows
from capreview.formats.parsing.times import (
    AND,
    DASH,
    FROM,
    HOURS,
    MINUTES,
    SECONDS,
    UNTIL,
    with_one_unit,
)

NEAR = 120
_UNIT = rf"(?:ms|{SECONDS})(?![a-z])"
_TIME = (
    rf"(?:第 ?)?(?:(?:\d{{1,2}} ?{HOURS} ?)?\d{{1,4}}(?:\.\d{{1,3}})? ?{MINUTES}"
    rf"(?: ?\d{{1,2}}(?:\.\d{{1,6}})? ?{_UNIT}| ?\d\d(?= ?(?:{DASH}|[:：)）]))|(?![a-z]))"
    rf"|\d{{1,9}}+(?::\d{{1,3}}+){{0,3}}+(?:[.,]\d{{1,9}}+)?+(?: {{0,3}}{_UNIT}|%)?+)"
)
_WIDE_CLOCK = r"\d\d?(?:：\d\d){1,2}"
_END = r"(?![a-z\d]|[:.]\d| ?[ap]\.?m\b)"
_LABEL = r"(?:s? at |(?:[ _]?time(?:stamp)?)?[*\"]{0,2} ?[:=][* ]{0,5})"
_RANGE = re.compile(
    rf"\bstart{_LABEL}(?P<a>{_TIME})[\s,;|*•-]{{1,20}}(?:and )?"
    rf"(?:end|stop){_LABEL}(?P<b>{_TIME}){_END}"
    r"|(?<![^\n])(?P<i>\d+:\d\d:\d\d\.\d{3}),(?P<j>\d+:\d\d:\d\d\.\d{3})"
    rf"|\b(?:between|entre|zwischen) (?P<c>{_TIME}) {AND} (?P<d>{_TIME}){_END}"
    rf"|(?<!\d)(?P<k>{_WIDE_CLOCK}) ?{DASH} ?(?P<l>{_WIDE_CLOCK})"
    rf"|(?<=[\[(])(?P<e>{_TIME}), ?(?P<f>{_TIME})(?=[\])])"
    rf"|(?<![a-z\d.$])(?<!\d[:,])(?P<g>{_TIME})[\]>*)]{{0,3}} {{0,5}}{DASH} {{0,5}}"
    rf"[\[<*(]{{0,3}}(?P<h>{_TIME}|(?:the )?end\b(?= ?[:\])*]|, )){_END}",
    re.I,
)
_POINT = re.compile(rf"(?<![a-z\d.$])(?<!\d[:,])(?P<a>{_TIME}){_END}", re.I)
_NUMBERED = r"(?:scene|shot|segment|event|window|part|clip|step|chapter|section) ?#?\d{1,4}"
BULLET = rf"(?:[\s*_#>|•·▪●◦+-]|\d{{1,4}}[.)](?=[\s*])|{_NUMBERED}[.:]?)*+"
_TIME_LABEL = r"(?:time(?:stamps?|code| ?range| ?frame)?|start(?: time)?)[*]{0,2} ?:"
_BEFORE_A_TIME = (
    rf"(?:{_TIME_LABEL}|frames?:?|from|at|by|in|during|around|{FROM}|[\s*_\[(（【<–—-])*+"
)
_SURELY_TIME = re.compile(rf"[:：]|\d\s*{_UNIT}|\d ?{MINUTES}|start")
_IN_ENGLISH = re.compile(
    r"(?:\P{L}|between|and|to|until|till|through|the|end|start|stop|at|time|stamp"
    r"|second|sec|minute|min|hour|hr|[hms])*+"
)
_BEFORE_AN_AMOUNT = re.compile(
    r"\b(?:for|every|after|another|within|of|(?:take|last|wait|need|spend|rest|hold)\w{0,3}|took)"
    r"(?: (?:about|around|roughly|approximately|only|just|some|an? \w+))? $",
    re.I,
)
_AFTER_AN_AMOUNT = re.compile(
    r" (?:later|earlier|long|ago|each|per|apart|of|plus tard|después|más tarde|depois|dopo|später"
    r"|lang|спустя|후)\b|[之以]?[后後]|[间間]"
)
_OF_THE_DAY = re.compile(r"\s?[ap]\.?m\b", re.I)
_OPENS_LINE = re.compile(BULLET + _BEFORE_A_TIME, re.I)
_OPENS_SENTENCE = re.compile(
    r"(?:[.!?;:。][\"”']?\s|[。；]|，(?=[从從在]?$)"
    r"|,\s(?=(?:and |then |while )*(?:from|between|$)))\s*+"
    rf"(?P<lead>(?:(?:and|then|next|finally|later|while),? )*+"
    rf"(?:\d{{1,3}}[.)] )?{_BEFORE_A_TIME})$",
    re.I,
)
_TITLE = re.compile(rf"{BULLET}(?P<title>[^.!?\n(\[]{{1,80}}?)[\s*:,–—-]*+[\[(]?", re.I)
_CLOSERS = re.compile(rf"{UNTIL}?[\])）】>*_]*+(?P<stop> ?[:：,，、|]| [–—-](?=\s)|\t)?[*_]*+")
_JOINER = re.compile(r"[\])]?(?:[,;]| and| &|, and) ?(?:from )?[\[(]?")
_SPOILT = re.compile(
    rf"^(?:[ \t*#>|•+\[(-]|\d{{1,4}}[.)] ){{0,12}}+(?P<a>\d[\w:.]{{0,20}}|nan|inf) ?{DASH} ?"
    r"(?P<b>\d\w{0,9}:\w[\w:.]{0,20}|-?(?:nan|inf(?:inity)?)\b|(?<=nan - )\d|(?<=nan-)\d)",
    re.I | re.M,
)


@dataclass(slots=True)
class TimeMark:
    """One time range, several side by side, or a start alone."""

    times: list[tuple[str, str | None]]
    begin: int
    """Where the mark begins in the text, with any bullet or word that leads into it."""
    finish: int
    opens: str = ""
    """`line`, `sentence` or `title`, if nothing but a label is before it."""
    title: str = ""
    delimited: bool = False
    bracketed: bool = False
    plain: bool = False
    """Whether the times are bare numbers, which might be a score or a count."""


def marks_in(text: str) -> list[TimeMark]:
    """The times in a text that could be those of windows, in order."""
    ranges = _ranges(text)
    _refuse_spoilt(text, ranges)
    if any(not mark.plain for mark in ranges):
        ranges = [m for m in ranges if not m.plain or (m.opens == "line" and m.delimited)]
    elif len(ranges) == 1 and not (ranges[0].opens == "line" and ranges[0].delimited):
        ranges = []
    if len(ranges) == 1 and _is_mentioned(ranges[0]):
        ranges = []
    leading = any(mark.opens == "line" for mark in ranges)
    if ranges and not leading:
        return ranges
    covered = bytearray(len(text) + 1)
    for mark in ranges:
        covered[mark.begin : mark.finish] = b"\1" * (mark.finish - mark.begin)
    points = [mark for mark in _points(text, covered) if not covered[mark.finish - 1]]
    if ranges:
        points = [mark for mark in points if mark.opens == "line" and mark.delimited]
    elif len(points) == 1 and not (
        points[0].opens == "line" and points[0].times[0][0].startswith("0")
    ):
        points = []
    return sorted([*ranges, *points], key=lambda mark: mark.begin)


def _is_mentioned(only: TimeMark) -> bool:
    """Whether a lone range is only mentioned, as in "open from 9:00 to 17:00"."""
    late = _is_clock(start := only.times[0][0]) and int(start.partition(":")[0]) > 0
    return late and not (only.opens or only.bracketed)


def _ranges(text: str) -> list[TimeMark]:
    groups: list[tuple[int, int, list[tuple[str, str | None]]]] = []
    for number, match in enumerate(_RANGE.finditer(text)):
        if number > 2 * MOST_WINDOWS:
            raise too_many_windows()
        start, end = (time.lstrip("第 ") for time in match.groups() if time is not None)
        if _is_clock(start) and end[0].isdigit() and not (_is_clock(end) or end[-1].isalpha()):
            continue  # "0:05 - 2 men walk by"
        times = with_one_unit(start, end if end[0].isdigit() else None)
        if groups and _JOINER.fullmatch(text, groups[-1][1], match.start()):
            first, _, own = groups.pop()
            own.append(times)
            groups.append((first, match.end(), own))
        else:
            groups.append((match.start(), match.end(), [times]))
    marks = ((_placed(text, *group), group[0], group[1]) for group in groups)
    return [mark for mark, begin, finish in marks if _is_a_time(mark, text, begin, finish)]


def _is_a_time(mark: TimeMark, text: str, begin: int, finish: int) -> bool:
    """Whether a mark is a time. Bare numbers count only where they are set off like a time."""
    written, after = text[begin:finish].lower(), text[finish : finish + 1]
    mark.plain = not _SURELY_TIME.search(written)
    if ":" not in written and "：" not in written and _is_an_amount(mark, text, begin, finish):
        return False
    if not mark.plain or (text[max(0, begin - 5) : begin].lower() == "from " and after in ",.:;\n"):
        return True
    if mark.opens == "line":
        return mark.delimited or mark.bracketed or "." in written
    return (mark.bracketed and "." in written) or (
        bool(mark.opens) and (mark.bracketed or after == ":")
    )


def _is_an_amount(mark: TimeMark, text: str, begin: int, finish: int) -> bool:
    """Whether a mark is an amount of time, as in "rest for 10 to 15 minutes"."""
    if mark.bracketed:
        return False
    # The words that lead into an amount are known in English only.
    amid = not mark.opens and text[finish : finish + 1] not in "\n:："
    if amid and not _IN_ENGLISH.fullmatch(text[begin:finish].lower()):
        return True
    before = not mark.opens and _BEFORE_AN_AMOUNT.search(text[max(0, begin - 30) : begin])
    return bool(before or _AFTER_AN_AMOUNT.match(text, finish))


def _points(text: str, covered: bytearray) -> Iterator[TimeMark]:
    for match in _POINT.finditer(text):
        time = match["a"]
        if covered[match.start()] and covered[match.end()]:
            continue
        if _is_clock(time) or not time[-1].isdigit() or "." in time:
            mark = _placed(text, match.start(), match.end(), [(time, None)])
            marked = mark.delimited or mark.bracketed
            if (mark.opens == "line" and (marked or _is_clock(time))) or (
                mark.opens == "sentence" and (_is_clock(time) or (marked and time[-1].isalpha()))
            ):
                yield mark


def _placed(text: str, begin: int, finish: int, times: list[tuple[str, str | None]]) -> TimeMark:
    reach = max(0, begin - NEAR)
    line = text.rfind("\n", reach, begin) + 1
    before = text[max(line, reach) : begin]
    closers = _CLOSERS.match(text, finish)
    assert closers is not None
    mark = TimeMark(times, begin, closers.end(), delimited=bool(closers["stop"]))
    mark.bracketed = text[finish : finish + 1] in ("]", ")", ">", "）", "】")
    whole_line = bool(line) or not reach
    if whole_line and _OPENS_LINE.fullmatch(before):
        mark.opens, mark.begin = "line", line
    elif sentence := _OPENS_SENTENCE.search(before[-40:]):
        mark.opens, mark.begin = "sentence", begin - len(sentence["lead"])
    elif whole_line and (titled := _TITLE.fullmatch(before)):
        heading = before.lstrip("0123456789.)-• ").startswith(("#", "**"))
        alone = not text[mark.finish : mark.finish + NEAR].partition("\n")[0].strip()
        if (mark.delimited and closers["stop"].strip() not in (",", "，", "、")) or (
            heading and alone
        ):
            mark.opens, mark.begin, mark.title = "title", line, titled["title"].strip(" *_")
    return mark


def _is_clock(time: str) -> bool:
    return ":" in time


def _refuse_spoilt(text: str, ranges: list[TimeMark]) -> None:
    """Refuse a line with a mistyped range, which would pass for more of the previous window."""
    starts = {mark.begin for mark in ranges}
    for match in _SPOILT.finditer(text):
        begin, finish = match.span()
        if (
            begin in starts
            or _RANGE.search(text, begin, finish + 12)
            or _OF_THE_DAY.match(text, finish)
        ):
            continue
        raise BadValue(f"{quoted(match.group().strip())} is not a time range. Write 0:06 - 0:09.")
