"""What is odd about a model's windows. Flags are pointed out, and never repaired."""

import math
from collections.abc import Sequence
from enum import StrEnum

from capreview.core.model.caption import Window, in_time_order

LONGEST_UNREMARKED_GAP = 1000
# Models round the clip's length to a tenth of a second or so; that is not an overrun.
ROUNDING = 100


class Flag(StrEnum):
    """A mistake in a window that shows without watching the clip."""

    BACKWARDS = "backwards"
    EMPTY = "empty"
    OVERRUN = "overrun"
    OVERLAP = "overlap"
    REPEATED = "repeated"


def flags(windows: Sequence[Window], duration: int | None) -> list[tuple[Flag, ...]]:
    """The flags of each window, given in time order. `duration` is None if unknown."""
    found = []
    texts: set[str] = set()
    ends: dict[bool, int] = {}  # A shot overlaps only another shot.
    limit = duration + ROUNDING if duration else math.inf
    for window in windows:
        start, end, own = window.start, window.end, []
        words = " ".join(window.text.casefold().split())
        if end < start:
            own.append(Flag.BACKWARDS)
        if end == start or not words:
            own.append(Flag.EMPTY)
        if not (0 <= start <= limit and 0 <= end <= limit):
            own.append(Flag.OVERRUN)
        if start < end:
            reached = ends.get(window.shot, start)
            ends[window.shot] = end if end > reached else reached
            if start < reached:
                own.append(Flag.OVERLAP)
        if words in texts and words and not window.shot:
            own.append(Flag.REPEATED)
        texts.add(words)
        found.append(tuple(own))
    return found


def gaps(windows: Sequence[Window]) -> list[Window]:
    """The stretches of over a second between windows, which must be in time order."""
    found = []
    reached: int | None = None
    for window in windows:
        if window.end < window.start:
            continue
        if reached is not None and window.start - reached > LONGEST_UNREMARKED_GAP:
            found.append(Window(reached, window.start, ""))
        reached = window.end if reached is None else max(reached, window.end)
    return found


def uncovered(windows: Sequence[Window], duration: int | None) -> list[Window]:
    """The gaps between windows, and any as long before the first window or after the last."""
    if not windows or duration == 0:
        return []
    ends = [Window(duration, duration, "")] if duration else []
    found = gaps(in_time_order([Window(0, 0, ""), *windows, *ends]))
    return [gap for gap in found if gap.end > 0 and (not duration or gap.start < duration)]
