"""The decision and the captions in scope, which the answer and every other figure start from."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace

from capreview.core.model.caption import PassKey
from capreview.report.analysis.choice import Recommendation, recommendation_of
from capreview.report.analysis.sample import Sample, Scope, counted_name, sample_of
from capreview.report.analysis.weak_spots import WeakSpot, weak_spots
from capreview.report.deciding.rule import shares_repaired
from capreview.report.deciding.verdict import StudyVerdict
from capreview.report.habits.phrases import PhraseHabits, habits_of
from capreview.report.running_costs import RunningCosts, running_costs, usages_in
from capreview.store.contents import Contents
from capreview.store.holdings import Entry
from capreview.store.usage import Usages

Decider = Callable[[Contents, Sequence[str], Set[str] | None, str | None, bool], StudyVerdict]
"""Gives the verdict on some models, clips and reviewer, anonymous or not."""


@dataclass(frozen=True, slots=True)
class ReportBasis:
    """What is quick to work out. In an anonymous report, its reviewers are numbered."""

    scope: Scope
    verdict: StudyVerdict
    recommendation: Recommendation
    as_read: Sample
    """The captions in scope as the study has them, for the stamp."""
    whole: Sample
    """The captions that count."""
    sample: Sample
    """Those captions without the models under review."""
    repaired: dict[str, float]
    """Each reviewed model's share repaired."""
    used: dict[str, Usages]
    costs: dict[str, RunningCosts]
    weak_spots: list[WeakSpot]
    disputes: int
    conflicts: int
    carried_over: int
    phrases: dict[str, PhraseHabits] = field(default_factory=dict)
    """The habits of the models that have been asked about."""

    def phrases_of(self, model: str) -> PhraseHabits:
        """A model's habits, which are slow to find and so are found once."""
        if model not in self.phrases:
            self.phrases[model] = habits_of(self.whole.captions_of(model))
        return self.phrases[model]


def report_basis(contents: Contents, scope: Scope, decider: Decider) -> ReportBasis:
    """The basis of the report on a study, or on the part of it that `scope` picks."""
    as_read = sample_of(contents, scope)
    reviewer = scope.reviewer and counted_name(contents, scope.reviewer)
    clips = set(as_read.clips) if scope.tags else None
    verdict = decider(contents, scope.models, clips, reviewer, scope.anonymous)
    whole = as_read.fair(verdict.evidence)
    unsettled, carried_over = _unsettled(contents, whole, scope), _carried(contents, whole, scope)
    if scope.anonymous:
        names = contents.roster.pseudonyms
        whole, scope = whole.renamed(names), replace(scope, reviewer=reviewer and names[reviewer])
    sample, used = whole.far_enough(verdict.decision), usages_in(contents, whole)
    return ReportBasis(
        scope=scope,
        verdict=verdict,
        recommendation=recommendation_of(verdict, whole, sample.under_review),
        as_read=as_read,
        whole=whole,
        sample=sample,
        repaired=shares_repaired(verdict.evidence),
        used=used,
        costs={m: running_costs(contents, m, used.get(m, {})) for m in whole.models},
        weak_spots=weak_spots(sample, contents.tags),
        disputes=sum(contents.standings[key].disputed for key in unsettled),
        conflicts=len(contents.conflicts.intersection(unsettled)),
        carried_over=carried_over,
    )


def _unsettled(contents: Contents, sample: Sample, scope: Scope) -> list[PassKey]:
    """The disputes and conflicts in scope, each once. One reviewer alone has none."""
    clips = set(sample.clips) if scope.reviewer is None else set()
    reviewed = {
        (each.carried_from or caption, which)
        for (caption, which), each in contents.standings.items()
        if _is_within(contents.live[caption], sample, clips)
    }
    return [
        key for key in reviewed if contents.standings[key].disputed or key in contents.conflicts
    ]


def _carried(contents: Contents, sample: Sample, scope: Scope) -> int:
    """How many passes in scope take their review from an identical one."""
    clips, reviewer = set(sample.clips), scope.reviewer and counted_name(contents, scope.reviewer)
    return sum(
        not reviewer or any(saved.reviewer == reviewer for saved in each.verdicts)
        for (caption, _), each in contents.carried.items()
        if _is_within(contents.live[caption], sample, clips)
    )


def _is_within(entry: Entry, sample: Sample, clips: Set[str]) -> bool:
    """Whether a caption is by a model in scope, of one of these clips that it may be judged on."""
    barred = sample.barred.get(entry.model or "", ())
    return entry.model in sample.by_model and entry.clip in clips and entry.clip not in barred
