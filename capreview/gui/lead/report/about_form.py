"""What the report says of a study besides its figures: a title, a description and prices."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from capreview.gui.lead import work
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.status import StudySummary


class AboutForm(Form):
    """Edits the settings that only the report uses."""

    def __init__(self, parent: QWidget, study: Path, seen: StudySummary) -> None:
        super().__init__(parent, "about")
        self._study, self._models, settings = study, list(seen.status.models), seen.settings
        self._title = self.part(QLineEdit, "title")
        self._title.setText(settings.title)
        self._title.setPlaceholderText(study.stem)
        self._description = self.part(QPlainTextEdit, "description")
        self._description.setPlainText(settings.description)
        self._description.setFixedHeight(scaled(96))
        self._currency = self.part(QLineEdit, "currency")
        self._currency.setText(settings.currency)
        costs = self._costs = self.part(QTableWidget, "costs")
        costs.setColumnCount(3)
        costs.setRowCount(len(self._models))
        costs.setHorizontalHeaderLabels(["Model", "Price", "Latency in seconds"])
        costs.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        costs.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        costs.verticalHeader().hide()
        for place, model in enumerate(self._models):
            name = QTableWidgetItem(model)
            name.setFlags(Qt.ItemFlag.ItemIsEnabled)
            costs.setItem(place, 0, name)
            for column, known in enumerate((settings.prices, settings.latencies), 1):
                text = f"{known[model]:.10g}" if model in known else ""
                costs.setItem(place, column, QTableWidgetItem(text))
        self._title.setFocus()

    def submit(self) -> None:
        self._costs.setCurrentCell(-1, -1)  # Takes in a cell that is still being typed.
        title = " ".join(self._title.text().split())
        description = self._description.toPlainText().strip()
        prices, latencies = self._typed(1), self._typed(2)
        about = title, description, self._currency.text().strip()
        saving = in_process(self._study, work.describe, *about, prices, latencies)
        change(self, saving, lambda _: self.finish(), title="Saving")

    def _typed(self, column: int) -> dict[str, str]:
        cells = ((model, self._costs.item(n, column)) for n, model in enumerate(self._models))
        return {model: cell.text() if cell else "" for model, cell in cells}
