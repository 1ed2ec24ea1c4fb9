"""The report as one HTML file, which needs nothing else and prints well."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from capreview.checklists.tables import checklist_plot, checklist_tables
from capreview.edits.diff import DiffRun, word_diff
from capreview.errors import Refusal
from capreview.figures import numbers
from capreview.figures.templates import report_templates
from capreview.model.clock import clock
from capreview.report import notes
from capreview.report.cases import Case, worst
from capreview.report.section import Chapter
from capreview.report.sections import charts, findings, remedies, tables
from capreview.report.sections.checklist import CHECKLIST
from capreview.report.sections.comparison import comparison_table, shifts
from capreview.report.value import Report
from capreview.words import count, listed, shortened

WORST_SHOWN, FRAMES_SHOWN = 3, 3


@dataclass(frozen=True, slots=True)
class Exhibit:
    """One repair on a model's card: its diff, and frames from its clip."""

    case: Case
    diff: list[DiffRun]
    frames: list[tuple[str, str]]
    """Each one's time, and its JPEG in base 64."""


def report_html(report: Report, clips: Mapping[str, Path]) -> str:
    """The whole page. `clips` gives the files from which frames are taken."""
    environment = report_templates()
    wording = (numbers.percent, numbers.span, numbers.of, listed, shortened)
    environment.filters |= {each.__name__: each for each in wording}
    exhibits = {
        model: [_exhibit(case, clips) for case in worst(own.values(), WORST_SHOWN)]
        for model, own in report.sample.by_model.items()
    }
    comparison, scores = report.comparison, report[CHECKLIST]
    return environment.get_template("report.html").render(
        report=report,
        title=Path(report.study).stem,
        findings=findings(report),
        chapters={chapter.value: charts(report, chapter) for chapter in Chapter},
        tables=tables(report),
        changes=comparison and comparison_table(comparison, report.labels),
        shifts=comparison and shifts(comparison, report.labels),
        exhibits=exhibits,
        checklist=scores and (checklist_plot(scores), checklist_tables(scores)),
        notes=notes,
        remedies=remedies,
        count=count,
    )


def _exhibit(case: Case, clips: Mapping[str, Path]) -> Exhibit:
    assert case.rewrite is not None
    frames = []
    if path := clips.get(case.judged.clip):
        from capreview.media.stills import stills

        with suppress(Refusal):  # The diff still stands without its frames.
            for time, jpeg in stills(path, case.span, FRAMES_SHOWN):
                frames.append((clock(time), base64.b64encode(jpeg).decode()))
    return Exhibit(case, word_diff(case.rewrite.before, case.rewrite.after), frames)
