"""Reviews of one pass side by side, each as its diffs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from capreview.gui.widgets.changes import DiffView, diff_html
from capreview.gui.widgets.parts import (
    ShortLabel,
    button,
    column,
    escaped,
    framed,
    label,
    literal,
    row,
    set_tone,
    yielding,
)
from capreview.gui.widgets.theme import hex_of
from capreview.model.caption import Window
from capreview.model.modes import SEGMENTATION, Mode
from capreview.model.repairs import rewrites
from capreview.model.review import Outcome, Review


@dataclass(frozen=True, slots=True)
class Side:
    title: str
    review: Review


def muted(text: str) -> str:
    return f'<span style="color:{hex_of("muted")}">{escaped(text)}</span>'


def review_html(
    originals: Sequence[Window], review: Review, modes: Sequence[Mode], beside: Sequence[int] = ()
) -> str:
    """Each repair as a diff. The windows in `beside` are shown though this review left them."""
    labels = {mode.id: mode.label for mode in modes}
    parts: list[tuple[int, str]] = []
    found = rewrites(originals, review)
    for each in found:
        what = ", ".join(labels.get(mode, mode) for mode in each.modes)
        head = f"{muted(each.times)} <b>{escaped(what)}</b>"
        start = (each.originals or each.results)[0].start
        parts.append((start, f"{head}<br>{diff_html(each.before, each.after)}"))
    for source in set(beside).difference(s for each in found for s in each.sources):
        window = originals[source]
        parts.append(
            (window.start, f"{muted(f'{window.span} left as it was')}<br>{escaped(window.text)}")
        )
    if review.segmentation:
        parts.append((-(2**53), f"<b>{escaped(labels[SEGMENTATION])}</b>"))
    if review.note:
        parts.append((0, escaped(review.note)))
    return "".join(f"<p>{html}</p>" for _, html in sorted(parts))


class SideBySide(QFrame):
    chosen = Signal(int)

    def __init__(self, modes: Sequence[Mode], *buttons: QPushButton) -> None:
        super().__init__()
        self._modes = modes
        self.title, self.about = label(role="title"), ShortLabel("muted")
        self.remark = label(role="small", wrap=True)
        self._columns = row(spacing=8)
        self.sides: list[tuple[QFrame, QPushButton, DiffView]] = []
        heading, foot = row(self.title, self.about, spacing=12), row(*buttons)
        heading.setStretch(1, 1)
        foot.setStretch(0, 1)
        layout = column(heading, self._columns, self.remark, foot, spacing=7)
        layout.setStretch(1, 1)
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)

    def show_sides(
        self, originals: Sequence[Window], sides: Sequence[Side], chosen: int | None = None
    ) -> None:
        while len(self.sides) < len(sides):
            self._add_side(len(self.sides))
        touched = {s for side in sides for change in side.review.changes for s in change.sources}
        beside = sorted(touched) or range(min(3, len(originals)))
        for place, (frame, head, text) in enumerate(self.sides):
            frame.setVisible(place < len(sides))
            if place < len(sides):
                review = sides[place].review
                verdict = "✓ accepted" if review.outcome is Outcome.ACCEPTED else "✎ repaired"
                head.setText(literal(f"{sides[place].title}   {verdict}"))
                head.setChecked(place == chosen)
                set_tone(frame, "current" if place == chosen else "")
                text.show_html(review_html(originals, review, self._modes, beside))

    def _add_side(self, place: int) -> None:
        head, text = button("", lambda: self.chosen.emit(place), "mode"), DiffView()
        head.setCheckable(True)
        yielding(head)
        frame = framed(column(head, text, spacing=8), "side", (8, 8))
        self._columns.addWidget(frame, 1)
        self.sides.append((frame, head, text))
