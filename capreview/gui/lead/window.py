"""The lead's window: the steps of a study, and the actions that move it on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget

from capreview.core.errors import BadValue
from capreview.gui.lead import work
from capreview.gui.lead.browse.page import CaptionsPage
from capreview.gui.lead.checkpoints.page import CheckpointsPage
from capreview.gui.lead.clips.page import ClipsPage
from capreview.gui.lead.clips.work import are_clips
from capreview.gui.lead.guidelines.page import GuidelinesPage
from capreview.gui.lead.models.page import ModelsPage
from capreview.gui.lead.next_card import MOVES, NextCard
from capreview.gui.lead.report.page import ReportPage
from capreview.gui.lead.review.assign_form import AssignForm, PacksForm
from capreview.gui.lead.review.merge_form import offer_merge
from capreview.gui.lead.review.page import ReviewPage
from capreview.gui.lead.review.questions_page import QuestionsPage
from capreview.gui.lead.review.reassign_form import ReassignForm, reviewers_in
from capreview.gui.lead.side import StepList
from capreview.gui.lead.step import LeadContext, LeadPage
from capreview.gui.lead.upkeep import Upkeep
from capreview.gui.preferences import Preferences
from capreview.gui.shell.dropping import accept_files, dropped_files
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import (
    STRETCH,
    Item,
    ShortLabel,
    button,
    column,
    demo_badge,
    framed,
    row,
)
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.gui.widgets.window_words import without_commands
from capreview.report.deciding.verdict import StepKind
from capreview.study.parts.captions import Listed
from capreview.study.parts.imports import is_for_merging
from capreview.study.parts.status import AttentionItem, StudySummary

if TYPE_CHECKING:
    from capreview.study.parts.imports import Merged

_SUMMARY, _READING = "summary", "Reading the study"
STEPS: dict[str, type[LeadPage]] = {
    "Clips": ClipsPage,
    "Models": ModelsPage,
    "Guidelines": GuidelinesPage,
    "Review": ReviewPage,
    "Decide": ReportPage,
    "Checkpoints": CheckpointsPage,
}
ASIDES: dict[str, type[LeadPage]] = {"Captions": CaptionsPage, "Questions": QuestionsPage}
"""The pages off the path, which take the whole window."""
Page = TypeVar("Page", bound=LeadPage)


class LeadWindow(Shell):
    """The lead's pages of one study."""

    wants_ruling = Signal(object, object, object)
    """The study, the lead's name if it is known, and a caption to open on or None."""

    wants_own_desk = Signal(object, bool)
    """The study, and whether to review it in rounds."""

    wants_open = Signal(object)
    wants_new = Signal()
    reads_aside = True

    def __init__(self, study: Path, preferences: Preferences) -> None:
        super().__init__(preferences)
        self.study = study
        self.setWindowTitle(f"{study.stem} · lead · capreview")
        self.setAcceptDrops(True)
        self.footer.reword = without_commands
        self.seen: StudySummary | None = None
        """The study as it is now. None while that is being read."""
        self.reader = StudyReader(study)
        self.reader.study_changed.connect(self._read)
        self.closed.connect(self.reader.release)
        self._upkeep = Upkeep(self, study)
        self._offer_actions()
        lead = LeadContext(study, self, self.reader, self.turn_to)
        self.pages = QStackedWidget()
        self.titled = {title: kind(lead) for title, kind in (STEPS | ASIDES).items()}
        for page in self.titled.values():
            self.pages.addWidget(page)
            page.state_changed.connect(self._show_states)
            self.closed.connect(page.release)
        self.review, self.report = self.page(ReviewPage), self.page(ReportPage)
        self.captions, self.questions = self.page(CaptionsPage), self.page(QuestionsPage)
        self._lay_out()
        # A table would take the key that turns the page for its own.
        for part in self.pages.findChildren(TableView):
            if part is not self.captions.table:
                self.listen_to(part)
        self.review.needs.wants_caption.connect(self._show_caption)
        self.review.needs.wants_evidence.connect(
            lambda on: self._with_summary(partial(self._reassign, on))
        )
        self.restyled.connect(self._show)
        self.captions.lent_keys.connect(self._show_hints)
        self._step = "Review"
        self.turn_to(self._step)
        self._turned = False
        self._show()
        self._read()

    def page(self, kind: type[Page]) -> Page:
        """The page of this class."""
        return next(page for page in self.titled.values() if isinstance(page, kind))

    def turn_to(self, title: str) -> None:
        """Show a step, or a page off the path."""
        on_path, self._turned = title in STEPS, True
        self._step = title if on_path else self._step
        self.footer.clear()
        self.side.show_current(self._step)
        self.side.setVisible(on_path)
        self.next.setVisible(on_path and not self.titled[title].has_own_steps)
        self._back.setText(f"‹  {self._step}")
        self._back.setVisible(not on_path)
        self._browse.setVisible(title != "Captions")
        self.pages.setCurrentWidget(self.titled[title])
        self._show_states()
        self._show_hints()
        self.take_keys()

    def _lay_out(self) -> None:
        self.side, self.next = StepList(STEPS, self.turn_to), NextCard(self.run)
        main = column(self.next, self.pages, spacing=10)
        main.setStretch(1, 1)
        body = row(self.side, main, spacing=10)
        body.setStretch(1, 1)
        name, self._badge = ShortLabel("title"), demo_badge()
        name.setText(self.study.stem)
        self._badge.hide()
        self._back = button("", lambda: self.turn_to(self._step), "bar button", "Back (Esc)")
        self._browse = button("Browse captions", lambda: self.run("browse"), "bar button")
        export = button("Export…", lambda: self.run("export_as"), "bar button")
        left: list[Item] = [self._back, name, self._badge, STRETCH]
        self.lay_out([*left, self.reader, self._browse, export], framed(body, margins=(12, 10)))

    def take(self, files: Sequence[Path]) -> None:
        """Bundles and studies are merged, with any folder of them. Anything else is imported."""
        if all(map(is_for_merging, files)):
            self._merge(files)
        else:
            query(self, on_thread(are_clips, files), partial(self._add, files))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        files = dropped_files(event)
        QTimer.singleShot(0, self, lambda: self.attempt(lambda: self.take(files)))

    def _offer_actions(self) -> None:
        self.offer(
            {
                "next_page": lambda: self._step_on(1),
                "previous_page": lambda: self._step_on(-1),
                "browse": lambda: self.turn_to("Captions"),
                "questions": lambda: self.turn_to("Questions"),
                "decide": lambda: self.turn_to("Decide"),
                "refresh": self._read,
                "settings": lambda: self._with_summary(self._upkeep.settings),
                "measure": self._upkeep.measure,
                "review": lambda: self.wants_own_desk.emit(self.study, True),
                "review_all": lambda: self.wants_own_desk.emit(self.study, False),
                "hand_on": lambda: self._with_summary(self._hand_on),
                "assign": lambda: self._with_summary(self._assign),
                "merge_bundles": self._choose_bundles,
                "adjudicate": lambda: self.wants_ruling.emit(self.study, None, None),
                "rule": lambda: self.wants_ruling.emit(self.study, None, self._chosen().id),
                "practise": self._practise,
                "amend": lambda: self._with_summary(self._upkeep.amend),
                "take_back": lambda: self._with_summary(self._upkeep.take_back),
                "link_clips": self._upkeep.relink,
                "export_as": lambda: self._with_summary(self._upkeep.export),
                "save_report": lambda: self.report.save(),
                "open": self._open,
                "new_study": self.wants_new.emit,
                "leave": self._leave,
                "home": self.wants_home.emit,
            }
        )

    def _read(self) -> None:
        """The pages keep what they show until the study has been read in the background."""
        self.seen = None
        reading = self.reader.job(work.summary)
        query(self, reading, self._show_summary, topic=_SUMMARY, title=_READING)

    def _with_summary(self, command: Callable[[StudySummary], None]) -> None:
        """Run a command on the study as it is now, once that has been read."""

        def run(_: None = None) -> None:
            if self.seen is not None:
                command(self.seen)

        if self.seen is not None:
            run()
            return
        if not self.reader.awaits(_SUMMARY):
            self._read()
        query(self, self.reader.job(work.nothing), run, title=_READING)

    def _show_summary(self, seen: StudySummary) -> None:
        self.seen = seen
        for page in self.titled.values():
            page.show_summary(seen)
        self._badge.setVisible(seen.settings.made_up)
        self._show_states()
        if not self._turned and not seen.status.captions:
            self._open_on_clips()
        self._turned = True

    def _open_on_clips(self) -> None:
        """A study with no captions opens on its clips, so that too few are seen to be."""
        notice = self.footer.notice.text()
        self.turn_to("Models" if self.page(ModelsPage).under_way else "Clips")
        if notice:
            self.footer.say(notice, self.footer.notice.property("tone"), lasting=True)

    def _show_states(self) -> None:
        if seen := self.seen:
            due = MOVES[seen.decision.next.step].page
            if under_way := self.page(ModelsPage).under_way:
                due = "Models"
                self.next.show_wait(under_way)
            else:
                self.next.show_step(seen.decision.next, self.titled[self._step].has_in_view)
            for title, step in self.side.buttons.items():
                step.show_state(self.titled[title].state(seen), title == due)

    def _show(self) -> None:
        self.side.setFixedWidth(scaled(200))
        if self.seen is not None:
            self._show_summary(self.seen)
        self._show_hints()

    def _show_hints(self) -> None:
        words = {"next_page": "next step", "browse": "browse captions", "export_as": "export"}
        if self.pages.currentWidget() is self.captions:
            words = {"play": "play", "next_clip": "next clip", "next_model": "next model"}
        words |= {"leave": "back"} if self.side.isHidden() else {}
        words |= {"keys": "all keys"}
        self.footer.show_hints(*((self.keys.hint(name), text) for name, text in words.items()))

    def _step_on(self, by: int) -> None:
        titles = list(STEPS)
        self.turn_to(titles[(titles.index(self._step) + by) % len(titles)])

    def _leave(self) -> None:
        """Out of a text field first, and then back to the path."""
        self.report.unpick()
        self.page(CheckpointsPage).leave()
        if not (self.typing or self.side.isVisible() or self.captions.leave()):
            self.turn_to(self._step)
        self.take_keys()

    def _show_caption(self, caption: str) -> None:
        self.turn_to("Captions")
        self.captions.choose(caption)

    def _chosen(self) -> Listed:
        if self.pages.currentWidget() is not self.captions or self.captions.chosen is None:
            raise BadValue("Choose a caption under Browse captions first.")
        return self.captions.chosen

    def _add(self, files: Sequence[Path], only_clips: bool) -> None:
        """On the Models step, a folder of clips is searched for captions too."""
        if only_clips and self._step != "Models":
            self.page(ClipsPage).add(files)
        else:
            self.page(ModelsPage).add_files(files)

    def _assign(self, seen: StudySummary, releasing: Sequence[str] = ()) -> None:
        team = self.review.plan.effort(seen)
        self._hand_out(AssignForm(self, self.study, seen, self.reader, team, releasing))

    def _hand_on(self, seen: StudySummary) -> None:
        step = seen.decision.next
        if step.step not in (StepKind.TAKE_IN, StepKind.RELEASE):
            raise BadValue("Nobody owes any work just now.")
        self._assign(seen, step.reviewers)

    def _reassign(self, concern: AttentionItem, seen: StudySummary) -> None:
        form = partial(ReassignForm, self, self.study, seen, self.reader, concern)
        finding = self.reader.job(work.doubted, reviewers_in(concern)[0])
        query(
            self, finding, lambda found: self._hand_out(form(found)), title="Finding the captions"
        )

    def _hand_out(self, form: PacksForm) -> None:
        def written() -> None:
            self._move_on("Review")
            open_dialog(PageDialog(self, "Packs", form.outcome, form.folder))

        open_dialog(form, written)

    def _move_on(self, title: str) -> None:
        """Turn to the step that shows an outcome, unless the lead is at work off the main path."""
        if self.next.isVisible():
            self.turn_to(title)

    def _open(self) -> None:
        kinds = "Studies and packs (*.capreview *.capbundle)"
        if name := QFileDialog.getOpenFileName(self, "Open", str(self.study.parent), kinds)[0]:
            self.wants_open.emit(Path(name))

    def _choose_bundles(self) -> None:
        kinds = "Bundles and studies (*.capbundle *.capreview *.zip)"
        names, _ = QFileDialog.getOpenFileNames(self, "Merge", str(self.study.parent), kinds)
        if names:
            self._merge(list(map(Path, names)))

    def _merge(self, files: Sequence[Path]) -> None:
        def show(merged: Merged) -> None:
            is_over = merged.decision.decided and not merged.attention
            step = "Decide" if is_over else "Review"
            self._move_on("Checkpoints" if merged.checkpoints else step)
            self.footer.tell("Merged.")

        offer_merge(self, self.study, files, show)

    def _practise(self) -> None:
        chosen = self._chosen()
        toggle = (
            self._upkeep.drop_practice if chosen.state == "practice" else self._upkeep.add_practice
        )
        reading = self.reader.job(work.caption_and_lead, chosen.id)
        query(self, reading, lambda found: toggle(*found), title=_READING)
