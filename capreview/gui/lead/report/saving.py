"""Saving the report, or one of its tables or charts, from the app."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from capreview.disk.names import safe_name

if TYPE_CHECKING:
    from capreview.analysis.sample import Scope
    from capreview.report.value import Report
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
    shown: Report | None,
    scope: Scope,
    target: Path,
    table: str | None,
    chart: str | None,
    study: Study,
) -> None:
    """Write what is on the page, or compute the report first if the page is out of date."""
    from capreview.gui.lead.report.pictures import png_of
    from capreview.study.exports.report_file import Extract

    study.save_report(shown or study.report(scope), target, Extract(table, chart, png_of))
