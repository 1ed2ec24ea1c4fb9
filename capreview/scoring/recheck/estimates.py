"""Rates of facts and of words, with intervals that allow for those of a clip going together.

The effective number is p(1 - p) over the variance of the rate between clips, and at most the number
of facts. With under ten clips, or a rate of 0 or 1, each clip's facts are taken to go together
wholly.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from capreview.core.figures.bootstrap import FEWEST_CLIPS, Bootstrap
from capreview.core.figures.rates import LEVEL, Interval, Rate, Share, Unavailable, wilson
from capreview.core.figures.t_distribution import t_below


class Count(NamedTuple):
    """`k` of `n` facts or content words."""

    k: int
    n: int

    @property
    def share(self) -> float:
        """Zero, of nothing."""
        return self.k / self.n if self.n else 0.0


ByClip = Mapping[str, Count]


@dataclass(frozen=True, slots=True)
class RateShift:
    """How a rate changed from one model to another, on what both were tried on."""

    before: Rate
    after: Rate
    change: float
    interval: Interval | Unavailable


def total(counts: Iterable[Count]) -> Count:
    """The counts, added up."""
    rows = list(counts)
    return Count(sum(row.k for row in rows), sum(row.n for row in rows))


def rate_over_clips(counts: ByClip, reason: str) -> Share:
    """The pooled share. Its interval is Wilson's, at the effective number of facts or words."""
    return _rate(counts) if total(counts.values()).n else Unavailable(reason)


def _rate(counts: ByClip) -> Rate:
    rows = [each for each in counts.values() if each.n]
    (k, n), clips = total(rows), len(rows)
    share = k / n
    # At worst, all of a clip's facts are found or none is.
    effective = n**2 / sum(each.n**2 for each in rows)
    if clips >= FEWEST_CLIPS and 0 < k < n:
        spread = sum((each.k - share * each.n) ** 2 for each in rows)
        variance = clips / (clips - 1) * spread / n**2
        effective = min(n, share * (1 - share) / variance) if variance else n
    ends = wilson(share * effective, effective)
    return Rate(k, n, share, ends.low, ends.high)


def paired(before: ByClip, after: ByClip) -> tuple[ByClip, ByClip]:
    """Two models' counts, on the clips where both have something to count."""
    clips = [clip for clip, each in before.items() if each.n and clip in after and after[clip].n]
    return {clip: before[clip] for clip in clips}, {clip: after[clip] for clip in clips}


def shift(before: ByClip, after: ByClip, bootstrap: Bootstrap) -> RateShift | Unavailable:
    """The paired change between two models."""
    before, after = paired(before, after)
    if not before:
        return Unavailable("Nothing of this kind tests both models.")
    was, now = _rate(before), _rate(after)
    rows = [(*after[clip], *before[clip]) for clip in before]
    interval = bootstrap.of_sums(list(before), rows, lambda s: s[0] / s[1] - s[2] / s[3])
    is_same_size = was.n == now.n
    change = (now.k - was.k) / now.n if is_same_size else now.rate - was.rate
    return RateShift(was, now, change, interval)


def clearly_rises(before: ByClip, after: ByClip, margin: float) -> bool:
    """Whether a paired share rises by more than the margin, and by more than the clips' scatter.

    A bootstrap would not do: it has no interval for a few clips, or for the same harm on each.
    """
    if total(after.values()).share - total(before.values()).share <= margin:
        return False
    gaps = [after[clip].share - before[clip].share for clip in before]
    mean = sum(gaps) / len(gaps)
    variance = sum((gap - mean) ** 2 for gap in gaps) / max(1, len(gaps) - 1)
    if not variance:
        return mean > 0
    return t_below(len(gaps) - 1, -mean / math.sqrt(variance / len(gaps))) < LEVEL / 2
