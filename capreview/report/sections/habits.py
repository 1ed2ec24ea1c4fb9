"""What each model keeps getting wrong, and which model suits which use."""

from collections.abc import Iterator

from capreview.core.figures.numbers import MISSING, decimal, percent
from capreview.core.figures.table import Table
from capreview.report.habits.repaired_by import better_for
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Figure, Report

BETTER_FOR = Figure(
    "better_for",
    lambda report, _: better_for(report.verdict.evidence, report.whole, report.recommendation.pick),
    names_nobody=True,
)
WORST = 3


def _findings(report: Report) -> Iterator[Finding]:
    for each in report[BETTER_FOR]:
        yield Finding("better_for", each.sentence)
    for model, own in report.ranked.items():
        if habits := own.phrases.habits[:WORST]:
            detail = " ".join(habit.sentence for habit in habits)
            yield Finding("habits", f"{model} keeps getting the same words wrong.", detail)
        if own.timing.runs:
            yield Finding("timing", f"The times by {model} are off.", own.timing.sentence)


def _tables(report: Report) -> Iterator[Table]:
    yield Table(
        "Habits",
        ["Model", "Words", "Reviewers", "Clips corrected", "Of", "Instead"],
        [
            (model, each.words, done, f"{each.wrong:,}", f"{each.used:,}", each.instead or MISSING)
            for model, own in report.ranked.items()
            for done, habits in (("changed", own.phrases.habits), ("added", own.phrases.additions))
            for each in habits
        ],
        "Phrases that are corrected more often than the model's words in general, beyond chance.",
        words=True,
        key="habits",
    )
    yield Table(
        "Wrong, missing or mistimed",
        ["Model", "Wrong", "Missing", "Timing", "Windows retimed", "Start (s)", "End (s)"],
        [
            (
                model,
                *map(percent, (parts.wrong, parts.missing, parts.timing)),
                f"{own.timing.n:,}",
                *(decimal(edge, digits=1) for edge in (own.timing.start, own.timing.end)),
            )
            for model, own in report.ranked.items()
            if (parts := own.repaired_by)
        ],
        "The three parts add up to the share repaired. Above 0 s, a model's times are late.",
        key="repaired-by",
    )


SECTION = Section(
    Chapter.HOW_THEY_FAIL, figures=[BETTER_FOR], findings=[_findings], tables=[_tables]
)
