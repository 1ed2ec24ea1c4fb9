"""Handing out the work."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QPushButton, QSpinBox, QWidget

from capreview.errors import BadValue
from capreview.gui.shell.jobs import on_study_with_progress
from capreview.gui.widgets.forms import Form
from capreview.model.identity import tidy_name
from capreview.model.sharing import Terms
from capreview.study.status.progress import Status
from capreview.study.team.assigning import Assigned


class AssignForm(Form):
    """Asks who is to review, and where their packs go."""

    def __init__(self, parent: QWidget, study: Path, status: Status) -> None:
        super().__init__(parent, "assign")
        self._study = study
        self.done_so = Assigned()
        team = [name for name, own in status.reviewers.items() if own.assigned and not own.excluded]
        self._reviewers = self.part(QLineEdit, "reviewers")
        self._reviewers.setText(", ".join(team))
        self._folder = self.part(QLineEdit, "folder")
        self._folder.setText(str(study.resolve().with_name(f"{study.stem}-packs")))
        self.part(QPushButton, "browse").clicked.connect(self._choose_folder)
        self._reviewers.setFocus()

    @property
    def folder(self) -> Path:
        return Path(self._folder.text().strip()).expanduser()

    def submit(self) -> None:
        names = [tidy_name(part) for part in self._reviewers.text().split(",") if part.strip()]
        if not names or not self._folder.text().strip():
            raise BadValue("Name the reviewers, with commas between, and a folder for the packs.")
        overlap, percent, seed = (
            self.part(QSpinBox, n).value() for n in ("overlap", "share", "seed")
        )
        clips, resend = (self.part(QCheckBox, name).isChecked() for name in ("clips", "resend"))
        terms, folder = Terms(overlap, percent / 100, seed), self.folder
        self.done_so = on_study_with_progress(
            self,
            "Writing the packs",
            self._study,
            lambda study, progress: study.assign(
                names, terms, folder, with_clips=clips, resend=resend, progress=progress
            ),
        )

    def _choose_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(self, "A folder for the packs")
        self._folder.setText(name or self._folder.text())
