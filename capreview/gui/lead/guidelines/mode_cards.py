"""The failure modes, each shown whole and edited in place."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QTextEdit

from capreview.core.model.modes import Mode
from capreview.gui.widgets.parts import STRETCH, column, label, row
from capreview.gui.widgets.theme import scaled


class GrowingField(QTextEdit):
    """Plain text, in a field that is as high as the text needs."""

    def __init__(self, name: str, role: str) -> None:
        super().__init__(tabChangesFocus=True, acceptRichText=False, placeholderText=name)
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def show_text(self, text: str) -> None:
        """The caret and the steps to undo stay, unless the words differ."""
        if self.toPlainText().split() != text.split():
            self.setPlainText(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(round(self.document().size().height()) + 2 * self.frameWidth())


class ModeCard(QFrame):
    """One mode: the key that reviewers press for it, its name, its meaning and an example."""

    def __init__(self, place: int) -> None:
        super().__init__()
        self.setProperty("role", "item")
        self.id = ""
        self.fields = name, meaning, example = (
            GrowingField("Its name", "mode name"),
            GrowingField("What the caption does wrong", "mode words"),
            GrowingField("An example", "mode example"),
        )
        name.setFixedWidth(scaled(124))
        layout = row(
            label(str(place), "muted"), name, column(meaning, example, spacing=0), spacing=6
        )
        for part in (layout.itemAt(0), layout.itemAt(1)):
            assert part is not None
            part.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout.setContentsMargins(10, 5, 6, 5)
        self.setLayout(layout)

    @property
    def mode(self) -> Mode:
        return Mode(self.id, *(field.toPlainText() for field in self.fields))

    def show_mode(self, mode: Mode) -> None:
        self.id = mode.id
        for field, text in zip(
            self.fields, (mode.label, mode.definition, mode.example), strict=True
        ):
            field.show_text(text)


class ModeCards(QFrame):
    """A card for each mode, in order."""

    edited = Signal()
    field_added = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "plain")
        self.cards: list[ModeCard] = []
        self._layout = column(STRETCH, spacing=5)
        self.setLayout(self._layout)

    @property
    def modes(self) -> tuple[Mode, ...]:
        return tuple(card.mode for card in self.cards)

    def show_modes(self, modes: Sequence[Mode]) -> None:
        """A card that is left over stays, blank, since it may be about to be typed in."""
        while len(self.cards) < len(modes):
            self._add()
        for place, card in enumerate(self.cards):
            card.show_mode(modes[place] if place < len(modes) else Mode("", ""))

    def blank_card(self) -> ModeCard:
        """One for a new mode."""
        return self.cards[-1] if self.cards and self.cards[-1].mode == Mode("", "") else self._add()

    def _add(self) -> ModeCard:
        card = ModeCard(len(self.cards) + 1)
        self._layout.insertWidget(len(self.cards), card)
        self.cards.append(card)
        for field in card.fields:
            field.textChanged.connect(self.edited)
            self.field_added.emit(field)
        return card
