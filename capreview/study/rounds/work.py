"""The captions that a round of review is made of."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import numpy as np
from msgspec import Struct

from capreview.core.model.caption import Caption
from capreview.core.words import count, listed
from capreview.report.deciding.change import ModelChange, change_round
from capreview.report.deciding.evidence import Evidence, Flags
from capreview.report.deciding.rounds import Round, RoundsEnd, next_round
from capreview.report.deciding.rule import Decision
from capreview.store.contents import Contents
from capreview.study.rounds.stock import Stock


@dataclass(frozen=True, slots=True)
class RoundSize:
    """What a round hands out. Its fields are the keys of `round` in `assign --json`."""

    clips: int
    models: list[str]
    hours: float = 0.0
    """Of the whole team."""
    passed_over: int = 0
    """The clips that a model lacks, or that nobody can take."""
    left_out: Sequence[str] = ()
    """The models that are still in, but lack too many clips to take part."""

    def remarks(self) -> list[str]:
        """What the round leaves out, in sentences."""
        told = []
        if self.left_out:
            told.append(f"Left out until more clips are captioned: {listed(self.left_out)}.")
        if self.passed_over:
            told.append(
                f"Passed over: {count(self.passed_over, 'clip')} that a model has no caption for, "
                "or that nobody can take."
            )
        return told


class RoundWork(Struct, frozen=True, eq=False):
    """The next round as a study's captions, or why there is none."""

    round: Round
    captions: dict[str, list[Caption]]
    """By clip, in the study's order: the round's captions, on each clip where some are owed."""
    owed: dict[str, list[Caption]]
    """Those of them that nobody has reviewed whole."""

    @property
    def ending(self) -> RoundsEnd | None:
        return self.round.ending

    def size(self, hours: float) -> RoundSize:
        """For the lead, who is told how many clips, models and hours it is."""
        found = self.round
        return RoundSize(len(self.owed), found.owing, hours, found.passed_over, found.left_out)


def round_work(
    contents: Contents,
    evidence: Evidence,
    decision: Decision,
    stock: Stock,
    people: Collection[str],
    reviews: float | None = None,
    change: ModelChange | None = None,
) -> RoundWork:
    """The next round for these people. `reviews` cuts or stretches it to so many captions.

    With `change`, it is a round towards the verdict on that new model.
    """
    asked = _Asked(contents, evidence, stock)
    unavailable = asked.beyond(people)
    if change:
        reaching = partial(change_round, evidence, decision, change, unavailable)
    else:
        reaching = partial(next_round, evidence, decision, unavailable)
    found = reaching(None if reviews is None else len(evidence.clips))
    if reviews is not None and not found.ending:
        loads = (load_of(contents, asked.on(found, place)) for place in range(len(found.clips)))
        bought = sum(total <= reviews + 1e-9 for total in accumulate(loads))
        first = int(found.owed.any(axis=0).argmax()) + 1
        found = reaching(max(bought, first))
    captions, owed = {}, {}
    for place in np.flatnonzero(found.owed.any(axis=0)).tolist():
        clip = evidence.clips[found.clips[place]]
        owed[clip], captions[clip] = asked.on(found, place), asked.on(found, place, every=True)
    return RoundWork(found, captions, owed)


def load_of(contents: Contents, captions: Collection[Caption]) -> float:
    """How many whole captions' work these are, without the passes that repeat others."""
    return sum(len(contents.twins.to_review(each)) / len(each.passes) for each in captions)


class _Asked:
    """For a model's caption, those that someone must review: itself, or the ones it repeats."""

    def __init__(self, contents: Contents, evidence: Evidence, stock: Stock) -> None:
        self._contents, self._evidence, self._stock = contents, evidence, stock
        self._captions = {(each.model, each.clip): each for each in contents.captions.values()}

    def on(self, found: Round, place: int, every: bool = False) -> list[Caption]:
        """On one clip of a round: what is owed, or with `every`, what all its models need."""
        evidence, standings = self._evidence, self._contents.standings
        clip = evidence.clips[found.clips[place]]
        owing = (evidence.models[row] for row in np.flatnonzero(found.owed[:, place]).tolist())
        asked = {
            source
            for model in (found.models if every else owing)
            if (caption := self._captions.get((model, clip)))
            for which in caption.passes
            if every or (caption.id, which) not in standings
            for source in [self._contents.twins.sources.get((caption.id, which), caption.id)]
        }
        return [self._contents.captions[identity] for identity in sorted(asked)]

    def beyond(self, people: Collection[str]) -> Flags:
        """By model and clip, the unreviewed captions that every one of these people has skipped."""
        evidence, following = self._evidence, self._contents.twins.sources
        found = np.zeros_like(evidence.captioned)
        barred = {each for each, own in self._stock.barred.items() if own and own >= set(people)}
        if not (people and barred):
            return found
        for row, column in np.argwhere(evidence.captioned & ~evidence.reviewed).tolist():
            caption = self._captions[evidence.models[row], evidence.clips[column]]
            sources = (following.get((caption.id, which), caption.id) for which in caption.passes)
            found[row, column] = not barred.isdisjoint(sources)
        return found
