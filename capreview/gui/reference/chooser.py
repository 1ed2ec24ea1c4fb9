"""Choosing one of many by keyboard: type to narrow the list, and press Enter."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from capreview.gui.reference.panel import Cell, LineList
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.parts import column, label
from capreview.gui.widgets.theme import scaled


class RowChooser(QDialog):
    """Rows of two cells, under a question."""

    def __init__(
        self, parent: QWidget, question: str, rows: Sequence[Sequence[Cell]], at: int
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose")
        self._rows, self._fitting, self._at = rows, list(range(len(rows))), at
        self._search = QLineEdit(placeholderText="Type to narrow the list")
        self._search.setAccessibleName("Search")
        self._list = LineList(question, (260,))
        layout = column(label(question, wrap=True), self._search, self._list)
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        self.resize(min(scaled(640), parent.width()), min(scaled(400), parent.height()))
        self._search.textChanged.connect(self._narrow)
        self._search.returnPressed.connect(lambda: self._take(self._at))
        self._list.picked.connect(self._take)
        self._search.setFocus()
        self._show()

    def ask(
        self, chosen: Callable[[int], object], declined: Callable[[], object] | None = None
    ) -> None:
        """Open the dialog. `chosen` is given the number of the chosen row."""
        open_dialog(self, lambda: chosen(self._fitting[self._at]), declined)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())):
            self._at = max(0, min(len(self._fitting) - 1, self._at + way))
            self._show()
        else:
            super().keyPressEvent(event)

    def _take(self, row: int) -> None:
        if self._fitting:
            self._at = row
            self.accept()

    def _narrow(self, text: str) -> None:
        lines = (" ".join(words for words, _ in cells).casefold() for cells in self._rows)
        sought = text.casefold().split()
        self._fitting = [n for n, line in enumerate(lines) if all(word in line for word in sought)]
        self._at = 0
        self._show()

    def _show(self) -> None:
        self._list.show_rows([self._rows[n] for n in self._fitting], self._at)
