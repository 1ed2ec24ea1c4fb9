"""One sign of trouble with a reviewer, and the captions that show it."""

import math
from dataclasses import dataclass
from enum import StrEnum

FEWEST_CLIPS = 3
"""One slip on a clip shows in each of its captions, so a habit takes several clips."""


class Sign(StrEnum):
    """What a reviewer does."""

    LENIENT = "lenient"
    STRICT = "strict"
    ERRATIC = "erratic"
    FAST = "fast"
    UNPLAYED = "unplayed"
    CHECKS = "checks"


@dataclass(frozen=True, slots=True)
class Observation:
    """A sign that shows on `k` of `n` captions, clips or errors, as `text` says."""

    sign: Sign
    k: int
    n: int
    text: str
    """It follows the reviewer's name."""
    captions: tuple[str, ...]
    others: tuple[str, ...] = ()
    """The colleagues that they were compared with."""


def at_most(k: int, n: int, chance: float) -> float:
    """The binomial chance of `k` or fewer in `n`. SciPy would double the time of `status`."""
    if k >= n or chance <= 0:
        return 1.0
    if chance >= 1:
        return 0.0
    ways, hit, miss = math.lgamma(n + 1), math.log(chance), math.log1p(-chance)
    return math.fsum(
        math.exp(ways - math.lgamma(i + 1) - math.lgamma(n - i + 1) + i * hit + (n - i) * miss)
        for i in range(k + 1)
    )
