"""Computing a study's report."""

from collections.abc import Container, Mapping
from dataclasses import replace

from capreview.core.figures.bootstrap import Bootstrap
from capreview.core.figures.rates import Unavailable, rate
from capreview.core.model.caption import Pass
from capreview.report.analysis.adjustment import Adjustment, adjustment
from capreview.report.analysis.comparison import compare
from capreview.report.analysis.leaderboard import NO_SHARED_CLIPS, Score, score, shrinkage
from capreview.report.analysis.length import length_of
from capreview.report.analysis.pairs import CORRECT, CRITICAL, MODE, Pair, letter_groups, pairs_on
from capreview.report.analysis.power import power_of
from capreview.report.analysis.profile import profile_of
from capreview.report.analysis.sample import Sample, Scope
from capreview.report.answer.page import answer_of
from capreview.report.basis import Decider, ReportBasis, report_basis
from capreview.report.deciding.verdict import StudyVerdict
from capreview.report.habits.repaired_by import repaired_by
from capreview.report.habits.timing import timing_of
from capreview.report.running_costs import (
    asked_differently,
    asked_unevenly,
    timed_for_them,
)
from capreview.report.sections import SECTIONS
from capreview.report.stamp import stamp_of
from capreview.report.value import Caveats, ModelFigures, Report, Totals
from capreview.store.contents import Contents
from capreview.store.usage import Usages


def build_report(
    contents: Contents,
    scope: Scope,
    decider: Decider,
    filmed: Container[str] = (),
    anonymous: Report | None = None,
) -> Report:
    """The report on a study, or on the part that `scope` picks. Its cases favour `filmed` clips.

    If the `anonymous` report on that part is at hand, the slow figures that name nobody are taken
    from it, with their cases. Nothing goes the other way, where a name could leak.
    """
    report = _without_figures(contents, scope, decider, filmed, anonymous)
    for section in SECTIONS:
        for figure in section.figures:
            if anonymous and figure.names_nobody:
                value = anonymous[figure]
            else:
                value = figure.measure(report, contents)
            report = replace(report, figures={**report.figures, figure: value})
    return report


def _without_figures(
    contents: Contents,
    scope: Scope,
    decider: Decider,
    filmed: Container[str],
    anonymous: Report | None,
) -> Report:
    basis, settings = report_basis(contents, scope, decider), contents.settings
    known = anonymous.models if anonymous else {}
    basis.phrases.update((model, own.phrases) for model, own in known.items())
    stamp, scope = stamp_of(contents, basis.as_read, scope), basis.scope
    if scope.anonymous:
        stamp = stamp.renamed(contents.roster.pseudonyms)
    verdict, recommendation = basis.verdict, basis.recommendation
    whole, sample, answer = basis.whole, basis.sample, answer_of(contents, basis, filmed)
    pairs, adjusted = pairs_on(sample, [CORRECT])[CORRECT], adjustment(sample)
    by_mode = pairs_on(sample, [MODE + mode for mode in sample.modes])
    two = next((each for each in (whole, sample) if len(each.models) == 2), None)
    caveats = _caveats(contents, sample, adjusted, basis.used, verdict, scope)
    return Report(
        study=contents.file.path.name,
        title=answer.title,
        currency=settings.currency,
        description=settings.description,
        recommendation=recommendation,
        made_up=settings.made_up,
        provisional=basis.disputes > 0,
        scope=scope,
        totals=Totals(
            clips=len(whole.clips),
            shared_clips=len(sample.shared),
            reviewed=len(whole.judged),
            rejected=sum(not j.accepted for j in whole.judged),
            disputes=basis.disputes,
            conflicts=basis.conflicts,
            failures=len(whole.failures),
            carried_over=basis.carried_over,
        ),
        caveats=caveats,
        models=_models(basis, pairs, adjusted, caveats, known),
        pooled=score(sample, None, basis.repaired),
        pairs=pairs,
        critical_pairs=pairs_on(sample, [CRITICAL])[CRITICAL],
        mode_pairs={mode: by_mode[MODE + mode] for mode in sample.modes},
        comparison=compare(two, recommendation, verdict.evidence)
        if two
        else Unavailable("A comparison by failure mode is of exactly two models."),
        labels={mode.id: mode.label for mode in settings.modes},
        defined_modes=settings.modes,
        power=power_of(pairs) if pairs else _unpaired(sample),
        weak_spots=basis.weak_spots,
        stamp=stamp,
        answer=answer,
        sample=sample,
        whole=whole,
        verdict=verdict,
        tags=contents.tags,
        bootstrap=Bootstrap((j.clip for j in sample.judged), scope.seed),
        figures={},
    )


def _models(
    basis: ReportBasis,
    pairs: list[Pair],
    adjusted: Adjustment,
    caveats: Caveats,
    known: Mapping[str, ModelFigures],
) -> dict[str, ModelFigures]:
    """Each model's figures, in the ranking's order.

    A model under review is scored on the shared clips that it has reached, and moves no other.
    """
    evidence, decision = basis.verdict.evidence, basis.verdict.decision
    whole, sample, repaired = basis.whole, basis.sample, basis.repaired
    scores = {model: score(sample, model, repaired) for model in sample.models}
    paired = {model for pair in pairs for model in (pair.a, pair.b)}
    groups = letter_groups(sorted(paired, key=lambda model: _place(model, scores[model])), pairs)
    for model in sample.under_review:
        beside = replace(whole.only([*sample.models, model]), spared=sample.spared)
        scores[model] = score(beside, model, repaired)

    def figures(model: str) -> ModelFigures:
        behind, own = model in sample.under_review, whole.captions_of(model)
        apart = Unavailable(f"{model} is under review.") if behind else _unpaired(sample)
        group, rate_adjusted = groups.get(model, apart), adjusted.models.get(model, apart)
        weak_on = [{"tag": s.tag, "level": s.level} for s in basis.weak_spots if s.model == model]
        if model in known:  # Only these three depend on who reviewed.
            return replace(known[model], group=group, adjusted=rate_adjusted, weak_on=weak_on)
        row = evidence.models.index(model)
        done, due = int(evidence.reviewed[row].sum()), int(evidence.captioned[row].sum())
        return ModelFigures(
            score=scores[model],
            group=group,
            adjusted=rate_adjusted,
            phrases=basis.phrases_of(model),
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
            weak_on=weak_on,
            costs=basis.costs[model],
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
        each_window=timed_for_them(used),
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
