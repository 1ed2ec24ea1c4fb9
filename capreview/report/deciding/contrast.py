"""The one test: whether a rival needs more repair than a model does, less a margin."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import NormalDist

import numpy as np

from capreview.report.deciding.evidence import Floats, Numbers

FEWEST_CLIPS = 10
FAULTLESS_CLIPS = 60
"""A model that needs no repair on so many leaves no room for a better one."""
THREE_ERRORS = 0.00135
"""The one-sided level of three standard errors, which pays for looking again and again."""
TINY = 1e-9


def level_for(models: int) -> float:
    """The one-sided level of each test, in a study of so many models."""
    return min(THREE_ERRORS, 0.01 / max(1, models))


@cache
def students_t(level: float, units: int) -> float:
    """The standard errors that a mean over so many units must clear, at a one-sided level.

    This is Fisher's expansion (1925), since loading SciPy would double the time of `status`. From
    ten units up it is right to a part in 10,000.
    """
    z = NormalDist().inv_cdf(1 - level)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
        (27 * z**11 + 339 * z**9 + 930 * z**7 - 1782 * z**5 - 765 * z**3 + 17955 * z) / 368640,
    )
    return math.fsum(term / (units - 1) ** power for power, term in enumerate(terms))


@dataclass(frozen=True, eq=False)
class Paired:
    """A value for each of two models on each of some clips."""

    values: Floats
    """Two rows: the model's, and its rival's."""
    sources: Numbers

    @cached_property
    def sums(self) -> Floats:
        """The values summed by source, since clips of one video are not independent."""
        present = np.bincount(self.sources) > 0
        return np.array([np.bincount(self.sources, row)[present] for row in self.values])

    @cached_property
    def covariance(self) -> Floats:
        """Of the two rows' means."""
        clips, units = len(self.sources), self.sums.shape[1]
        if units < 2:
            return np.zeros((2, 2))
        centred = self.sums - self.sums.sum(axis=1, keepdims=True) / units
        return np.asarray(centred @ centred.T * units / ((units - 1) * clips**2))


@dataclass(frozen=True, eq=False)
class Contrast:
    """How much repair a model and its rival need, and how surely the two differ."""

    own: float
    rival: float
    units: int
    """The sources that it rests on, or the clips where those are counted."""
    covariance: Floats
    """Of `own` and `rival`."""
    level: float
    unfailing: "tuple[Contrast, Contrast] | None" = None
    """The same as if the model, and then as if the rival, had never failed."""

    def turned(self) -> "Contrast":
        """The same, seen from the rival."""
        covariance = self.covariance[::-1, ::-1]
        unfailing = self.unfailing and (self.unfailing[1].turned(), self.unfailing[0].turned())
        return Contrast(self.rival, self.own, self.units, covariance, self.level, unfailing)

    def error(self, margin: float = 0.0) -> float:
        """The standard error of `rival - (1 - margin) * own`."""
        (own, both), (_, rival) = self.covariance.tolist()
        return math.sqrt(max(0.0, rival - 2 * (1 - margin) * both + (1 - margin) ** 2 * own))

    def reach(self, margin: float = 0.0) -> float:
        """How far the truth may lie from that difference. Without end, on too few clips."""
        if self.units < FEWEST_CLIPS:
            return math.inf
        return students_t(self.level, self.units) * self.error(margin)

    def bound(self, margin: float = 0.0) -> float:
        """The lower bound of that difference.

        A rival's rare failure adds more to the error than to the gap, but cannot make it better.
        """
        bound = self.rival - (1 - margin) * self.own - self.reach(margin)
        if self.unfailing and math.isfinite(bound):
            return max(bound, self.unfailing[1].bound(margin))
        return bound

    def holds(self, margin: float = 0.0) -> bool:
        """Whether the rival surely needs more than the model's own repair less this share of it."""
        if margin and self.own == 0 and self.units >= FAULTLESS_CLIPS:
            return True
        return self.bound(margin) > TINY

    def least_margin(self) -> float | None:
        """The least margin at which it holds, or None if none under 1 does."""
        if self.holds(TINY):
            return 0.0
        low, high = 0.0, 1.0
        while high - low > 1e-6:
            middle = (low + high) / 2
            low, high = (low, middle) if self.holds(middle) else (middle, high)
        return math.ceil(high * 1e4) / 1e4 if high < 0.9999 else None


def contrast_of(
    repairs: Paired,
    failures: Paired | None,
    level: float,
    whole: float = 1.0,
    widening: float = 1.0,
) -> Contrast:
    """Each caption counts as `f * whole + (1 - f) * repair`, for a model that fails a share `f`.

    The failures are known for every clip that was asked about, so they do not wait on the sample.
    Those clips are a sample too, and so add their own uncertainty.
    """
    means, covariance = repairs.values.mean(axis=1), repairs.covariance * widening
    units = repairs.sums.shape[1]
    if failures is None:
        return Contrast(float(means[0]), float(means[1]), units, covariance, level)
    shares, spread = failures.values.mean(axis=1), failures.covariance

    def counting(*whose: bool) -> Contrast:
        failing, lost = shares * whose, (whole - means) * whose
        kept = 1 - failing
        own, rival = with_failures(means, failing, whole).tolist()
        both = covariance * np.outer(kept, kept) + spread * np.outer(lost, lost)
        return Contrast(own, rival, units, both, level)

    return replace(counting(True, True), unfailing=(counting(False, True), counting(True, False)))


def with_failures(repair: Floats, failing: Floats, whole: float = 1.0) -> Floats:
    """By model, its captions' mean repair with its share of failures counted as wholly repaired."""
    return failing * whole + (1 - failing) * repair
