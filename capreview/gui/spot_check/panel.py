"""Each model's caption in words, side by side."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QPushButton, QWidget

from capreview.gui.spot_check.column import ModelColumn, ModelText, SentencePlace
from capreview.gui.widgets.parts import (
    button,
    column,
    framed,
    label,
    literal,
    row,
    set_tone,
    tip,
    yielding,
)
from capreview.gui.widgets.theme import scaled

NARROWEST_COLUMN = 215
NARROWEST_CHIP = 104
"""Where the models' buttons do not all fit, they are those round the current one."""
_LIMITS = "Flags check only times and camera moves."


class CaptionPanel(QFrame):
    """As many columns as fit. Where there are more models, a button for each brings it in."""

    clicked = Signal(int, object, object)
    """A model's number, the id of a block or None, and a `SentencePlace` or None."""
    menu_wanted = Signal(int, object, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.columns: list[ModelColumn] = []
        self.when_empty = "This clip has no captions."
        self._texts: Sequence[ModelText] = ()
        self._first = self._current = self._count = self._first_chip = 0
        self._marks: tuple[int, int | None, SentencePlace | None] = 0, None, None
        self._chips: list[QPushButton] = []
        self._chip_row, self._row = row(spacing=4), row(spacing=6)
        self._others = button("", self._show_others, "chip", "Show the other models")
        self._models = framed(models := row(self._chip_row, self._others, spacing=4))
        models.setStretch(0, 1)
        self._models.hide()
        self.remark = label(role="small", wrap=True)
        self.lone = QCheckBox("Words no other model uses")
        self.lone.setChecked(True)
        self.lone.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lone.setProperty("role", "lone")
        self.lone.setToolTip(tip("Such a word is worth a look. It may well be right."))
        self.lone.hide()
        foot = row(self.remark, self.lone, spacing=12)
        foot.setStretch(0, 1)
        self._box = column(self._models, self._row, foot, spacing=6)
        self._box.setStretch(1, 1)
        self._box.setContentsMargins(8, 8, 8, 8)
        self.setLayout(self._box)

    def add_below(self, part: QWidget) -> None:
        """Put a window's own part under the columns."""
        self._box.addWidget(part)

    def show_texts(self, texts: Sequence[ModelText], current: int) -> None:
        """Follow this with `mark`."""
        self._texts, self._current = texts, current
        before = self._count
        shown = self._count = min(len(texts), self._fitting())
        self._first = max(
            0, min(self._first, current, len(texts) - shown), current - max(0, shown - 1)
        )
        while len(self.columns) < shown:
            made, place = ModelColumn(), len(self.columns)
            self.columns.append(made)
            yielding(made)
            made.clicked.connect(partial(self._on_clicked, place))
            made.menu_wanted.connect(partial(self._on_menu, place))
            self._row.addWidget(made, 1)
        for place, each in enumerate(self.columns):
            # The tone comes first, or the column is styled twice.
            set_tone(each, "current" if len(texts) > 1 and self._first + place == current else "")
            each.setVisible(place < shown)
        self.remark.setText(_LIMITS if texts else self.when_empty)
        self._show_chips()
        if shown != before:
            self._box.activate()  # Or each text is first laid out at a width that it will not keep.

    def mark(self, time: int, selected: int | None, chosen: SentencePlace | None) -> None:
        """Mark each model's window at this time. `selected` and `chosen` are the current one's."""
        self._marks = time, selected, chosen
        texts = self._texts[self._first : self._first + self._count]
        for place, (each, text) in enumerate(zip(self.columns, texts, strict=False), self._first):
            under = next((b.id for b in text.blocks if b.start <= time < b.end), None)
            is_current = place == self._current
            each.show_text(
                text,
                marked=selected if is_current and selected is not None else under,
                chosen=chosen if is_current else None,
                pixels=13 if len(texts) > 1 else 14,
            )

    def showEvent(self, event: QShowEvent) -> None:
        self._refit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit()

    def _refit(self) -> None:
        self.show_texts(self._texts, self._current)
        self.mark(*self._marks)

    def _fitting(self) -> int:
        # Until it is shown its width is not known, and laying out a column twice slows the start.
        return max(1, (self.width() - 16) // scaled(NARROWEST_COLUMN)) if self.isVisible() else 0

    def _show_chips(self) -> None:
        texts = self._texts
        fitting = max(2, (self.width() - 16) // scaled(NARROWEST_CHIP))
        count = min(len(texts), fitting) if self.isVisible() and len(texts) > self._count else 0
        self._others.setText(f"+{len(texts) - count}")
        self._others.setHidden(count == len(texts))
        self._first_chip = max(0, min(self._current - count // 2, len(texts) - count))
        while len(self._chips) < count:
            self._chips.append(made := button("", partial(self._on_chip, len(self._chips)), "chip"))
            made.setCheckable(True)
            yielding(made)
            self._chip_row.addWidget(made, 1)
        others = 0 if count == len(texts) else self._others.sizeHint().width()
        room = (self.width() - 16 - others) // max(1, count) - 24
        for number, chip in enumerate(self._chips, self._first_chip):
            chip.setHidden(number >= self._first_chip + count)
            if not chip.isHidden():
                name = texts[number].caption.model or "unnamed"
                short = chip.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
                chip.setText(literal(short))
                chip.setAccessibleName(f"Show {name}")
                chip.setToolTip(tip(f"Show {name}"))
                chip.setChecked(self._first <= number < self._first + self._count)
        self._models.setHidden(not count)

    def _show_others(self) -> None:
        beyond = self._first_chip + sum(not chip.isHidden() for chip in self._chips)
        self.clicked.emit(beyond % len(self._texts), None, None)

    def _on_chip(self, place: int) -> None:
        self.clicked.emit(self._first_chip + place, None, None)

    def _on_clicked(self, place: int, block: int | None, sentence: SentencePlace | None) -> None:
        self.clicked.emit(self._first + place, block, sentence)

    def _on_menu(self, place: int, sentence: SentencePlace, point: QPoint) -> None:
        self.menu_wanted.emit(self._first + place, sentence, point)
