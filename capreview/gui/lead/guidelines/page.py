"""The Guidelines step: what reviewers are told, the kinds of mistake, and practice."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from capreview.core.errors import BadValue, Busy, Refusal
from capreview.core.words import count
from capreview.gui.lead.guidelines import work
from capreview.gui.lead.guidelines.mode_cards import ModeCards
from capreview.gui.lead.guidelines.practice import PracticeCard
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.shell.autosave import SAVE_MS
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.reader import tell_pages
from capreview.gui.shell.retrying import BUSY_RETRY_MS, SECONDS_TO_BLOCK
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.parts import (
    STRETCH,
    button,
    column,
    framed,
    label,
    row,
    scrolling,
    set_tone,
)
from capreview.study.parts.guidelines import (
    GuidelinesDraft,
    GuidelinesText,
    any_drafts,
    starter_text,
)
from capreview.study.parts.status import StudySummary
from capreview.study.study import Study

PAUSE_MS, SECONDS_ON_CLOSING = 10_000, 2.0
_SAVED = "Reviewers are told of any change in their next pack."


class GuidelinesPage(LeadPage):
    """Typing is kept in a draft at once. The study gets it on a pause, a click or leaving.

    So the study has it before any pack is written, without a revision for every few letters.
    """

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._draft: GuidelinesDraft | None = None
        self._filling = False
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setEnabled(False)
        self.editor.setAccessibleName("Guidelines")
        self.editor.setPlaceholderText(
            "What should reviewers fix, and what should they leave alone? This is optional: "
            "they also get a general guide."
        )
        self.modes, self.saved = ModeCards(), label(_SAVED, "small", wrap=True)
        self.practice = PracticeCard(lead)
        self._keeping = QTimer(self, singleShot=True, interval=SAVE_MS)
        self._keeping.timeout.connect(self._keep)
        self._saving = QTimer(self, singleShot=True)
        self._saving.timeout.connect(self._save)
        self.editor.textChanged.connect(self._on_typed)
        self.modes.edited.connect(self._on_typed)
        self.modes.field_added.connect(self._watch)
        self._watch(self.editor)
        self._lay_out()

    def state(self, seen: StudySummary) -> StepState:
        if practice := seen.status.practice:
            return StepState(count(practice, "practice caption"), True)
        written = bool(seen.settings.guidelines)
        return StepState("written" if written else "optional", written)

    def show_summary(self, seen: StudySummary) -> None:
        """What a crash left in a draft goes into the study, even if this page is never opened."""
        super().show_summary(seen)
        if self._draft is None and any_drafts():
            self._load()

    def read(self, seen: StudySummary) -> None:
        self.practice.read(bool(seen.status.captions))
        self._load()

    def release(self) -> None:
        self._save(SECONDS_ON_CLOSING)
        for timer in (self._keeping, self._saving):
            timer.stop()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.window().windowHandle().installEventFilter(self)

    def hideEvent(self, event: QHideEvent) -> None:
        self._save()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.MouseButtonPress):
            self._save()
        return False

    def _lay_out(self) -> None:
        self._starter = button("Use a starter text", self._start, "chip", focus=True)
        copy = button("Copy from another study…", self._choose_study, "chip", focus=True)
        heading = row(label("Guidelines", "title"), STRETCH, self._starter, copy, spacing=6)
        writing = framed(column(heading, self.editor, self.saved), "card", (18, 12))
        left = column(writing, self.practice, spacing=10)
        left.setStretch(0, 1)
        add = button("Add a kind", self._add_mode, "chip", focus=True)
        add.setToolTip("It can be reworded later, but not removed, since reviews refer to it")
        about = label(
            "Reviewers give each fix one of these. Click any text to reword it.", "small", True
        )
        self._scroll = scrolling(self.modes)
        kinds = column(row(label("Kinds of mistake", "title"), STRETCH, add), about, self._scroll)
        layout = row(left, framed(kinds, "card", (18, 12)), spacing=10)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _watch(self, field: QWidget) -> None:
        field.installEventFilter(self)
        self.lead.shell.listen_to(field)

    def _load(self) -> None:
        """Take in the study's guidelines, unless some typing has yet to reach it."""
        if self._draft and not self._draft.is_saved:
            return
        try:
            with Study.open(self.lead.study) as study:
                study.wait_at_most(SECONDS_TO_BLOCK)
                self._draft = study.guidelines.draft()
        except Busy:
            QTimer.singleShot(BUSY_RETRY_MS, self, self._load)
            return
        self.editor.setEnabled(True)
        self._fill(self._draft.typed)
        self._save()

    def _fill(self, written: GuidelinesText) -> None:
        """The caret stays where the words are the same, and a new text can be undone."""
        self._filling = True
        if self.editor.toPlainText().strip() != written.text.strip():
            if self.editor.document().isEmpty():
                self.editor.setPlainText(written.text)
            else:
                whole = self.editor.textCursor()
                whole.select(QTextCursor.SelectionType.Document)
                whole.insertText(written.text)
        self.modes.show_modes(written.modes)
        self._filling = False
        self._starter.setVisible(not written.text.strip())

    def _on_typed(self) -> None:
        if self._filling or self._draft is None:
            return
        self._draft.typed = GuidelinesText(self.editor.toPlainText(), self.modes.modes)
        self._starter.setVisible(not self._draft.typed.text.strip())
        self._saving.start(PAUSE_MS)
        if not self._keeping.isActive():  # Not restarted, or steady typing would never be kept.
            self._keeping.start()

    def _keep(self) -> None:
        if self._draft:
            try:
                self._draft.keep()
            except Refusal:
                self._save()

    def _save(self, patience: float = SECONDS_TO_BLOCK) -> None:
        draft = self._draft
        if draft is None or draft.is_saved:
            return
        self._saving.stop()
        before = draft.saved
        with suppress(Refusal):
            draft.keep()
        try:
            with Study.open(self.lead.study) as study:
                study.wait_at_most(patience)
                study.guidelines.save(draft)
        except Busy:
            self._saving.start(BUSY_RETRY_MS)
        except (BadValue, Refusal) as cause:
            self._say(f"Not in the study yet. {cause}", "ask")
        else:
            self._say(f"✓ Saved. {_SAVED}", "")
        if draft.saved != before:
            self._fill(draft.typed)
            tell_pages()

    def _say(self, words: str, tone: str) -> None:
        self.saved.setText(words)
        set_tone(self.saved, tone)

    def _take(self, written: GuidelinesText) -> None:
        self._fill(written)
        self._on_typed()
        self._save()
        self.editor.setFocus()

    def _start(self) -> None:
        if self._draft:
            self._take(GuidelinesText(starter_text(), self.modes.modes))

    def _add_mode(self) -> None:
        if self._draft:
            card = self.modes.blank_card()
            card.show()
            card.fields[0].setFocus()
            QTimer.singleShot(50, self, lambda: self._scroll.ensureWidgetVisible(card))

    def _choose_study(self) -> None:
        start, kinds = str(self.lead.study.parent), "Studies (*.capreview)"
        if name := QFileDialog.getOpenFileName(self, "Copy the guidelines of", start, kinds)[0]:
            query(self, on_thread(work.guidelines_of, Path(name)), self._copy)

    def _copy(self, theirs: GuidelinesText) -> None:
        if self._draft is None:
            return
        both = self._draft.typed.with_copy_of(theirs)
        if both == self._draft.typed:
            raise BadValue("That study has no guidelines or kinds of mistake to add to yours.")
        self._take(both)
        self.lead.shell.footer.tell("Copied. What you had written here is kept.")
