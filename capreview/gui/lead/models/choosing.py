"""A server's models, to tick several of, each with its price and its name in the study."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from capreview.core.model.identity import tidy_name
from capreview.gui.widgets.parts import column, tip
from capreview.gui.widgets.tables import Index
from capreview.gui.widgets.theme import colour, scaled

_MODEL, _NAME, _PRICE = range(3)
_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ChosenModel(NamedTuple):
    """A model's name on the server and in the study, and its price as typed."""

    model: str
    name: str = ""
    price: str = ""


class _BlankCell(QStyledItemDelegate):
    """Shows that the empty cells of a ticked model can be typed in."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        state = index.sibling(index.row(), _MODEL).data(Qt.ItemDataRole.CheckStateRole)
        if not index.data() and Qt.CheckState(state) == _TICKED:
            painter.save()
            painter.setPen(colour("muted"))
            words = "Rename…" if index.column() == _NAME else "Add a price…"
            painter.drawText(option.rect.adjusted(8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, words)
            painter.restore()


class ModelChooser(QFrame):
    """A click on a model ticks it. One that the server does not list can be typed."""

    changed = Signal()
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText="Find a model, or type a name and Enter")
        self.search.setAccessibleName("Find a model")
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._take_typed)
        table = self.table = QTableWidget(0, 3)
        table.setAccessibleName("The server's models")
        table.setHorizontalHeaderLabels(["Model", "Call it", "Token price"])
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(scaled(104))
        header.setSectionResizeMode(_MODEL, QHeaderView.ResizeMode.Stretch)
        table.setItemDelegate(_BlankCell(table))
        table.itemChanged.connect(self.changed)
        table.itemChanged.connect(lambda: table.viewport().update())
        table.itemPressed.connect(self._note_state)
        table.itemClicked.connect(self._on_clicked)
        self._state_when_pressed = _CLEAR
        self.currency = QLineEdit(placeholderText="Currency")
        self.currency.setAccessibleName("Currency of the prices")
        self.currency.setToolTip("Of all the study’s prices, such as $ or EUR")
        self.currency.setFixedWidth(scaled(84))
        fields = QHBoxLayout()
        for field in (self.search, self.currency):
            fields.addWidget(field)
        self.setLayout(column(fields, table, spacing=4))

    @property
    def chosen(self) -> list[ChosenModel]:
        """The ticked models, in order."""
        return [self._at(row) for row in self._rows if self._cell(row).checkState() == _TICKED]

    @property
    def current(self) -> ChosenModel | None:
        """The ticked model that was last clicked, or else the first."""
        row, chosen = self.table.currentRow(), self.chosen
        return self._at(row) if row >= 0 and self._at(row) in chosen else next(iter(chosen), None)

    def finish_typing(self) -> None:
        """Take in a cell that is still being typed in."""
        if editor := self.table.indexWidget(self.table.currentIndex()):
            self.table.commitData(editor)

    def clear(self) -> None:
        self.table.setRowCount(0)
        self.changed.emit()

    def offer(self, models: Iterable[ChosenModel], ticked: bool = False) -> None:
        """List those that are not listed yet."""
        rows = {self._cell(row).text(): row for row in self._rows}
        self.table.blockSignals(True)
        for model in models:
            if model.model not in rows:
                rows[model.model] = self._add(model)
            if ticked:
                self._cell(rows[model.model]).setCheckState(_TICKED)
        self.table.blockSignals(False)
        self._filter()
        self.changed.emit()

    @property
    def _rows(self) -> range:
        return range(self.table.rowCount())

    def _cell(self, row: int, column: int = _MODEL) -> QTableWidgetItem:
        cell = self.table.item(row, column)
        assert cell is not None
        return cell

    def _at(self, row: int) -> ChosenModel:
        model, name, price = (self._cell(row, column).text().strip() for column in range(3))
        return ChosenModel(model, name or model, price)

    def _add(self, model: ChosenModel) -> int:
        row = self.table.rowCount()
        self.table.insertRow(row)
        cells = [QTableWidgetItem(text) for text in model]
        cells[_MODEL].setFlags(cells[_MODEL].flags() & ~Qt.ItemFlag.ItemIsEditable)
        cells[_MODEL].setCheckState(_CLEAR)
        cells[_MODEL].setToolTip(tip(model.model))
        cells[_NAME].setToolTip("Its name in the study, if you want another")
        cells[_PRICE].setToolTip("Of a million tokens in and a million out, such as 2.5, 10")
        for place, cell in enumerate(cells):
            self.table.setItem(row, place, cell)
        return row

    def _note_state(self, cell: QTableWidgetItem) -> None:
        self._state_when_pressed = cell.checkState()

    def _on_clicked(self, cell: QTableWidgetItem) -> None:
        if cell.column() != _MODEL:
            self.table.editItem(cell)
        elif cell.checkState() == self._state_when_pressed:  # The click was beside the box.
            cell.setCheckState(_CLEAR if cell.checkState() == _TICKED else _TICKED)

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        for row in self._rows:
            self.table.setRowHidden(row, wanted not in self._cell(row).text().casefold())

    def _take_typed(self) -> None:
        """Tick the one model that fits, or else the name as it is typed."""
        if typed := self.search.text().strip():
            fits = [self._cell(row).text() for row in self._rows if not self.table.isRowHidden(row)]
            self.search.clear()
            self.typed.emit(fits[0] if len(fits) == 1 else tidy_name(typed))
