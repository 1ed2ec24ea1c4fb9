"""The verdict on a study's models. It is a function of the evidence alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

import numpy as np

from capreview.report.deciding.contrast import FEWEST_CLIPS, with_failures
from capreview.report.deciding.evidence import Evidence, Flags
from capreview.report.deciding.pair import Matchup, SharedClips, fair_sample, with_failures_alone

MOST_ABSENT = 0.1
"""Of a rival's reviewed clips, the share that a model may have no answer for."""

Matchups = Mapping[tuple[str, str], Matchup]


class ModelState(StrEnum):
    """Where a model stands in the decision."""

    PICK = "pick"
    IN = "in"
    OUT = "out"
    WAITING = "waiting"


@dataclass(frozen=True, slots=True)
class Decision:
    """Which model to use, and how sure that is."""

    margin: float
    pick: str | None
    leader: str | None
    decided: bool
    ranking: list[str]
    """The pick, then by each one's gap to the pick, and last those with too few reviews."""
    best: list[str]
    """Those that no other beats."""
    states: dict[str, ModelState]
    counted: dict[str, int]
    """How many reviewed clips count for each model."""
    lacking: dict[str, int]
    """The models that have no answer for too many of a rival's reviewed clips, and how many."""
    matchups: Matchups
    """By a model and its rival, both ways round."""

    @property
    def within(self) -> float | None:
        """The least margin at which the pick rules out every other model, if any under 1 does."""
        tests = [each.test for (model, _), each in self.matchups.items() if model == self.pick]
        margins = [test.least_margin() if test else None for test in tests]
        known = [margin for margin in margins if margin is not None]
        return max(known) if known and len(known) == len(margins) else None


def decide(evidence: Evidence, margin: float) -> Decision:
    """Apply the rule. A model is good enough once no other can need `margin` less repair."""
    models, counting = list(evidence.models), counting_captions(evidence)
    counted = dict(zip(models, counting.sum(axis=1).tolist(), strict=True))
    matchups, lacking = _matchups(evidence, counting), _lacking(evidence)
    ready = [model for model in models if counted[model] >= FEWEST_CLIPS]
    judged = ready or [model for model in models if counted[model]]
    failing = dict(zip(models, evidence.failed.sum(axis=1).tolist(), strict=True))
    gaps = {model: _worst_gap(model, judged, matchups) for model in models}
    # Models that share no reviewed clip or pass with any other have only their own shares.
    apart = [model for model in judged if gaps[model] == math.inf]
    own = shares_repaired(evidence) if len(apart) > 1 else {}
    alone = {model: own.get(model, 0.0) for model in apart}
    order = sorted(models, key=lambda m: (m not in judged, gaps[m], alone.get(m, 0), failing[m], m))

    def rules_out_all(model: str, rivals: list[str]) -> bool:
        return all(matchups[model, rival].rules_out(margin) for rival in rivals if rival != model)

    leader = order[0] if judged else None
    good = [model for model in order if model in ready and rules_out_all(model, ready)]
    good = [model for model in good if model not in lacking] or good
    if all(model in evidence.prices for model in good):
        good.sort(key=evidence.prices.__getitem__)
    pick = good[0] if good else leader
    decided = pick in good and pick not in lacking and len(models) > 1
    decided = decided and pick is not None and rules_out_all(pick, models)

    def state(model: str) -> ModelState:
        if model == pick:
            return ModelState.PICK
        if pick is not None and matchups[pick, model].rules_out(margin):
            return ModelState.OUT
        return ModelState.IN if model in ready else ModelState.WAITING

    picked = [pick] if pick else []
    ranking = sorted(
        order, key=lambda m: (m != pick, m not in judged, _worst_gap(m, picked, matchups))
    )
    best = _least_beaten([m for m in ranking if m in ready] or ranking, matchups, lacking)
    states = {model: state(model) for model in ranking}
    return Decision(
        margin, pick, leader, decided, ranking, best, states, counted, lacking, matchups
    )


def counting_captions(evidence: Evidence) -> Flags:
    """By model and clip, the reviewed captions that count."""
    counting, anyone = evidence.reviewed.copy(), np.asarray(evidence.reviewed.any(axis=0))
    if evidence.elsewhere is not None:
        anyone = anyone | evidence.elsewhere
    for model in np.flatnonzero(evidence.carried.any(axis=1)).tolist():
        counting[model] = fair_sample(evidence, model, evidence.reviewed[model], anyone)
    return counting


def shares_repaired(evidence: Evidence) -> dict[str, float]:
    """Each model's share repaired on all its clips that count, where that is known."""
    found = {}
    for row, counting in enumerate(counting_captions(evidence)):
        failed = evidence.failed[row, evidence.asked[row]]
        if counting.any() or (len(failed) and failed.all()):
            own = evidence.mean_shares(row, np.flatnonzero(counting))
            repair = own.sum() / max(1, len(own))
            found[evidence.models[row]] = float(with_failures(repair, failed.mean()))
    return found


def _matchups(evidence: Evidence, counting: Flags) -> Matchups:
    found = {}
    for first, second in combinations(range(len(evidence.models)), 2):
        one_way = SharedClips(evidence, first, second).matchup()
        for model, rival, own in ((first, second, one_way), (second, first, one_way.turned())):
            names = evidence.models[model], evidence.models[rival]
            found[names] = with_failures_alone(own, evidence, model, rival, counting[model])
    return found


def _lacking(evidence: Evidence) -> dict[str, int]:
    found = {}
    for model, own, barred in zip(evidence.models, evidence.absent, evidence.barred, strict=True):
        absent, totals = evidence.reviewed & own, (evidence.reviewed & ~barred).sum(axis=1)
        if (absent.sum(axis=1) > MOST_ABSENT * totals).any():
            found[model] = int(absent.any(axis=0).sum())
    return found


def _worst_gap(model: str, rivals: list[str], matchups: Matchups) -> float:
    """The most repair that the model needs beyond any rival's, on the clips that the two share."""
    shared = [matchups[model, rival] for rival in rivals if rival != model]
    enough = [each for each in shared if each.clips >= FEWEST_CLIPS] or shared
    gaps = [each.share.own - each.share.rival for each in enough if each.share]
    return round(max(gaps, default=math.inf), 12)


def _least_beaten(models: list[str], matchups: Matchups, lacking: Mapping[str, int]) -> list[str]:
    """Pairs on different clips can beat one another in a ring. Then the least beaten remain."""
    losses = {
        model: sum(matchups[m, model].beats for m in models if m != model and m not in lacking)
        for model in models
    }
    return [model for model in models if losses[model] == min(losses.values())]
