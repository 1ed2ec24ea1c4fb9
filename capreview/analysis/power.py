"""How small a gap this many clips could show, by the exact power of the test that is used."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from capreview.analysis.pairs import Pair
from capreview.figures.rates import LEVEL, Number, Unavailable

WANTED = 0.8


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
    clips, level = pairs[0].n, LEVEL / len(pairs)
    discordance = sum(pair.a_only + pair.b_only for pair in pairs) / (clips * len(pairs))

    def suffices(number: int, gap: float) -> bool:
        return chance_of_finding(number, gap, discordance, level) >= WANTED

    tenths = bisect_left(range(1001), True, 1, key=lambda tenths: suffices(clips, tenths / 1000))
    too_few = Unavailable("With so few shared clips, no gap at all could be detected.")
    needed = (clips_for(gap, discordance, level) for gap in (0.05, 0.1))
    return Power(discordance, tenths / 1000 if tenths <= 1000 else too_few, *needed)


def clips_for(gap: float, discordance: float, level: float) -> int:
    """The fewest clips on which McNemar's test at `level` finds this gap 80% of the time."""

    def suffice(clips: int) -> bool:
        return chance_of_finding(clips, gap, discordance, level) >= WANTED

    return bisect_left(range(2**15), True, 1, key=suffice)


def chance_of_finding(clips: int, gap: float, discordance: float, level: float) -> float:
    """The exact chance that McNemar's test at `level` finds a true gap of this size."""
    differ = max(discordance, gap)
    fewest, most = binom.interval(1 - 1e-9, clips, differ)
    split = np.arange(max(1, int(fewest)), int(most) + 1)
    still_significant = binom.ppf(level / 2, split, 0.5) - 1
    found = binom.cdf(still_significant, split, (differ - gap) / (2 * differ))
    return float(binom.pmf(split, clips, differ) @ found)
