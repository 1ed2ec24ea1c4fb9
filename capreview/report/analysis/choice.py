"""The decision as the report states it: the pick, and each pair of models side by side."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import combinations
from typing import TypeVar

from capreview.core.figures.rates import Interval, Number, Unavailable
from capreview.core.figures.shape import PRIVATE
from capreview.core.model.caption import Pass
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.pairs import agresti_min, mcnemar
from capreview.report.analysis.sample import Sample
from capreview.report.deciding.contrast import FEWEST_CLIPS, Contrast
from capreview.report.deciding.evidence import OVERVIEW, WINDOWS
from capreview.report.deciding.pair import Matchup, SharedClips
from capreview.report.deciding.rule import ModelState
from capreview.report.deciding.verdict import NextStep, StudyVerdict

_BITS = {Pass.OVERVIEW: OVERVIEW, Pass.WINDOWS: WINDOWS}
_UNTESTED = Unavailable(f"It takes {FEWEST_CLIPS} clips on which the two can be compared.")


class PairOutcome(StrEnum):
    """That one model of a pair beats the other, or what stands in the way."""

    SEPARATED = "separated"
    UNSHARED = "unshared"
    CONFOUNDED = "confounded"
    LENGTH = "length"
    """One has the smaller share repaired, and the other fewer words repaired."""
    CHANCE = "chance"


@dataclass(frozen=True, slots=True)
class PairedFigure:
    """One figure of two models, on the clips and passes that they share."""

    a: float
    b: float
    difference: float
    """That of `a` less that of `b`."""
    interval: Interval


@dataclass(frozen=True, slots=True)
class PairedCleanRate(PairedFigure):
    """Two clean rates, with McNemar's p, uncorrected. The decision does not use them."""

    p: float


SomeFigure = TypeVar("SomeFigure", bound=PairedFigure)


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """Two models side by side, and what the rule makes of them."""

    a: str
    b: str
    n: int
    """The clips on which both have a caption that counts."""
    passes: list[Pass]
    """Those compared on any clip."""
    repaired: PairedFigure | Unavailable
    """Its interval is at the rule's own level."""
    bound: dict[str, Number]
    """For each, the least by which the other's repair exceeds its own less the margin."""
    rules_out: dict[str, bool]
    """For each, whether it rules the other out."""
    winner: str | Unavailable
    upshot: PairOutcome
    confounded: bool
    absent: dict[str, int]
    """For each, the other's reviewed clips of which it has neither a caption nor a failure."""
    clean: PairedCleanRate | Unavailable
    by_failures: str | None = field(metadata=PRIVATE)
    """The one that is ruled out by its failures alone, so that its share is only a floor."""

    def seen_from(self, model: str) -> "HeadToHead":
        """The same, with `model` as `a`."""
        if model == self.a:
            return self
        repaired, clean = _reversed(self.repaired), _reversed(self.clean)
        return replace(self, a=self.b, b=self.a, repaired=repaired, clean=clean)


@dataclass(frozen=True, slots=True)
class Recommendation:
    """Which model to use, how sure that is, and what to do next."""

    pick: str | Unavailable
    decided: bool
    within: Number
    next: NextStep
    best: list[str]
    ranking: list[str]
    under_review: list[str]
    pairs: list[HeadToHead]

    def between(self, model: str, other: str) -> HeadToHead:
        """The pair of these two, seen from the first."""
        return next(p for p in self.pairs if {p.a, p.b} == {model, other}).seen_from(model)

    def nearest(self, model: str, states: Mapping[str, ModelState]) -> HeadToHead | None:
        """A model beside the rival closest to it: one that is out only if all the others are."""
        order = {ModelState.OUT: 1, ModelState.WAITING: 2}
        pairs = (self.between(model, other) for other in self.ranking if other != model)
        gaps = [(p, abs(p.repaired.difference)) for p in pairs if p.repaired]
        gaps.sort(key=lambda each: (order.get(states[each[0].b], 0), each[1]))
        return gaps[0][0] if gaps else None

    @property
    def against_pick(self) -> list[HeadToHead]:
        """The pick, as `a`, beside each other model in the ranking's order."""
        pick = self.pick
        return [self.between(pick, m) for m in self.ranking[1:]] if isinstance(pick, str) else []


def recommendation_of(
    verdict: StudyVerdict, whole: Sample, under_review: Sequence[str]
) -> Recommendation:
    """The verdict, with the figures of each pair."""
    found = verdict.decision
    within = found.within
    return Recommendation(
        pick=found.pick or Unavailable("No caption is reviewed whole."),
        decided=found.decided,
        within=Unavailable("At no margin does the pick rule out every other model.")
        if within is None
        else within,
        next=verdict.next,
        best=found.best,
        ranking=found.ranking,
        under_review=[model for model in found.ranking if model in under_review],
        pairs=[_pair(verdict, whole, a, b) for a, b in combinations(sorted(found.ranking), 2)],
    )


def _pair(verdict: StudyVerdict, whole: Sample, a: str, b: str) -> HeadToHead:
    evidence, margin = verdict.evidence, verdict.decision.margin
    sides = {a: verdict.decision.matchups[a, b], b: verdict.decision.matchups[b, a]}
    first, second = evidence.models.index(a), evidence.models.index(b)
    shared = SharedClips(evidence, first, second)
    passes = {
        evidence.clips[clip]: [which for which, bit in _BITS.items() if bit & own]
        for clip, own in zip(shared.clips.tolist(), shared.passes.tolist(), strict=True)
    }
    rules_out = {model: own.rules_out(margin) for model, own in sides.items()}
    share, by_failures = sides[a].share, None
    if rules_out[a] and (floor := sides[a].bounded_by_failures):
        share, by_failures = floor, b
    elif rules_out[b] and (floor := sides[b].bounded_by_failures):
        share, by_failures = floor.turned(), a
    winner = next((model for model, own in sides.items() if own.beats), None)
    none = Unavailable(f"No clip counts for both {a} and {b}.")
    return HeadToHead(
        a=a,
        b=b,
        n=len(passes),
        passes=[which for which in Pass if any(which in own for own in passes.values())],
        repaired=_repaired(share) if share else none,
        bound={model: _bound(own, margin) for model, own in sides.items()},
        rules_out=rules_out,
        winner=winner or Unavailable("Neither model beats the other."),
        upshot=_upshot(sides[a], sides[b]),
        confounded=sides[a].confounded,
        absent={
            a: int((evidence.absent[first] & evidence.reviewed[second]).sum()),
            b: int((evidence.absent[second] & evidence.reviewed[first]).sum()),
        },
        clean=_clean(whole.by_model[a], whole.by_model[b], passes) or none,
        by_failures=by_failures,
    )


def _upshot(one_way: Matchup, other_way: Matchup) -> PairOutcome:
    if one_way.beats or other_way.beats:
        return PairOutcome.SEPARATED
    if not one_way.clips:
        return PairOutcome.UNSHARED
    if one_way.confounded:
        return PairOutcome.CONFOUNDED
    return PairOutcome.LENGTH if one_way.longer or other_way.longer else PairOutcome.CHANCE


def _repaired(share: Contrast) -> PairedFigure:
    interval = Interval(max(-1.0, share.turned().bound()), min(1.0, -share.bound()))
    return PairedFigure(share.own, share.rival, share.own - share.rival, interval)


def _bound(matchup: Matchup, margin: float) -> Number:
    bound = matchup.test.bound(margin) if matchup.test else -math.inf
    return bound if math.isfinite(bound) else _UNTESTED


def _clean(
    first: dict[str, Judged], second: dict[str, Judged], passes: dict[str, list[Pass]]
) -> PairedCleanRate | None:
    """On the clips and passes that count for both, and where a failure faces a reviewed caption."""
    found = []
    for clip in first.keys() & second.keys():
        a, b = first[clip], second[clip]
        if a.failed or b.failed:
            found.append((a.clean, b.clean))
        elif clip in passes:
            found.append((a.clean_in(passes[clip]), b.clean_in(passes[clip])))
    if not found:
        return None
    n, both = len(found), found.count((True, True))
    ahead, behind = found.count((True, False)), found.count((False, True))
    interval, p = agresti_min(ahead, behind, n), mcnemar(ahead, behind)
    return PairedCleanRate(
        (both + ahead) / n, (both + behind) / n, (ahead - behind) / n, interval, p
    )


def _reversed(gap: SomeFigure | Unavailable) -> SomeFigure | Unavailable:
    if isinstance(gap, Unavailable):
        return gap
    interval = Interval(-gap.interval.high, -gap.interval.low)
    return replace(gap, a=gap.b, b=gap.a, difference=-gap.difference, interval=interval)
