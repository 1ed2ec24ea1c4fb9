"""The lead's window: the state of a study, and everything that can be done to it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QStackedWidget

from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption
from capreview.core.progress import Progress
from capreview.core.words import count
from capreview.gui.home.naming import NameForm
from capreview.gui.lead.amend_form import AmendForm
from capreview.gui.lead.assign_form import AssignForm, PacksForm
from capreview.gui.lead.captions_page import CaptionsPage
from capreview.gui.lead.export_form import ExportForm
from capreview.gui.lead.merge_form import MergeForm
from capreview.gui.lead.progress_page import ProgressPage
from capreview.gui.lead.questions_page import QuestionsPage
from capreview.gui.lead.reassign_form import ReassignForm
from capreview.gui.lead.recheck_page import RecheckPage
from capreview.gui.lead.report.page import ReportPage
from capreview.gui.lead.settings_form import SettingsForm
from capreview.gui.lead.steps import step_list
from capreview.gui.preferences import Preferences
from capreview.gui.shell.background import BackgroundReader
from capreview.gui.shell.dropping import accept_files, dropped_files
from capreview.gui.shell.jobs import (
    answer_of,
    load_module,
    on_study,
    on_study_with_progress,
    watched,
)
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.dialogs import converse
from capreview.gui.widgets.forms import Question
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import (
    STRETCH,
    ShortLabel,
    button,
    demo_badge,
    framed,
    row,
    yielding,
)
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.captions import Listed
from capreview.study.parts.imports import is_for_merging
from capreview.study.parts.status import AttentionItem, StudySummary
from capreview.study.study import Study
from capreview.study.worker import Result, Stopped, Work

_SUMMARY, _READING = "summary", "Reading the study"


class LeadWindow(Shell):
    """The lead's pages of one study."""

    wants_ruling = Signal(object, object, object)
    """The study, the lead's name if it is known, and a caption to open on or None."""

    def __init__(self, study: Path, preferences: Preferences) -> None:
        made_up = on_study(study, lambda own: own.settings.made_up)
        super().__init__(preferences)
        self.study = study
        self.setWindowTitle(f"{study.stem} · lead · capreview")
        self.setAcceptDrops(True)
        self._seen: StudySummary | None = None
        self.reader = BackgroundReader(study)
        self.reader.failed.connect(lambda why: self.footer.say(why, "error", lasting=True))
        self.closed.connect(self.reader.release)
        self.progress, self.captions = ProgressPage(), CaptionsPage(self.reader, self.run)
        self.report = ReportPage(study, preferences.player, self.run)
        self.report.failed.connect(lambda why: self.footer.say(why, "error", lasting=True))
        self.report.saved.connect(lambda where: self.footer.say(where, "good", lasting=True))
        self.report.changed_study.connect(lambda: self.attempt(self.reread))
        self.closed.connect(self.report.release)
        self.recheck = RecheckPage(study, preferences.player)
        self.recheck.failed.connect(lambda why: self.footer.say(why, "error", lasting=True))
        self.closed.connect(self.recheck.release)
        self.questions = QuestionsPage(study, self, self.reader)
        self.questions.changed_study.connect(self.reread)
        self.pages, self._tabs = QStackedWidget(), QButtonGroup(self)
        titled = {
            "Progress": self.progress,
            "Captions": self.captions,
            "Report": self.report,
            "Recheck": self.recheck,
            "Questions": self.questions,
        }
        for title, page in titled.items():
            place = self.pages.addWidget(page)
            tab = button(title, partial(self._turn_to, place), "tab")
            tab.setCheckable(True)
            self._tabs.addButton(tab, place)
        self._rail, self._steps = step_list(self.run)
        name = ShortLabel("title")
        name.setText(study.stem)
        body = row(self._rail, self.pages, spacing=10)
        body.setStretch(1, 1)
        badge = [demo_badge()] if made_up else []
        left, right = framed(row(name, *badge, STRETCH)), framed(row(STRETCH, self.reader))
        for side in (left, right):
            yielding(side)  # So that the tabs stay put when the reader's bar comes and goes.
        self.lay_out([left, *self._tabs.buttons(), right], framed(body, margins=(12, 10)))
        self._offer_actions()
        # A table would take the key that turns the page for its own.
        for part in (self.captions.search, *self.pages.findChildren(TableView)):
            self.listen_to(part)
        self.progress.wants_caption.connect(self._show_caption)
        self.progress.wants_evidence.connect(lambda on: self.attempt(lambda: self._reassign(on)))
        self.restyled.connect(self._show)
        self._turn_to(0)
        self._show()
        self.reread()

    @property
    def seen(self) -> StudySummary:
        """The study as it is now, for a command. It waits if that is still being read."""
        if self._seen is None and not self.reader.awaits(_SUMMARY):
            self.reread()
        if self.reader.awaits(_SUMMARY):
            self.reader.resume()
            watched(
                self,
                _READING,
                lambda: not self.reader.awaits(_SUMMARY),
                lambda: self.reader.reached,
            )
        if self._seen is None:
            raise Stopped
        return self._seen

    def reread(self, outcome: str = "", warnings: Sequence[str] = ()) -> None:
        """The pages keep what they show until the study has been read in the background."""
        self._seen = None
        self.reader.ask(
            _SUMMARY, lambda study, _: study.status.summary(), self._take_summary, _READING
        )
        if outcome:
            self.footer.tell(outcome, warnings)

    def take(self, files: Sequence[Path]) -> None:
        """Bundles and studies are merged, with any folder of them. Anything else is imported."""
        if all(map(is_for_merging, files)):
            if converse(MergeForm(self, self.study, files)):
                self.reread("Merged.")
        else:
            self._add_files(files)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        files = dropped_files(event)
        QTimer.singleShot(0, self, lambda: self.attempt(lambda: self.take(files)))

    def _offer_actions(self) -> None:
        self.offer(
            {
                "next_page": lambda: self._turn_to(self.pages.currentIndex() + 1),
                "refresh": self.reread,
                "add_files": self._add_files,
                "get_captions": lambda: self.wants_captions.emit(self.study, None),
                "settings": self._settings,
                "measure": self._measure,
                "review": lambda: self.wants_review.emit(self.study),
                "assign": self._assign,
                "merge_bundles": self._merge,
                "adjudicate": lambda: self.wants_ruling.emit(self.study, None, None),
                "rule": lambda: self.wants_ruling.emit(self.study, None, self._chosen().id),
                "practice_round": self._explain_practice,
                "practise": self._practise,
                "amend": self._amend,
                "take_back": self._take_back,
                "link_clips": self._relink,
                "export_as": self._export,
                "save_report": self.report.save,
                "leave": self._leave,
                "home": self.wants_home.emit,
            }
        )

    def _take_summary(self, seen: StudySummary) -> None:
        self._seen = seen
        self._show_summary()

    def _show_summary(self) -> None:
        self.progress.show_summary(self.seen)
        self.captions.show_summary(self.seen)
        self.report.show_summary(self.seen)
        self.recheck.show_summary(self.seen)
        self.questions.show_summary(self.seen)
        waiting = f" ({self.seen.to_settle:,})" if self.seen.to_settle else ""
        self._steps["adjudicate"].setText(f"Adjudicate{waiting}")
        self._steps["take_back"].setEnabled(self.seen.last_batch is not None)

    def _show(self) -> None:
        self._rail.setFixedWidth(scaled(186))
        if self._seen is not None:
            self._show_summary()
        key = self.keys.hint
        self.footer.show_hints(
            (key("next_page"), "next page"),
            (key("assign"), "assign"),
            (key("merge_bundles"), "merge, or drop bundles here"),
            (key("adjudicate"), "adjudicate"),
            (key("keys"), "all keys"),
        )

    def _turn_to(self, place: int) -> None:
        self.footer.clear()
        self.pages.setCurrentIndex(place % self.pages.count())
        self._tabs.button(self.pages.currentIndex()).setChecked(True)
        self._rail.setVisible(self.pages.currentWidget() in (self.progress, self.captions))
        self.take_keys()

    def _job(self, title: str, work: Work[Result]) -> Result:
        return on_study_with_progress(self, title, self.study, work)

    def _leave(self) -> None:
        self.report.unpick()
        self.take_keys()

    def _show_caption(self, caption: str) -> None:
        self._turn_to(self.pages.indexOf(self.captions))
        self.captions.choose(caption)

    def _chosen(self) -> Listed:
        if self.pages.currentWidget() is not self.captions or self.captions.chosen is None:
            raise BadValue("Choose a caption on the Captions page first.")
        return self.captions.chosen

    def _add_files(self, files: Sequence[Path] = ()) -> None:
        load_module("capreview.gui.home.new_study")
        from capreview.gui.home.new_study import NewStudyForm

        form = NewStudyForm(self, files, self.study)
        if converse(form):
            self.reread(form.outcome, form.warnings)
        elif form.wants_captions:
            self.wants_captions.emit(self.study, form.clips)

    def _settings(self) -> None:
        if converse(SettingsForm(self, self.study, self.seen.settings)):
            self.reread("Saved. The settings travel in the next packs.")

    def _measure(self) -> None:
        tags, warnings = self._job("Measuring", lambda own, told: own.imports.measure_footage(told))
        self.reread(f"Measured and tagged {count(len(tags), 'clip')}.", warnings)

    def _assign(self) -> None:
        self._hand_out(AssignForm(self, self.study, self.seen.status, self.reader))

    def _reassign(self, concern: AttentionItem) -> None:
        self._hand_out(ReassignForm(self, self.study, self.seen, self.reader, concern))

    def _hand_out(self, form: PacksForm) -> None:
        if converse(form):
            # The form may be deleted while the study is read.
            page, folder = form.outcome, form.folder
            self.reread()
            converse(PageDialog(self, "Packs", page, folder))

    def _merge(self) -> None:
        kinds = "Bundles and studies (*.capbundle *.capreview *.zip)"
        names, _ = QFileDialog.getOpenFileNames(self, "Merge", str(self.study.parent), kinds)
        if names and converse(MergeForm(self, self.study, list(map(Path, names)))):
            self.reread("Merged.")

    def _explain_practice(self) -> None:
        self._turn_to(self.pages.indexOf(self.captions))
        advice = "Choose a caption that you have reviewed, and press “Use for practice”."
        self.footer.say(f"{advice} Reviewers do it first, and then see your answer.", "", True)

    def _practise(self) -> None:
        identity, in_practice = self._chosen().id, self._chosen().state == "practice"

        def find(study: Study, _: Progress) -> tuple[Caption, str | None]:
            if (caption := study.captions.get(identity)) is None:
                raise BadValue("This caption is no longer in the study.")
            return caption, study.team.own_answer_to(caption)

        caption, lead = answer_of(self.reader, _READING, find)
        if in_practice:
            self._job("Saving", lambda study, _: study.team.drop_practice([caption]))
            self.reread("It counts in the report again.")
            return
        form = NameForm(self, self.preferences.reviewer, "Whose review is the answer?")
        if lead or converse(form):
            name = lead or form.name
            self._job("Saving", lambda study, _: study.team.add_practice(name, [caption]))
            self.reread("It goes first in the next packs.")

    def _amend(self) -> None:
        form = AmendForm(self, self.study, self.seen)
        if converse(form):
            self.reread(form.outcome)

    def _take_back(self) -> None:
        batch = self.seen.last_batch
        if batch is None:
            raise BadValue("There is no import or merge to take back.")
        if converse(Question(self, f"Take back the {batch.what}?", "Take it back")):
            undone = self._job("Taking it back", lambda study, _: study.imports.undo())
            self.reread()
            self.footer.tell(str(undone), lasting=True)

    def _relink(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The folder that holds the clips"):
            done = self._job(
                "Finding the clips", lambda study, _: study.imports.relink(Path(folder))
            )
            self.reread(f"Found {count(done.clips, 'clip')}.", done.warnings)

    def _export(self) -> None:
        form = ExportForm(self, self.study, self.seen)
        if converse(form):
            self.footer.tell(form.outcome, form.warnings, lasting=True)
