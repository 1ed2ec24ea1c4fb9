"""A recheck of some models: their rates, the changes between them, the gate and every hit."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.core.figures.bootstrap import Bootstrap
from capreview.core.figures.rates import Number, Share, Unavailable
from capreview.core.figures.shape import PRIVATE
from capreview.scoring.recheck import gate
from capreview.scoring.recheck.content import CaptionWords, word_counts
from capreview.scoring.recheck.estimates import ByClip, Count, RateShift, rate_over_clips, shift
from capreview.scoring.recheck.facts import FactKind
from capreview.scoring.recheck.gate import Gate, GateCheck, GateFault
from capreview.scoring.recheck.grounds import Grounds, grounds_for
from capreview.scoring.recheck.hits import RecheckHit
from capreview.scoring.recheck.judging import Questioning
from capreview.scoring.recheck.trials import Untried
from capreview.scoring.recheck.trying import TriedFact, TriedModel, Trying
from capreview.store.contents import Contents

if TYPE_CHECKING:
    from capreview.servers.judge import Judge

Shift = RateShift | Unavailable


@dataclass(frozen=True, slots=True)
class ModelRecheck:
    """How one model did on the facts and the accepted text from other models' reviews."""

    repeated: Share
    covered: Share
    unverified: Share
    """The share of its content words that no accepted text of their clip has."""
    kept: Share
    """The share of the accepted content words that it says."""
    gate: Gate | Unavailable
    """Unavailable only for a first named model whose reviews the others are tried on."""
    modes: dict[str, dict[str, Share]]
    """`repeated` and `covered` again, for each mode that has a fact."""
    captions: int
    median_length: Number
    """A caption's median number of tokens, in the overview and windows together."""
    missing_clips: list[str]
    """The clips that were tried, on which it failed or has no caption. They count against it."""
    left_out: Untried
    sources: list[str]
    """The models whose reviews it was tried on."""
    hits: list[RecheckHit]


@dataclass(frozen=True, slots=True)
class PairedChange:
    """From the first model that was named to another."""

    before: str
    after: str
    repeated: Shift
    covered: Shift
    unverified: Shift
    kept: Shift
    modes: dict[str, dict[str, Shift]]


@dataclass(frozen=True, slots=True)
class Recheck:
    """All that `capreview recheck` finds."""

    method: str
    """`words` or `judge`."""
    clips: int
    """How many clips the models were tried on."""
    models: dict[str, ModelRecheck]
    changes: list[PairedChange]
    grounds: str = field(metadata=PRIVATE)
    """What the models were tried on and what follows from that, or why there was nothing."""
    labels: Mapping[str, str] = field(metadata=PRIVATE)
    """Each failure mode's label, by its id."""
    questioning: Questioning | None = field(metadata=PRIVATE)
    estimate: bool = True

    @property
    def faults(self) -> list[GateFault]:
        """Every model's faults at the gate."""
        return [fault for own in self.models.values() if own.gate for fault in own.gate.faults]


_RATES = {"repeated": FactKind.ERROR, "covered": FactKind.OMISSION}


def recheck(
    contents: Contents,
    names: Sequence[str],
    paths: Mapping[str, Path],
    judge: Judge | None = None,
    limit: float | None = None,
) -> Recheck:
    """Try these models on the same reviews. Refuses a model that the study lacks.

    `limit` is the highest `repeated` that passes the gate. With none, any does.
    """
    models = list(dict.fromkeys(names))
    for model in models:
        contents.require_model(model)
    labels = {mode.id: mode.label for mode in contents.settings.modes}
    with collector_paused():
        grounds = grounds_for(contents, models)
        trying = Trying(contents, models, grounds, paths)
        questioning = trying.run(judge)
        results = {
            model: _model_recheck(contents, model, trying.evidence, grounds, labels, limit)
            for model in models
        }
        changes = _changes(trying, grounds, labels)
    method, clips = "judge" if judge else "words", len(grounds.reviewed)
    return Recheck(method, clips, results, changes, grounds.told(models), labels, questioning)


def _model_recheck(
    contents: Contents,
    model: str,
    evidence: Mapping[str, TriedModel],
    grounds: Grounds,
    labels: Mapping[str, str],
    limit: float | None,
) -> ModelRecheck:
    own, is_source = evidence[model], model in grounds.sources
    why = f"The others are tried on {model}'s own reviews." if is_source else grounds.why_none

    def rates(facts: Sequence[TriedFact]) -> dict[str, Share]:
        return {
            name: rate_over_clips(_counts(facts, kind), why or f"No known {kind} tests {model}.")
            for name, kind in _RATES.items()
        }

    whole = rates(own.facts)
    no_words = why or f"There is no accepted text in {model}'s language."
    lengths = [
        own.lengths[caption.id] if caption.id in own.lengths else CaptionWords(caption).length
        for caption in contents.captions.values()
        if caption.model == model
    ]
    faults = _faults(model, evidence, grounds, whole["repeated"], limit)
    return ModelRecheck(
        repeated=whole["repeated"],
        covered=whole["covered"],
        unverified=rate_over_clips(word_counts(own.checks, "unverified"), no_words),
        kept=rate_over_clips(word_counts(own.checks, "kept"), no_words),
        gate=Unavailable(why) if is_source else Gate(not faults, faults),
        modes={mode: rates(facts) for mode, facts in _by_mode(own.facts, labels).items()},
        captions=len(lengths),
        median_length=statistics.median(lengths) if lengths else Unavailable("It has no caption."),
        missing_clips=own.missing_clips,
        left_out=own.left_out,
        sources=[] if is_source else grounds.sources,
        hits=own.hits,
    )


def _faults(
    model: str,
    evidence: Mapping[str, TriedModel],
    grounds: Grounds,
    repeated: Share,
    limit: float | None,
) -> list[GateFault]:
    """Why a model fails the gate: for each check, the first reason that holds."""
    own, first = evidence[model], next(iter(evidence))
    if not (own.facts or any(each.kept.n for each in own.checks)):
        return [GateFault(GateCheck.UNTESTED, f"Nothing tests {model}. {grounds.why_none}".strip())]
    faults = list(gate.nothing_kept(model, own.checks))
    if model != first:
        faults += gate.damage(model, own.checks, evidence[first].checks)
        faults += gate.worse_than_first(model, own.checks, first, evidence[first].checks)
    elif len(evidence) == 1 or not grounds.is_reviewed(model):  # Or else it is the known baseline.
        faults += gate.damage(model, own.checks, [])
    if limit is not None:
        faults += gate.known_error_faults(model, repeated, limit, own.left_out.unjudged)
    by_check: dict[GateCheck, GateFault] = {}
    for fault in faults:
        by_check.setdefault(fault.check, fault)
    return list(by_check.values())


def _counts(facts: Iterable[TriedFact], kind: FactKind) -> ByClip:
    counts: dict[str, Count] = {}
    for fact in facts:
        if fact.kind is kind:
            k, n = counts.get(fact.clip, (0, 0))
            counts[fact.clip] = Count(k + fact.found, n + 1)
    return counts


def _by_mode(facts: Sequence[TriedFact], modes: Iterable[str]) -> dict[str, list[TriedFact]]:
    return {mode: own for mode in modes if (own := [f for f in facts if mode in f.modes])}


def _changes(trying: Trying, grounds: Grounds, labels: Mapping[str, str]) -> list[PairedChange]:
    """One model's reviews mostly measure likeness to it, so only a copy gets a change: none."""
    first, *others = trying.evidence
    clips = grounds.reviewed
    bootstrap = Bootstrap(clips if others else (), seed=0)

    def texts(model: str) -> list[str | None]:
        return [c.content if (c := trying.caption(model, clip)) else None for clip in clips]

    def change_to(model: str) -> PairedChange:
        can_rank = len(grounds.sources) > 1
        if not clips or first in grounds.sources or not (can_rank or texts(first) == texts(model)):
            none = Unavailable(grounds.told(list(trying.evidence)))
            return PairedChange(first, model, none, none, none, none, {})
        old, new = trying.evidence[first], trying.evidence[model]
        both = {fact[:2] for fact in old.facts} & {fact[:2] for fact in new.facts}
        was, now = ([fact for fact in own.facts if fact[:2] in both] for own in (old, new))
        earlier = _by_mode(was, labels)
        return PairedChange(
            first,
            model,
            **_shifts(was, now, bootstrap),
            unverified=shift(
                word_counts(old.checks, "unverified"),
                word_counts(new.checks, "unverified"),
                bootstrap,
            ),
            kept=shift(word_counts(old.checks, "kept"), word_counts(new.checks, "kept"), bootstrap),
            modes={
                mode: _shifts(earlier.get(mode, []), facts, bootstrap)
                for mode, facts in _by_mode(now, labels).items()
            },
        )

    return [change_to(model) for model in others]


def _shifts(
    before: Sequence[TriedFact], after: Sequence[TriedFact], bootstrap: Bootstrap
) -> dict[str, Shift]:
    return {
        name: shift(_counts(before, kind), _counts(after, kind), bootstrap)
        for name, kind in _RATES.items()
    }
