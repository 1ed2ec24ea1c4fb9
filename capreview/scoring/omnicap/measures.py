"""The small measures that every metric is built from."""

import json
import re
import string
from collections.abc import Iterable, Sequence, Set
from math import isfinite
from typing import Any

from rapidfuzz.distance import Levenshtein

Range = tuple[float, float]
EPSILON = 1e-8
"""In every denominator. It decides thresholds and ties: an overlap of exactly 0.3 fails."""
_SPACED = str.maketrans(string.punctuation, " " * len(string.punctuation))
_MENTION = re.compile(r"(?:PERSON|ANIMAL|OBJECT|SCENE|SOURCE|AUDIO)_\d+(?:_(?:STYLE|VIEW)_\d+)?")


def over(part: float, whole: float) -> float:
    """Divide as the benchmark does, with `EPSILON` added below."""
    return part / (whole + EPSILON)


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are not None, or None if all are."""
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def range_of(value: Any) -> Range | None:
    """A `[start, end]` from JSON, or None if it is not a valid range."""
    if not isinstance(value, list) or len(value) < 2:
        return None
    try:
        start, end = float(value[0]), float(value[1])
    except (TypeError, ValueError, OverflowError):
        return None
    return (start, end) if start <= end and isfinite(end - start) else None


def overlap(a: Range | None, b: Range | None) -> float:
    """The intersection over union of two time ranges."""
    if a is None or b is None or a[1] <= b[0] or b[1] <= a[0]:
        return 0.0
    return over(min(a[1], b[1]) - max(a[0], b[0]), max(a[1], b[1]) - min(a[0], b[0]))


def set_overlap(a: Sequence[Range], b: Sequence[Range]) -> float:
    """The intersection over union of the time that two sets of ranges cover."""
    if not a or not b:
        return float(not a and not b)
    either = _covered([*a, *b])
    return over(max(0.0, _covered(a) + _covered(b) - either), either)


def _covered(ranges: Sequence[Range]) -> float:
    total, reached = 0.0, float("-inf")
    for start, end in sorted(ranges):
        if end > reached:
            total, reached = total + end - (start if start > reached else reached), end
    return total


def words_of(text: str) -> list[str]:
    """A line's words in lower case, with ASCII punctuation read as spaces."""
    return text.lower().translate(_SPACED).split()


def line_score(truth: list[str], said: list[str]) -> float:
    """One less the word error rate, and never below 0."""
    if not truth:
        return float(not said)
    return max(0.0, 1 - over(Levenshtein.distance(truth, said), len(truth)))


def mentions(value: Any) -> set[str]:
    """The reference ids, such as PERSON_1, found anywhere in a value."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return set(_MENTION.findall(text.upper()))


def jaccard(a: Set[str], b: Set[str]) -> float:
    """The intersection over union of two sets, or 1 if both are empty."""
    return over(len(a & b), len(a | b)) if a or b else 1.0


def recall_precision_f1(
    found: int, true: int, right: int, predicted: int
) -> tuple[float | None, float | None, float | None]:
    """Recall as `found` of `true`, precision as `right` of `predicted`, and their F1."""
    recall = over(found, true) if true else None
    precision = over(right, predicted) if predicted else 0.0 if true else None
    if recall is None or precision is None:
        return recall, precision, None
    return recall, precision, over(2 * precision * recall, precision + recall)
