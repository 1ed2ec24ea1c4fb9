"""Whether BLEU-4, CIDEr-D or a recheck can tell accepted captions from the rest."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from capreview.core.edits.counting import token_count
from capreview.core.figures.bootstrap import Bootstrap, Floats
from capreview.core.figures.rates import Interval, Number, Unavailable
from capreview.core.figures.shape import PRIVATE
from capreview.core.model.identity import digest
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.sample import Sample
from capreview.scoring.overlap.bleu import sentence_bleu
from capreview.scoring.overlap.cider import cider_d
from capreview.scoring.recheck.passages import Passages
from capreview.scoring.recheck.trials import ClipFacts, Untried, sources_by_clip

ENOUGH_TRIALS = 3000
"""How many times the audit tries a caption on a fact. More would outlast the rest of the report."""


@dataclass(frozen=True, slots=True)
class Metric:
    """How well one metric tells accepted captions from rejected, and how it ranks models."""

    auc: Number
    auc_interval: Interval | Unavailable
    means: dict[str, float]
    ranking: list[str]
    """The models, best first, as this metric would have them."""
    flattered: list[Judged] = field(metadata=PRIVATE)
    """The rejected captions, from the highest score down."""


@dataclass(frozen=True, slots=True)
class Audit:
    """The metric audit: each metric, and the references and captions that the first two had."""

    bleu4: Metric
    cider: Metric
    recheck: Metric
    recheck_clips: int
    """How many clips the recheck was audited on."""
    references: str
    """`imported` or `other models`."""
    captions: int
    median_tokens: dict[str, Number]


def audit(sample: Sample, imported: Mapping[str, list[str]], bootstrap: Bootstrap) -> Audit:
    """Score each caption against imported references, or else the other models' texts."""
    has_truth = any(j.clip in imported for j in sample.judged)
    on_clip = defaultdict(list)
    for each in sample.everything:
        on_clip[each.clip].append(each)

    def references(judged: Judged) -> list[str]:
        if has_truth:
            return imported.get(judged.clip, [])
        # Never its own correction, which would give the answer away.
        others = (j.standing_text for j in on_clip[judged.clip] if j.model != judged.model)
        return [text for text in others if text.strip()]

    scored = {j: own for j in sample.judged if (own := references(j))}
    texts = [j.caption.summary for j in scored]
    lengths = {
        verdict: [token_count(j.caption.summary) for j in scored if j.accepted is accepted]
        for verdict, accepted in (("accepted", True), ("rejected", False))
    }
    return Audit(
        _metric(list(scored), sentence_bleu(texts, list(scored.values())), bootstrap),
        _metric(list(scored), cider_d(texts, list(scored.values())), bootstrap),
        *_recheck(sample, bootstrap),
        "imported" if has_truth else "other models",
        len(scored),
        {
            verdict: statistics.median(own) if own else _why_no_auc(len(scored))
            for verdict, own in lengths.items()
        },
    )


def _recheck(sample: Sample, bootstrap: Bootstrap) -> tuple[Metric, int]:
    """The audit of the recheck, and the number of clips that it covers.

    A caption's score is the share of other models' facts that it gets right.
    """
    reviewed = ((j.caption, each) for j in sample.everything for each in j.passes.values())
    on_clip = defaultdict(list)
    for judged in sample.judged:
        on_clip[judged.clip].append(judged)
    scores, trials, by_clip = {}, 0, sources_by_clip(reviewed)
    for clip in sorted(on_clip, key=digest):
        if trials >= ENOUGH_TRIALS:
            break
        known = ClipFacts(by_clip.pop(clip, []))  # So that one clip's sentences are held at a time.
        for judged in on_clip[clip]:
            if (passed := _facts_passed(judged, known)) is not None:
                # With no fact against it a caption passes, so errors that nobody knew of count too.
                scores[judged] = statistics.fmean(passed) if passed else 1.0
                trials += len(passed)
    if not trials:
        why = Unavailable("Auditing the recheck needs corrections of another model on one clip.")
        return Metric(why, why, {}, [], []), 0
    return _metric(list(scores), list(scores.values()), bootstrap), len({j.clip for j in scores})


def _facts_passed(judged: Judged, known: ClipFacts) -> list[bool] | None:
    """Whether the caption passes each fact from other models, or None if none was reviewed."""
    # A review that was carried over is this caption's own, and would give the answer away.
    lenders = {each.carried_from for each in judged.passes.values()}
    sources = [each for each in known.others_than(judged.model) if each.caption.id not in lenders]
    text = Passages(judged.caption.originals(judged.caption.passes[0]))
    return [t.passed for t in known.by_words(text, sources, Untried())] if sources else None


def _why_no_auc(scored: int) -> Unavailable:
    return Unavailable(
        "The metric audit needs both accepted and rejected captions."
        if scored
        else "The metric audit needs references: import some, or review two models on one clip."
    )


def _metric(judged: list[Judged], scores: Sequence[float], bootstrap: Bootstrap) -> Metric:
    by_model = defaultdict(list)
    for each, value in zip(judged, scores, strict=True):
        by_model[each.model].append(value)
    means = {model: statistics.fmean(values) for model, values in sorted(by_model.items())}
    ranking = sorted(means, key=lambda model: -means[model])
    if len({j.accepted for j in judged}) < 2:
        return Metric(_why_no_auc(len(judged)), _why_no_auc(len(judged)), means, ranking, [])
    order = np.argsort(scores, kind="stable")
    flattered = [judged[place] for place in order[::-1] if not judged[place].accepted]
    ranked, accepted = np.round(scores, 12)[order], np.array([j.accepted for j in judged])[order]
    clips = [j.clip for j in judged]
    places = bootstrap.places(clips)[order]
    # For each accepted caption, how many rejected ones score less, and how many no more.
    less = np.searchsorted(ranked[~accepted], ranked[accepted], "left")
    no_more = np.searchsorted(ranked[~accepted], ranked[accepted], "right")

    def auc(drawn: Floats) -> Floats:
        """The chance that an accepted caption outscores a rejected one, a tie counting half."""
        good, bad = (drawn.take(places[kind], axis=1) for kind in (accepted, ~accepted))
        up_to = np.pad(bad.cumsum(axis=1), [(0, 0), (1, 0)])
        beaten = (up_to.take(less, axis=1) + up_to.take(no_more, axis=1)) / 2
        return np.asarray((good * beaten).sum(axis=1) / (good.sum(axis=1) * up_to[:, -1]))

    as_it_is = float(auc(np.ones((1, places.max() + 1)))[0])
    return Metric(as_it_is, bootstrap.interval(clips, auc), means, ranking, flattered)
