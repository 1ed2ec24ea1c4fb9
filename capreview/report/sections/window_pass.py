"""What the window pass finds: hidden failures, and each mode's gain and cost."""

from collections.abc import Iterator
from dataclasses import replace

from capreview.core.edits.measure import Severity
from capreview.core.figures.numbers import decimal, of, percent, span
from capreview.core.model.caption import Pass
from capreview.core.model.modes import SEGMENTATION
from capreview.core.words import count
from capreview.report.analysis.leaderboard import could_hide
from capreview.report.analysis.modes import ModeFigures, mode_figures
from capreview.report.cases import Focus
from capreview.report.chart import Bar, Chart, Row, reach, share_row, ticks_to
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Figure, Report
from capreview.store.contents import Contents


def _measure(report: Report, contents: Contents) -> dict[str, ModeFigures]:
    return {
        mode: mode_figures(report.sample.judged, mode, report.bootstrap)
        for mode in report.sample.modes
        if mode != SEGMENTATION
    }


GAIN_AND_COST = Figure("modes", _measure)


def _hidden_finding(report: Report) -> Iterator[Finding]:
    hidden = report.pooled.hidden
    if hidden and hidden.k:
        yield Finding(
            "hidden",
            f"{percent(hidden, 0)} of captions with an accepted overview hide a rejected window.",
            f"That is {of(hidden)}; the 95% interval is {span(hidden)}.",
        )


def _gain_finding(report: Report) -> Iterator[Finding]:
    gains = {
        mode: each.gain
        for mode, each in report[GAIN_AND_COST].items()
        if each.gain and each.gain_interval and each.gain_interval.low > 1
    }
    if gains:
        mode = max(gains, key=gains.__getitem__)
        own = report[GAIN_AND_COST][mode]
        yield Finding(
            "gain",
            f"The window pass finds “{report.labels[mode]}” {gains[mode]:.1f} times as often as "
            "the overview pass.",
            f"It is in {count(own.windows, 'caption')} against {own.overview:,}, a gain of "
            f"{decimal(own.gain, own.gain_interval, 1)}. Of its window repairs, "
            f"{percent(own.cost)} are critical.",
        )


def _gain_chart(report: Report) -> Iterator[Chart]:
    rows = []
    for mode, own in report[GAIN_AND_COST].items():
        label, judged = report.labels[mode], report.sample.judged
        found = [j for j in judged if j.has_both_passes and mode in j.modes_by_pass[Pass.WINDOWS]]
        if isinstance(own.gain, float):
            title, focus = f"{label}, found in the window pass", Focus(mode, Pass.WINDOWS)
            bar = Bar(0, own.gain, "accent", title, found, focus)
            rows.append(Row(label, [bar], f"{own.gain:.1f}×", own.gain_interval or None))
    note = "Captions with the mode in the window pass, for each one in the overview pass."
    ticks = ticks_to(max(1, reach(rows)), "{:.0f}×", 1)
    yield Chart("gain", "Gain: what the overview pass misses", note, rows, ticks, line=1)


def _cost_chart(report: Report) -> Iterator[Chart]:
    rows = []
    for mode, own in report[GAIN_AND_COST].items():
        label = report.labels[mode]
        found = [
            j
            for j in report.sample.judged
            if any(
                mode in r.modes and r.measure.severity is Severity.CRITICAL
                for r in j.window_repairs
            )
        ]
        title, focus = f"{label}, with a critical window repair", Focus(mode, Pass.WINDOWS)
        row = share_row(label, own.cost, "critical", title, found, focus)
        rows += [replace(row, interval=own.cost_interval or own.cost)] if own.cost else []
    note = "Window repairs with the mode that were critical."
    yield Chart("cost", "Cost: what takes a rewrite", note, rows, ticks_to(reach(rows)))


def _hidden_chart(report: Report) -> Iterator[Chart]:
    rows = [
        share_row(
            model,
            each.score.hidden,
            "moderate",
            f"{model}: hidden failures",
            [j for j in report.sample.captions_of(model) if could_hide(j) and not j.clean],
            Focus(which=Pass.WINDOWS),
        )
        for model, each in report.ranked.items()
    ]
    note = "Captions with an accepted overview whose windows were rejected."
    yield Chart("hidden", "Hidden failures", note, rows, ticks_to(reach(rows)))


SECTION = Section(
    Chapter.HOW_THEY_FAIL,
    figures=[GAIN_AND_COST],
    findings=[_hidden_finding, _gain_finding],
    charts=[_gain_chart, _cost_chart, _hidden_chart],
)
