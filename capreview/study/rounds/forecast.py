"""What it will take to decide: rounds, reviews and hours, usually and at worst."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from capreview.core.errors import Refusal
from capreview.core.model.settings import Settings
from capreview.core.model.sharing import SECOND_REVIEWER_SHARE
from capreview.core.words import count, hours_in_words, listed
from capreview.report.deciding.evidence import Evidence, Floats, Numbers
from capreview.report.deciding.futures import Endings, Futures
from capreview.report.deciding.outlook import assumed_outlook, outlook_of
from capreview.report.deciding.rounds import next_round
from capreview.report.deciding.rule import Decision, ModelState
from capreview.store.contents import Contents
from capreview.study.rounds.next_step import decision_on
from capreview.study.rounds.stock import team_of
from capreview.study.status.pace import USUAL_WORDS, Pace, guessed_pace, pace_of, words_a_caption

USUAL, WORST = 0.5, 0.9
"""The shares of studies that take no more than the usual figure, and the figure at worst."""


@dataclass(frozen=True, slots=True)
class ForecastRequest:
    """What the lead asks. None leaves it to the study, or else to an assumption."""

    models: int | None = None
    words: float | None = None
    """In a caption."""
    overlap: int | None = None
    share: float | None = None
    reviewers: int | None = None
    pace: float | None = None
    hours: float | None = None


@dataclass(frozen=True, slots=True)
class ForecastBasis:
    """What a study has so far. With no study, nothing."""

    standing: tuple[Evidence, Decision] | None = None
    words: float | None = None
    reviewers: int = 0
    pace: Pace = field(default_factory=Pace)


@dataclass(frozen=True, slots=True)
class WorkAhead:
    """What is still to do. `clips` is how many the last models in will have had, in all."""

    rounds: int
    reviews: int
    hours: float
    clips: int

    def __str__(self) -> str:
        return (
            f"{count(self.rounds, 'round')}, {count(self.reviews, 'review')} and "
            f"{hours_in_words(self.hours)}, on {count(self.clips, 'clip')}"
        )


@dataclass(frozen=True, slots=True)
class Purchase:
    """How sure the pick is likely to be, once some hours or all of the clips are used."""

    hours: float
    chance_decided: float
    within: float | None
    """The usual margin at which the pick then rules out the rest. None if none under 1 does."""
    within_at_worst: float | None

    @property
    def chance(self) -> str:
        """How often so much decides a study, in words."""
        return f"it is decided {_how_often(self.chance_decided)}"

    def __str__(self) -> str:
        if self.within is None:
            return "too few reviews to say how good the pick is."
        if self.within == 0:
            return f"{self.chance}, and the pick usually beats every other model."
        worst = f" ({self.within_at_worst:.0%} at worst)" if self.within_at_worst else ""
        return (
            f"{self.chance}, and usually no other model could need over "
            f"{self.within:.0%} less repair{worst}."
        )


@dataclass(frozen=True, slots=True)
class Forecast:
    """The rounds to come. Its fields are the keys of `forecast` in `plan --json`."""

    decided: bool
    """Whether the study is decided already."""
    usual: WorkAhead
    worst: WorkAhead
    """Nine studies in ten take no more."""
    chance_decided: float
    """With any number of clips. It is under 1 where even the longest study followed may fail."""
    budget: Purchase | None
    """Like the figures above, it takes it that clips are added as needed."""
    clips: int | None
    """That the study has for the models still in."""
    enough_clips: bool | None
    """Whether those usually suffice."""
    all_clips: Purchase | None
    """What they give, if no more are added."""
    videos: int | None
    """That they were cut from, where several share one."""
    rests_on: str
    """`reviews` or `assumptions`."""
    models: int
    out: list[str]
    lacking: list[str]
    """The models that must caption more clips first."""
    margin: float
    words: float
    words_from: str
    """`given`, `study` or `assumed`; and so is `pace_from`."""
    pace: float
    pace_from: str
    reviewers: int | None

    def lines(self) -> Iterator[str]:
        """The forecast in words."""
        if self.decided:
            yield "The study is decided, so no more rounds are needed."
            return
        more = " more" if self.rests_on == "reviews" else ""
        yield (
            f"To choose among {self.models:,} models, so that no other needs "
            f"{100 * self.margin:g}% less repair, takes this much{more}:"
        )
        yield f"  Usually:  {self.usual}"
        yield f"  At worst: {self.worst} (one study in ten takes more)"
        if self.chance_decided < WORST:
            yield f"Even so many reviews decide it only {_how_often(self.chance_decided)}."
        if self.reviewers and self.reviewers > 1:
            each = hours_in_words(self.usual.hours / self.reviewers)
            yield f"That is usually {each} each for {self.reviewers:,} people."
        if self.out:
            yield f"Out already: {listed(self.out)}."
        if self.lacking:
            yield f"First, {listed(self.lacking)} must caption the clips that the others have."
        if self.budget:
            yield f"With {self.budget.hours:,g} h{more}, {self.budget}"
        yield from self._about_clips()
        yield from self._grounds()

    def _about_clips(self) -> Iterator[str]:
        if self.all_clips is None or self.all_clips.chance_decided >= WORST:
            return
        videos = f" from {count(self.videos, 'video')}" if self.videos else ""
        verdict = "may not suffice" if self.enough_clips else "will probably not suffice"
        add = "clips from new videos" if self.videos else "more"
        clips = f"The study's {count(self.clips or 0, 'clip')}{videos}"
        if not self.all_clips.hours:
            yield f"{clips} did not suffice. The figures above take it that you add {add}."
            return
        yield f"{clips} {verdict}. The figures above take it that you add {add} as needed."
        yield f"With those alone, in about {hours_in_words(self.all_clips.hours)}, {self.all_clips}"

    def _grounds(self) -> Iterator[str]:
        if self.rests_on == "reviews":
            yield "This rests on the reviews so far."
        else:
            yield "Until a first round is in this is a guess, and may be half or twice the truth."
        assumed = " (assumed)" if self.words_from == "assumed" else ""
        whence = {"given": "", "study": ", as timed", "assumed": ", going by its length"}
        yield (
            f"A caption has {self.words:,.0f} words{assumed}, and takes {self.pace:,.0f} s to "
            f"review{whence[self.pace_from]}."
        )


def forecast_basis(contents: Contents) -> ForecastBasis:
    """From the same evidence and decision as `status`, so that the two cannot disagree."""
    team = len(team_of(contents) - contents.left_out)
    return ForecastBasis(decision_on(contents), words_a_caption(contents), team, pace_of(contents))


def forecast(wanted: ForecastRequest, basis: ForecastBasis) -> Forecast:
    """More models than the study has are taken to be added. Fewer are planned as a new study."""
    present = len(basis.standing[0].models) if basis.standing else 0
    models = wanted.models or present
    if models < 2:
        raise Refusal("A choice takes at least two models. Say how many with --models.")
    words = wanted.words or basis.words or USUAL_WORDS
    seconds = wanted.pace or (basis.pace if basis.pace.timed else guessed_pace(words)).seconds
    reviewers = wanted.reviewers or basis.reviewers or None
    overlap = wanted.overlap or min(2, reviewers or 2)
    load = 1 + (overlap - 1) * (SECOND_REVIEWER_SHARE if wanted.share is None else wanted.share)
    margin = basis.standing[1].margin if basis.standing else Settings().margin
    outlook, decided, out, lacking = assumed_outlook(models, words, margin), False, [], []
    if basis.standing and 0 < present <= models:
        evidence, decision = basis.standing
        outlook = outlook_of(evidence, decision, words, models - present)
        decided = decision.decided and models == present
        out = [model for model, state in decision.states.items() if state is ModelState.OUT]
        short = {*decision.lacking, *next_round(evidence, decision).left_out}
        lacking = sorted(short.difference(out))
    done = WorkAhead(0, 0, 0.0, int(outlook.reviewed[0]))
    clips = outlook.owed.shape[1] or None
    found = Forecast(
        decided=decided,
        usual=done,
        worst=done,
        chance_decided=1.0,
        budget=None,
        clips=clips,
        enough_clips=True if clips else None,
        all_clips=None,
        videos=outlook.videos,
        rests_on="reviews" if outlook.reviewed.any() else "assumptions",
        models=models,
        out=out,
        lacking=lacking,
        margin=margin,
        words=round(words, 1),
        words_from="given" if wanted.words else "study" if basis.words else "assumed",
        pace=seconds,
        pace_from="given" if wanted.pace else "study" if basis.pace.timed else "assumed",
        reviewers=reviewers,
    )
    return found if decided else _played(found, Futures(outlook), load, wanted.hours)


def _played(found: Forecast, futures: Futures, load: float, budget: float | None) -> Forecast:
    """`load` is the reviews that a caption gets, on average."""
    hours_a_caption = load * found.pace / 3600

    def effort(endings: Endings, share: float) -> WorkAhead:
        reviews = round(_quantile(endings.reviews, share) * load)
        rounds, clips = (int(_quantile(each, share)) for each in (endings.rounds, endings.clips))
        return WorkAhead(rounds, reviews, reviews * found.pace / 3600, clips)

    endless = futures.play()
    found = replace(
        found,
        usual=effort(endless, USUAL),
        worst=effort(endless, WORST),
        chance_decided=float(endless.decided.mean()),
    )
    if found.clips:
        endings = futures.play(clips=found.clips)
        bought = _purchase(endings, _quantile(endings.reviews, USUAL) * hours_a_caption)
        found = replace(found, all_clips=bought, enough_clips=bought.chance_decided >= USUAL)
    if budget:
        endings = futures.play(reviews=budget / hours_a_caption)
        found = replace(found, budget=_purchase(endings, budget))
    return found


def _purchase(endings: Endings, hours: float) -> Purchase:
    usual, worst = (round(_quantile(endings.within, share), 2) for share in (USUAL, WORST))
    decided = float(endings.decided.mean())
    return Purchase(hours, decided, usual if usual < 1 else None, worst if worst < 1 else None)


def _quantile(values: Floats | Numbers, share: float) -> float:
    return float(np.quantile(values, share, method="higher"))


def _how_often(chance: float) -> str:
    """To the nearest tenth, since the forecast knows no better."""
    tenths = round(10 * chance)
    if tenths in (0, 10):
        return "almost always" if tenths else "almost never"
    return f"{count(tenths, 'time')} in 10"
