"""Writing the study out in any export format."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from capreview.core.disk.names import numbered_paths
from capreview.core.errors import BadValue
from capreview.core.words import count
from capreview.gui.lead import work
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.parts import button, row
from capreview.report.analysis.leaderboard import WEIGHTS
from capreview.study.parts.exports import (
    EXPORTS,
    TRAINERS,
    TRAINING,
    Recipe,
    TrainingRequest,
    usual_share,
)
from capreview.study.parts.status import StudySummary

PURPOSES = {
    "Corrected captions": (("corrected",), "Each caption with the reviewers’ fixes made."),
    "Training data": (TRAINING, "The fixes, in the form that a trainer reads."),
    "Spreadsheet": (("repairs",), "A row for each text that was fixed, before and after."),
    "Backup": (("archive",), "The whole study with its clips, in one file that opens anywhere."),
}
"""What people mostly export: the formats for each, and what it holds."""
_USUAL = {form for forms, _ in PURPOSES.values() for form in forms}
PURPOSES["More"] = tuple(form for form in EXPORTS if form not in _USUAL), "Every other format."


class ExportForm(Form):
    """Asks what to export, and where."""

    def __init__(self, parent: QWidget, study: Path, seen: StudySummary) -> None:
        super().__init__(parent, "export")
        self._study, self._over = study.resolve(), parent.window()
        self.outcome = ""
        self._habits: tuple[str, ...] = ()
        self.warnings: list[str] = []
        self._form, self._path = self.part(QComboBox, "form"), self.part(QLineEdit, "path")
        self._model, self._reviewer = (
            self.part(QComboBox, "model"),
            self.part(QComboBox, "reviewer"),
        )
        self._mode, self._severity = self.part(QComboBox, "mode"), self.part(QComboBox, "severity")
        self._whole = self.part(QCheckBox, "whole")
        self._test_share = self.part(QSpinBox, "test_share")
        self._test_share.setValue(round(100 * usual_share(seen.status.clips, seen.held_out)))
        self._recording = self.part(QLabel, "recording")
        if seen.held_out:
            kept = f"Earlier exports held out {count(seen.held_out, 'clip')}, which stay out."
            self._recording.setText(f"{self._recording.text()} {kept}")
        for box, choices in (
            (self._model, {name: name for name in seen.status.models}),
            (self._reviewer, {name: name for name in seen.status.reviewers}),
            (self._mode, {mode.label: mode.id for mode in seen.settings.modes}),
            (self._severity, {weight.capitalize(): weight.value for weight in WEIGHTS}),
        ):
            box.addItem("All")
            for text, value in choices.items():
                box.addItem(text, value)
        self._trainer = self.part(QComboBox, "trainer")
        self._trainer.addItem("Your own loader: the text, with no footage")
        for name, trainer in TRAINERS.items():
            footage = "clips" if trainer.takes_video else "frames"
            self._trainer.addItem(f"{trainer.title}: a folder, with the {footage}", name)
        self._trainer.currentIndexChanged.connect(self._suggest_path)
        self._form.activated.connect(self._suggest_path)
        self._purposes = QButtonGroup(self)
        for title in PURPOSES:
            choice = button(title, partial(self._offer, title), focus=True)
            choice.setCheckable(True)
            self._purposes.addButton(choice)
        self.part(QWidget, "purposes").setLayout(row(*self._purposes.buttons()))
        self._purposes.buttons()[0].click()
        self.ok.setFocus()
        self.part(QPushButton, "browse").clicked.connect(self._choose_path)

    def choose_habit(self, model: str, words: str) -> None:
        """Offer training data from only the captions in which a model's habit was corrected."""
        self._habits = (words,)
        self._offer("Training data")
        self.part(QWidget, "purposes").hide()
        self._model.setCurrentIndex(self._model.findData(model))
        heading = self.part(QLabel, "heading")
        heading.setTextFormat(Qt.TextFormat.PlainText)
        heading.setWordWrap(True)
        heading.setText(f"Export the captions in which “{words}” was corrected")

    def submit(self) -> None:
        target = Path(self._path.text().strip()).expanduser()
        if not target.name:
            raise BadValue("Say where to save it.")
        form, reviewer, model = (
            box.currentData() for box in (self._form, self._reviewer, self._model)
        )

        modes, severities = (
            (box.currentData(),) if box.currentIndex() else ()
            for box in (self._mode, self._severity)
        )
        whole, share = self._whole.isChecked(), self._test_share.value() / 100
        recipe = Recipe(modes, severities, whole, share, habits=self._habits)

        def exported(done: tuple[str, list[str]]) -> None:
            written, self.warnings = done
            is_two_files = form in TRAINING and recipe.test_share and not self._chosen_trainer()
            self.outcome = f"Exported {written} to {target.parent if is_two_files else target}"
            self.finish()

        if form in TRAINING:
            wanted = TrainingRequest(form, self._chosen_trainer(), recipe, reviewer, model)
            job = in_process(self._study, work.export_for_trainer, target, wanted)
            title = "Cutting the footage" if wanted.trainer else "Exporting"
            change(self, job, exported, title=title)
        else:
            job = in_process(self._study, work.export, target, form, reviewer, model)
            query(self, job, exported, title="Exporting")

    def _offer(self, purpose: str) -> None:
        forms, holds = PURPOSES[purpose]
        self.part(QLabel, "holds").setText(holds)
        self._form.clear()
        for name in forms:
            self._form.addItem(f"{name}: {EXPORTS[name].holds}", name)
        for part in (self._form, self.part(QLabel, "form_label")):
            part.setVisible(len(forms) > 1)
        self._suggest_path()
        QTimer.singleShot(0, self, self._fit)

    def _fit(self) -> None:
        """Grow or shrink about the window's middle, so that the buttons stay on the screen."""
        middle = self._over.geometry().center()
        self.resize(self.width(), self.sizeHint().height())
        self.move(self.pos() + middle - self.geometry().center())

    def _chosen_trainer(self) -> str | None:
        trainer: str | None = self._trainer.currentData()
        return trainer if self._form.currentData() in TRAINING else None

    def _suggest_path(self) -> None:
        form, study, trainer = self._form.currentData(), self._study, self._chosen_trainer()
        for part in (self._trainer, self._mode, self._severity, self._test_share):
            for each in (part, self.part(QLabel, f"{part.objectName()}_label")):
                each.setVisible(form in TRAINING)
        self._whole.setVisible(form in TRAINING)
        self._recording.setVisible(form in TRAINING)
        name, ending = (f"{form}-{trainer}", "") if trainer else (form, EXPORTS[form].ending)
        unused = (
            path
            for path in numbered_paths(study.parent, f"{study.stem}-{name}", ending)
            if not (path.exists() or path.with_stem(f"{path.stem}-train").exists())
        )
        self._path.setText(str(next(unused)))

    def _choose_path(self) -> None:
        name, _ = QFileDialog.getSaveFileName(self, "Export to", self._path.text())
        self._path.setText(name or self._path.text())
