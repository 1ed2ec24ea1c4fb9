"""Reviews of one pass side by side, each as a text with tracked changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from capreview.core.model.caption import Window
from capreview.core.model.drafts.draft import Draft, draft_from
from capreview.core.model.drafts.open_repair import TIMES
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.modes import SEGMENTATION, Mode
from capreview.core.model.repairs import repairs_in
from capreview.core.model.review import Outcome, Review
from capreview.gui.widgets.changes import diff_html, tracked
from capreview.gui.widgets.markup import Markup, one_under_another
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
from capreview.gui.widgets.tracked_text import TrackedText

MOST_UNTOUCHED = 6


@dataclass(frozen=True, slots=True)
class Side:
    """One column of a `SideBySide`: a heading and a review."""

    title: str
    review: Review


def muted(text: str) -> str:
    """A text as HTML in the muted colour."""
    return f'<span style="color:{hex_of("muted")}">{escaped(text)}</span>'


def review_html(
    originals: Sequence[Window], review: Review, modes: Sequence[Mode], around: int | None = None
) -> str:
    """Each repair as a diff, with `around` as for `diff_html`."""
    labels = {mode.id: mode.label for mode in modes}
    parts: list[tuple[int, str]] = []
    found = repairs_in(originals, review)
    for each in found:
        what = ", ".join(labels.get(mode, mode) for mode in each.modes)
        head = f"{muted(each.times)} <b>{escaped(what)}</b>"
        start = (each.originals or each.results)[0].start
        parts.append((start, f"{head}<br>{diff_html(each.before, each.after, around)}"))
    if review.segmentation:
        parts.append((-(2**53), f"<b>{escaped(labels[SEGMENTATION])}</b>"))
    if review.note:
        parts.append((0, escaped(review.note)))
    for doubt in review.unsure:
        parts.append((2**53, escaped(f"? {doubt}")))
    return "".join(f"<p>{html}</p>" for _, html in sorted(parts))


def _review_markup(draft: Draft, modes: Sequence[Mode], beside: set[int]) -> Markup:
    labels = {mode.id: mode.label for mode in modes}

    def named(chosen: Sequence[str]) -> str:
        return ", ".join(labels.get(mode, mode) for mode in chosen)

    def section(piece: Piece) -> tuple[str, Markup]:
        repair = draft.repair_of(piece)
        if repair is None:
            return f"{piece.window.span}   left as it was".strip(), Markup(piece.text)
        times = piece.window.span
        if repair.has_times:
            times = f"{draft.was(piece).span} → {times}   {named(repair.modes_of(TIMES))}"
        return times, tracked(piece, repair, lambda fix: (named(repair.modes_of(fix)), 0))

    notes = [f"? {doubt}" for doubt in draft.unsure]
    remarks = [named([SEGMENTATION] * draft.segmentation), *notes]
    shown = (p for p in draft.pieces if beside.intersection(p.sources) or draft.repair_of(p))
    return one_under_another([*((r, Markup("")) for r in remarks if r), *map(section, shown)])[0]


class SideBySide(QFrame):
    """A column for each review. Clicking a heading chooses that review."""

    chosen = Signal(int)

    def __init__(self, modes: Sequence[Mode], *buttons: QPushButton) -> None:
        super().__init__()
        self._modes = modes
        self.title, self.about = label(role="title"), ShortLabel("muted")
        self.remark = label(role="small", wrap=True)
        self._columns = row(spacing=8)
        self.sides: list[tuple[QFrame, QPushButton, TrackedText]] = []
        heading, foot = row(self.title, self.about, spacing=12), row(*buttons)
        heading.setStretch(1, 1)
        foot.setStretch(0, 1)
        layout = column(heading, self._columns, self.remark, foot, spacing=7)
        layout.setStretch(1, 1)
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)

    def show_sides(self, of: Draft, sides: Sequence[Side], chosen: int | None = None) -> None:
        """Show reviews of the pass that the draft `of` is of, with only any changed windows."""
        while len(self.sides) < len(sides):
            self._add_side(len(self.sides))
        touched = {s for side in sides for change in side.review.changes for s in change.sources}
        beside = touched or set(range(MOST_UNTOUCHED))
        for place, (frame, head, text) in enumerate(self.sides):
            frame.setVisible(place < len(sides))
            if place < len(sides):
                review = sides[place].review
                verdict = "✓ accepted" if review.outcome is Outcome.ACCEPTED else "✎ repaired"
                head.setText(literal(f"{sides[place].title}   {verdict}"))
                head.setChecked(place == chosen)
                set_tone(frame, "current" if place == chosen else "")
                draft = draft_from(of.originals, of.which, review)
                text.show_for_reading(
                    _review_markup(draft, self._modes, beside), 13 if len(sides) > 1 else 14
                )

    def _add_side(self, place: int) -> None:
        head, text = button("", lambda: self.chosen.emit(place), "mode"), TrackedText("Review")
        head.setCheckable(True)
        yielding(head)
        frame = framed(column(head, text, spacing=8), "side", (8, 8))
        self._columns.addWidget(frame, 1)
        self.sides.append((frame, head, text))
