"""How far reviewers agree."""

from collections.abc import Iterator

from capreview.core.figures.numbers import decimal, of, percent
from capreview.core.figures.table import Table
from capreview.report.analysis.agreement import AgreementScores, agreement
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Figure, Report

AGREEMENT = Figure("agreement", lambda report, _: agreement(report.sample, report.bootstrap))


def missed_finding(report: Report) -> Iterator[Finding]:
    """How much one reviewer misses, and so how far below the truth each rate may be."""
    if (missed := report[AGREEMENT].missed) and missed.k:
        yield Finding(
            "missed",
            f"A second reviewer missed {percent(missed, 0)} of the first one's fixes, so the "
            "models make more mistakes than these figures show.",
            f"That is {of(missed)} in the passes that were reviewed twice, and the true share is "
            f"probably from {percent(missed.low, 0)} to {percent(missed.high, 0)}.",
        )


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


SECTION = Section(
    Chapter.HOW_THEY_FAIL, figures=[AGREEMENT], findings=[missed_finding], tables=[_table]
)
