"""Handing out the work."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from capreview.core.errors import BadValue
from capreview.core.model.identity import join_names, split_names
from capreview.core.model.sharing import SECOND_REVIEWER_SHARE, RoundTerms, Terms
from capreview.core.words import count, hours_in_words
from capreview.gui.lead import work
from capreview.gui.lead.going_on import NAMES, asking_if_refused
from capreview.gui.shell.jobs import Job, in_process
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.parts import column, escaped, framed, label
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.window_words import without_commands
from capreview.study.parts.status import StudySummary, TeamEffort
from capreview.study.parts.team import Assigned

HEADINGS = ("Reviewer", "Time", "Captions", "Checks")
_SEND = (
    "<h3>Send each reviewer their pack</h3><p>They open it in capreview, and hand in their work as "
    "a file called a bundle. When that comes back, drop it on this window.</p>"
)
_FORECAST = "forecast"
_HOURS_ROW, _FIRST_RARE_ROW = 2, 6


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
        return split_names(self.reviewers.text())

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
        written = any(pack.path for pack in done.packs)
        page = "".join(f"<p>{escaped(without_commands(line))}</p>" for line in lines)
        self.outcome = _SEND + page if written else page
        self.finish()

    def _choose_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(self, "A folder for the packs")
        self._folder.setText(name or self._folder.text())


class AssignForm(PacksForm):
    """Asks who is to review, and shows each one's hours before anything is written."""

    def __init__(
        self,
        parent: QWidget,
        study: Path,
        seen: StudySummary,
        reader: StudyReader,
        team: TeamEffort,
        releasing: Sequence[str] = (),
    ) -> None:
        """It offers the next round to the `team`, with any work of those in `releasing`."""
        super().__init__(parent, "assign", study, "packs")
        self._reader, self._hours_left = reader, team.left
        people = {name: own for name, own in seen.status.reviewers.items() if not own.left_out}
        self.reviewers.setText(
            join_names([name for name in team.people if name not in releasing], ", ")
        )
        self._lead = self.part(QComboBox, "lead")
        # The lead is most likely someone who has reviewed without being handed anything.
        answered = (name for name, own in people.items() if own.done)
        self._lead.addItems(sorted(answered, key=lambda name: bool(people[name].assigned)))
        self._lead.setPlaceholderText("Review some captions first")
        self.part(QSpinBox, "checks").setEnabled(self._lead.count() > 0)
        self.hours, self.basis = TableView("Hours for each reviewer"), label("", "small", wrap=True)
        self.size_told = label(wrap=True)
        self.setMinimumWidth(min(self.minimumWidth(), parent.width() - 40))
        self.hours.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        card = framed(column(self.size_told, self.hours, self.basis, spacing=4), "card", (12, 10))
        self.part(QWidget, "forecast").setLayout(column(card))
        self._release, self._more = self.part(QLineEdit, "release"), self.part(QCheckBox, "more")
        self._extent = self.part(QComboBox, "extent")
        self._budget = self.part(QDoubleSpinBox, "budget")
        self._release.setText(join_names(releasing, ", "))
        if overlap := seen.decision.next.overlap:
            self._extent.setCurrentIndex(1)
            self.part(QSpinBox, "overlap").setValue(overlap)
        self._more.setChecked(bool(releasing or overlap))
        self._suit_extent()
        self._connect()
        self.reviewers.setFocus()
        self._foresee()

    def submit(self) -> None:
        order, resend = self.order(), self.part(QCheckBox, "resend").isChecked()
        terms = self._terms()
        self.write_packs(
            lambda allowed: in_process(self._study, work.assign, order, terms, resend, allowed)
        )

    @property
    def _is_round(self) -> bool:
        return self._extent.currentIndex() == 0

    def _connect(self) -> None:
        self._more.toggled.connect(self._show_rows)
        self._extent.currentIndexChanged.connect(self._suit_extent)
        for field in (self.reviewers, self._release):
            field.textChanged.connect(self._foresee)
        for choice in (self._lead, self._extent):
            choice.currentIndexChanged.connect(self._foresee)
        self.part(QCheckBox, "resend").toggled.connect(self._foresee)
        for box in self.findChildren(QSpinBox):
            box.valueChanged.connect(self._foresee)
        self._budget.valueChanged.connect(self._foresee)
        self.finished.connect(lambda: self._reader.withdraw(_FORECAST))

    def _suit_extent(self) -> None:
        share = SECOND_REVIEWER_SHARE if self._is_round else Terms().share
        self.part(QSpinBox, "share").setValue(round(100 * share))
        self._show_rows()

    def _show_rows(self) -> None:
        fields = self.findChild(QFormLayout, "fields")
        assert fields is not None
        fields.setRowVisible(_HOURS_ROW, self._is_round)
        for rare in range(_FIRST_RARE_ROW, fields.rowCount()):
            fields.setRowVisible(rare, self._more.isChecked())

    def _terms(self) -> Terms:
        """As on the command line, the usual overlap gives way to a team of one."""
        overlap, percent, seed, checks = (
            self.part(QSpinBox, name).value() for name in ("overlap", "share", "seed", "checks")
        )
        is_usual = overlap == Terms().overlap
        return Terms(
            overlap=min(overlap, len(self.names)) if is_usual else overlap,
            share=percent / 100,
            seed=seed,
            checks=checks,
            lead=self._lead.currentText() or None,
            release=tuple(split_names(self._release.text())),
            replace_released=is_usual,
            round=RoundTerms(self._budget.value() or None) if self._is_round else None,
        )

    def _foresee(self) -> None:
        self._lead.setEnabled(self.part(QSpinBox, "checks").value() > 0)
        self.hours.setEnabled(False)
        self.complain("")
        try:
            names, terms = self.names, self._terms()
            if not names:
                raise BadValue("Name the reviewers to see their hours.")
        except BadValue as cause:
            self._reader.withdraw(_FORECAST)
            self._show_hours(str(cause))
            return
        resend = self.part(QCheckBox, "resend").isChecked()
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
        has_checks = self.part(QSpinBox, "checks").value() > 0
        self.hours.show_rows((HEADINGS if has_checks else HEADINGS[:-1]) if rows else (), rows)
        self.hours.setEnabled(True)
        if isinstance(seen, str):
            heading, notes = seen, []
        elif seen.no_round:
            heading = f"No round is due. {seen.no_round.text}"
            notes = [*seen.releases(), "To hand out the rest anyway, choose “Everything”."]
        else:
            heading = self._size_of(seen)
            notes = [*seen.releases(), seen.basis, *(f"⚠ {text}" for text in seen.warnings[:2])]
        self.size_told.setText(without_commands(heading))
        self.basis.setText("\n".join(map(without_commands, notes)))

    def _size_of(self, seen: Assigned) -> str:
        """The first time that a round would overrun the team's hours, it is cut to fit them."""
        if (size := seen.round) is None:
            return f"{count(sum(pack.captions for pack in seen.packs), 'review')} in all."
        told = f"{count(size.clips, 'clip')} of {count(len(size.models), 'model')}."
        if self._hours_left is not None and size.hours > self._hours_left:
            left, self._hours_left = self._hours_left, None
            self._budget.setValue(math.floor(10 * left) / 10)
            told += " That is more than the hours that you have left."
        held, second = sum(pack.captions for pack in seen.packs), ""
        if self._terms().overlap > 1:
            second = f"With second reviews, the packs hold {count(held, 'caption')}."
        return " ".join([told, second, *size.remarks()])
