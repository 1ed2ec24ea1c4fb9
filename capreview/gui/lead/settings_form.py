"""A study's thresholds, and what its reviewers are shown."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QWidget,
)

from capreview.core.edits.measure import Thresholds
from capreview.core.model.settings import Settings
from capreview.gui.lead import work
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change
from capreview.gui.widgets.forms import Form


class SettingsForm(Form):
    """The rare settings. The guidelines and failure modes have a step of their own."""

    def __init__(self, parent: QWidget, study: Path, settings: Settings) -> None:
        super().__init__(parent, "settings")
        self._study, self._settings = study, settings
        self._limits = [self.part(QDoubleSpinBox, name) for name in ("critical", "moderate")]
        self._limits[0].setValue(settings.thresholds.critical)
        self._limits[1].setValue(settings.thresholds.moderate)
        self._margin = self.part(QDoubleSpinBox, "margin")
        self._margin.setValue(100 * settings.margin)
        self._hide = self.part(QCheckBox, "hide_severity")
        self._hide.setChecked(settings.hide_severity)
        self._camera = self.part(QCheckBox, "camera_lane")
        self._camera.setChecked(settings.camera_lane)

    def submit(self) -> None:
        changed = replace(
            self._settings,
            thresholds=Thresholds(*(box.value() for box in self._limits)),
            margin=round(self._margin.value() / 100, 3),
            camera_lane=self._camera.isChecked(),
            hide_severity=self._hide.isChecked(),
        )
        saving = in_process(self._study, work.configure, changed)
        change(self, saving, lambda _: self.finish(), title="Saving")
