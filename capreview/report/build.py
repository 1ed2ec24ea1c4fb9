"""Computing a study's report."""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace

from capreview.core.figures.bootstrap import Bootstrap
from capreview.core.figures.rates import Unavailable, rate
from capreview.core.model.caption import Pass, PassKey
from capreview.report.analysis.adjustment import Adjustment, adjustment
from capreview.report.analysis.choice import recommendation_of
from capreview.report.analysis.comparison import compare
from capreview.report.analysis.leaderboard import NO_SHARED_CLIPS, Score, score, shrinkage
from capreview.report.analysis.length import length_of
from capreview.report.analysis.pairs import CORRECT, CRITICAL, MODE, Pair, letter_groups, pairs_on
from capreview.report.analysis.power import power_of
from capreview.report.analysis.profile import profile_of
from capreview.report.analysis.sample import Sample, Scope, counted_name, sample_of
from capreview.report.analysis.weak_spots import WeakSpot, weak_spots
from capreview.report.deciding.rule import shares_repaired
from capreview.report.deciding.verdict import StudyVerdict
from capreview.report.habits.phrases import habits_of
from capreview.report.habits.repaired_by import repaired_by
from capreview.report.habits.timing import timing_of
from capreview.report.running_costs import (
    RunningCosts,
    asked_differently,
    asked_unevenly,
    running_costs,
    usages_in,
)
from capreview.report.sections import SECTIONS
from capreview.report.stamp import stamp_of
from capreview.report.value import Caveats, ModelFigures, Report, Totals
from capreview.store.contents import Contents
from capreview.store.holdings import Entry
from capreview.store.usage import Usages

Decider = Callable[[Contents, Sequence[str], Set[str] | None, str | None, bool], StudyVerdict]
"""Gives the verdict on some models, clips and reviewer, anonymous or not."""


def build_report(contents: Contents, scope: Scope, decider: Decider) -> Report:
    """The report on a study, or on the part of it that `scope` picks."""
    report = _without_figures(contents, scope, decider)
    for section in SECTIONS:
        for figure in section.figures:
            value = figure.measure(report, contents)
            report = replace(report, figures={**report.figures, figure: value})
    return report


def _without_figures(contents: Contents, scope: Scope, decider: Decider) -> Report:
    whole, settings = sample_of(contents, scope), contents.settings
    reviewer = scope.reviewer and counted_name(contents, scope.reviewer)
    clips = set(whole.clips) if scope.tags else None
    verdict = decider(contents, scope.models, clips, reviewer, scope.anonymous)
    stamp, whole = stamp_of(contents, whole, scope), whole.fair(verdict.evidence)
    unsettled = _unsettled(contents, whole, scope)
    disputes = sum(contents.standings[key].disputed for key in unsettled)
    carried_over = _carried_over(contents, whole, scope)
    if scope.anonymous:
        names = contents.roster.pseudonyms
        whole, scope = whole.renamed(names), replace(scope, reviewer=reviewer and names[reviewer])
        stamp = stamp.renamed(names)
    sample = whole.far_enough(verdict.decision)
    recommendation = recommendation_of(verdict, whole, sample.under_review)
    repaired = shares_repaired(verdict.evidence)
    pairs, adjusted = pairs_on(sample, [CORRECT])[CORRECT], adjustment(sample)
    by_mode = pairs_on(sample, [MODE + mode for mode in sample.modes])
    spots = weak_spots(sample, contents.tags)
    two = next((each for each in (whole, sample) if len(each.models) == 2), None)
    used = usages_in(contents, whole)
    costs = {m: running_costs(contents, m, used.get(m, {})) for m in whole.models}
    caveats = _caveats(contents, sample, adjusted, used, verdict, scope)
    return Report(
        study=contents.file.path.name,
        title=settings.title or contents.file.path.stem,
        description=settings.description,
        recommendation=recommendation,
        made_up=settings.made_up,
        provisional=disputes > 0,
        scope=scope,
        totals=Totals(
            clips=len(whole.clips),
            shared_clips=len(sample.shared),
            reviewed=len(whole.judged),
            rejected=sum(not j.accepted for j in whole.judged),
            disputes=disputes,
            conflicts=len(contents.conflicts.intersection(unsettled)),
            failures=len(whole.failures),
            carried_over=carried_over,
        ),
        caveats=caveats,
        models=_models(verdict, repaired, costs, whole, sample, pairs, adjusted, spots, caveats),
        pooled=score(sample, None, repaired),
        pairs=pairs,
        critical_pairs=pairs_on(sample, [CRITICAL])[CRITICAL],
        mode_pairs={mode: by_mode[MODE + mode] for mode in sample.modes},
        comparison=compare(two, recommendation, verdict.evidence)
        if two
        else Unavailable("A comparison by failure mode is of exactly two models."),
        labels={mode.id: mode.label for mode in settings.modes},
        definitions={mode.id: mode.definition for mode in settings.modes},
        power=power_of(pairs) if pairs else _unpaired(sample),
        weak_spots=spots,
        stamp=stamp,
        sample=sample,
        whole=whole,
        verdict=verdict,
        tags=contents.tags,
        bootstrap=Bootstrap((j.clip for j in sample.judged), scope.seed),
        figures={},
    )


def _models(
    verdict: StudyVerdict,
    repaired: dict[str, float],
    costs: dict[str, RunningCosts],
    whole: Sample,
    sample: Sample,
    pairs: list[Pair],
    adjusted: Adjustment,
    spots: list[WeakSpot],
    caveats: Caveats,
) -> dict[str, ModelFigures]:
    """Each model's figures, in the ranking's order.

    A model under review is scored on the shared clips that it has reached, and moves no other.
    """
    evidence, decision = verdict.evidence, verdict.decision
    scores = {model: score(sample, model, repaired) for model in sample.models}
    paired = {model for pair in pairs for model in (pair.a, pair.b)}
    groups = letter_groups(sorted(paired, key=lambda model: _place(model, scores[model])), pairs)
    for model in sample.under_review:
        beside = replace(whole.only([*sample.models, model]), spared=sample.spared)
        scores[model] = score(beside, model, repaired)

    def figures(model: str) -> ModelFigures:
        behind, own = model in sample.under_review, whole.captions_of(model)
        apart = Unavailable(f"{model} is under review.") if behind else _unpaired(sample)
        row = evidence.models.index(model)
        done, due = int(evidence.reviewed[row].sum()), int(evidence.captioned[row].sum())
        return ModelFigures(
            score=scores[model],
            group=groups.get(model, apart),
            adjusted=adjusted.models.get(model, apart),
            phrases=habits_of(own),
            timing=timing_of(own, model, own_times=model not in caveats.each_window),
            repaired_by=repaired_by(evidence, whole, model, scores[model].repaired),
            repair_profile=profile_of(own, model),
            length=length_of(own, model, whole.modes),
            state=decision.states[model],
            counted=decision.counted[model],
            under_review=behind,
            reviewed=rate(done, due) or Unavailable(f"{model} has no caption to review."),
            failures=[
                {"clip": j.clip, "reason": j.failed} for j in whole.results_of(model) if j.failed
            ],
            weak_on=[{"tag": s.tag, "level": s.level} for s in spots if s.model == model],
            costs=costs[model],
        )

    return {model: figures(model) for model in decision.ranking}


def _caveats(
    contents: Contents,
    sample: Sample,
    adjusted: Adjustment,
    used: dict[str, Usages],
    verdict: StudyVerdict,
    scope: Scope,
) -> Caveats:
    late, helped = contents.noted("after_windows"), contents.noted("camera_lane")
    judged = sample.judged
    return Caveats(
        ties=sum(j.tied for j in judged),
        blind=sum(entry.model is None for entry in contents.live.values()),
        overviews_after_windows=sum(
            j.has_both_passes and j.passes[Pass.OVERVIEW].counted.revision in late for j in judged
        ),
        camera_lane=contents.settings.camera_lane,
        passes_with_camera_lane=sum(
            each.counted.revision in helped for j in judged for each in j.passes.values()
        ),
        shrinkage=shrinkage(sample),
        unadjusted_reviewers=adjusted.left_out,
        asked_differently=asked_differently(contents, sample, used),
        asked_unevenly=asked_unevenly(used),
        each_window=[m for m, own in used.items() if any(a.each_window for a, _ in own.values())],
        trained_on=verdict.evidence.trained_on,
        checkpoints=[]
        if scope.models
        else [m for m in contents.lineage.bases if m not in verdict.evidence.models],
    )


def _unpaired(sample: Sample) -> Unavailable:
    several = len(sample.models) > 1
    return Unavailable(NO_SHARED_CLIPS if several else "Comparing takes two or more models.")


def _place(model: str, own: Score) -> tuple[float, float, str]:
    first, second = (-each.rate if each else 1 for each in (own.correct, own.correct_all))
    return first, second, model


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


def _carried_over(contents: Contents, sample: Sample, scope: Scope) -> int:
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
