"""Renaming or withdrawing a model, and joining or excluding reviewers."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget

from capreview.errors import BadValue
from capreview.gui.widgets.forms import Form
from capreview.model.identity import tidy_name
from capreview.store.file import StudyFile, amending
from capreview.study.status.summary import StudySummary
from capreview.study.team import amending as mend


class _Amendment(NamedTuple):
    title: str
    subjects: list[str]
    asks: str
    """The label of the name to type, if it takes one."""
    apply: Callable[[StudyFile, str, str], str]


def _amendments(seen: StudySummary) -> list[_Amendment]:
    models, people = list(seen.status.models), seen.status.reviewers
    counted = [name for name, own in people.items() if not own.excluded]
    excluded = [name for name in people if name not in counted]
    rows = [
        ("Rename a model", models, "New name", mend.rename_model),
        ("Withdraw a model", models, "", lambda f, who, _: mend.withdraw_model(f, who)),
        ("Bring a model back", seen.withdrawn, "", lambda f, who, _: mend.restore_model(f, who)),
        ("Exclude a reviewer", counted, "", lambda f, who, _: mend.set_excluded(f, who, True)),
        (
            "Include a reviewer again",
            excluded,
            "",
            lambda f, who, _: mend.set_excluded(f, who, False),
        ),
        ("Join two spellings of a reviewer", list(people), "Counts as", mend.join_spellings),
        (
            "Part a joined spelling",
            list(seen.aliases),
            "",
            lambda f, who, _: mend.part_spelling(f, who),
        ),
    ]
    return [_Amendment(*each) for each in rows if each[1]]


class AmendForm(Form):
    def __init__(self, parent: QWidget, study: Path, seen: StudySummary) -> None:
        super().__init__(parent, "amend")
        self._study, self._choices = study, _amendments(seen)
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
        with amending(self._study) as file:
            subject = choice.subjects[self._subject.currentIndex()]
            self.outcome = choice.apply(file, subject, tidy_name(name) if choice.asks else "")

    def _show_choice(self, place: int) -> None:
        choice = self._choices[place]
        self._subject.clear()
        self._subject.addItems(choice.subjects)
        for each in self.findChildren(QLabel):
            if each.buddy() is self._name:
                each.setText(choice.asks)
        self._name.setVisible(bool(choice.asks))
