"""What got better or worse from one model, or version, to another."""

from dataclasses import dataclass

from capreview.core.figures.rates import Interval, Share, Unavailable, share_or
from capreview.report.analysis.choice import HeadToHead, Recommendation
from capreview.report.analysis.pairs import CORRECT, CRITICAL, MODE, Pair, outcomes, pairs_on
from capreview.report.analysis.sample import Sample


@dataclass(frozen=True, slots=True)
class Shift:
    """How one rate changed from the earlier model to the later, with its paired test."""

    before: Share
    after: Share
    change: float
    interval: Interval
    p: float
    significant: bool
    confounded: bool
    better: list[str]
    """The clips on which it got better."""
    worse: list[str]

    @property
    def direction(self) -> str | None:
        """`better` or `worse`, or None where the test shows no change."""
        if not self.significant:
            return None
        return "better" if len(self.better) > len(self.worse) else "worse"


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the correct rate, the critical rate and each mode changed between two models."""

    before: str
    after: str
    shared_clips: int
    correct: Shift | Unavailable
    critical: Shift | Unavailable
    modes: dict[str, Shift | Unavailable]
    confounded: bool
    """Whether who reviewed which could account for the change."""
    overall: HeadToHead
    """What the rule makes of the two, with the later model as `a`."""


def compare(sample: Sample, recommendation: Recommendation) -> Comparison:
    """From the first of the sample's two models to the second.

    The families of tests are those of the leaderboard, so the two never disagree.
    """
    before, after = sample.models
    tested = pairs_on(sample, [CORRECT]) | pairs_on(sample, [CRITICAL])
    tested |= pairs_on(sample, [MODE + mode for mode in sample.modes])
    shifts = {figure: _shift(sample, figure, pairs) for figure, pairs in tested.items()}
    modes = {mode: shifts[MODE + mode] for mode in sample.modes}
    correct, overall = shifts[CORRECT], recommendation.between(after, before)
    return Comparison(
        before=before,
        after=after,
        shared_clips=len(sample.facing(before, after)),
        correct=correct,
        critical=shifts[CRITICAL],
        modes=modes,
        confounded=overall.confounded
        or bool(correct and correct.confounded and not overall.winner),
        overall=overall,
    )


def _shift(sample: Sample, figure: str, pairs: list[Pair]) -> Shift | Unavailable:
    before, after = sample.models
    reason = f"On no clip is the pass that this needs reviewed for both {before} and {after}."
    if not pairs:
        return Unavailable(reason)
    (pair,), by_clip = pairs, outcomes(sample, figure, before, after)
    gained = [clip for clip, outcome in by_clip.items() if outcome == (False, True)]
    lost = [clip for clip, outcome in by_clip.items() if outcome == (True, False)]
    low, high = pair.interval.low, pair.interval.high
    return Shift(
        before=share_or(reason, (was for was, _ in by_clip.values())),
        after=share_or(reason, (now for _, now in by_clip.values())),
        change=(len(gained) - len(lost)) / pair.n,
        interval=pair.interval if pair.a == after else Interval(-high, -low),
        p=pair.p,
        significant=pair.significant,
        confounded=pair.confounded,
        better=gained if figure == CORRECT else lost,
        worse=lost if figure == CORRECT else gained,
    )
