"""The lead's actions that belong to no step: settings, practice, mending and exporting."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption
from capreview.core.words import count
from capreview.gui.home.naming import NameForm
from capreview.gui.lead import work
from capreview.gui.lead.amend_form import AmendForm
from capreview.gui.lead.export_form import ExportForm
from capreview.gui.lead.settings_form import SettingsForm
from capreview.gui.shell.jobs import Job, in_process
from capreview.gui.shell.waiting import change
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.forms import Question
from capreview.study.parts.status import StudySummary


class Upkeep:
    """Each action opens its form over the window, or tells its outcome there."""

    def __init__(self, window: Shell, study: Path) -> None:
        self._window, self._study = window, study

    def settings(self, seen: StudySummary) -> None:
        told = partial(self._window.footer.tell, "Saved. The settings travel in the next packs.")
        open_dialog(SettingsForm(self._window, self._study, seen.settings), told)

    def measure(self) -> None:
        def tell(done: tuple[int, list[str]]) -> None:
            clips, warnings = done
            self._window.footer.tell(f"Measured and tagged {count(clips, 'clip')}.", warnings)

        change(self._window, in_process(self._study, work.measure), tell, title="Measuring")

    def drop_practice(self, caption: Caption, _: str | None) -> None:
        job = in_process(self._study, work.drop_practice, caption)
        self._save(job, "It counts in the report again.")

    def add_practice(self, caption: Caption, lead: str | None) -> None:
        if lead:
            job = in_process(self._study, work.add_practice, lead, caption)
            self._save(job, "It goes first in the next packs.")
        else:
            form = NameForm(
                self._window, self._window.preferences.reviewer, "Whose review is the answer?"
            )
            open_dialog(form, lambda: self.add_practice(caption, form.name))

    def _save(self, job: Job[None], outcome: str) -> None:
        change(self._window, job, lambda _: self._window.footer.tell(outcome), title="Saving")

    def amend(self, seen: StudySummary) -> None:
        form = AmendForm(self._window, self._study, seen)
        open_dialog(form, lambda: self._window.footer.tell(form.outcome))

    def take_back(self, seen: StudySummary) -> None:
        if seen.last_batch is None:
            raise BadValue("There is no import or merge to take back.")

        def undo() -> None:
            change(
                self._window,
                in_process(self._study, work.undo),
                lambda undone: self._window.footer.tell(undone, lasting=True),
                title="Taking it back",
            )

        open_dialog(
            Question(self._window, f"Take back the {seen.last_batch.what}?", "Take it back"), undo
        )

    def relink(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self._window, "The folder that holds the clips"
        ):
            change(
                self._window,
                in_process(self._study, work.relink, Path(folder)),
                lambda done: self._window.footer.tell(
                    f"Found {count(done.clips, 'clip')}.", done.warnings
                ),
                title="Finding the clips",
            )

    def export(self, seen: StudySummary) -> None:
        form = ExportForm(self._window, self._study, seen)
        open_dialog(
            form, lambda: self._window.footer.tell(form.outcome, form.warnings, lasting=True)
        )
