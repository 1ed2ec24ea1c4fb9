"""Computing a study's report."""

from collections.abc import Iterator
from dataclasses import replace

from capreview.analysis.adjustment import adjustment
from capreview.analysis.comparison import compare
from capreview.analysis.leaderboard import NO_SHARED_CLIPS, Score, score, shrinkage
from capreview.analysis.pairs import CORRECT, CRITICAL, MODE, letter_groups, pairs_on
from capreview.analysis.power import power_of
from capreview.analysis.profile import profile_of
from capreview.analysis.sample import Sample, Scope, sample_of
from capreview.figures.bootstrap import Bootstrap
from capreview.figures.rates import Unavailable
from capreview.model.caption import Pass
from capreview.report.sections import SECTIONS
from capreview.report.stamp import stamp_of
from capreview.report.value import Caveats, ModelFigures, Report, Totals
from capreview.store.contents import Contents


def build_report(contents: Contents, scope: Scope) -> Report:
    """The report on a study, or on the part of it that `scope` picks."""
    report = _without_figures(contents, scope)
    for section in SECTIONS:
        for figure in section.figures:
            value = figure.measure(report, contents)
            report = replace(report, figures={**report.figures, figure: value})
    return report


def _without_figures(contents: Contents, scope: Scope) -> Report:
    sample = sample_of(contents, scope)
    judged, bootstrap = sample.judged, Bootstrap((j.clip for j in sample.judged), scope.seed)
    pairs, adjusted = pairs_on(sample, [CORRECT])[CORRECT], adjustment(sample)
    unpaired = Unavailable(
        NO_SHARED_CLIPS if len(sample.models) > 1 else "Comparing takes two or more models."
    )
    scores = {model: score(sample, model) for model in sample.models}
    best_first = sorted(scores, key=lambda model: _place(model, scores[model]))
    groups = letter_groups(best_first, pairs)
    by_mode = pairs_on(sample, [MODE + mode for mode in sample.modes])
    disputes = sum(1 for _ in _disputes(contents, sample, scope))
    late = contents.noted("after_windows")
    helped = contents.noted("camera_lane")
    return Report(
        study=contents.file.path.name,
        made_up=contents.settings.made_up,
        provisional=disputes > 0,
        scope=scope,
        totals=Totals(
            clips=len(sample.clips),
            shared_clips=len(sample.shared),
            reviewed=len(judged),
            rejected=sum(not j.accepted for j in judged),
            disputes=disputes,
        ),
        caveats=Caveats(
            ties=sum(j.verdict.tied for j in judged),
            blind=sum(entry.model is None for entry in contents.live.values()),
            overviews_after_windows=sum(
                j.has_both_passes and j.passes[Pass.OVERVIEW].counted.revision in late
                for j in judged
            ),
            camera_lane=contents.settings.camera_lane,
            passes_with_camera_lane=sum(
                each.counted.revision in helped for j in judged for each in j.passes.values()
            ),
            shrinkage=shrinkage(sample),
            unadjusted_reviewers=adjusted.left_out,
        ),
        models={
            model: ModelFigures(
                scores[model],
                groups[model] if pairs else unpaired,
                adjusted.models[model],
                profile_of(sample.captions_of(model), model),
            )
            for model in best_first
        },
        pooled=score(sample, None),
        pairs=pairs,
        critical_pairs=pairs_on(sample, [CRITICAL])[CRITICAL],
        mode_pairs={mode: by_mode[MODE + mode] for mode in sample.modes},
        comparison=compare(sample)
        if len(sample.models) == 2
        else Unavailable("A comparison by failure mode is of exactly two models."),
        labels={mode.id: mode.label for mode in contents.settings.modes},
        power=power_of(pairs) if pairs else unpaired,
        stamp=stamp_of(contents, sample, scope),
        sample=sample,
        tags=contents.tags,
        bootstrap=bootstrap,
        figures={},
    )


def _place(model: str, own: Score) -> tuple[float, float, str]:
    first, second = (-each.rate if each else 1 for each in (own.correct, own.correct_all))
    return first, second, model


def _disputes(contents: Contents, sample: Sample, scope: Scope) -> Iterator[str]:
    """One reviewer alone has none."""
    clips = set(sample.clips) if scope.reviewer is None else set()
    for (caption, _), each in contents.standings.items():
        entry = contents.live[caption]
        if each.disputed and entry.model in sample.by_model and entry.clip in clips:
            yield caption
