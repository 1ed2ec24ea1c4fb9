"""The Report page's work, as its other process does it. The report stays there, for its size."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from capreview.core.edits.measure import Severity
from capreview.core.packed import Packed
from capreview.media.files import is_present
from capreview.report.analysis.sample import Scope
from capreview.report.cases import Case, cases
from capreview.report.chart import Bar, Chart
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.report.value import Report


class BarName(NamedTuple):
    """Which bar of which report."""

    scope: Scope
    chart: str
    place: int
    """Among all the chart's bars."""


@dataclass(frozen=True, slots=True)
class Computed:
    """All that the page shows."""

    scope: Scope
    provisional: bool
    headline: str
    advice: list[tuple[str, str]]
    summary: str
    findings: list[tuple[str, str]]
    """Each one's headline and detail."""
    cautions: list[str]
    missing: list[str]
    """Why figures are not there."""
    labels: dict[str, str]
    charts: list[Chart]
    """Their bars hold no captions."""
    sizes: dict[str, list[int]]
    """How many captions are behind each bar, by its chart's key."""
    tables: dict[str, str]
    """Each one's title, by its key."""


@dataclass
class _Kept:
    scope: Scope
    report: Report
    bars: dict[str, list[Bar]]
    charts: list[Chart]
    cases: dict[tuple[str, int], list[Case]] = field(default_factory=dict)


_kept: WeakKeyDictionary[Study, _Kept] = WeakKeyDictionary()


def compute(study: Study, scope: Scope) -> Computed:
    """Work out the report afresh."""
    from capreview.report.advice import advice
    from capreview.report.catalogue import every_table
    from capreview.report.notes import not_computed, notes, summary
    from capreview.report.sections import findings

    _kept.pop(study, None)
    kept = _report(study, scope)
    report, said = kept.report, advice(kept.report)
    return Computed(
        scope=scope,
        provisional=report.provisional,
        headline=said.headline,
        advice=[*said.parts, *[("Run", said.command)] * bool(said.command)],
        summary=summary(report),
        findings=[(finding.headline, finding.detail) for finding in findings(report)],
        cautions=list(notes(report)),
        missing=list(not_computed(report)),
        labels=report.labels,
        charts=list(map(_without_captions, kept.charts)),
        sizes={key: [len(bar.captions) for bar in bars] for key, bars in kept.bars.items()},
        tables={key: table.title for key, table in every_table(report).items()},
    )


def svg_of(study: Study, scope: Scope, chart: str | None) -> str:
    """The chart with this key, or with none the first. Empty if there is no such chart."""
    from capreview.report.catalogue import every_chart

    drawn = every_chart(report_of(study, scope))
    return next((each.svg() for key, each in drawn.items() if chart in (None, key)), "")


def report_of(study: Study, scope: Scope) -> Report:
    """The report to save. The one that the page shows is kept, and serves if it is the same."""
    kept = _kept.get(study)
    return kept.report if kept and kept.scope == scope else study.results.report(scope)


def save(
    study: Study, scope: Scope, target: Path, table: str | None, chart: str | None, png: bytes
) -> None:
    """Write the report, or one table or chart. A PNG comes ready drawn."""
    from capreview.study.exports.report_file import Extract

    extract = Extract(table, chart, lambda _: png)
    study.results.save_report(report_of(study, scope), target, extract)


def rows_behind(
    study: Study, bar: BarName, marks: Mapping[Severity, str]
) -> Sequence[tuple[str, str, str, str]]:
    """Each case's clip, model, place, and severity or outcome."""
    return Packed(
        (case.judged.clip, case.judged.model, case.place, _outcome(case, marks))
        for case in _cases(study, bar)
    )


def case_behind(study: Study, bar: BarName, place: int) -> tuple[Case, Path | None] | None:
    """The case in that row, and its clip's file."""
    for case in _cases(study, bar)[place : place + 1]:
        path = study.clip_paths().get(case.judged.clip)
        return case, path if path and is_present(path) else None
    return None


def _report(study: Study, scope: Scope) -> _Kept:
    from capreview.report.sections import charts

    if study not in _kept or _kept[study].scope != scope:
        drawn = charts(report := study.results.report(scope))
        bars = {chart.key: [bar for row in chart.rows for bar in row.bars] for chart in drawn}
        _kept[study] = _Kept(scope, report, bars, drawn)
    return _kept[study]


def _cases(study: Study, name: BarName) -> list[Case]:
    kept, key = _report(study, name.scope), (name.chart, name.place)
    if key not in kept.cases:
        bars = kept.bars.get(name.chart, [])[name.place : name.place + 1]
        kept.cases = {key: [case for bar in bars for case in cases(bar.captions, bar.focus)]}
    return kept.cases[key]


def _outcome(case: Case, marks: Mapping[Severity, str]) -> str:
    if case.measured is not None:
        weight = case.measured.measure.severity
        return f"{marks[weight]} {weight}"
    return case.saved.review.outcome.value if case.saved else "failed"


def _without_captions(chart: Chart) -> Chart:
    rows = [replace(r, bars=[replace(bar, captions=()) for bar in r.bars]) for r in chart.rows]
    return replace(chart, rows=rows)
