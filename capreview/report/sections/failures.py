"""The clips on which a model refused or returned nothing."""

from collections import Counter
from collections.abc import Iterator

from capreview.core.figures.numbers import of
from capreview.core.figures.table import Table
from capreview.core.words import listed, shortened
from capreview.report.cases import Focus
from capreview.report.chart import Chart, reach, share_row, ticks_to
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Report

MOST_REASONS = 3


def _findings(report: Report) -> Iterator[Finding]:
    for model, own in report.models.items():
        if reasons := Counter(failure["reason"] for failure in own.failures):
            told = (
                f"“{shortened(' '.join(why.split()), 60)}” ({n:,})"
                for why, n in reasons.most_common()
            )
            headline = f"{model} gave no caption of {of(own.score.failed)} clips"
            detail = "Each counts as rejected, never clean and wholly rewritten."
            yield Finding("failures", f"{headline}: {listed(told, MOST_REASONS)}.", detail)


def _chart(report: Report) -> Iterator[Chart]:
    rows = []
    for model, own in report.ranked.items() if report.sample.failures else ():
        found = [j for j in report.sample.failures if j.model == model]
        title = f"{model}: failures"
        rows.append(share_row(model, own.score.failed, "critical", title, found, Focus()))
    note = "Clips on which the model refused or returned nothing, of all that it was given."
    yield Chart("failures", "Failures", note, rows, ticks_to(reach(rows)))


def _table(report: Report) -> Iterator[Table]:
    yield Table(
        "Failures",
        ["Model", "Clip", "Reason"],
        [
            (model, failure["clip"], failure["reason"])
            for model, own in report.models.items()
            for failure in own.failures
        ],
        words=True,
        key="failures",
    )


SECTION = Section(
    Chapter.WHICH_MODEL, findings=[_findings], charts=[_chart], tables=[_table], needs_reviews=False
)
