"""Whether the times in prose give it its structure, or are only mentioned in it."""

from collections.abc import Sequence
from itertools import pairwise

import regex as re

from capreview.core.errors import BadValue
from capreview.formats.parsing.times import MINUTES, time_of
from capreview.formats.replies.marks import TimeMark

MOST_LEFT = 1 / 3
"""The share of a text that windows made of its sentences may leave out."""
LONGEST_GAP = 1500
_SENTENCE = re.compile(r"\p{L}[^.!?。！？\n]*+(?:\.(?=\S)[^.!?。！？\n]*+)*+")
_IN_WORDS = re.compile(r"\s*+(?:at|by|from|in|during|around|between)\b", re.I)


def is_timeline(text: str, pieces: Sequence[tuple[TimeMark, str]], left: Sequence[str]) -> bool:
    """Whether a text's times give it its structure.

    `pieces` are the windows that the text would give, and `left` what none of them holds.
    """
    marks = [mark for mark, _ in pieces]
    ranges = [mark for mark in marks if mark.times[0][1] is not None]
    listed = [mark for mark in marks if _is_set_off(text, mark)]
    kept, lost = sum(len(words) for _, words in pieces), sum(map(len, left))
    if len(listed) > 1 or (listed and len(marks) > 1 and lost <= kept):
        return True
    if len(marks) == 1:
        return _is_one_window(text, pieces[0], bool(listed), lost / ((kept + lost) or 1))
    if not ranges:
        return not lost
    if _run_on(ranges) and len(ranges) > 2:
        return lost < 2 * kept
    if lost > MOST_LEFT * (kept + lost):
        return _run_on(ranges) and lost < kept
    if all(map(_in_minutes, marks)) and not _run_on(ranges):
        return False
    sentences = sum(len(_SENTENCE.findall(words)) for _, words in pieces)
    at_edges = all(mark.opens == "line" or _closes_line(text, mark) for mark in marks)
    return at_edges or _run_on(ranges) or sentences <= 2 * len(marks)


def _is_one_window(text: str, piece: tuple[TimeMark, str], listed: bool, lost: float) -> bool:
    mark, words = piece
    if listed:
        return lost <= (0.5 if mark.times[0][1] is not None else 0)
    if lost or _in_minutes(mark):
        return False
    heads = mark.opens == "line" and mark.times[0][1] is not None and mark.delimited
    spans_all = not mark.times[0][0].strip("0:.s ") and not text[mark.finish :].strip(" .\n")
    return heads or spans_all or len(_SENTENCE.findall(words)) <= 1


def _is_set_off(text: str, mark: TimeMark) -> bool:
    """Whether a time heads an entry of a list, and is not the first words of a sentence."""
    if mark.opens not in ("line", "title"):
        return False
    if _IN_WORDS.match(text, mark.begin):
        return text[mark.begin : mark.finish].rstrip("*_").endswith((":", "：", "-", "–", "—"))
    return mark.delimited or mark.bracketed or not _in_minutes(mark)


def _in_minutes(mark: TimeMark) -> bool:
    """Whether a mark is in minutes, which in a sentence nearly always say how long, not when."""
    return all(re.fullmatch(rf"第?[\d.]+ ?{MINUTES}", time or "1m", re.I) for time in mark.times[0])


def _closes_line(text: str, mark: TimeMark) -> bool:
    return not text[mark.finish : mark.finish + 20].partition("\n")[0].strip(" .")


def _run_on(ranges: Sequence[TimeMark]) -> bool:
    """Whether each range begins about where the previous range ends."""
    try:
        return len(ranges) > 1 and all(
            abs(time_of(later.times[0][0], "") - time_of(earlier.times[0][1], "")) <= LONGEST_GAP
            for earlier, later in pairwise(ranges)
        )
    except BadValue:
        return False
