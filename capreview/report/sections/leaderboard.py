"""The correct rate: which model is right most often."""

from collections.abc import Iterator

from capreview.core.figures.numbers import MISSING, of, percent, points, span
from capreview.core.figures.rates import Unavailable
from capreview.core.figures.table import Table
from capreview.core.words import count, listed
from capreview.report.chart import (
    WHOLE,
    Chart,
    judged_by,
    verdict_row,
    verdicts_alike,
)
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Report


def _finding(report: Report) -> Iterator[Finding]:
    (top, first), *_ = report.ranked.items()
    if not report.pairs:
        own = first.score.correct_all
        if len(report.ranked) == 1:
            detail = f"That is {of(own)}; the 95% interval is {span(own)}."
            headline = f"{top} is correct on {percent(own)} of all its captions."
            yield Finding("leaderboard", headline, detail)
        else:
            detail = "No clip is reviewed for all of them, so their rates are on different footage."
            some = any(pair.n for pair in report.recommendation.pairs)
            what = "correct rates" if some else "models"
            yield Finding("leaderboard", f"The {what} cannot be compared yet.", detail)
        return
    if not verdicts_alike(report.sample):
        detail = (
            "They judge one model's overviews and another's windows. The recommendation does not."
        )
        yield Finding("leaderboard", "The models' correct rates cannot be compared.", detail)
        return
    apart = [pair for pair in report.pairs if pair.significant]
    near = [name for name, each in report.ranked.items() if "a" in str(each.group)]
    rates = [percent(report.models[name].score.correct) for name in (near[-1], top)]
    clips = count(report.totals.shared_clips, "shared clip")
    if len(near) == 1:
        rival = "the other model" if len(report.ranked) == 2 else "every other model"
        headline = f"{top} is correct more often than {rival}."
        detail = f"It is correct on {rates[1]} of {clips}."
        if report.recommendation.best != [top]:
            headline = f"{top} has the highest correct rate, which does not make it the best model."
            detail += " The recommendation also weighs windows, repairs and missing captions."
    else:
        headline = f"{listed(near, most=8)} are not distinguished on correct rate."
        spread = rates[0] if rates[0] == rates[1] else " to ".join(rates)
        detail = f"They are correct on {spread} of {clips}."
        if len(near) == 2 and rates[0] != rates[1]:
            detail = f"Of {clips}, {top} is correct on {rates[1]} and {near[1]} on {rates[0]}."
    if len(near) > 1 and len(report.recommendation.best) == 1:
        detail += " The recommendation differs, as it weighs the whole caption and its repairs."
    if len(report.pairs) > 1:
        detail += f" Of {len(report.pairs)} pairs of models, {len(apart)} differ"
        detail += "s." if len(apart) == 1 else "."
    if any(pair.confounded for pair in report.pairs if {pair.a, pair.b} <= set(near)):
        detail += " Different people judged them, which could account for a gap."
    elif report.power and len(near) > 1:
        gap = report.power.smallest_gap
        detail += " " + (
            gap.reason
            if isinstance(gap, Unavailable)
            else f"A gap under {points(gap)} points could well be missed."
        )
    yield Finding("leaderboard", headline, detail)


def _chart(report: Report) -> Iterator[Chart]:
    shared = set(report.sample.shared)
    rows = [
        verdict_row(
            m,
            [j for j in report.sample.results_of(m) if j.clip in shared],
            f.score.correct,
            f.group or "",
        )
        if shared
        else verdict_row(m, report.sample.results_of(m), f.score.correct_all)
        for m, f in report.ranked.items()
    ]
    on = count(len(shared), "shared clip") if shared else "each model's own clips"
    note = f"{judged_by(report.sample)} accepted with no edit, on {on}, with 95% intervals."
    note += " Models that share a letter are not distinguished." if report.pairs else ""
    yield Chart("correct", "Correct captions", note, rows, WHOLE)


def _table(report: Report) -> Iterator[Table]:
    left_out = listed(report.caveats.unadjusted_reviewers)
    yield Table(
        "Correct rate, counted other ways",
        [
            "Model",
            "Shared clips",
            "All its clips",
            "Coverage",
            "Missing as rejected",
            "Ties accepted",
            "Same reviewers",
            "Clean (all its captions)",
        ],
        [
            (
                name,
                percent(s.correct),
                percent(s.correct_all),
                of(s.coverage) or MISSING,
                percent(s.correct_missing_rejected),
                percent(s.correct_ties_accepted),
                percent(each.adjusted) + (f" ({span(each.adjusted)})" if each.adjusted else ""),
                percent(s.clean),
            )
            for name, each in report.ranked.items()
            for s in [each.score]
        ],
        "“Same reviewers” averages a logistic regression on model and reviewer over one mix of "
        "reviewers. “Clean” captions were accepted in every pass."
        + (
            f" Left out of the regression, their verdicts all alike: {left_out}."
            if left_out
            else ""
        ),
        key="correct",
    )


SECTION = Section(Chapter.WHICH_MODEL, findings=[_finding], charts=[_chart], tables=[_table])
