"""What got better or worse from one model, or version, to another."""

from dataclasses import dataclass

import numpy as np

from capreview.core.figures.rates import Interval, Share, Unavailable, share_or
from capreview.report.analysis.choice import HeadToHead, Recommendation
from capreview.report.analysis.pairs import CORRECT, CRITICAL, MODE, Pair, outcomes, pairs_on
from capreview.report.analysis.sample import Sample
from capreview.report.deciding.contrast import TINY
from capreview.report.deciding.evidence import Evidence
from capreview.report.deciding.pair import SharedClips

MOST_CLIPS = 10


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
class ClipShift:
    """The share repaired of two models' captions of one clip. A failure's is 1."""

    clip: str
    before: float
    after: float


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
    most_better: list[ClipShift]
    """The clips on which the share repaired fell most, the greatest fall first."""
    most_worse: list[ClipShift]


def compare(sample: Sample, recommendation: Recommendation, evidence: Evidence) -> Comparison:
    """From the first of the sample's two models to the second.

    The families of tests are those of the leaderboard, so the two never disagree.
    """
    before, after = sample.models
    tested = pairs_on(sample, [CORRECT]) | pairs_on(sample, [CRITICAL])
    tested |= pairs_on(sample, [MODE + mode for mode in sample.modes])
    shifts = {figure: _shift(sample, figure, pairs) for figure, pairs in tested.items()}
    modes = {mode: shifts[MODE + mode] for mode in sample.modes}
    correct, overall = shifts[CORRECT], recommendation.between(after, before)
    by_clip = sorted(_clip_shifts(evidence, before, after), key=lambda c: c.after - c.before)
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
        most_better=[c for c in by_clip if c.after < c.before - TINY][:MOST_CLIPS],
        most_worse=[c for c in reversed(by_clip) if c.after > c.before + TINY][:MOST_CLIPS],
    )


def _clip_shifts(evidence: Evidence, before: str, after: str) -> list[ClipShift]:
    """On the clips that count for both, and where a failure faces a reviewed caption."""
    old, new = evidence.models.index(before), evidence.models.index(after)
    shared, clips = SharedClips(evidence, old, new), evidence.clips
    shares = shared.paired(evidence.share).values.T.tolist() if len(shared.clips) else []
    found = [ClipShift(clips[c], *own) for c, own in zip(shared.clips, shares, strict=True)]
    was, now = evidence.shares_of(before), evidence.shares_of(after)
    for place in np.flatnonzero(evidence.failed[old] ^ evidence.failed[new]).tolist():
        if (clip := clips[place]) in was or clip in now:
            found.append(ClipShift(clip, was.get(clip, 1.0), now.get(clip, 1.0)))
    return found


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
