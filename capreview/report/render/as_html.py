"""The report as one HTML file, which needs nothing else and prints well."""

import base64
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from capreview.core.figures.templates import report_templates
from capreview.core.words import listed
from capreview.report import notes
from capreview.report.deciding.ratios import HOW_TO_READ
from capreview.report.examples import frame_of
from capreview.report.model_page import model_pages
from capreview.report.render.as_svg import chart_svg, ratio_svg
from capreview.report.section import Chapter
from capreview.report.sections import charts, findings, tables
from capreview.report.sections.checklist import CHECKLIST
from capreview.report.sections.comparison import comparison_table, shifts
from capreview.report.value import Report
from capreview.scoring.capeval.tables import checklist_plot, checklist_tables


def report_html(report: Report, clips: Mapping[str, Path], unfolded: bool = False) -> str:
    """The three parts, with frames from `clips`. The third is folded away unless `unfolded`."""

    @cache
    def frame(clip: str, span: tuple[int, int] | None) -> str:
        return base64.b64encode(frame_of(clips.get(clip), span)).decode()

    environment = report_templates()
    environment.filters |= {each.__name__: each for each in (listed, chart_svg, ratio_svg)}
    comparison, scores = report.comparison, report[CHECKLIST]
    return environment.get_template("report.html").render(
        report=report,
        answer=report.answer,
        how_to_read=HOW_TO_READ,
        frame=lambda shown: frame(shown.clip, shown.span),
        pages=model_pages(report, clips),
        unfolded=unfolded,
        notes=notes,
        findings=findings(report),
        chapters={each.value: (charts(report, each), tables(report, each)) for each in Chapter},
        changes=comparison and comparison_table(comparison, report.labels),
        shifts=comparison and shifts(comparison, report.labels),
        checklist=scores and (checklist_plot(scores), checklist_tables(scores)),
        commands=notes.commands(report),
    )
