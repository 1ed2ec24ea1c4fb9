"""A table of words, quick for any number of rows, and a plain list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QListWidget, QTableView

from capreview.gui.widgets.theme import scaled

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Rows = Sequence[Sequence[Any]]
"""A table's model. Each row begins with its cells as text, and further items are not shown."""
_ROOT = QModelIndex()
# A view asks for seven roles of each cell, and looking up one of Qt's names is slow.
_TEXT, _ALIGNMENT = int(Role.DisplayRole), int(Role.TextAlignmentRole)
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class _Words(QAbstractTableModel):
    def __init__(self, parent: TableView, text_columns: int) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.rows: Rows = ()
        self._text_columns = text_columns

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == _TEXT:
            return self.rows[index.row()][index.column()]
        return self._alignment(index.column()) if role == _ALIGNMENT else None

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if side != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == Role.DisplayRole:
            return self.headings[section]
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _LEFT if column < self._text_columns else _RIGHT


class TableView(QTableView):
    """A table of plain text."""

    def __init__(self, name: str, text_columns: int = 1, stretch: int = 0) -> None:
        """The columns after the first `text_columns` hold numbers. `stretch` takes spare room."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.words = _Words(self, text_columns)
        self._text_columns, self._stretch = text_columns, stretch
        self._names_width = 0
        self.setModel(self.words)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(60)

    def show_rows(self, headings: Sequence[str], rows: Rows, fit: bool = True) -> None:
        """Show these rows, keeping the selection's row number. Only rows in view are read."""
        chosen = self.chosen
        self.words.beginResetModel()
        self.words.headings, self.words.rows = headings, rows
        self.words.endResetModel()
        if fit:
            self._fit()
        if chosen is not None and rows:
            self.selectRow(min(chosen, len(rows) - 1))

    def _fit(self) -> None:
        header, headings = self.horizontalHeader(), self.words.headings
        self.verticalHeader().setDefaultSectionSize(scaled(30))
        header.setMinimumSectionSize(scaled(72))
        header.setMaximumSectionSize(2000)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.resizeColumnsToContents()
        for column in range(len(headings)):
            most = scaled(220 if column < self._text_columns else 420)
            header.resizeSection(column, min(header.sectionSize(column) + 8, most))
        stretches = self._stretch < len(headings) <= 9
        self._names_width = header.sectionSize(0) if stretches and not self._stretch else 0
        if stretches and self._stretch:
            header.setSectionResizeMode(self._stretch, QHeaderView.ResizeMode.Stretch)
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _fill(self) -> None:
        """Give the first column, which names the row, any spare room without squeezing it."""
        if self._names_width:
            header = self.horizontalHeader()
            spare = self.viewport().width() - header.length() + header.sectionSize(0)
            header.resizeSection(0, max(self._names_width, spare))

    @property
    def chosen(self) -> int | None:
        rows = self.selectionModel().selectedRows()
        return rows[0].row() if rows else None


def listing(name: str, focus: bool = False) -> QListWidget:
    """A list that scrolls only up and down."""
    made = QListWidget()
    made.setAccessibleName(name)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    if not focus:
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made
