"""The failure modes, guidelines and thresholds of a study."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QHeaderView,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from capreview.core.edits.measure import Thresholds
from capreview.core.model.modes import Mode
from capreview.core.model.settings import Settings
from capreview.gui.lead import work
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.team import mode_id


class SettingsForm(Form):
    """The study's failure modes, guidelines and thresholds."""

    def __init__(self, parent: QWidget, study: Path, settings: Settings) -> None:
        super().__init__(parent, "settings")
        self._study, self._settings = study, settings
        self._limits = [self.part(QDoubleSpinBox, name) for name in ("critical", "moderate")]
        self._limits[0].setValue(settings.thresholds.critical)
        self._limits[1].setValue(settings.thresholds.moderate)
        self._hide = self.part(QCheckBox, "hide_severity")
        self._hide.setChecked(settings.hide_severity)
        self._camera = self.part(QCheckBox, "camera_lane")
        self._camera.setChecked(settings.camera_lane)
        self._guidelines = self.part(QPlainTextEdit, "guidelines")
        self._guidelines.setPlainText(settings.guidelines)
        self._guidelines.setFixedHeight(scaled(84))
        modes = self._modes = self.part(QTableWidget, "modes")
        modes.setColumnCount(3)
        modes.setHorizontalHeaderLabels(["Name", "The caption…", "Example"])
        modes.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        modes.setColumnWidth(0, scaled(130))
        for place in (1, 2):
            modes.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        modes.setMinimumHeight(min(scaled(250), parent.height() // 3))
        for mode in settings.modes:
            self._add_row(mode)
        self.part(QPushButton, "add_mode").clicked.connect(self._add_mode)

    def submit(self) -> None:
        self._modes.setCurrentCell(-1, -1)  # Takes in a cell that is still being typed.
        modes: list[Mode] = []
        for place in range(self._modes.rowCount()):
            cells = [self._modes.item(place, column) for column in range(3)]
            name, *rest = (" ".join(cell.text().split()) if cell else "" for cell in cells)
            if place < len(self._settings.modes):
                modes.append(Mode(self._settings.modes[place].id, name, *rest))
            elif name or any(rest):
                modes.append(Mode(mode_id(name, modes), name, *rest))
        changed = replace(
            self._settings,
            thresholds=Thresholds(*(box.value() for box in self._limits)),
            modes=tuple(modes),
            guidelines=self._guidelines.toPlainText().strip(),
            camera_lane=self._camera.isChecked(),
            hide_severity=self._hide.isChecked(),
        )
        saving = in_process(self._study, work.configure, changed)
        change(self, saving, lambda _: self.finish(), title="Saving")

    def _add_row(self, mode: Mode) -> int:
        place = self._modes.rowCount()
        self._modes.insertRow(place)
        for column, text in enumerate((mode.label, mode.definition, mode.example)):
            self._modes.setItem(place, column, QTableWidgetItem(text))
        return place

    def _add_mode(self) -> None:
        self._modes.setCurrentCell(self._add_row(Mode("", "")), 0)
        self._modes.edit(self._modes.currentIndex())
