"""How far reviewers agree with one another. Rulings play no part."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from capreview.core.figures.bootstrap import Bootstrap
from capreview.core.figures.kappa import cohens_kappa, kappa_counts, kappa_of_sums
from capreview.core.figures.rates import Interval, Number, Share, Unavailable, share_or
from capreview.core.figures.shape import FLAT
from capreview.core.model.caption import Pass
from capreview.core.model.modes import SEGMENTATION
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.missed import missed
from capreview.report.analysis.sample import Sample

ANSWERS = (True, False)
Unit = tuple[str, Sequence[bool]]
"""A clip, and what each reviewer said of one caption of it, in the order of their names."""


@dataclass(frozen=True, slots=True)
class AgreementScores:
    """How far reviewers agree on one question that is answered yes or no."""

    kappa: Number
    kappa_interval: Interval | Unavailable
    alpha: Number
    pairs: int
    same: Share


@dataclass(frozen=True, slots=True)
class ReviewerPair:
    """How far two named reviewers agree on verdicts."""

    a: str
    b: str
    scores: AgreementScores = field(metadata=FLAT)


@dataclass(frozen=True, slots=True)
class Agreement:
    """Agreement on verdicts and on windows, and by pair of reviewers and by failure mode."""

    scores: AgreementScores = field(metadata=FLAT)
    """Agreement on the captions' verdicts."""
    windows: AgreementScores
    by_reviewers: list[ReviewerPair]
    by_mode: dict[str, AgreementScores]
    missed: Share
    """The share of one reviewer's fixes that another did not make."""


def agreement(sample: Sample, bootstrap: Bootstrap) -> Agreement:
    """How far the sample's reviewers agree, wherever two of them did the same pass."""
    by_pair: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    judged = _each_review_once(sample.judged)
    with_verdict = [j for j in judged if j.caption.passes[0] in j.passes]
    for j in with_verdict:
        for a, b in combinations(j.verdict.verdicts, 2):
            by_pair[a.reviewer, b.reviewer].append((j.clip, (a.accepted, b.accepted)))
    verdicts = [(j.clip, [v.accepted for v in j.verdict.verdicts]) for j in with_verdict]
    with_windows = [j for j in judged if Pass.WINDOWS in j.passes]
    windows = [
        (j.clip, [v.accepted for v in j.passes[Pass.WINDOWS].verdicts]) for j in with_windows
    ]
    named = {j: _modes_named(j) for j in judged}

    def on_mode(mode: str) -> Iterable[Unit]:
        able = with_windows if mode == SEGMENTATION else judged
        return ((j.clip, [mode in modes for modes in named[j]]) for j in able)

    return Agreement(
        agreement_scores(verdicts, bootstrap),
        agreement_scores(windows, bootstrap),
        [
            ReviewerPair(*pair, agreement_scores(units, bootstrap))
            for pair, units in sorted(by_pair.items())
        ],
        {mode: agreement_scores(on_mode(mode), bootstrap) for mode in sample.modes},
        missed(judged),
    )


def agreement_scores(units: Iterable[Unit], bootstrap: Bootstrap) -> AgreementScores:
    """Cohen's κ and Krippendorff's α, over the units that two or more reviewers answered."""
    doubled = [(clip, said) for clip, said in units if len(said) > 1]
    pairs = [pair for _, said in doubled for pair in combinations(said, 2)]
    clips = [clip for clip, said in doubled for _ in combinations(said, 2)]
    none = "Agreement needs a pass that two reviewers have done."
    same = share_or(none, (a == b for a, b in pairs))
    kappa = cohens_kappa(pairs, ANSWERS)
    if kappa is None:
        why = Unavailable("Where every answer is alike, κ and α are undefined." if pairs else none)
        return AgreementScores(why, why, why, len(pairs), same)
    interval = bootstrap.of_sums(clips, kappa_counts(pairs, ANSWERS), kappa_of_sums)
    return AgreementScores(kappa, interval, _alpha(doubled), len(pairs), same)


def _each_review_once(judged: Sequence[Judged]) -> list[Judged]:
    """The captions without their carried-over passes, so that no review counts twice.

    Where the original of a review is out of scope, one of its copies stays.
    """
    met = {(j.caption.id, which) for j in judged for which in j.passes}
    found = []
    for j in judged:
        passes = dict(j.passes)
        for which, each in j.passes.items():
            if each.carried_from:
                if (each.carried_from, which) in met:
                    del passes[which]
                met.add((each.carried_from, which))
        if passes:
            found.append(j if len(passes) == len(j.passes) else replace(j, passes=passes))
    return found


def _modes_named(judged: Judged) -> list[set[str]]:
    """The modes that each reviewer named, for the reviewers who did every reviewed pass."""
    found: dict[str, list[frozenset[str]]] = defaultdict(list)
    for each in judged.passes.values():
        for saved in each.verdicts:
            found[saved.reviewer].append(saved.modes)
    return [set[str]().union(*own) for own in found.values() if len(own) == len(judged.passes)]


def _alpha(units: Sequence[Unit]) -> float:
    """Krippendorff's α for nominal data with two values."""
    total, yes = sum(len(said) for _, said in units), sum(sum(said) for _, said in units)
    clashes = sum(sum(s) * (len(s) - sum(s)) / (len(s) - 1) for _, s in units)
    return 1 - (total - 1) * clashes / (yes * (total - yes))
