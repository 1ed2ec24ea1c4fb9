"""How small a gap this many clips could show, by the exact power of the test that is used."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom, norm

from capreview.core.figures.rates import LEVEL, Number, Unavailable
from capreview.report.analysis.pairs import Pair

WANTED = 0.8
SMALL_GAP, USUAL_GAP = 0.05, 0.1
MOST_SUMMED = 300_000
"""Past this many clips on which two models differ, the normal curve stands in for the exact sum."""
LONGEST_DIP = 5000
"""In clips. Only gaps of under a tenth of a point reach it, and their power rises smoothly."""


@dataclass(frozen=True, slots=True)
class Power:
    """The smallest gap that a study could show, and the clips that given gaps would need."""

    discordance: float
    """The share of clips on which two models' verdicts differ, over all pairs."""
    smallest_gap: Number
    clips_for_5_points: int
    clips_for_10_points: int


def power_of(pairs: Sequence[Pair]) -> Power:
    """What the corrected test of these pairs finds 80% of the time."""
    level, discordance = LEVEL / len(pairs), discordance_of(pairs)
    too_few = Unavailable("With so few shared clips, no gap at all could be detected.")
    needed = (clips_for(gap, discordance, level) for gap in (SMALL_GAP, USUAL_GAP))
    clips = max(pair.n for pair in pairs)
    return Power(discordance, smallest_gap(clips, discordance, level) or too_few, *needed)


def discordance_of(pairs: Sequence[Pair]) -> float:
    """The share of clips on which two models' verdicts differ, over all pairs."""
    return sum(pair.a_only + pair.b_only for pair in pairs) / sum(pair.n for pair in pairs)


def smallest_gap(clips: int, discordance: float, level: float) -> float | None:
    """The smallest, to a tenth of a point, that so many clips find 80% of the time."""

    def is_found(tenths: int) -> bool:
        return chance_of_finding(clips, tenths / 1000, discordance, level) >= WANTED

    tenths = bisect_left(range(1001), True, 1, key=is_found)
    return tenths / 1000 if tenths <= 1000 else None


def clips_for(gap: float, discordance: float, level: float) -> int:
    """The fewest clips on which McNemar's test at `level` finds this gap 80% of the time."""

    def suffice(clips: int) -> bool:
        return chance_of_finding(clips, gap, discordance, level) >= WANTED

    plenty = 16
    while not suffice(plenty):
        plenty *= 4
    enough = bisect_left(range(plenty), True, 1, key=suffice)
    differ = max(discordance, gap)
    if enough * differ > MOST_SUMMED:
        return enough
    # Power dips each time that the test's critical count steps up, so fewer clips may do. A step
    # costs two clips of the lead, which 2 / gap more clips make good.
    fewest = max(1, enough - min(LONGEST_DIP, math.ceil(4 / gap)))
    split = _likely_splits(fewest, enough, differ)
    found, weights = _found_given(split, gap, differ, level), binom.pmf(split, fewest, differ)
    for clips in range(fewest, enough):
        if weights @ found >= WANTED:
            return clips
        weights = np.convolve(weights, [1 - differ, differ])[:-1]  # One clip more.
    return enough


def chance_of_finding(clips: int, gap: float, discordance: float, level: float) -> float:
    """The exact chance that McNemar's test at `level` finds a true gap of this size."""
    differ = max(discordance, gap)
    if clips * differ > MOST_SUMMED:
        needed = norm.isf(level / 2) * math.sqrt(clips * differ) + 1
        spread = math.sqrt(clips * (differ - gap**2))
        return float(norm.cdf((clips * gap - needed) / spread)) if spread else 1.0
    split = _likely_splits(clips, clips, differ)
    return float(binom.pmf(split, clips, differ) @ _found_given(split, gap, differ, level))


def _likely_splits(fewest: int, most: int, differ: float) -> np.ndarray:
    """On how many clips two models may differ, in a study of any size between these two."""
    low, high = binom.ppf(1e-10, fewest, differ), binom.isf(1e-10, most, differ)
    return np.arange(int(low), int(high) + 1)


def _found_given(split: np.ndarray, gap: float, differ: float, level: float) -> np.ndarray:
    """The chance of finding the gap, for each number of clips on which the two differ."""
    still_significant = binom.ppf(level / 2, split, 0.5) - 1
    return np.asarray(binom.cdf(still_significant, split, (differ - gap) / (2 * differ)))
