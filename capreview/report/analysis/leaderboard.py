"""How often each model is right, how badly it is wrong, and in what way."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from capreview.core.edits.measure import Severity
from capreview.core.figures.rates import Number, Share, Unavailable, rate, share_or
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.sample import Sample

WEIGHTS = (Severity.MINOR, Severity.MODERATE, Severity.CRITICAL)
NO_SHARED_CLIPS = "No clip is reviewed for every model. Compare some of them with --models."


@dataclass(frozen=True, slots=True)
class Score:
    """The rates of one model, or of all pooled, as docs/method.md defines them."""

    correct: Share
    correct_all: Share
    correct_ties_accepted: Share
    correct_missing_rejected: Share
    coverage: Share
    """Of the clips on which any model is reviewed."""
    clean: Share
    repaired: Number
    """The share of a caption's words that had to be changed, as the decision counts it."""
    failed: Share
    """Of the captions and failures together, reviewed or not."""
    critical: Share
    severity: dict[str, Share]
    hidden: Share
    modes: dict[str, Share]
    modes_if_rejected: dict[str, Share]
    """As the article counts: a mode inside an accepted caption is passed over."""


@dataclass(frozen=True, slots=True)
class Shrinkage:
    """How many clips the other models would share if this one were left out."""

    model: str
    shared_without: int


def score(sample: Sample, model: str | None, repaired: Mapping[str, float]) -> Score:
    """One model's rates, or with no model, those of them all pooled. `repaired` is by model."""
    models = [model] if model else sample.models
    own = [*sample.judged, *sample.failures] if model is None else sample.results_of(model)
    captions, finished = [j for j in own if not j.failed], [j for j in own if j.finished]
    waiting = sum(len(sample.waiting.get(m, ())) for m in models)
    whose = "" if model is None else f" by {model}"
    none = f"No caption{whose} is reviewed yet."
    shared = set(sample.shared)
    on_shared = [j for j in own if j.clip in shared]
    unshared = NO_SHARED_CLIPS if own else none
    unfinished = f"No caption{whose} has all its passes done." if own else none
    clips = {clip for results in sample.by_model.values() for clip in results}
    possible = sum(len(clips.difference(sample.barred.get(m, ()))) for m in models)
    due = possible - sum(len(clips.intersection(sample.spared.get(m, ()))) for m in models)
    known = [m for m in models if m in repaired]
    sizes = [max(1, len(sample.by_model[m])) for m in known]
    severity: dict[str, Share] = {
        weight: share_or(none, (j.severity is weight for j in own)) for weight in WEIGHTS
    }
    return Score(
        correct=share_or(unshared, (j.accepted for j in on_shared)),
        correct_all=share_or(none, (j.accepted for j in own)),
        correct_ties_accepted=share_or(unshared, (j.accepted or j.tied for j in on_shared)),
        correct_missing_rejected=rate(sum(j.accepted for j in own), due if own else 0)
        or Unavailable(none),
        coverage=rate(len(own), possible) or Unavailable(none),
        clean=share_or(unfinished, (j.clean for j in finished)),
        repaired=fmean([repaired[m] for m in known], sizes) if known else Unavailable(unfinished),
        failed=rate(len(own) - len(captions), len(own) + waiting) or Unavailable(none),
        critical=severity[Severity.CRITICAL],
        severity=severity,
        hidden=share_or(
            f"No caption{whose} has an accepted overview and reviewed windows." if own else none,
            (not j.clean for j in own if could_hide(j)),
        ),
        modes={mode: share_or(none, (mode in j.modes for j in captions)) for mode in sample.modes},
        modes_if_rejected={
            mode: share_or(none, (mode in j.modes and not j.accepted for j in captions))
            for mode in sample.modes
        },
    )


def could_hide(judged: Judged) -> bool:
    """Whether its overview was accepted and its windows reviewed, so a failure could hide."""
    return judged.has_both_passes and judged.accepted


def shrinkage(sample: Sample) -> list[Shrinkage]:
    """The models without which the others would share more clips, the worst first."""
    others = {m: [other for other in sample.models if other != m] for m in sample.models}
    found = [
        Shrinkage(m, len(sample.shared_by(rest)))
        for m, rest in others.items()
        if rest and not sample.spared.get(m)
    ]
    gains = [each for each in found if each.shared_without > len(sample.shared)]
    return sorted(gains, key=lambda each: -each.shared_without)
