"""The Decide page's work, as its other processes do it. The report stays there, for its size."""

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
    from capreview.report.answer.faults import ModelFault
    from capreview.report.answer.page import ReportAnswer
    from capreview.report.model_page import ModelPage
    from capreview.report.value import Report

Group = tuple[str | int, ...]
ANSWER: Group = ("answer",)


class CasesName(NamedTuple):
    """Which bar or fault of which report."""

    scope: Scope
    group: Group
    """`ANSWER`; "chart" and its number; or "bars" or "faults", and a page's and topic's numbers."""
    place: int = 0


@dataclass(frozen=True, slots=True)
class Computed:
    """The second and third parts, as the page shows them. No bar or fault holds a caption."""

    scope: Scope
    pages: list[ModelPage]
    summary: str
    findings: list[tuple[str, str]]
    """Each one's headline and detail."""
    cautions: list[str]
    method: list[str]
    missing: list[str]
    """Why figures are not there."""
    charts: list[Chart]
    tables: dict[str, str]
    """Each one's title, by its key."""


@dataclass
class _Kept:
    scope: Scope
    groups: dict[Group, Sequence[Bar | ModelFault]] = field(default_factory=dict)
    report: Report | None = None
    listed: dict[tuple[Group, int], list[Case]] = field(default_factory=dict)


_kept: WeakKeyDictionary[Study, _Kept] = WeakKeyDictionary()


def answer(study: Study, scope: Scope) -> ReportAnswer:
    """Work out the first part afresh. Its faults come without their captions."""
    found, kept = study.results.answer(scope), _kept_for(study, scope)
    kept.groups[ANSWER], kept.listed = found.faults, {}
    return replace(found, faults=_bare_faults(found.faults))


def compute(study: Study, scope: Scope) -> Computed:
    """Work out the whole report afresh."""
    from capreview.report import notes
    from capreview.report.model_page import model_pages
    from capreview.report.sections import charts, every_table, findings

    kept = _kept_for(study, scope)
    kept.report, kept.listed = None, {}
    kept.groups = {group: own for group, own in kept.groups.items() if group == ANSWER}
    report = kept.report = study.results.report(scope)
    drawn, pages = charts(report), model_pages(report, study.clip_paths())
    kept.groups |= {("chart", number): _bars(chart) for number, chart in enumerate(drawn)}
    for number, page in enumerate(pages):
        for place, topic in enumerate(page.topics):
            kept.groups["bars", number, place] = _bars(topic.chart) if topic.chart else []
            kept.groups["faults", number, place] = topic.faults
    return Computed(
        scope=scope,
        pages=list(map(_bare_page, pages)),
        summary=notes.summary(report),
        findings=[(finding.headline, finding.detail) for finding in findings(report)],
        cautions=notes.notes(report),
        method=notes.method(report),
        missing=notes.not_computed(report),
        charts=list(map(_bare_chart, drawn)),
        tables={key: table.title for key, table in every_table(report).items()},
    )


def frames(study: Study, wanted: Sequence[tuple[str, tuple[int, int] | None]]) -> list[bytes]:
    """A JPEG for each clip and span, or nothing where the clip has no file."""
    from capreview.report.examples import frame_of

    paths = study.clip_paths()
    return [frame_of(paths.get(clip), span) for clip, span in wanted]


def svg_of(study: Study, scope: Scope, chart: str | None) -> str:
    """The chart with this key, or with none the first. Empty if there is no such chart."""
    from capreview.report.catalogue import every_chart

    drawn = every_chart(report_of(study, scope))
    return next((each.svg() for key, each in drawn.items() if chart in (None, key)), "")


def report_of(study: Study, scope: Scope) -> Report:
    """The report to save. The one that the page shows is kept, and serves if it is the same."""
    kept = _kept.get(study)
    if kept and kept.report and kept.scope == scope:
        return kept.report
    return study.results.report(scope)


def save(
    study: Study, scope: Scope, target: Path, table: str | None, chart: str | None, png: bytes
) -> None:
    """Write the report, or one table or chart. A PNG comes ready drawn."""
    from capreview.study.exports.report_file import Extract

    extract = Extract(table, chart, lambda _: png)
    study.results.save_report(report_of(study, scope), target, extract)


def rows_behind(
    study: Study, name: CasesName, marks: Mapping[Severity, str]
) -> tuple[Sequence[tuple[str, str, str, str]], int]:
    """Each case's clip, model, place, and severity or outcome; and the number of captions."""
    found = _cases(study, name)
    rows = Packed((c.judged.clip, c.judged.model, c.place, _outcome(c, marks)) for c in found)
    return rows, len({case.judged for case in found})


def case_behind(study: Study, name: CasesName, place: int) -> tuple[Case, Path | None] | None:
    """The case in that row, and its clip's file."""
    for case in _cases(study, name)[place : place + 1]:
        path = study.clip_paths().get(case.judged.clip)
        return case, path if path and is_present(path) else None
    return None


def _kept_for(study: Study, scope: Scope) -> _Kept:
    if study not in _kept or _kept[study].scope != scope:
        _kept[study] = _Kept(scope)
    return _kept[study]


def _cases(study: Study, name: CasesName) -> list[Case]:
    kept, key = _kept_for(study, name.scope), (name.group, name.place)
    if name.group not in kept.groups:  # The process was stopped, and has started again.
        (answer if name.group == ANSWER else compute)(study, name.scope)
    if key not in kept.listed:
        chosen = kept.groups.get(name.group, [])[name.place : name.place + 1]
        found = [case for each in chosen for case in each.cases or cases(each.captions, each.focus)]
        kept.listed = {key: found}
    return kept.listed[key]


def _outcome(case: Case, marks: Mapping[Severity, str]) -> str:
    if case.measured is not None:
        weight = case.measured.measure.severity
        return f"{marks[weight]} {weight}"
    return case.saved.review.outcome.value if case.saved else "failed"


def _bars(chart: Chart) -> list[Bar]:
    return [bar for row in chart.rows for bar in row.bars]


def _bare_chart(chart: Chart) -> Chart:
    def bare(bar: Bar) -> Bar:
        return replace(bar, captions=(), cases=(), counted=len(bar.captions))

    return replace(chart, rows=[replace(r, bars=list(map(bare, r.bars))) for r in chart.rows])


def _bare_faults(faults: Sequence[ModelFault]) -> list[ModelFault]:
    return [replace(fault, cases=(), captions=()) for fault in faults]


def _bare_page(page: ModelPage) -> ModelPage:
    topics = [
        replace(
            each, chart=each.chart and _bare_chart(each.chart), faults=_bare_faults(each.faults)
        )
        for each in page.topics
    ]
    return replace(page, topics=topics)
