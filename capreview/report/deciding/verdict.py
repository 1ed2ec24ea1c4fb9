"""The decision as people are told it: the pick, how sure that is, and the one thing to do now."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from capreview.core.figures.shape import PRIVATE
from capreview.core.model.sources import Sources
from capreview.core.words import count, listed
from capreview.report.deciding.change import ChangeVerdict, ModelChange
from capreview.report.deciding.contrast import FEWEST_CLIPS
from capreview.report.deciding.evidence import Evidence
from capreview.report.deciding.rule import Decision, ModelState
from capreview.store.training.wording import only_held_out


class StepKind(StrEnum):
    """The kinds of thing that a study may need next."""

    ADD_CAPTIONS = "add_captions"
    CAPTION_CLIPS = "caption_clips"
    """Some model lacks clips that the others have."""
    HAND_OUT = "hand_out"
    TAKE_IN = "take_in"
    RELEASE = "release"
    SHARE_REVIEWERS = "share_reviewers"
    """Have the same people judge both of a confounded pair."""
    ADD_CLIPS = "add_clips"
    READ_REPORT = "read_report"
    REVIEW = "review"
    """In a reviewer's pack."""


@dataclass(frozen=True, slots=True)
class NextStep:
    """The one thing to do now."""

    text: str
    """It names no command or option, so a window can show it."""
    command: str
    step: StepKind = field(metadata=PRIVATE)
    models: tuple[str, ...] = field(default=(), metadata=PRIVATE)
    reviewers: tuple[str, ...] = field(default=(), metadata=PRIVATE)
    """Those whom the step is about: the team for a round, or those who owe work."""
    overlap: int | None = field(default=None, metadata=PRIVATE)
    """The reviewers that each caption needs, where the step is to give it more."""


@dataclass(frozen=True, slots=True)
class DecisionSummary:
    """A verdict without its evidence, as `status` and `merge` give it."""

    pick: str | None
    decided: bool
    within: float | None
    margin: float
    best: list[str]
    states: dict[str, ModelState]
    """By model, the pick first."""
    text: str
    next: NextStep

    def as_data(self) -> dict[str, Any]:
        """The `decision` of `status --json` and `merge --json`."""
        keys = "pick", "decided", "within", "margin", "best", "text"
        step = {"text": self.next.text, "command": self.next.command}
        return {key: getattr(self, key) for key in keys} | {"next": step}

    def lines(self) -> list[str]:
        """For the terminal."""
        return [self.text, f"Next: {self.next.text}", f"  {self.next.command}"]


@dataclass(frozen=True, eq=False)
class StudyVerdict:
    """The decision on some of a study's models, what it rests on, and what to do next."""

    evidence: Evidence
    decision: Decision
    sources: Sources
    next: NextStep
    change: tuple[ModelChange, NextStep] | None = None
    """If two models were named: the verdict on the second, and the next step towards one."""

    @property
    def summary(self) -> DecisionSummary:
        found = self.decision
        return DecisionSummary(
            pick=found.pick,
            decided=found.decided,
            within=found.within,
            margin=found.margin,
            best=found.best,
            states=found.states,
            text=" ".join(filter(None, [self.headline, self.strength, *self.reservations])),
            next=self.next,
        )

    @property
    def headline(self) -> str:
        """The pick, in a few words."""
        found = self.decision
        if found.pick is None:
            return "No pick yet: " + (
                "no caption is reviewed whole."
                if found.ranking
                else "there is no model to compare."
            )
        if len(found.ranking) == 1:
            return f"{found.pick} is the only model, so there is no choice to make."
        if found.decided:
            return f"Use {found.pick}."
        leads = "leads" if found.pick == found.leader else "is the pick so far"
        return f"{found.pick} {leads}, but it is not decided yet."

    @property
    def strength(self) -> str:
        """How sure the pick is."""
        found, pick = self.decision, self.decision.pick
        if pick is None or len(found.ranking) == 1:
            return ""
        rivals = [model for model in found.ranking if model != pick]
        if all(found.matchups[pick, rival].beats for rival in rivals):
            return f"It beats {rivals[0] if len(rivals) == 1 else 'every other model'}."
        if found.decided:
            cheaper = pick != found.leader and pick in self.evidence.prices
            cheapest = " Of the models that are good enough, it costs least." if cheaper else ""
            return (
                f"No other model needs as much as {_percent(found.margin)} less repair.{cheapest}"
            )
        if found.within:
            return f"Another model could still need up to {_percent(found.within)} less repair."
        return ""

    @property
    def reservations(self) -> list[str]:
        """Whatever else must be known to read the pick rightly, a sentence or two each."""
        found = self.decision
        told = held_out_remarks(self.evidence)
        if found.pick is None:
            return told
        told += [*self._unready(found.pick), *self._pairs(found.pick)]
        if self.sources.too_few:
            videos = count(self.sources.number, "video")
            told.append(f"The clips come from {videos}, so this holds for those videos only.")
        return told

    @property
    def change_remarks(self) -> list[str]:
        """What the verdict on the second of two named models does and does not say."""
        assert self.change
        change, found = self.change[0], self.decision
        old, new, margin = change.baseline, change.model, _percent(found.margin)
        if change.identical:
            same = "Their captions are the same on every clip that counts, so nothing has changed."
            return [same, *held_out_remarks(self.evidence)]
        told, behind = [], found.matchups[old, new]
        if change.verdict is ChangeVerdict.NO_WORSE:
            told.append(f"{old} does not need as much as {margin} less repair.")
        elif change.verdict is ChangeVerdict.UNKNOWN and behind.rules_out(found.margin):
            told.append(f"{new} does not need {margin} less repair, and could still be worse.")
        tested = behind.share and behind.share.units >= FEWEST_CLIPS and not behind.confounded
        if tested and not (behind.rules_out(0) or found.matchups[new, old].rules_out(0)):
            told.append("The gap could be chance, which does not show them to be equal.")
        return [*told, *self.reservations]

    def _unready(self, pick: str) -> Iterator[str]:
        found = self.decision
        if len(found.ranking) == 1:
            return
        waiting = [model for model, state in found.states.items() if state is ModelState.WAITING]
        if found.counted[pick] < FEWEST_CLIPS:
            yield f"No model has {FEWEST_CLIPS} reviewed clips yet."
        elif waiting:
            has = "has" if len(waiting) == 1 else "have"
            yield f"{listed(waiting)} {has} too few reviewed clips to be judged."
        for model, clips in found.lacking.items():
            if found.states[model] is not ModelState.OUT:
                yield (
                    f"{model} has no caption for {count(clips, 'clip')} that others were reviewed "
                    "on, and cannot be chosen until it has."
                )

    def _pairs(self, pick: str) -> Iterator[str]:
        found = self.decision
        for rival in (model for model in found.ranking if model != pick):
            matchup = found.matchups[pick, rival]
            if matchup.confounded:
                yield (
                    f"Different people reviewed {pick} and {rival}, and their strictness could "
                    "account for the gap."
                )
            elif matchup.longer:
                yield self._lengths(pick, rival)
            elif found.matchups[rival, pick].longer:
                yield self._lengths(rival, pick)

    def _lengths(self, long: str, short: str) -> str:
        matchup, evidence = self.decision.matchups[long, short], self.evidence
        share, words = matchup.test, matchup.words()
        assert share and words
        rows = [evidence.models.index(model) for model in (long, short)]
        more, fewer = (evidence.length[row, evidence.reviewed[row]].mean() for row in rows)
        return (
            f"{long} has the smaller share repaired ({share.own:.1%} against {share.rival:.1%}), "
            f"but {short} needs fewer words repaired a clip ({words.rival:.1f} against "
            f"{words.own:.1f}), so neither beats the other. {long} writes {more:,.0f} words a "
            f"clip, and {short} {fewer:,.0f}."
        )


def held_out_remarks(evidence: Evidence) -> list[str]:
    """Which models are judged only on held-out clips, and what follows from that."""
    alike: dict[int, list[str]] = {}
    for model, clips in evidence.trained_on.items():
        alike.setdefault(clips, []).append(model)
    told = [only_held_out(models, clips) for clips, models in alike.items()]
    if evidence.few_videos:
        videos = count(evidence.few_videos, "video")
        told.append(f"The held-out clips come from {videos}, so this holds for those videos only.")
    return told


def _percent(share: float) -> str:
    """Rounded up, so that it claims no more than is known."""
    return f"{math.ceil(round(100 * share, 6))}%"
