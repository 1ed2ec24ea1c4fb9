"""How far reviewers agree."""

from collections.abc import Iterator

from capreview.core.figures.numbers import decimal, percent
from capreview.core.figures.table import Table
from capreview.report.analysis.agreement import AgreementScores, agreement
from capreview.report.section import Chapter, Section
from capreview.report.value import Figure, Report

AGREEMENT = Figure("agreement", lambda report, _: agreement(report.sample, report.bootstrap))


def _table(report: Report) -> Iterator[Table]:
    found = report[AGREEMENT]
    rows: list[tuple[str, AgreementScores]] = [
        ("Verdicts", found.scores),
        ("Windows", found.windows),
    ]
    rows += [(f"{each.a} and {each.b}", each.scores) for each in found.by_reviewers]
    rows += [(report.labels[mode], each) for mode, each in found.by_mode.items()]
    yield Table(
        "Agreement between reviewers",
        ["On", "Pairs of reviews", "Alike", "Cohen's κ", "Krippendorff's α"],
        [
            (
                on,
                f"{a.pairs:,}",
                percent(a.same),
                decimal(a.kappa, a.kappa_interval),
                decimal(a.alpha),
            )
            for on, a in rows
            if a.pairs
        ],
        key="agreement",
    )


SECTION = Section(Chapter.HOW_THEY_FAIL, figures=[AGREEMENT], tables=[_table])
