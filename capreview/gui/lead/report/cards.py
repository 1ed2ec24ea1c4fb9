"""The Report page's cards: the recommendation, the findings and each chart."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from capreview.gui.lead.report.computing import Computed
from capreview.gui.lead.report.plot import Plot
from capreview.gui.widgets.parts import (
    STRETCH,
    Item,
    button,
    column,
    escaped,
    framed,
    label,
    row,
    set_tone,
)
from capreview.gui.widgets.theme import hex_of


def advice_card(report: Computed) -> QFrame:
    """Which model to use, how sure that is, and what to do next."""
    lines = QGridLayout()
    for place, (name, text) in enumerate(report.advice):
        words = label(text, wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        lines.addWidget(label(name, "muted"), place, 0, Qt.AlignmentFlag.AlignTop)
        lines.addWidget(words, place, 1)
    lines.setColumnStretch(1, 1)
    lines.setHorizontalSpacing(16)
    heading = label("RECOMMENDATION" + ", PROVISIONAL" * report.provisional, "heading")
    headline = label(report.headline, "brand", wrap=True)
    return framed(column(heading, headline, 4, lines, spacing=4), "card", (14, 12))


def findings_card(report: Computed) -> QFrame:
    """The findings, the cautions, and why any figure is missing."""
    parts: list[Item] = [label("Findings", "title"), label(report.summary, "small", wrap=True)]
    for headline, detail in report.findings:
        parts += [8, label(headline, wrap=True)]
        parts += [label(detail, "small", wrap=True)] if detail else []
    for text in report.cautions:
        parts += [8, remark := label(text, "small", wrap=True)]
        set_tone(remark, "ask")
    if report.missing:
        parts += [14, label("WHY SOME FIGURES ARE MISSING", "heading")]
        parts += [label(f"• {reason}", "small", wrap=True) for reason in report.missing]
    return framed(column(*parts, STRETCH, spacing=2), "card", (14, 10))


def chart_card(plot: Plot, save: Callable[[], object]) -> QFrame:
    """A chart with its title, note and legend."""
    chart = plot.chart
    saving = button("Save…", save, "chip", f"Save “{chart.title}” as SVG or PNG", focus=True)
    heading = row(label(chart.title, "title", wrap=True), saving)
    heading.setStretch(0, 1)
    parts: list[Item] = [heading, label(chart.note, "small", wrap=True), plot]
    if chart.legend:
        keys = [f'<span style="color:{hex_of(t)}">■</span> {escaped(m)}' for t, m in chart.legend]
        parts.append(QLabel(" &nbsp; ".join(keys), alignment=Qt.AlignmentFlag.AlignCenter))
    return framed(column(*parts, spacing=4), "card", (14, 10))
