"""Whether a gap between two models is still there once their reviewers are evened out."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from capreview.core.figures.bootstrap import Floats
from capreview.core.figures.rates import LEVEL
from capreview.report.analysis.judged import Judged

CaptionPair = tuple[Judged, Judged]
"""Two models' captions of one clip."""
Reading = Callable[[Judged, Judged], tuple[float, float] | None]
"""One figure's value for each of two such captions, if they can be compared on it."""

TINY = 1e-9
LOPSIDED = 0.1
"""Of the clips: how many more of one model's captions a reviewer may have seen."""
FEWEST_EVEN_CLIPS = 5


class SignedTest(NamedTuple):
    """Which way paired differences lean, as 1, -1 or 0, and the two-sided p."""

    sign: int
    p: float

    def p_towards(self, sign: int) -> float:
        """Its p as evidence for that direction."""
        return self.p if sign == self.sign else 1.0


def sign_flip(differences: Floats, widening: float = 1.0) -> SignedTest:
    """Whether differences sum to more than they would with random signs, by the normal curve."""
    sizes, total = np.abs(differences[np.abs(differences) > TINY]), float(differences.sum())
    if abs(total) <= TINY or not sizes.size:
        return SignedTest(0, 1.0)
    z = max(0, abs(total) - sizes.min()) / math.sqrt(widening * (sizes**2).sum())
    # No test of signs can say more than that all of them are alike.
    return SignedTest(
        1 if total > 0 else -1, max(math.erfc(z / math.sqrt(2)), 0.5 ** (sizes.size - 1))
    )


def basis_of(columns: Floats) -> Floats:
    """Orthonormal columns that span the same space, for taking these effects out of others."""
    if not columns.any():
        return columns[:, :0]
    basis, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(basis[:, sizes > 1e-7])


class ReviewerMix:
    """Who reviewed each of two models, clip by clip."""

    def __init__(self, captions: Sequence[CaptionPair]) -> None:
        self._failed = [(a, b) for a, b in captions if a.failed or b.failed]
        self._reviewed = [(a, b) for a, b in captions if not (a.failed or b.failed)]
        self.even = all(a.reviewers == b.reviewers for a, b in self._reviewed)
        """Whether both captions of every clip had the same reviewers."""

    @cached_property
    def tangled(self) -> bool:
        """Whether too few clips tell the models' effect from the reviewers'."""
        if self.even:
            return False
        return float(self._free @ self._free) < min(FEWEST_EVEN_CLIPS, len(self._reviewed) / 2)

    @cached_property
    def lopsided(self) -> bool:
        """Whether some reviewer saw much more of one model than of the other."""
        seen = Counter(name for a, _ in self._reviewed for name in a.reviewers)
        seen.subtract(name for _, b in self._reviewed for name in b.reviewers)
        return any(abs(more) > LOPSIDED * len(self._reviewed) for more in seen.values())

    def explains(self, reading: Reading, found: SignedTest) -> bool:
        """Whether the reviewers could account for what a plain test found, or for any gap."""
        if self.tangled:
            return True
        suspect = found.p < LEVEL and self.lopsided
        return suspect and self.evened(reading).p_towards(found.sign) >= LEVEL

    def evened(self, reading: Reading) -> SignedTest:
        """The paired test on those who saw both captions, or else with strictness regressed out."""
        if self.tangled:
            return SignedTest(0, 1.0)

        def gap(pairs: Sequence[CaptionPair]) -> float:
            values = [found for pair in pairs if (found := reading(*pair))]
            return sum(a - b for a, b in values) / max(1, len(values))

        gaps = np.array([gap(_as_each_saw(a, b)) for a, b in self._reviewed], float)
        clips, basis, free = len(gaps), self._basis, self._free
        weighted = (gaps - basis @ (basis.T @ gaps)) * free * clips / max(TINY, free @ free)
        failed = [gap([pair]) for pair in self._failed]
        widening = max(1, clips) / max(1, clips - basis.shape[1])
        return sign_flip(np.concatenate([weighted, failed]), widening)

    @cached_property
    def _basis(self) -> Floats:
        """Of what the reviewers' strictness could add to each clip's gap."""
        names = sorted({name for pair in self._reviewed for j in pair for name in j.reviewers})
        column = {name: place for place, name in enumerate(names)}
        shares = np.zeros((len(self._reviewed), len(names)))
        for row, (a, b) in zip(shares, self._reviewed, strict=True):
            if a.reviewers.isdisjoint(b.reviewers):
                for sign, own in ((1, a.reviewers), (-1, b.reviewers)):
                    row[[column[name] for name in own]] = sign / len(own)
        return basis_of(shares)

    @cached_property
    def _free(self) -> Floats:
        """How far each clip speaks of the models alone. Its squares sum to a number of clips."""
        return np.asarray(1 - self._basis @ self._basis.sum(axis=0))


def _as_each_saw(a: Judged, b: Judged) -> list[CaptionPair]:
    if a.reviewers == b.reviewers:
        return [(a, b)]
    if both := sorted(a.reviewers & b.reviewers):
        return [(a.by_reviewer[name], b.by_reviewer[name]) for name in both]
    return [(one, other) for one in a.by_reviewer.values() for other in b.by_reviewer.values()]
