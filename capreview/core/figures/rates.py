"""A share with its 95% Wilson interval, and what stands in for a figure that cannot be had."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

LEVEL = 0.05
"""The chance of a false claim that each family of tests allows."""
Z = NormalDist().inv_cdf(1 - LEVEL / 2)


@dataclass(frozen=True, slots=True)
class Unavailable:
    """A figure that cannot be computed. It is false, and null in JSON, with its reason apart."""

    reason: str

    def __bool__(self) -> Literal[False]:
        return False


@dataclass(frozen=True, slots=True)
class Rate:
    """`k` of `n`, with the 95% Wilson interval."""

    k: int
    n: int
    rate: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Interval:
    """The ends of a 95% interval."""

    low: float
    high: float


Share = Rate | Unavailable
Number = float | Unavailable


def rate(k: int, n: int) -> Rate | None:
    """`k` of `n` with its Wilson interval, or None when there is nothing to count."""
    if n == 0:
        return None
    ends = wilson(k, n)
    return Rate(k, n, k / n, ends.low, ends.high)


def wilson(k: float, n: float) -> Interval:
    """The Wilson interval of `k` in `n`, which need not be whole numbers."""
    centre = (k + Z**2 / 2) / (n + Z**2)
    reach = Z * math.sqrt(k * (n - k) / n + Z**2 / 4) / (n + Z**2)
    return Interval(centre - reach if k else 0.0, centre + reach if k < n else 1.0)


def share(facts: Iterable[bool]) -> Rate | None:
    """The rate at which these facts are true, or None if there are none."""
    listed = list(facts)
    return rate(sum(listed), len(listed))


def share_or(reason: str, facts: Iterable[bool]) -> Share:
    """The rate at which these facts are true; with none, unavailable for this reason."""
    return share(facts) or Unavailable(reason)


def holm_adjusted(chances: Sequence[float]) -> list[float]:
    """Each p, corrected for the number of tests by Holm's method."""
    adjusted, highest = [0.0] * len(chances), 0.0
    for rank, place in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        highest = adjusted[place] = min(1.0, max(highest, chances[place] * (len(chances) - rank)))
    return adjusted
