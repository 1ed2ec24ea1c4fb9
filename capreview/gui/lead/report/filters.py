"""Narrowing the report to some models, one kind of scene or one reviewer."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QMenu

from capreview.core.words import count
from capreview.gui.widgets.parts import button, literal, row
from capreview.gui.widgets.theme import scaled
from capreview.report.analysis.sample import Scope
from capreview.study.parts.status import StudySummary


class Filters(QFrame):
    """The models, scenes and reviewer that the report is narrowed to."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.models, self.tag, self.reviewer = QMenu(self), QComboBox(), QComboBox()
        self._models = button("", lambda: None, name="Models. Choose two to compare.", focus=True)
        self._models.setMenu(self.models)
        self.models.triggered.connect(self._tell)
        for box, name in ((self.tag, "Scenes"), (self.reviewer, "Reviewers")):
            box.setAccessibleName(name)
            box.setMaximumWidth(scaled(128))
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(self._tell)
        self.setLayout(row(self._models, self.tag, self.reviewer))

    @property
    def scope(self) -> Scope:
        models = tuple(entry.data() for entry in self.models.actions() if entry.isChecked())
        tag = self.tag.currentData()
        tags, reviewer = dict([tag]) if tag else {}, self.reviewer.currentData()
        return Scope(models, tags, reviewer)

    def offer(self, seen: StudySummary) -> None:
        """What was chosen stays so, if the study still has it."""
        was = self.scope
        self.models.clear()
        for model in seen.status.models:
            entry = self.models.addAction(literal(model))
            entry.setData(model)
            entry.setCheckable(True)
            entry.setChecked(model in was.models)
        levels = {f"{t}: {level}": [t, level] for t, own in seen.levels.items() for level in own}
        people = {name: name for name, own in seen.status.reviewers.items() if not own.left_out}
        for box, every, choices in (
            (self.tag, "All scenes", levels),
            (self.reviewer, "All reviewers", people),
        ):
            chosen = box.currentText()
            box.clear()
            box.addItem(every)
            for text, value in choices.items():
                box.addItem(text, value)
            box.setCurrentIndex(max(0, box.findText(chosen)))
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0))
        self._name_models()

    def _tell(self) -> None:
        self._name_models()
        self.changed.emit()

    def _name_models(self) -> None:
        chosen = len(self.scope.models)
        self._models.setText(f"{count(chosen, 'model') if chosen else 'All models'}  ▾")
