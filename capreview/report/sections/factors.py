"""Scene factors: whether the correct rate varies with a tag."""

from collections.abc import Iterator

from capreview.core.figures.numbers import MISSING, chance, decimal, of, percent, points, with_p
from capreview.core.figures.rates import Unavailable
from capreview.core.figures.table import Table
from capreview.core.words import count, listed
from capreview.report.analysis.factors import Factor, factors
from capreview.report.chart import (
    WHOLE,
    Chart,
    verdict_row,
)
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Figure, Report
from capreview.store.contents import Contents

MOST_LEVELS = 12


def _measure(report: Report, contents: Contents) -> dict[str, Factor]:
    return factors(report.sample, report.tags, contents.measured_tags.keys(), report.scope.seed)


FACTORS = Figure("factors", _measure)


def _findings(report: Report) -> Iterator[Finding]:
    tested = {t: f for t, f in report[FACTORS].items() if not isinstance(f.p_by_clip, Unavailable)}
    for tag, factor in ((t, f) for t, f in tested.items() if f.significant):
        worst, *_, best = sorted(factor.levels, key=lambda level: factor.levels[level].rate)
        low, high = (
            f"{percent(factor.levels[level])} for “{level}” ({count(factor.clips[level], 'clip')})"
            for level in (worst, best)
        )
        detail = f"It runs from {low} to {high}; {with_p(factor.p_by_clip)}."
        yield Finding("factors", f"The correct rate varies with “{tag}”.", detail)
    if tested and not any(factor.significant for factor in tested.values()):
        detail = f"Tested: {listed(tested, most=8)}."
        yield Finding(
            "factors", "No scene factor is shown to affect all the models together.", detail
        )


def _charts(report: Report) -> Iterator[Chart]:
    results = [*report.sample.judged, *report.sample.failures]
    for tag, factor in report[FACTORS].items():
        commonest = sorted(factor.clips, key=lambda level: -factor.clips[level])[:MOST_LEVELS]
        rows = [
            verdict_row(
                level,
                [j for j in results if report.tags[tag].get(j.clip) == level],
                rate,
                count(factor.clips[level], "clip"),
            )
            for level, rate in factor.levels.items()
            if level in commonest
        ]
        note = "Correct rate by level, of all models together. "
        note += "The levels differ." if factor.significant else "No difference is shown."
        if len(commonest) < len(factor.levels):
            note += f" These are the commonest of {len(factor.levels):,} levels."
        yield Chart(
            f"factor-{tag}",
            f"Scene factor: {tag} (measured)" if factor.measured else f"Scene factor: {tag}",
            note,
            rows,
            WHOLE,
        )


def _tests_table(report: Report) -> Iterator[Table]:
    yield Table(
        "Tests of scene factors",
        ["Tag", "χ²", "df", "p", "p by clip", "Matters"],
        [
            (
                tag,
                decimal(f.chi2, digits=1),
                str(f.df or MISSING),
                chance(f.p),
                chance(f.p_by_clip),
                "yes" if f.significant else "not shown",
            )
            for tag, f in report[FACTORS].items()
        ],
        "One clip's captions are not independent, so the test that counts shuffles whole clips. "
        "It is corrected for the number of tags.",
        key="factors",
    )


def _gaps_table(report: Report) -> Iterator[Table]:
    yield Table(
        "Each model's widest gap between levels",
        ["Model", "Tag", "Best", "Worst", "Points"],
        [
            (
                model,
                tag,
                *(f"{level}: {of(gap.levels[level])}" for level in (gap.best, gap.worst)),
                points(gap.gap),
            )
            for model in report.ranked
            for tag, factor in report[FACTORS].items()
            if (gap := factor.widest_gaps[model])
        ],
        "These are untested, and the widest of many gaps is wide by chance alone.",
        words=True,
        key="gaps",
    )


SECTION = Section(
    Chapter.SCENES_AND_METRICS,
    figures=[FACTORS],
    findings=[_findings],
    charts=[_charts],
    tables=[_tests_table, _gaps_table],
)
