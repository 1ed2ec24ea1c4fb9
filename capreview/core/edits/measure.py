"""How much of a text survived its correction, and what was done to it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from capreview.core.edits.tokens import is_edit, tokens

METHOD_VERSION = 1
LOPSIDED = 3


class Severity(StrEnum):
    """How heavy a repair was."""

    NONE = "none"
    MINOR = "minor"
    MODERATE = "moderate"
    CRITICAL = "critical"


class RepairType(StrEnum):
    """Whether a repair mostly added words, cut them or swapped them."""

    NONE = "none"
    ADD = "add"
    CUT = "cut"
    SWAP = "swap"


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The retention below which a repair is critical, and below which it is moderate."""

    critical: float = 0.55
    moderate: float = 0.85


DEFAULT_THRESHOLDS = Thresholds()


@dataclass(frozen=True, slots=True)
class Measure:
    """An edit's counts of tokens, and the retention, severity and type that they give."""

    kept: int
    removed: int
    inserted: int
    retention: float
    severity: Severity
    repair: RepairType


def measure_edit(before: str, after: str) -> Measure:
    """Measure the correction of `before` into `after`, at the default thresholds."""
    return measure(before, after, DEFAULT_THRESHOLDS)


def measure(before: str, after: str, limits: Thresholds, *, moved: bool = False) -> Measure:
    """Measure the repair of `before` into `after`.

    `moved` says that times or divisions changed, which is an edit even with the same words.
    """
    original, corrected = tokens(before), tokens(after)
    kept = _longest_common()(original, corrected)
    removed, inserted = len(original) - kept, len(corrected) - kept
    edited = moved or removed > 0 or inserted > 0 or is_edit(before, after)
    return measure_counts(kept, removed, inserted, limits, edited=edited)


def measure_counts(
    kept: int, removed: int, inserted: int, limits: Thresholds, *, edited: bool = True
) -> Measure:
    """The measure of an edit whose tokens are already counted."""
    share = retention(kept, removed, inserted)
    weight = severity(share, limits) if edited else Severity.NONE
    return Measure(kept, removed, inserted, share, weight, repair_type(removed, inserted))


def retention(kept: int, removed: int, inserted: int) -> float:
    """The share of the original's tokens that survived. Text written from nothing has 0."""
    if kept + removed == 0:
        return 0.0 if inserted else 1.0
    return kept / (kept + removed)


def severity(share_kept: float, limits: Thresholds) -> Severity:
    """How heavy a repair was, by the share of the model's wording that survived it."""
    if share_kept < limits.critical:
        return Severity.CRITICAL
    return Severity.MODERATE if share_kept < limits.moderate else Severity.MINOR


def repair_type(removed: int, inserted: int) -> RepairType:
    """An add or a cut where one count far outweighs the other, and otherwise a swap."""
    if removed == inserted == 0:
        return RepairType.NONE
    if inserted > LOPSIDED * removed:
        return RepairType.ADD
    return RepairType.CUT if removed > LOPSIDED * inserted else RepairType.SWAP


@cache
def _longest_common() -> Callable[[list[str], list[str]], int]:
    """The function that counts kept tokens, loaded at the first edit to spare start-up."""
    from rapidfuzz.distance import LCSseq

    return LCSseq.similarity
