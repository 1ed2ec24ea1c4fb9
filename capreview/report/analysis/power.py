"""How small a gap this many clips could show, by the exact power of the test that is used."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, ndtr, ndtri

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
    found, weights = _found_given(split, gap, differ, level), _exactly(split, fewest, differ)
    for clips in range(fewest, enough):
        if weights @ found >= WANTED:
            return clips
        weights = np.convolve(weights, [1 - differ, differ])[:-1]  # One clip more.
    return enough


def chance_of_finding(clips: int, gap: float, discordance: float, level: float) -> float:
    """The exact chance that McNemar's test at `level` finds a true gap of this size."""
    differ = max(discordance, gap)
    if clips * differ > MOST_SUMMED:
        needed = -ndtri(level / 2) * math.sqrt(clips * differ) + 1
        spread = math.sqrt(clips * (differ - gap**2))
        return float(ndtr((clips * gap - needed) / spread)) if spread else 1.0
    split = _likely_splits(clips, clips, differ)
    return float(_exactly(split, clips, differ) @ _found_given(split, gap, differ, level))


def _likely_splits(fewest: int, most: int, differ: float) -> np.ndarray:
    """On how many clips two models may differ, in a study of any size between these two."""
    low, high = _quantile(1e-10, fewest, differ), _quantile(1 - 1e-10, most, differ)
    return np.arange(int(low), int(high) + 1)


def _found_given(split: np.ndarray, gap: float, differ: float, level: float) -> np.ndarray:
    """The chance of finding the gap, for each number of clips on which the two differ."""
    still_significant = _quantile(level / 2, split, 0.5) - 1
    return _at_most(still_significant, split, (differ - gap) / (2 * differ))


def _at_most(k: np.ndarray, n: np.ndarray | int, chance: float) -> np.ndarray:
    """The binomial's cumulative chances. Importing `scipy.stats` would take a second."""
    between = betainc(np.maximum(1, n - k), np.maximum(1, k + 1), 1 - chance)
    return np.where(k < 0, 0.0, np.where(k >= n, 1.0, between))


def _exactly(k: np.ndarray, n: int, chance: float) -> np.ndarray:
    """The binomial's chance of each of these consecutive counts."""
    return np.diff(_at_most(np.append(k[0] - 1, k), n, chance))


def _quantile(share: float, n: np.ndarray | int, chance: float) -> np.ndarray:
    """The least count whose cumulative chance reaches `share`, by steps from the normal curve's."""
    guess = n * chance + ndtri(share) * np.sqrt(n * chance * (1 - chance))
    k = np.clip(np.round(guess), 0, n)
    while (too_low := _at_most(k, n, chance) < share).any():
        k = k + too_low
    while (too_high := _at_most(k - 1, n, chance) >= share).any():
        k = k - too_high
    return np.asarray(k)
