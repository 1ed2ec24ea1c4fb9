"""The report as one HTML file, which needs nothing else and prints well."""

import base64
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from capreview.core.edits.diff import DiffRun, Fate, word_diff
from capreview.core.errors import Refusal
from capreview.core.figures import numbers
from capreview.core.figures.templates import report_templates
from capreview.core.model.clock import clock
from capreview.core.words import count, listed
from capreview.report import notes
from capreview.report.advice import advice, running_costs
from capreview.report.cases import Case, typical, worst
from capreview.report.render.as_svg import chart_svg
from capreview.report.section import Chapter
from capreview.report.sections import charts, findings, remedies, tables
from capreview.report.sections.checklist import CHECKLIST
from capreview.report.sections.comparison import comparison_table, shifts
from capreview.report.value import Report
from capreview.scoring.capeval.tables import checklist_plot, checklist_tables

WORST_SHOWN, FRAMES_SHOWN, CASES_A_MODE = 3, 3, 2
CONTEXT = 70
"""The characters of unchanged text that are shown on each side of a change."""
IN_THE_SUMMARY = ("leaderboard",)


@dataclass(frozen=True, slots=True)
class Exhibit:
    """One repair that the page shows: its diff, and frames from its clip."""

    case: Case
    diff: list[DiffRun]
    frames: list[tuple[str, str]]
    """Each frame's time, and its JPEG in base 64."""


def report_html(report: Report, clips: Mapping[str, Path]) -> str:
    """The whole page. `clips` gives the files from which frames are taken."""
    environment = report_templates()
    wording = (numbers.percent, numbers.span, numbers.of, listed, chart_svg)
    environment.filters |= {each.__name__: each for each in wording}
    sample, comparison, scores = report.sample, report.comparison, report[CHECKLIST]
    by_mode = {
        mode: [_exhibit(c, clips) for c in typical(sample.judged, mode, clips, CASES_A_MODE)]
        for mode in report.labels
        if (rate := report.pooled.modes[mode]) and rate.k
    }
    shown = [exhibit.case for own in by_mode.values() for exhibit in own]
    heaviest = {
        model: [_exhibit(case, clips) for case in worst(own.values(), WORST_SHOWN, but=shown)]
        for model, own in sample.by_model.items()
    }
    every, article = tables(report), tables(report, Chapter.CORRECT_RATE)
    return environment.get_template("report.html").render(
        report=report,
        advice=advice(report),
        summary_tables=[table for table in every if table.key in IN_THE_SUMMARY],
        findings=findings(report),
        chapters={chapter.value: charts(report, chapter) for chapter in Chapter},
        cases_follow=Chapter.HOW_THEY_FAIL.value,
        tables=[
            table for table in every if table.key not in IN_THE_SUMMARY and table not in article
        ],
        article=(Chapter.CORRECT_RATE.value, article),
        changes=comparison and comparison_table(comparison, report.labels),
        shifts=comparison and shifts(comparison, report.labels),
        heaviest=heaviest,
        by_mode=by_mode,
        checklist=scores and (checklist_plot(scores), checklist_tables(scores)),
        notes=notes,
        remedies=remedies,
        running_costs=running_costs,
        count=count,
    )


def _exhibit(case: Case, clips: Mapping[str, Path]) -> Exhibit:
    assert case.repair is not None
    frames = []
    if path := clips.get(case.judged.clip):
        from capreview.media.stills import stills

        with suppress(Refusal):  # The diff still stands without its frames.
            for time, jpeg in stills(path, case.span, FRAMES_SHOWN):
                frames.append((clock(time), base64.b64encode(jpeg).decode()))
    return Exhibit(case, list(_excerpt(word_diff(case.repair.before, case.repair.after))), frames)


def _excerpt(diff: list[DiffRun]) -> Iterator[DiffRun]:
    """The diff without the middle of each long unchanged run, so that the changes stand out."""
    for place, run in enumerate(diff):
        if run.fate is not Fate.KEPT or len(run.text) < 3 * CONTEXT:
            yield run
            continue
        start, end = run.text[:CONTEXT], run.text[-CONTEXT:]
        start = start.rpartition(" ")[0] or start
        end = end.partition(" ")[2] or end
        first, last = place == 0 and len(diff) > 1, place == len(diff) - 1
        yield DiffRun(Fate.KEPT, f"{'' if first else start} … {'' if last else end}")
