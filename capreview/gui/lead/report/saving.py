"""Saving the report, or one of its tables or charts, from the app."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from capreview.core.disk.names import safe_name
from capreview.core.progress import Progress
from capreview.gui.lead.report.computing import report_of, svg_of
from capreview.gui.shell.background import BackgroundReader
from capreview.gui.shell.jobs import answer_of, awaited
from capreview.report.analysis.sample import Scope
from capreview.study.study import Study

_REPORT = {"Web page": ".html", "Markdown": ".md", "JSON": ".json"}
_TABLE = {"CSV": ".csv", "Markdown": ".md", "LaTeX": ".tex"}
_CHART = {"SVG": ".svg", "PNG": ".png"}


def ask_where(parent: QWidget, study: Path, table: str | None, chart: str | None) -> Path | None:
    """The file that the user names. With no ending, it gets that of the kind that they chose."""
    what, kinds = (
        ("table", _TABLE) if table else ("chart", _CHART) if chart else ("report", _REPORT)
    )
    endings = {f"{name} (*{ending})": ending for name, ending in kinds.items()}
    usual, part = next(iter(kinds.values())), table or chart
    stem = f"{study.stem}-{safe_name(part)}" if part else study.stem
    name, kind = QFileDialog.getSaveFileName(
        parent, f"Save the {what}", str(study.with_name(stem + usual)), ";;".join(endings)
    )
    if not name:
        return None
    return Path(name) if Path(name).suffix else Path(name + endings.get(kind, usual))


def write(
    reader: BackgroundReader, scope: Scope, target: Path, table: str | None, chart: str | None
) -> None:
    """Have the page's process write what it has computed. Only this one has Qt to draw a PNG."""
    png = b""
    if target.suffix.lower() == ".png" and table is None:
        from capreview.gui.lead.report.pictures import png_of

        svg = answer_of(reader, "Drawing", lambda study, _: svg_of(study, scope, chart))
        png = awaited(lambda: png_of(svg)) if svg else b""

    def save(study: Study, _: Progress) -> None:
        from capreview.study.exports.report_file import Extract

        study.results.save_report(
            report_of(study, scope), target, Extract(table, chart, lambda _: png)
        )

    answer_of(reader, "Saving", save)
