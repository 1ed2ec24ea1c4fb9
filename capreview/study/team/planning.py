"""A study's plan: the forecast of its rounds, and the size that the article's test would need."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from capreview.core.errors import Refusal
from capreview.core.figures.rates import LEVEL
from capreview.core.words import count, hours_in_words
from capreview.report.analysis.pairs import CORRECT, pairs_on
from capreview.report.analysis.power import (
    chance_of_finding,
    clips_for,
    discordance_of,
    smallest_gap,
)
from capreview.report.analysis.sample import Scope, sample_of
from capreview.store.contents import Contents
from capreview.study.rounds.forecast import (
    Forecast,
    ForecastBasis,
    ForecastRequest,
    forecast,
    forecast_basis,
)
from capreview.study.rounds.next_step import decision_on

USUAL_GAP = 10
USUAL_DIFFER = 0.3
FEWEST_SHARED = 30
"""On fewer clips than this, the share that differs is known to no better than 17 points."""
LEAST_GAP = 0.001
"""In points."""


@dataclass(frozen=True, slots=True)
class PlanBasis:
    """What a study's reviews say so far. With no study, nothing."""

    models: int = 0
    reviewers: int = 0
    shared_clips: int | None = None
    differ: float | None = None
    rounds: ForecastBasis = field(default_factory=ForecastBasis)


@dataclass(frozen=True, slots=True)
class PlanRequest(ForecastRequest):
    """With the terms of the article's test."""

    gap: float | None = None
    """In points."""
    differ: float | None = None


@dataclass(frozen=True, slots=True)
class Budget:
    """What the whole team's hours can buy."""

    hours: float
    clips: int
    gap: float | None
    """In points. None if no gap that these models could have would be found."""

    def __str__(self) -> str:
        finds = f"a gap of {self.gap:g} points" if self.gap else "no gap reliably"
        return f"A budget of {self.hours:,g} h buys {count(self.clips, 'clip')}, to find {finds}."


@dataclass(frozen=True, slots=True)
class StudyPlan:
    """Its fields are the keys of `plan --json`. All but the first are of the article's test."""

    forecast: Forecast
    clips: int
    power: float
    reviews: int
    hours: float
    hours_each: float
    models: int
    pairs: int
    level: float
    gap: float
    differ: float
    differ_from: str
    """`given`, `study` or `assumed`; and so is `pace_from`."""
    overlap: int
    share: float
    reviewers: int
    pace: float
    pace_from: str
    budget: Budget | None
    shared_clips: int | None
    warnings: list[str]

    def gap_lines(self) -> Iterator[str]:
        """The size of the article's test, in words."""
        yield "The article's test counts accepted captions, and is not what the rounds decide by."
        whence = {"given": "", "study": " (from the study)", "assumed": " (assumed; set {})"}
        yield (
            f"{count(self.clips, 'clip')} find a gap of {self.gap:g} points between any two of "
            f"{self.models:,} models {self.power:.0%} of the time, if their verdicts differ on "
            f"{100 * self.differ:.3g}% of clips{whence[self.differ_from].format('--differ')}."
        )
        if self.shared_clips is not None:
            lacking = self.clips - self.shared_clips
            yield f"The study has {count(self.shared_clips, 'clip')} reviewed for every model: " + (
                f"{lacking:,} to go." if lacking > 0 else "enough for that test."
            )
        part = f" on {self.share:.0%} of the clips" if self.share < 1 and self.overlap > 1 else ""
        yield (
            f"With {count(self.overlap, 'reviewer')} a caption{part}, the whole study is "
            f"{count(self.reviews, 'review')} and {hours_in_words(self.hours)}, at "
            f"{self.pace:,.0f} s a review{whence[self.pace_from].format('--pace')}."
        )
        if self.reviewers > 1:
            yield f"That is {hours_in_words(self.hours_each)} each for {self.reviewers:,} people."
        if self.budget:
            yield str(self.budget)


def basis_of(contents: Contents) -> PlanBasis:
    """From the same clips and tests as the report, so that the two cannot disagree."""
    evidence, decision = decision_on(contents)
    sample = sample_of(contents, Scope()).fair(evidence).far_enough(decision)
    pairs = pairs_on(sample, [CORRECT])[CORRECT]
    team = {person for person, own in contents.assignments.items() if own}
    names = {saved.reviewer for each in contents.own_standings.values() for saved in each.verdicts}
    team = team or set(map(contents.roster.person_named, names))
    return PlanBasis(
        models=len(contents.lineage.candidates),
        reviewers=len(team - contents.left_out),
        shared_clips=len(sample.shared) if pairs else 0,
        differ=discordance_of(pairs) if pairs else None,
        rounds=forecast_basis(contents),
    )


def plan(wanted: PlanRequest, basis: PlanBasis) -> StudyPlan:
    """Refuses a request that no study could meet."""
    models = wanted.models or basis.models
    overlap = wanted.overlap or min(2, wanted.reviewers or 2)
    reviewers = wanted.reviewers or max(basis.reviewers, overlap)
    points = USUAL_GAP if wanted.gap is None else wanted.gap
    share = 1.0 if wanted.share is None else wanted.share
    _refuse_the_impossible(points, wanted.differ, overlap, reviewers)
    ahead = forecast(wanted, basis.rounds)
    gap, pairs = points / 100, math.comb(models, 2)
    level, warnings = LEVEL / pairs, list(_doubts(points, wanted.differ, basis))
    usual = USUAL_DIFFER if basis.differ is None else basis.differ
    differ = wanted.differ or max(usual, gap)
    pace = ahead.pace
    reviews_a_clip = models * (1 + (overlap - 1) * share)
    clips = clips_for(gap, differ, level)
    reviews = round(clips * reviews_a_clip)
    budget = None
    if wanted.hours:
        bought = int(round(wanted.hours * 3600 / pace / reviews_a_clip, 6))
        found = smallest_gap(bought, wanted.differ or usual, level) if bought else None
        possible = found and found <= (wanted.differ or 1)
        budget = Budget(wanted.hours, bought, round(100 * found, 1) if found and possible else None)
    return StudyPlan(
        forecast=ahead,
        clips=clips,
        power=chance_of_finding(clips, gap, differ, level),
        reviews=reviews,
        hours=reviews * pace / 3600,
        hours_each=reviews * pace / 3600 / reviewers,
        models=models,
        pairs=pairs,
        level=level,
        gap=points,
        differ=differ,
        differ_from="given" if wanted.differ else "assumed" if basis.differ is None else "study",
        overlap=overlap,
        share=share,
        reviewers=reviewers,
        pace=pace,
        pace_from=ahead.pace_from,
        budget=budget,
        shared_clips=basis.shared_clips,
        warnings=warnings,
    )


def _refuse_the_impossible(gap: float, differ: float | None, overlap: int, reviewers: int) -> None:
    if not LEAST_GAP <= gap <= 100:
        raise Refusal(
            f"--gap {gap:g}: give the gap in points, from {LEAST_GAP} to 100. "
            "60% against 50% is a gap of 10."
        )
    if differ is not None and not 0 < differ <= 1:
        raise Refusal(f"--differ {differ:g}: give a share above 0 and up to 1, such as 0.3 or 30%.")
    if differ and gap > round(100 * differ, 9):
        raise Refusal(
            f"A gap of {gap:g} points is impossible between models whose verdicts differ on "
            f"only {100 * differ:g}% of clips. Lower --gap, or raise --differ."
        )
    if overlap > reviewers:
        raise Refusal(
            f"{count(overlap, 'reviewer')} a caption takes at least that many, and the team has "
            f"{reviewers}. Raise --reviewers, or lower --overlap."
        )


def _doubts(gap: float, differ: float | None, basis: PlanBasis) -> Iterator[str]:
    if gap < 1:
        yield f"--gap is in points, so {gap:g} is under 1%. For 60% against 50%, give 10."
    if differ is not None:
        return
    usual = USUAL_DIFFER if basis.differ is None else basis.differ
    if gap / 100 > usual:
        whose = "are assumed to differ" if basis.differ is None else "have so far differed"
        yield (
            f"Verdicts {whose} on {usual:.0%} of clips, too few for a gap of {gap:g} "
            f"points. The plan takes {gap:g}%, the least that allows it, so it may be small."
        )
    if basis.shared_clips and basis.shared_clips < FEWEST_SHARED:
        yield (
            f"The share that differs rests on {count(basis.shared_clips, 'clip')} alone. Plan "
            "again when more are reviewed."
        )
