"""The Report page's words: the recommendation and the findings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from capreview.gui.widgets.parts import STRETCH, Item, column, framed, label, set_tone

if TYPE_CHECKING:
    from capreview.report.value import Report


def advice_card(report: Report) -> QFrame:
    """Which model to use, and how far each model under review has come."""
    from capreview.figures.numbers import of
    from capreview.report.advice import advice

    said, lines = advice(report), QGridLayout()
    parts = said.parts + [("Run", said.command)] * bool(said.command)
    for model in report.recommendation.under_review:
        own = report.models[model]
        so_far = f" Clean so far: {of(own.score.clean)}." if own.score.clean else ""
        parts.append(("Under review", f"{model}: {of(own.reviewed)} captions reviewed.{so_far}"))
    for place, (name, text) in enumerate(parts):
        words = label(text, wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        lines.addWidget(label(name, "muted"), place, 0, Qt.AlignmentFlag.AlignTop)
        lines.addWidget(words, place, 1)
    lines.setColumnStretch(1, 1)
    lines.setHorizontalSpacing(16)
    heading = label("RECOMMENDATION" + ", PROVISIONAL" * report.provisional, "heading")
    headline = label(said.headline, "brand", wrap=True)
    return framed(column(heading, headline, 4, lines, spacing=4), "card", (14, 12))


def findings_card(report: Report) -> QFrame:
    """The findings, the cautions, and why any figure is missing."""
    from capreview.report.notes import not_computed, notes, summary
    from capreview.report.sections import findings

    parts: list[Item] = [label("Findings", "title"), label(summary(report), "small", wrap=True)]
    for finding in findings(report):
        parts += [8, label(finding.headline, wrap=True)]
        parts += [label(finding.detail, "small", wrap=True)] if finding.detail else []
    for text in notes(report):
        parts += [8, remark := label(text, "small", wrap=True)]
        set_tone(remark, "ask")
    if reasons := not_computed(report):
        parts += [14, label("WHY SOME FIGURES ARE MISSING", "heading")]
        parts += [label(f"• {reason}", "small", wrap=True) for reason in reasons]
    return framed(column(*parts, STRETCH, spacing=2), "card", (14, 10))
