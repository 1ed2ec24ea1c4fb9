"""Saving the report, or one of its tables or charts, from the app."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from capreview.core.disk.names import safe_name
from capreview.gui.lead.report.computing import save, svg_of
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.report.analysis.sample import Scope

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
    reader: StudyReader,
    scope: Scope,
    target: Path,
    table: str | None,
    chart: str | None,
    then: Callable[[], object],
) -> None:
    """Have the page's process write what it has computed. Only this one has Qt to draw a PNG."""

    def write_with(png: bytes) -> None:
        job = reader.job(save, scope, target, table, chart, png)
        query(reader, job, lambda _: then(), title="Saving")

    def draw(svg: str) -> None:
        from capreview.gui.lead.report.pictures import png_of

        if svg:
            query(reader, on_thread(png_of, svg), write_with)
        else:
            write_with(b"")

    if target.suffix.lower() == ".png" and table is None:
        query(reader, reader.job(svg_of, scope, chart), draw, title="Drawing")
    else:
        write_with(b"")
