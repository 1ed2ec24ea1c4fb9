"""Everything that a report says, computed once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from capreview.analysis.adjustment import Adjusted, adjustment
from capreview.analysis.agreement import Agreement, agreement
from capreview.analysis.comparison import Comparison, compare
from capreview.analysis.factors import Factor, factors
from capreview.analysis.hard_clips import Separating, defeated_all, separating
from capreview.analysis.leaderboard import NO_SHARED_CLIPS, Score, Shrinkage, score, shrinkage
from capreview.analysis.metrics import Audit, audit
from capreview.analysis.modes import ModeFigures, mode_figures
from capreview.analysis.pairs import CORRECT, CRITICAL, MODE, Pair, letter_groups, pairs_on
from capreview.analysis.power import Power, power_of
from capreview.analysis.profile import Profile, profile_of
from capreview.analysis.sample import Sample, Scope, sample_of
from capreview.checklists.scores import ChecklistScores, checklist_scores, people_s_sheets
from capreview.checklists.stored import Checklists
from capreview.figures.bootstrap import Bootstrap
from capreview.figures.rates import Unavailable
from capreview.figures.shape import FLAT, PRIVATE
from capreview.model.caption import Pass
from capreview.model.modes import SEGMENTATION
from capreview.report.stamp import Stamp, stamp_of
from capreview.store.contents import Contents


@dataclass(frozen=True, slots=True)
class Totals:
    clips: int
    shared_clips: int
    reviewed: int
    rejected: int
    disputes: int


@dataclass(frozen=True, slots=True)
class Caveats:
    ties: int
    """Captions whose verdict is a tie, counted as rejected."""
    blind: int
    """Captions left out for want of a model's name."""
    overviews_after_windows: int
    camera_lane: bool
    passes_with_camera_lane: int
    shrinkage: list[Shrinkage]
    unadjusted_reviewers: list[str]


@dataclass(frozen=True, slots=True)
class ModelFigures:
    score: Score = field(metadata=FLAT)
    group: str | Unavailable
    adjusted: Adjusted | Unavailable
    habits: Profile = field(metadata=FLAT)


@dataclass(frozen=True, slots=True)
class Report:
    study: str
    """Its file's name."""
    made_up: bool
    provisional: bool
    scope: Scope
    totals: Totals
    caveats: Caveats
    models: dict[str, ModelFigures]
    """The highest correct rate first."""
    pooled: Score
    pairs: list[Pair]
    critical_pairs: list[Pair]
    mode_pairs: dict[str, list[Pair]]
    comparison: Comparison | Unavailable
    modes: dict[str, ModeFigures]
    labels: dict[str, str]
    """Of the failure modes."""
    agreement: Agreement
    factors: dict[str, Factor]
    defeated_all: list[str]
    separating: list[Separating]
    metrics: Audit
    power: Power | Unavailable
    checklist: ChecklistScores | Unavailable
    stamp: Stamp
    sample: Sample = field(metadata=PRIVATE)
    tags: Mapping[str, Mapping[str, str]] = field(metadata=PRIVATE)


def build_report(contents: Contents, scope: Scope) -> Report:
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
            *(len(sample.clips), len(sample.shared), len(judged)),
            *(sum(not j.accepted for j in judged), disputes),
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
                profile_of(list(sample.by_model[model].values()), model),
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
        modes={m: mode_figures(judged, m, bootstrap) for m in sample.modes if m != SEGMENTATION},
        labels={mode.id: mode.label for mode in contents.settings.modes},
        agreement=agreement(sample, bootstrap),
        factors=factors(sample, contents.tags, contents.measured_tags.keys(), scope.seed),
        defeated_all=defeated_all(sample),
        separating=separating(sample),
        metrics=audit(sample, contents.references, bootstrap),
        power=power_of(pairs) if pairs else unpaired,
        checklist=_checklist(contents, sample, scope),
        stamp=stamp_of(contents, sample, scope),
        sample=sample,
        tags=contents.tags,
    )


def _checklist(contents: Contents, sample: Sample, scope: Scope) -> ChecklistScores | Unavailable:
    clips, reviewer = set(sample.clips), scope.reviewer
    sheets = people_s_sheets(
        Checklists(contents, reviewer and contents.roster.person_named(reviewer))
    )
    own = [sheet for sheet in sheets if sheet.model in sample.by_model and sheet.clip in clips]
    return checklist_scores(own, scope.seed) if own else Unavailable("No checklist item is judged.")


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
