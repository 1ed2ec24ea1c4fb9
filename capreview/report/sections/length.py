"""How much each model says, and how many errors that holds."""

from collections.abc import Iterator

from capreview.core.figures.numbers import decimal
from capreview.core.figures.table import Table
from capreview.report.chart import Bar, Chart, Row, reach, ticks_to
from capreview.report.section import Chapter, Section
from capreview.report.value import Report


def _chart(report: Report) -> Iterator[Chart]:
    rows = []
    for model, own in report.ranked.items():
        fixes, words = own.length.fixes_per_100_words, decimal(own.length.median_length, digits=0)
        if isinstance(fixes, float):
            found = [j for j in report.sample.captions_of(model) if not j.clean]
            bars = [Bar(0, fixes, "moderate", f"{model}: fixes", found)] if fixes else []
            rows.append(Row(model, bars, f"{fixes:.1f} · {words} words"))
    note = "A fix is one run of changed words. The median length of a caption is at the right."
    yield Chart("length", "Fixes per 100 words", note, rows, ticks_to(reach(rows), "{:g}", 0.1))


def _tables(report: Report) -> Iterator[Table]:
    lengths = {m: own.length for m, own in report.ranked.items()}
    yield Table(
        "Length",
        ["Model", "Median words", "Fixes per 100 words"],
        [
            (model, decimal(own.median_length, digits=0), decimal(own.fixes_per_100_words))
            for model, own in lengths.items()
        ],
        "A terse model is accepted more often because it says less.",
        key="length",
    )
    yield Table(
        "Errors per caption",
        ["Model", *report.labels.values()],
        [(model, *map(decimal, own.errors_per_caption.values())) for model, own in lengths.items()],
        "Fixes with each mode, over all the model's reviewed captions. Where a review names modes "
        "only for a whole repair, each of its fixes has them all.",
        key="errors",
    )


SECTION = Section(Chapter.HOW_THEY_FAIL, charts=[_chart], tables=[_tables])
