"""Handing out the work."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from capreview.core.errors import BadValue
from capreview.core.model.identity import tidy_name
from capreview.core.model.sharing import Terms
from capreview.core.words import hours_in_words
from capreview.gui.lead import work
from capreview.gui.lead.going_on import NAMES, asking_if_refused
from capreview.gui.shell.jobs import Job, in_process
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.parts import column, escaped, framed, label
from capreview.gui.widgets.tables import TableView
from capreview.study.parts.status import Status
from capreview.study.parts.team import Assigned

HEADINGS = ("Reviewer", "Time", "Captions", "Checks")
_FORECAST = "forecast"


def _names_in(typed: str) -> list[str]:
    return [tidy_name(part) for part in typed.split(",") if part.strip()]


def _releasing(terms: Terms, typed: str) -> Terms:
    return replace(terms, release=tuple(_names_in(typed)))


class PacksForm(Form):
    """A form that names some reviewers and a folder, and writes their packs."""

    def __init__(self, parent: QWidget, name: str, study: Path, folder: str) -> None:
        super().__init__(parent, name)
        self._study = study
        self.outcome = ""
        """What was written, as HTML."""
        self.reviewers = self.part(QLineEdit, "reviewers")
        self._folder = self.part(QLineEdit, "folder")
        self._folder.setText(str(study.resolve().with_name(f"{study.stem}-{folder}")))
        self.part(QPushButton, "browse").clicked.connect(self._choose_folder)

    @property
    def folder(self) -> Path:
        return Path(self._folder.text().strip()).expanduser()

    @property
    def names(self) -> list[str]:
        return _names_in(self.reviewers.text())

    def order(self) -> work.PackOrder:
        """Whose packs to write, and where. Refuses a form that is not filled in."""
        if not self.names or not self._folder.text().strip():
            raise BadValue("Name the reviewers, with commas between, and a folder for the packs.")
        return work.PackOrder(self.names, self.folder, self.part(QCheckBox, "clips").isChecked())

    def write_packs(self, job: Callable[[bool], Job[Assigned]]) -> None:
        """Run the job that writes them. It is told whether they may hold names."""
        asking_if_refused(self, NAMES, job, lambda done, _: self._written(done))

    def _written(self, done: Assigned) -> None:
        lines = [*done.lines(), *(f"⚠ {text}" for text in done.warnings)]
        page = "".join(f"<p>{escaped(line)}</p>" for line in lines)
        self.outcome = f"<h3>Send each reviewer their pack</h3>{page}"
        self.finish()

    def _choose_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(self, "A folder for the packs")
        self._folder.setText(name or self._folder.text())


class AssignForm(PacksForm):
    """Asks who is to review, and shows each one's hours before anything is written."""

    def __init__(self, parent: QWidget, study: Path, status: Status, reader: StudyReader) -> None:
        super().__init__(parent, "assign", study, "packs")
        self._reader = reader
        people = {name: own for name, own in status.reviewers.items() if not own.left_out}
        self.reviewers.setText(", ".join(name for name, own in people.items() if own.assigned))
        self._lead = self.part(QComboBox, "lead")
        # The lead is most likely someone who has reviewed without being handed anything.
        answered = (name for name, own in people.items() if own.done)
        self._lead.addItems(sorted(answered, key=lambda name: bool(people[name].assigned)))
        self._lead.setPlaceholderText("Review some captions first")
        self.part(QSpinBox, "checks").setEnabled(self._lead.count() > 0)
        self.hours, self.basis = TableView("Hours for each reviewer"), label("", "small", wrap=True)
        self.setMinimumWidth(min(self.minimumWidth(), parent.width() - 40))
        self.hours.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        card = framed(column(self.hours, self.basis, spacing=4), "card", (12, 8))
        self.part(QWidget, "forecast").setLayout(column(card))
        self.reviewers.textChanged.connect(self._foresee)
        self._release = self.part(QLineEdit, "release")
        self._release.textChanged.connect(self._foresee)
        self._lead.currentIndexChanged.connect(self._foresee)
        self.part(QCheckBox, "resend").toggled.connect(self._foresee)
        for box in self.findChildren(QSpinBox):
            box.valueChanged.connect(self._foresee)
        self.finished.connect(lambda: reader.withdraw(_FORECAST))
        self.reviewers.setFocus()
        self._foresee()

    def submit(self) -> None:
        order, resend = self.order(), self.part(QCheckBox, "resend").isChecked()
        terms = _releasing(self._terms(), self._release.text())
        self.write_packs(
            lambda allowed: in_process(self._study, work.assign, order, terms, resend, allowed)
        )

    def _terms(self) -> Terms:
        overlap, percent, seed, checks = (
            self.part(QSpinBox, name).value() for name in ("overlap", "share", "seed", "checks")
        )
        return Terms(overlap, percent / 100, seed, checks, self._lead.currentText() or None)

    def _foresee(self) -> None:
        terms, resend = self._terms(), self.part(QCheckBox, "resend").isChecked()
        self._lead.setEnabled(terms.checks > 0)
        self.hours.setEnabled(False)
        self.complain("")
        try:
            names, terms = self.names, _releasing(terms, self._release.text())
            if not names:
                raise BadValue("Name the reviewers to see their hours.")
        except BadValue as cause:
            self._reader.withdraw(_FORECAST)
            self._show_hours(str(cause))
            return
        forecast = self._reader.job(work.foresee, names, terms, resend)
        query(self, forecast, self._show_hours, topic=_FORECAST)

    def _show_hours(self, seen: Assigned | str) -> None:
        """Or why there are none to show."""
        rows = [
            (
                pack.reviewer,
                hours_in_words(pack.hours) if pack.captions else "–",
                f"{pack.captions:,}",
                f"{pack.checks:,}",
            )
            for pack in ([] if isinstance(seen, str) else seen.packs)
        ]
        self.hours.show_rows(HEADINGS, rows)
        self.hours.setEnabled(True)
        if isinstance(seen, str):
            self.basis.setText(seen)
        else:
            warnings = (f"⚠ {text}" for text in seen.warnings[:2])
            self.basis.setText("\n".join([*seen.releases(), seen.basis, *warnings]))
