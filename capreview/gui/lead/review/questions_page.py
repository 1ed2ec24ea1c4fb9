"""The lead's Questions page: each note, unsure mark and skip, with its frame and an answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from capreview.core.errors import BadValue
from capreview.core.model.modes import Mode
from capreview.core.words import count, quoted
from capreview.gui.lead import work
from capreview.gui.lead.going_on import NAMES, asking_if_refused
from capreview.gui.lead.review.question_text import HEADINGS, cells_of, question_html
from capreview.gui.lead.step import LeadContext, LeadPage
from capreview.gui.player.player import Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.transport import Transport
from capreview.gui.shell.jobs import in_process, on_thread
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import STRETCH, ShortLabel, button, column, escaped, framed, row
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled

if TYPE_CHECKING:
    from capreview.study.parts.questions import ReviewerQuestion
    from capreview.study.parts.status import StudySummary

KEEP_DRAFTS_MS = 800


class QuestionsPage(LeadPage):
    """It reads the study only while it is shown."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._study, self._shell, self._reader = lead.study, lead.shell, lead.reader
        self._stale = True
        self._all: list[ReviewerQuestion] = []
        self._shown: list[ReviewerQuestion] = []
        self._paths: Mapping[str, Path] = {}
        self._modes: tuple[Mode, ...] = ()
        self._at: ReviewerQuestion | None = None
        self._drafts: dict[str, str] = {}
        self._unkept: set[str] = set()
        self._keeping = QTimer(self, singleShot=True, interval=KEEP_DRAFTS_MS)
        self._keeping.timeout.connect(self._keep_drafts_soon)
        self.tally, self.everything = ShortLabel("title"), QCheckBox("Show answered ones too")
        self.everything.toggled.connect(lambda: self._fill())
        self.table = TableView("Questions", text_columns=len(HEADINGS), stretch=len(HEADINGS) - 1)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        self.player = Player(self, lead.shell.preferences.player)
        self.picture, self.detail = Screen(self.player), DiffView()
        self.field = QPlainTextEdit(tabChangesFocus=True)
        self.field.setAccessibleName("Your answer")
        self.field.textChanged.connect(self._on_typed)
        self.everyone = QCheckBox("To everyone")
        self.everyone.setToolTip("The others get your words, but not the question or who asked.")
        for part in (self.field, self.table):
            part.installEventFilter(self)
        self._lay_out()

    def show_summary(self, seen: StudySummary) -> None:
        """The study may have changed."""
        self._modes, self._stale = seen.settings.modes, True
        if self.isVisible():
            self._read()

    def release(self) -> None:
        """Keep what is half typed, and let go of the clip."""
        self._keeping.stop()
        if drafts := self._unkept_drafts():
            # A closing window gets no callback, so it blocks for this one small write.
            self._shell.attempt(on_thread(work.keep_drafts, self._study, drafts).start().result)
            self._unkept.clear()
        self.player.close()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            QTimer.singleShot(0, self, self._take_keys)
        if self._stale:
            self._read()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.seek(self.player.time)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter leads from the list to the answer, and saves that. Shift+Enter is a new line."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not shifted:
            if watched is self.table:
                self.field.setFocus()
            elif not event.isAutoRepeat():
                self._shell.attempt(self._answer)
        elif event.key() == Qt.Key.Key_Escape and watched is self.field:
            self.table.setFocus()
        elif event.key() == Qt.Key.Key_Space and watched is self.table:
            self.player.toggle()
        else:
            return self._shell.route(event)
        return True

    def _lay_out(self) -> None:
        player = self.player

        def doing(command: Callable[[], object]) -> Callable[[], None]:
            return lambda: self._shell.attempt(command)

        send = button(
            "Send now…", doing(self._send), name="Write packs for those who have news", focus=True
        )
        advice = ShortLabel("muted")
        advice.setText("Answers, settled differences and new guidelines go back in the next packs.")
        self._save = button("Answer    Enter", doing(self._answer), "primary", focus=True)
        self._other = button("", doing(self._dismiss_or_reopen), focus=True)
        self.field.setFixedHeight(scaled(64))
        self._transport = Transport(player)
        self._reply = framed(
            column(self.field, row(self.everyone, STRETCH, self._other, self._save))
        )
        left = column(
            row(self.tally, STRETCH, self.everything), self.table, row(advice, STRETCH, send)
        )
        right = column(self.picture, self._transport, self.detail, self._reply, spacing=6)
        right.setStretch(0, 4)
        right.setStretch(2, 3)
        layout = row(framed(left, "card", (14, 12)), framed(right, "card", (14, 12)), spacing=10)
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self._show_chosen()

    def _read(self) -> None:
        self._stale = False
        query(self, self._reader.job(work.questions_and_clips), self._take, topic="questions")

    def _take(self, found: tuple[list[ReviewerQuestion], dict[str, Path]]) -> None:
        self._all, self._paths = found
        self._fill()

    def _fill(self) -> None:
        """The chosen question stays so. If it has left the list, the next takes its place."""
        at, everything = self._at, self.everything.isChecked()
        waiting = [each for each in self._all if each.state == "open"]
        unsent = sum(each.state == "answered" for each in self._all)
        rest = f" · {count(unsent, 'answer')} to send" if unsent else ""
        self.tally.setText(count(len(waiting), "open question") + rest)
        self._shown = self._all if everything else waiting
        self.table.show_rows(HEADINGS, list(map(cells_of, self._shown)))
        places = (n for n, each in enumerate(self._shown) if at and each.name == at.name)
        self.table.selectRow(next(places, self.table.chosen or 0))
        self._show_chosen()

    def _take_keys(self) -> None:
        if self.isVisible():
            self.table.setFocus()

    def _show_chosen(self) -> None:
        place, last = self.table.chosen, self._at
        at = self._shown[place] if place is not None and place < len(self._shown) else None
        path = self._paths.get(at.caption.clip) if at else None
        for part in (self.picture, self._transport):
            part.setVisible(path is not None)
        self._reply.setVisible(at is not None)
        self.player.load(path)
        self._at = at
        if at is None:
            self.detail.show_remark(
                "A reviewer's notes, unsure marks and skips come here when you merge their bundle."
            )
            return
        lost = "" if path else f"No file is linked for the clip {quoted(at.caption.clip)}."
        self.detail.show_html(question_html(at, self._all, self._modes, lost))
        self._other.setText("No answer needed" if at.state == "open" else "Take it back")
        self.field.setPlaceholderText(f"Your answer to {at.reviewer}. Name no model or colleague.")
        if last is None or (last.name, last.answer) != (at.name, at.answer):
            self.detail.verticalScrollBar().setValue(0)
            self.player.enter(at.span, play=False)
            self.player.seek(at.time)
            self.everyone.setChecked(at.everyone)
            self.field.blockSignals(True)
            self.field.setPlainText(self._drafts.get(at.name, at.draft) or at.answer)
            self.field.blockSignals(False)
            self.field.moveCursor(self.field.textCursor().MoveOperation.End)

    def _on_typed(self) -> None:
        if self._at:
            self._drafts[self._at.name] = self.field.toPlainText()
            self._unkept.add(self._at.name)
            if not self._keeping.isActive():
                self._keeping.start()

    def _keep_drafts_soon(self) -> None:
        """Not while the study is being read, which a write would have to cut off."""
        if self._reader.working or self._shell.busy:
            self._keeping.start()
        elif drafts := self._unkept_drafts():
            job = on_thread(work.keep_drafts, self._study, drafts)
            change(self, job, lambda _: self._mark_kept(drafts), quietly=True)

    def _unkept_drafts(self) -> dict[str, str]:
        return {name: self._drafts[name] for name in self._unkept}

    def _mark_kept(self, drafts: dict[str, str]) -> None:
        self._unkept -= {name for name, text in drafts.items() if self._drafts[name] == text}

    def _answer(self) -> None:
        if not self.field.toPlainText().strip():
            raise BadValue("Type an answer, or press “No answer needed”.")
        self._write(self.field.toPlainText(), "Answered. It goes back in the next pack.")

    def _dismiss_or_reopen(self) -> None:
        if self._at and self._at.state == "open":
            self._write("", "Dismissed. Nothing goes back.")
        else:
            self._write(None, "The answer is taken back.")

    def _write(self, text: str | None, outcome: str) -> None:
        if self._at is None:
            return
        at = self._at
        self._reader.withdraw("questions")
        job = on_thread(work.answer, self._study, at.name, text, self.everyone.isChecked())
        change(self, job, lambda warnings: self._written(at, text, outcome, warnings))

    def _written(
        self, at: ReviewerQuestion, text: str | None, outcome: str, warnings: list[str]
    ) -> None:
        self._drafts[at.name] = ""
        self._unkept.discard(at.name)
        answered = at.with_answer(text, self.everyone.isChecked())
        # At once, so that the next keys go to the next question.
        self._all = [answered if each.name == at.name else each for each in self._all]
        if warnings:
            self.everything.setChecked(True)  # It stays at hand, to be reworded.
        self._fill()
        self._shell.footer.tell(outcome, warnings)

    def _send(self) -> None:
        folder = self._study.resolve().with_name(f"{self._study.stem}-packs")
        asking_if_refused(
            self,
            NAMES,
            lambda allowed: in_process(self._study, work.send_news, folder, allowed),
            lambda sent, _: self._show_sent(folder, *sent),
        )

    def _show_sent(self, folder: Path, packs: dict[str, Path], warnings: list[str]) -> None:
        if not packs:
            raise BadValue("Nobody has news: all that you have answered or changed is sent.")
        lines = [
            *(f"{name}: {path}" for name, path in packs.items()),
            *(f"⚠ {w}" for w in warnings),
        ]
        page = "".join(f"<p>{escaped(line)}</p>" for line in lines)
        heading = "<h3>Send each reviewer their pack</h3><p>Each replaces their last.</p>"
        open_dialog(PageDialog(self._shell, "Packs", heading + page, folder))
