"""The article's correct rate: which model's overview is right most often."""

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

WHAT_IT_COUNTS = (
    "Correct and critical judge only a caption's overview, if it has one, and one wrong word makes "
    "it incorrect. The pick rests on the share repaired instead, so the two can differ."
)
LETTERS = "Models that share a letter are not told apart on the correct rate."


def most_correct_first(report: Report) -> list[str]:
    """The models that are not under review, by their correct rate on shared clips."""
    rates = {m: own.score.correct or own.score.correct_all for m, own in report.ranked.items()}
    return sorted(rates, key=lambda model: -own.rate if (own := rates[model]) else 1)


def correct_table(report: Report, technical: bool = False) -> Table:
    """Each model's correct rate, letters and critical rate. `technical` adds the remedies."""
    models, shared = list(report.ranked.values()), report.totals.shared_clips
    rates = [each.score.correct if shared else each.score.correct_all for each in models]
    uneven = shared and any(not rate or rate.n != shared for rate in rates)
    basis = "shared clips" if uneven else count(shared, "shared clip")
    columns = {
        "Model": list(report.ranked),
        f"Correct ({basis if shared else 'all its captions'})": list(map(percent, rates)),
        "95% interval": list(map(span, rates)),
        "Clips": [f"{rate.n:,}" if rate else MISSING for rate in rates if uneven],
        "Group": [each.group or MISSING for each in models],
        "Critical (all its captions)": [percent(each.score.critical) for each in models],
        "Remedy": [
            e.repair_profile.remedy.kind if e.repair_profile.remedy else MISSING
            for e in models
            if technical
        ],
    }
    shown = {heading: cells for heading, cells in columns.items() if set(cells) - {MISSING, ""}}
    return Table(
        "Correct and critical",
        list(shown),
        list(zip(*shown.values(), strict=True)) if report.totals.reviewed else [],
        f"{WHAT_IT_COUNTS} {LETTERS}" if report.pairs else WHAT_IT_COUNTS,
        key="correct-rate",
    )


def _finding(report: Report) -> Iterator[Finding]:
    order, pick = most_correct_first(report), report.recommendation.pick
    top, first = order[0], report.models[order[0]]
    if not report.pairs:
        own = first.score.correct_all
        if len(order) == 1:
            detail = f"That is {of(own)}; the 95% interval is {span(own)}."
            headline = f"{top} is correct on {percent(own)} of all its captions."
            yield Finding("leaderboard", headline, detail)
        else:
            detail = "No clip is reviewed for all of them, so their rates are on different footage."
            yield Finding("leaderboard", "The correct rates cannot be compared yet.", detail)
        return
    if not verdicts_alike(report.sample):
        detail = (
            "They judge one model's overviews and another's windows. The recommendation does not."
        )
        yield Finding("leaderboard", "The models' correct rates cannot be compared.", detail)
        return
    apart = [pair for pair in report.pairs if pair.significant]
    near = [name for name in order if "a" in (report.models[name].group or "")]
    top = near[0]
    most, least = (report.models[name].score.correct for name in (top, near[-1]))
    if len(near) == 1:
        rival = "the other model" if len(order) == 2 else "every other model"
        headline = f"{top} is correct more often than {rival}."
        detail = f"It is correct on {percent(most)}, or {of(most)} shared clips."
        if pick and pick != top:
            headline = f"{top} has the highest correct rate, which does not make it the pick."
            detail += " The pick rests on how much of the whole caption had to be repaired."
    else:
        headline = f"{listed(near, most=8)} are not distinguished on correct rate."
        detail = (
            f"On shared clips, {top} is correct on {percent(most)} ({of(most)}) and {near[-1]} on "
            f"{percent(least)} ({of(least)})."
        )
        if any(p.winner for p in report.recommendation.pairs if {p.a, p.b} <= set(near)):
            detail += " The share repaired, which also weighs each fault's size, does part them."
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
    if shared and report.sample.complete != report.sample.shared:
        on += " or as many as a model reached"
    note = f"{judged_by(report.sample)} accepted with no edit, on {on}, with 95% intervals."
    note += f" {LETTERS}" if report.pairs else ""
    yield Chart("correct", "Correct captions", note, rows, WHOLE)


def _table(report: Report) -> Iterator[Table]:
    left_out = listed(report.caveats.unadjusted_reviewers)
    yield correct_table(report)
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


SECTION = Section(Chapter.CORRECT_RATE, findings=[_finding], charts=[_chart], tables=[_table])
