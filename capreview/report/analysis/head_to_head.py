"""Whether one model beats another: on the clean rate and on how much had to be repaired."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import combinations

import numpy as np

from capreview.core.figures.rates import LEVEL, Interval, Unavailable, Z
from capreview.core.figures.shape import PRIVATE
from capreview.core.model.caption import Failure, Pass
from capreview.report.analysis.judged import Judged, failed_caption
from capreview.report.analysis.pairs import agresti_min, mcnemar
from capreview.report.analysis.reviewer_mix import (
    CaptionPair,
    Reading,
    ReviewerMix,
    SignedTest,
    sign_flip,
)
from capreview.report.analysis.sample import Sample

TESTS = 2
"""Of each pair: the clean rate, and the share repaired."""
LEAST_SAVING = 0.1
"""Of the repair that the other model needs. Captions' lengths alone make smaller gaps."""


class PairOutcome(StrEnum):
    """That one model of a pair beats the other, or what stands in the way."""

    SEPARATED = "separated"
    UNSHARED = "unshared"
    CONFOUNDED = "confounded"
    OPPOSITE = "opposite"
    ABSENT = "absent"
    CHANCE = "chance"


@dataclass(frozen=True, slots=True)
class PairedFigure:
    """One figure of two models, on the clips and passes that they share."""

    a: float
    b: float
    difference: float
    """That of `a` less that of `b`."""
    interval: Interval
    p: float
    p_held: float
    """The largest p of all: as it stands, with absent clips counted, and with reviewers evened."""
    sign: int = field(metadata=PRIVATE)
    """1 if it favours `a`, -1 if `b`, and 0 if the gap is too small to count."""
    p_with_absent: float = field(metadata=PRIVATE)
    discordance: float = field(metadata=PRIVATE)
    """The share of clips on which the two differ."""

    @property
    def leans(self) -> bool:
        """Whether it points one way, by its plain test with no correction."""
        return bool(self.sign) and self.p < LEVEL


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """Two models side by side, and which of them beats the other, if either does."""

    a: str
    b: str
    n: int
    passes: list[Pass]
    """Those compared on any clip."""
    clean: PairedFigure | Unavailable
    repaired: PairedFigure | Unavailable
    absent: dict[str, int]
    """For each, the other's clips of which it has neither a caption nor a failure."""
    confounded: bool
    upshot: PairOutcome
    p_corrected: float = 1.0
    winner: str | Unavailable = field(default=Unavailable("Neither model beats the other."))

    def other(self, model: str) -> str:
        """The one of the two that is not `model`."""
        return self.b if model == self.a else self.a

    def seen_from(self, model: str) -> "HeadToHead":
        """The same, with `model` as `a`."""
        if model == self.a:
            return self
        clean, repaired = (_reversed(each) for each in (self.clean, self.repaired))
        return replace(self, a=self.b, b=self.a, clean=clean, repaired=repaired)

    @property
    def deciding(self) -> PairedFigure | None:
        """The stronger of its two tests, unless they point opposite ways."""
        if not (self.clean and self.repaired) or self.upshot is PairOutcome.OPPOSITE:
            return None
        return min(self.clean, self.repaired, key=lambda each: each.p_held)


def head_to_heads(sample: Sample) -> list[HeadToHead]:
    """Every pair of models, corrected as one family by Shaffer's step-down rule."""
    found = [_unjudged(sample, a, b) for a, b in combinations(sorted(sample.models), 2)]
    tested = [(test, place) for place, each in enumerate(found) if (test := each.deciding)]
    corrected = 0.0
    for rank, (test, place) in enumerate(sorted(tested, key=lambda each: each[0].p_held)):
        pair = found[place]
        corrected = min(1.0, max(corrected, test.p_held * family_size(len(sample.models), rank)))
        found[place] = replace(pair, p_corrected=corrected)
        if corrected < LEVEL and not pair.confounded:
            winner = pair.a if test.sign > 0 else pair.b
            found[place] = replace(found[place], winner=winner, upshot=PairOutcome.SEPARATED)
    return found


def family_size(models: int, rank: int = 0) -> int:
    """How many tests could still be of equal models, once `rank` pairs are known to differ.

    Never under two pairs' worth, which leaves room within the 5% for a false weak spot.
    """
    pairs = math.comb(models, 2)
    return TESTS * max(2, min(pairs - rank, math.comb(models - 1, 2) if rank else pairs))


def shared_passes(a: Judged, b: Judged) -> list[Pass]:
    """Those reviewed for both. A failure faces whatever the other has."""
    if a.failed or b.failed:
        return list(a.passes or b.passes or Pass)
    return [which for which in a.passes if which in b.passes]


def _clean(a: Judged, b: Judged) -> tuple[float, float]:
    passes = shared_passes(a, b)
    return a.clean_in(passes), b.clean_in(passes)


def _unrepaired(a: Judged, b: Judged) -> tuple[float, float]:
    """Turned over, so that more is better in both figures."""
    passes = shared_passes(a, b)
    return 1 - a.repaired_in(passes), 1 - b.repaired_in(passes)


def _unjudged(sample: Sample, a: str, b: str) -> HeadToHead:
    """The pair's figures, before its tests are corrected."""
    first, second = sample.by_model[a], sample.by_model[b]
    facing = [(first[c], second[c]) for c in sample.clips if c in first and c in second]
    facing = [pair for pair in facing if shared_passes(*pair)]
    lacks_a = [(_absence(c, a), second[c]) for c in sample.absent.get(a, ()) if c in second]
    lacks_b = [(first[c], _absence(c, b)) for c in sample.absent.get(b, ()) if c in first]
    absent = {a: len(lacks_a), b: len(lacks_b)}
    if not facing:
        none = Unavailable(f"No clip has the same pass reviewed for both {a} and {b}.")
        return HeadToHead(a, b, 0, [], none, none, absent, False, PairOutcome.UNSHARED)
    ways = [facing, *([facing + lacks_a + lacks_b] if lacks_a or lacks_b else [])]
    mixes = list(map(ReviewerMix, ways))
    clean, repaired = (_contrast(reading, ways, mixes) for reading in (_clean, _unrepaired))
    suspects = [(_clean, clean), (_unrepaired, repaired)]
    explained = [
        mixes[0].explains(reading, SignedTest(each.sign, each.p))
        for reading, each in suspects
        if each.leans
    ]
    confounded = mixes[0].tangled or (bool(explained) and all(explained))
    used = {p for pair in facing if not all(j.failed for j in pair) for p in shared_passes(*pair)}
    passes, level = [p for p in Pass if p in used], LEVEL / family_size(len(sample.models))
    upshot = PairOutcome.CONFOUNDED if confounded else _obstacle(clean, repaired, level)
    return HeadToHead(a, b, len(facing), passes, clean, repaired, absent, confounded, upshot)


def _obstacle(clean: PairedFigure, repaired: PairedFigure, level: float) -> PairOutcome:
    leaning = [each for each in (clean, repaired) if each.leans]
    if len({each.sign for each in leaning}) > 1:
        return PairOutcome.OPPOSITE
    clear = [each for each in leaning if each.p < level]
    if clear and all(each.p_with_absent >= level for each in clear):
        return PairOutcome.ABSENT
    return PairOutcome.CHANCE


def _absence(clip: str, model: str) -> Judged:
    return failed_caption(Failure(clip, model, "absent"))


def _contrast(
    reading: Reading, ways: Sequence[Sequence[CaptionPair]], mixes: Sequence[ReviewerMix]
) -> PairedFigure:
    """`ways` is the clips that both have, and then any with the absent ones added."""
    values = np.array([reading(*pair) for pair in ways[-1]], float)
    every_gap, n = values[:, 0] - values[:, 1], len(ways[0])
    gaps, (a, b) = every_gap[:n], values[:n].mean(axis=0).tolist()
    if reading is _clean:
        leans = [_mcnemar(every_gap[: len(way)].tolist()) for way in ways]
        interval = agresti_min(int((gaps > 0).sum()), int((gaps < 0).sum()), n)
    else:
        leans = [sign_flip(every_gap[: len(way)]) for way in ways]
        a, b, reach = 1 - a, 1 - b, Z * float(gaps.std(ddof=1)) / math.sqrt(n) if n > 1 else 2
        interval = Interval(max(-1.0, a - b - reach), min(1.0, a - b + reach))
        if abs(a - b) < LEAST_SAVING * max(a, b):
            leans = [SignedTest(0, leans[0].p)]
    sign, with_absent = leans[0].sign, leans[-1].p_towards(leans[0].sign)
    for mix in (mix for mix in mixes if not mix.even):
        evened = mix.evened(reading)
        # Reviewers who saw both models about equally can bend a gap but little.
        if mix.lopsided or evened.p_towards(sign) >= LEVEL:
            leans.append(evened)
    held = max(lean.p_towards(sign) for lean in leans) if sign else 1.0
    discordance = float((gaps != 0).mean())
    return PairedFigure(a, b, a - b, interval, leans[0].p, held, sign, with_absent, discordance)


def _mcnemar(gaps: list[float]) -> SignedTest:
    ahead, behind = gaps.count(1), gaps.count(-1)
    return SignedTest((ahead > behind) - (ahead < behind), mcnemar(ahead, behind))


def _reversed(contrast: PairedFigure | Unavailable) -> PairedFigure | Unavailable:
    if not contrast:
        return contrast
    return replace(
        contrast,
        a=contrast.b,
        b=contrast.a,
        difference=-contrast.difference,
        interval=Interval(-contrast.interval.high, -contrast.interval.low),
        sign=-contrast.sign,
    )
