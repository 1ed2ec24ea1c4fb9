"""The metric audit: whether BLEU-4, CIDEr-D or a recheck would have told what reviewers did."""

from collections.abc import Iterator

from capreview.core.figures.numbers import MISSING, decimal, percent
from capreview.core.figures.table import Table
from capreview.core.words import count, listed
from capreview.report.analysis.metrics import Metric, audit
from capreview.report.chart import (
    Bar,
    Chart,
    Row,
    ticks_to,
)
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Figure, Report

AUDIT = Figure(
    "metrics",
    lambda report, contents: audit(report.sample, contents.references, report.bootstrap),
    names_nobody=True,
)


def _by_label(report: Report) -> dict[str, Metric]:
    found = report[AUDIT]
    every = {"BLEU-4": found.bleu4, "CIDEr-D": found.cider, "Recheck": found.recheck}
    return {label: metric for label, metric in every.items() if metric.means}


def _finding(report: Report) -> Iterator[Finding]:
    own = {label: each for label, each in _by_label(report).items() if each.auc_interval}
    if not own.keys() >= {"BLEU-4", "CIDEr-D"}:
        return
    useful = [
        name for name, each in own.items() if each.auc_interval and each.auc_interval.low > 0.5
    ]
    headline = "No metric is shown to favour the captions that were accepted."
    if useful:
        verb = "favours" if len(useful) == 1 else "favour"
        headline = f"{listed(useful)} {verb} the captions that were accepted."
    figures = [f"{decimal(each.auc, each.auc_interval)} for {name}" for name, each in own.items()]
    yield Finding("metrics", headline, f"The AUC is {listed(figures)}; chance is 0.5.")


def _chart(report: Report) -> Iterator[Chart]:
    rows = []
    for label, own in _by_label(report).items():
        if isinstance(own.auc, float):
            title = f"Rejected captions that {label} scored highest"
            bar = Bar(0, own.auc, "accent", title, own.flattered)
            rows.append(Row(label, [bar], decimal(own.auc), own.auc_interval or None))
    against = "ground truth" if report[AUDIT].references == "imported" else "other models' texts"
    note = (
        "The chance that an accepted caption outscores a rejected one (AUC), against "
        f"{against}. The line is a coin toss."
    )
    if report[AUDIT].recheck.means:
        clips = count(report[AUDIT].recheck_clips, "clip")
        note += f" Recheck tries each model on the other models' corrections, on {clips}."
    yield Chart(
        "metrics", "Would a metric have told you?", note, rows, ticks_to(1, "{:.1f}"), line=0.5
    )


def _table(report: Report) -> Iterator[Table]:
    found, metrics = report[AUDIT], _by_label(report)
    headings = ["Model", "Correct (all its captions)"]
    for label in metrics:
        headings += [label, "Place"]

    def row(model: str) -> list[str]:
        cells = [model, percent(report.models[model].score.correct_all)]
        for metric in metrics.values():
            if model in metric.means:
                cells += [decimal(metric.means[model]), str(metric.ranking.index(model) + 1)]
            else:
                cells += [MISSING, MISSING]
        return cells

    accepted, rejected = (decimal(length, digits=0) for length in found.median_tokens.values())
    yield Table(
        "How each metric would order the models",
        headings,
        [row(model) for model in report.ranked if model in found.bleu4.means],
        f"Median length in tokens: {accepted} when accepted, {rejected} when rejected.",
        key="metrics",
    )


SECTION = Section(
    Chapter.SCENES_AND_METRICS,
    figures=[AUDIT],
    findings=[_finding],
    charts=[_chart],
    tables=[_table],
)
