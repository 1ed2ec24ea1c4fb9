"""A recheck of some models: their rates, the changes between them, and every hit."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.collector import collector_paused
from capreview.core.edits.tokens import tokens
from capreview.core.figures.bootstrap import Bootstrap
from capreview.core.figures.rates import Number, Share, Unavailable
from capreview.core.figures.shape import PRIVATE
from capreview.core.model.caption import Caption
from capreview.scoring.recheck.estimates import RateShift, rate_over_clips, shift
from capreview.scoring.recheck.facts import FactKind
from capreview.scoring.recheck.hits import RecheckHit, hit_of
from capreview.scoring.recheck.judging import Questioning, by_judge
from capreview.scoring.recheck.trials import ClipFacts, Trial, Untried, sources_by_clip, whole_text
from capreview.store.contents import Contents

if TYPE_CHECKING:
    from capreview.servers.judge import Judge


@dataclass(frozen=True, slots=True)
class ModelRecheck:
    """How one model did on the facts that other models' corrections showed."""

    repeated: Share
    covered: Share
    modes: dict[str, dict[str, Share]]
    """`repeated` and `covered` again, for each mode that has a fact."""
    captions: int
    median_length: Number
    """A caption's median number of tokens, in the overview and windows together."""
    missing_clips: list[str]
    """The clips that have facts, and no caption by this model."""
    left_out: Untried
    sources: list[str]
    """The models whose corrections it was tried on."""
    hits: list[RecheckHit]


@dataclass(frozen=True, slots=True)
class PairedChange:
    """From the first model that was named to another."""

    before: str
    after: str
    repeated: RateShift | Unavailable
    covered: RateShift | Unavailable
    modes: dict[str, dict[str, RateShift | Unavailable]]


@dataclass(frozen=True, slots=True)
class Recheck:
    """All that `capreview recheck` finds."""

    method: str
    """`words` or `judge`."""
    models: dict[str, ModelRecheck]
    changes: list[PairedChange]
    labels: Mapping[str, str] = field(metadata=PRIVATE)
    """Each failure mode's label, by its id."""
    questioning: Questioning | None = field(metadata=PRIVATE)
    estimate: bool = True


_RATES = {"repeated": FactKind.ERROR, "covered": FactKind.OMISSION}


def recheck(
    contents: Contents, names: Sequence[str], paths: Mapping[str, Path], judge: Judge | None = None
) -> Recheck:
    """Try every caption of these models, reviewed or not. Refuses a model that the study lacks."""
    models = list(dict.fromkeys(names))
    for model in models:
        contents.require_model(model)
    with collector_paused():
        standings = contents.standings
        sources = sources_by_clip(
            (caption, standings[caption.id, which])
            for caption in contents.captions.values()
            for which in caption.passes
            if (caption.id, which) in standings
        )
        clips = {clip: ClipFacts(own) for clip, own in sources.items()}
        captions = [caption for caption in contents.captions.values() if caption.model in models]
        tried = [caption for caption in captions if caption.clip in clips]
        left_out = {model: Untried() for model in models}
        trials, questioning = (
            by_judge(judge, tried, clips, left_out)
            if judge
            else (_by_words(tried, clips, left_out), None)
        )
        labels = {mode.id: mode.label for mode in contents.settings.modes}
        results = {}
        for model in models:
            own, its = trials[model], [caption for caption in captions if caption.model == model]
            lacking = clips.keys() - {caption.clip for caption in its}
            rates = _rates(model, own)
            hits = [hit_of(t.sighting, contents, paths) for t in own if t.sighting]
            results[model] = ModelRecheck(
                repeated=rates["repeated"],
                covered=rates["covered"],
                modes={m: _rates(model, _of_mode(own, m)) for m in _modes(own, labels)},
                captions=len(its),
                median_length=_median_length(its),
                missing_clips=sorted(c for c in lacking if _has_facts_for(model, clips[c])),
                left_out=left_out[model],
                sources=sorted(
                    {c.source.caption.model or "" for t in own for c in t.fact.corrections}
                    - {model}
                ),
                hits=sorted(hits, key=lambda hit: hit.kind != "repeated"),
            )
    changes = _changes(models, trials, labels, sorted(clips)) if models[1:] else []
    return Recheck("judge" if judge else "words", results, changes, labels, questioning)


def _by_words(
    captions: Sequence[Caption], clips: Mapping[str, ClipFacts], left_out: Mapping[str, Untried]
) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = defaultdict(list)
    for caption in captions:
        known, model = clips[caption.clip], caption.model or ""
        trials[model] += known.by_words(
            whole_text(caption), known.others_than(model), left_out[model]
        )
    return trials


def _has_facts_for(model: str, known: ClipFacts) -> bool:
    return any(known.known_from(known.others_than(model), Untried()))


def _of_kind(trials: Sequence[Trial], kind: FactKind) -> list[Trial]:
    return [trial for trial in trials if trial.fact.kind is kind]


def _of_mode(trials: Sequence[Trial], mode: str) -> list[Trial]:
    return [trial for trial in trials if mode in trial.modes]


def _modes(trials: Sequence[Trial], labels: Mapping[str, str]) -> list[str]:
    return [mode for mode in labels if _of_mode(trials, mode)]


def _rates(model: str, trials: Sequence[Trial]) -> dict[str, Share]:
    return {
        name: rate_over_clips(
            _of_kind(trials, kind), f"No other model's corrections give {model} an {kind} to test."
        )
        for name, kind in _RATES.items()
    }


def _median_length(captions: Sequence[Caption]) -> Number:
    lengths = [sum(len(tokens(w.text)) for w in whole_text(each).windows) for each in captions]
    return statistics.median(lengths) if lengths else Unavailable("It has no caption.")


def _changes(
    models: Sequence[str],
    trials: Mapping[str, list[Trial]],
    labels: Mapping[str, str],
    clips: Sequence[str],
) -> list[PairedChange]:
    bootstrap, first = Bootstrap(clips, seed=0), trials[models[0]]

    def shifts(old: list[Trial], new: list[Trial]) -> dict[str, RateShift | Unavailable]:
        return {name: shift(_of_kind(old, kind), new, bootstrap) for name, kind in _RATES.items()}

    def change_to(model: str) -> PairedChange:
        new = trials[model]
        by_mode = {m: shifts(_of_mode(first, m), _of_mode(new, m)) for m in _modes(new, labels)}
        whole = shifts(first, new)
        return PairedChange(models[0], model, whole["repeated"], whole["covered"], by_mode)

    return [change_to(model) for model in models[1:]]
