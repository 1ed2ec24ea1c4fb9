"""Renaming or withdrawing a model, and joining or excluding reviewers."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget

from capreview.core.errors import BadValue
from capreview.core.model.identity import tidy_name
from capreview.gui.lead import work
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change
from capreview.gui.widgets.forms import Form
from capreview.study.parts.status import StudySummary
from capreview.study.parts.team import Amendment


class _Choice(NamedTuple):
    title: str
    amendment: Amendment
    subjects: list[str]
    asks: str = ""
    """The label of the name to type, if it takes one."""


def _choices(seen: StudySummary) -> list[_Choice]:
    models, people = list(seen.status.models), seen.status.reviewers
    counted = [name for name, own in people.items() if not own.excluded]
    left_out = [name for name, own in people.items() if own.left_out]
    every = [
        _Choice("Rename a model", Amendment.RENAME_MODEL, models, "New name"),
        _Choice("Withdraw a model", Amendment.WITHDRAW_MODEL, models),
        _Choice("Bring a model back", Amendment.RESTORE_MODEL, seen.withdrawn),
        _Choice(
            "Say that a model never saw the training data", Amendment.UNTRAINED_MODEL, seen.trained
        ),
        _Choice(
            "Say that a model did see the training data", Amendment.TRAINED_MODEL, seen.untrained
        ),
        _Choice("Exclude a reviewer", Amendment.EXCLUDE_REVIEWER, counted),
        _Choice("Include a reviewer again", Amendment.INCLUDE_REVIEWER, left_out),
        _Choice(
            "Join two spellings of a reviewer", Amendment.JOIN_SPELLINGS, [*people], "Counts as"
        ),
        _Choice("Part a joined spelling", Amendment.PART_SPELLING, list(seen.aliases)),
    ]
    return [each for each in every if each.subjects]


class AmendForm(Form):
    """Asks which mistake about a model or a reviewer to mend."""

    def __init__(self, parent: QWidget, study: Path, seen: StudySummary) -> None:
        super().__init__(parent, "amend")
        self._study, self._choices = study, _choices(seen)
        self.outcome = ""
        self._what, self._subject = self.part(QComboBox, "what"), self.part(QComboBox, "subject")
        self._name = self.part(QLineEdit, "name")
        self._what.currentIndexChanged.connect(self._show_choice)
        self._what.addItems([each.title for each in self._choices])
        self.ok.setEnabled(bool(self._choices))
        self._what.setFocus()

    def submit(self) -> None:
        choice, name = self._choices[self._what.currentIndex()], self._name.text()
        if choice.asks and not name.strip():
            raise BadValue("Type the name.")
        names = [choice.subjects[self._subject.currentIndex()]]
        names += [tidy_name(name)] if choice.asks else []
        amending = in_process(self._study, work.amend, choice.amendment, names)
        change(self, amending, self._amended, title="Amending")

    def _amended(self, outcome: str) -> None:
        self.outcome = outcome
        self.finish()

    def _show_choice(self, place: int) -> None:
        choice = self._choices[place]
        self._subject.clear()
        self._subject.addItems(choice.subjects)
        for each in self.findChildren(QLabel):
            if each.buddy() is self._name:
                each.setText(choice.asks)
        self._name.setVisible(bool(choice.asks))
