"""The page itself: it reads the study, shows its parts, and takes each next step."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFileDialog, QMenu, QStackedWidget, QWidget

from capreview.core.words import count
from capreview.gui.lead.checkpoints import work
from capreview.gui.lead.checkpoints.details import CheckpointDetails
from capreview.gui.lead.checkpoints.round_form import CheckpointRoundForm
from capreview.gui.lead.checkpoints.rows import CheckpointRows
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.shell.jobs import in_process, on_thread
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import (
    STRETCH,
    button,
    column,
    framed,
    label,
    literal,
    row,
    scrolling,
)
from capreview.gui.widgets.theme import scaled
from capreview.report.deciding.change import ChangeVerdict
from capreview.report.deciding.verdict import StepKind
from capreview.study.parts.checkpoints import CheckpointsSummary, CheckpointStanding
from capreview.study.parts.status import StudySummary

if TYPE_CHECKING:
    from capreview.gui.lead.checkpoints.footage import ClipsSideBySide

MOST_ROWS = 5
"""More than these scroll."""
_OUT = StepKind.TAKE_IN, StepKind.RELEASE
"""The steps while a round is out."""
_EMPTY = (
    "Train the baseline on its corrections, have the result caption the same clips, and add those "
    "captions here. Each checkpoint is screened at once. People then review only what changed, "
    "on clips that it was not trained on."
)


class CheckpointsPage(LeadPage):
    """A baseline, its checkpoints in order, and the chosen one's details."""

    has_own_steps = True

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._study, self._shell = lead.study, lead.shell
        self._read_for: StudySummary | None = None
        self.chosen = ""
        self.found: CheckpointsSummary | None = None
        self._screens: dict[str, work.SeenScreen] = {}
        self._changes: dict[str, work.SeenChanges] = {}
        self.busy = StudyReader(lead.study)
        self.baseline = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.baseline.setAccessibleName("Baseline")
        self.baseline.setMinimumWidth(scaled(140))
        self.baseline.setMaximumWidth(scaled(280))
        self.baseline.activated.connect(lambda: self._pin(self.baseline.currentData()))
        self._add = button("Add a checkpoint…", self._offer_to_add, focus=True)
        self.rows: CheckpointRows | None = None
        self._table = scrolling(QWidget())
        self.details = CheckpointDetails(self._untrack, self._pass_on, self._hand_out)
        self.details.wants_clip.connect(self._open_clip)
        self.side_by_side: ClipsSideBySide | None = None
        self._lay_out()

    def state(self, seen: StudySummary) -> StepState:
        later = seen.checkpoints
        return StepState(count(len(later), "checkpoint") if later else "optional")

    def read(self, seen: StudySummary) -> None:
        if seen is not self._read_for:
            self._read_for = seen
            self._read()
        elif self.found:
            self._show(self.found)

    def release(self) -> None:
        self.busy.release()

    def leave(self) -> None:
        """Go back from the footage to the checkpoints."""
        self._views.setCurrentIndex(0)

    def _lay_out(self) -> None:
        self._key = label(role="small", wrap=True)
        self._chart = framed(column(self._table, self._key, spacing=6), "card", (16, 12))
        self._empty_title, words = label(role="title"), label(_EMPTY, "muted", wrap=True)
        words.setFixedWidth(scaled(520))
        for each in (self._empty_title, words):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._first = button("Add a checkpoint…", self._offer_to_add, "primary", focus=True)
        middle = (row(STRETCH, each, STRETCH) for each in (self._empty_title, words, self._first))
        self._empty = framed(column(STRETCH, *middle, STRETCH, spacing=14), "card", (16, 12))
        heading = row(label("Baseline", "title"), self.baseline, 8, self.busy, STRETCH, self._add)
        overview = column(heading, self._empty, self._chart, self.details, spacing=10)
        for place in (1, 3):
            overview.setStretch(place, 1)
        for part in (self._chart, self.details, self._first, words):
            part.hide()
        self._how = words
        self._views = QStackedWidget()
        self._views.addWidget(framed(overview))
        self.setLayout(column(self._views))

    # Reading

    def _read(self) -> None:
        def show(found: CheckpointsSummary) -> None:
            earlier = {each.model for each in self.found.checkpoints} if self.found else set()
            models = [each.model for each in found.checkpoints]
            if models and (self.chosen not in models or not earlier.issuperset(models)):
                self.chosen = models[-1]
            self._screens, self._changes = {}, {}
            self._show(found)
            self._read_more()

        self.busy.withdraw("details")
        query(self, self.busy.job(work.summary), show, topic="checkpoints", title="Comparing")

    def _read_more(self) -> None:
        """One thing at a time: the chosen checkpoint's details, and then the others' screens."""
        found = self.found
        if not (found and found.baseline and found.checkpoints) or self.busy.awaits("details"):
            return
        unscreened = [e.model for e in found.checkpoints if e.model not in self._screens]

        def keep(model: str, seen: work.SeenScreen | work.SeenChanges) -> None:
            if isinstance(seen, work.SeenScreen):
                self._screens[model] = seen
            else:
                self._changes[model] = seen
            self._show_details()
            self._read_more()

        def ask(model: str, job: Callable[..., work.SeenScreen | work.SeenChanges]) -> None:
            reading = self.busy.job(job, found.baseline, model)
            query(self, reading, partial(keep, model), topic="details", title="Comparing")

        if self.chosen in unscreened:
            ask(self.chosen, work.screen)
        elif self.chosen not in self._changes:
            ask(self.chosen, work.changes)
        elif unscreened:
            ask(unscreened[-1], work.screen)

    # Showing

    def _show(self, found: CheckpointsSummary) -> None:
        self.found, some = found, bool(found.checkpoints)
        self.baseline.clear()
        for model in found.models:
            self.baseline.addItem(model, model)
        self.baseline.setCurrentIndex(self.baseline.findData(found.baseline))
        self._empty_title.setText(
            f"No checkpoint after {found.baseline} yet" if found.baseline else "No model yet"
        )
        self._how.show()
        self._first.setVisible(found.baseline is not None)
        self._empty.setVisible(not some)
        for part in (self._chart, self.details, self._add):
            part.setVisible(some)
        self._key.setText(
            f"How much repair each needs, against {found.baseline}. It is better once its line is "
            "wholly left of “as much”, and no worse once the line ends inside the shaded band."
        )
        rows = self.rows = CheckpointRows(found, self._take_step)
        rows.chosen.connect(self._choose)
        if earlier := self._table.takeWidget():
            earlier.deleteLater()
        self._table.setWidget(rows)
        self._show_details()
        self._table.setFixedHeight(min(rows.sizeHint().height(), scaled(20 + 40 * MOST_ROWS)))
        if some:
            rows.adjustSize()
            self._table.ensureWidgetVisible(rows.names[self.chosen])

    def _show_details(self) -> None:
        found, rows = self.found, self.rows
        if not (found and found.baseline and rows):
            return
        for each in found.checkpoints:
            screen = self._screens.get(each.model)
            if screen:
                rows.show_screen(each.model, screen)
            words, _, is_due = self._step_for(each)
            rows.show_step(each.model, words, is_due and each.model == self.chosen)
            if each.model == self.chosen:
                changes = self._changes.get(each.model)
                self.details.show_checkpoint(found.baseline, each, screen, changes)
                self.details.release.setVisible(is_out := each.next.step in _OUT)
                self.details.more.setVisible(
                    each.may_be_better and each.unreviewed > 0 and not is_out
                )
        rows.point_to(self.chosen)

    def _choose(self, model: str) -> None:
        self.chosen = model
        self._show_details()
        self._read_more()

    @property
    def _pair(self) -> tuple[str, CheckpointStanding]:
        """The baseline, and the chosen checkpoint."""
        assert self.found and self.found.baseline
        own = next(each for each in self.found.checkpoints if each.model == self.chosen)
        return self.found.baseline, own

    # Steps

    def _step_for(self, own: CheckpointStanding) -> tuple[str, Callable[[], object], bool]:
        """A button's words, what it does, and whether the checkpoint waits for that."""
        step, screen, run = own.next.step, self._screens.get(own.model), self._shell.run
        if step in _OUT:
            return "Bring in reviews…", partial(run, "merge_bundles"), True
        if (is_better := own.verdict is ChangeVerdict.BETTER) or own.may_be_better:
            return "Make it the baseline", partial(self._pin, own.model), is_better
        if own.identical:
            return "Add the next one…", self._offer_to_add, False
        if own.verdict is not ChangeVerdict.UNKNOWN or step is StepKind.READ_REPORT:
            return "See what changed", self._see_changes, False
        if step is StepKind.SHARE_REVIEWERS:
            return "Share the reviewers…", partial(run, "assign"), True
        if step is not StepKind.HAND_OUT:
            return "Add captions…", partial(run, "add_files"), True
        if screen and screen.passed is False:
            return "Review it anyway…", self._hand_out, False
        return "Hand out reviews…", self._hand_out, True

    def _take_step(self, model: str) -> None:
        self._choose(model)
        self._shell.attempt(self._step_for(self._pair[1])[1])

    def _hand_out(self, release: tuple[str, ...] = ()) -> None:
        form = CheckpointRoundForm(self._shell, self._study, *self._pair, release)
        open_dialog(
            form, lambda: open_dialog(PageDialog(self._shell, "Packs", form.outcome, form.folder))
        )

    def _pass_on(self) -> None:
        self._hand_out(self._pair[1].next.reviewers)

    def _see_changes(self) -> None:
        (baseline, own), changes = self._pair, self._changes

        def show(seen: work.SeenChanges) -> None:
            changes[own.model] = seen
            self._show_details()
            if self.details.clips:
                self._open_clip(0)
            else:
                self._shell.footer.tell("No reviewed clip got better or worse.")

        if own.model in changes:
            show(changes[own.model])
        else:
            query(self, self.busy.job(work.changes, baseline, own.model), show, title="Comparing")

    def _open_clip(self, place: int) -> None:
        if self.side_by_side is None:
            from capreview.gui.lead.checkpoints.footage import ClipsSideBySide

            self.side_by_side = ClipsSideBySide(self._shell, self.leave)
            self._views.addWidget(self.side_by_side)
        changes, models = self._changes.get(self.chosen), (self._pair[0], self.chosen)
        self._views.setCurrentIndex(1)
        self.side_by_side.show_clips(
            self.details.clips, place, models, changes.modes if changes else ()
        )
        self._shell.take_keys()

    def _pin(self, model: str) -> None:
        self._save(f"{model} is the baseline.", work.pin, model)

    def _untrack(self) -> None:
        self._save(
            f"{self.chosen} is back among the models to choose from.", work.untrack, self.chosen
        )

    def _save(self, outcome: str, job: Callable[..., None], *names: str) -> None:
        saving = in_process(self._study, job, *names)
        change(self, saving, lambda _: self._shell.footer.tell(outcome), title="Saving")

    def _offer_to_add(self) -> None:
        if not (self.found and (baseline := self.found.baseline)):
            return
        menu = QMenu(self._shell)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("From a caption file…", partial(self._import, baseline))
        if self.found.untracked:
            menu.addSeparator()
        for model in self.found.untracked:
            told = f"{model} is now a checkpoint, and out of the choice among models."
            track = partial(self._save, told, work.track, model, baseline)
            menu.addAction(literal(f"{model}, which is in the study"), track)
        under = self._add if self._add.isVisible() else self._first
        menu.popup(under.mapToGlobal(under.rect().bottomLeft()))

    def _import(self, baseline: str) -> None:
        title, folder = "The checkpoint's captions", str(self._study.parent)
        names, _ = QFileDialog.getOpenFileNames(self._shell, title, folder)
        if not (files := list(map(Path, names))):
            return

        def ask(_: object) -> None:
            from capreview.gui.lead.models.files_form import FilesForm

            form = FilesForm(self._shell, self._study, files, baseline)
            open_dialog(form, lambda: self._shell.footer.tell(form.outcome, form.warnings))

        # The form's modules are slow to load.
        query(self, on_thread(import_module, "capreview.gui.lead.models.files_form"), ask)
