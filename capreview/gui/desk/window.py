"""The desk. It shows a `ReviewSession`, and turns actions into changes to it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from capreview.errors import BadValue, Busy
from capreview.gui.desk.autosave import Autosave
from capreview.gui.desk.closing_page import ClosingPage
from capreview.gui.desk.header import Header
from capreview.gui.desk.navigation import Navigation
from capreview.gui.desk.panel import Panel
from capreview.gui.desk.queue import QueuePage
from capreview.gui.desk.rescue import may_close_unsaved, rescue
from capreview.gui.desk.wording import OWN_LANE, lanes_of
from capreview.gui.player.lanes import event_lanes
from capreview.gui.player.stage import StageWindow
from capreview.gui.preferences import Preferences
from capreview.gui.shell.actions import MODE_KEYS
from capreview.gui.shell.jobs import on_study, wait_until
from capreview.gui.shell.retrying import WAITING
from capreview.model import editing
from capreview.model.caption import Pass
from capreview.model.draft import Draft
from capreview.model.editing import Lack
from capreview.model.modes import Mode
from capreview.model.settings import Settings
from capreview.model.tasks import Task
from capreview.reviewing.session import ReviewSession

Edit = Callable[[Draft], Draft]
SECONDS_TO_WAIT_ON_CLOSING = 5


class ReviewWindow(StageWindow):
    """What a reviewer's desk and an adjudicator's have in common."""

    def __init__(
        self, session: ReviewSession, preferences: Preferences, engine: str | None = None
    ) -> None:
        super().__init__(preferences, engine)
        self.session, work = session, session.work
        who = "" if work.study.is_pack else f" · {work.reviewer}"
        self.setWindowTitle(f"{work.study.path.stem}{who} · capreview")
        self.autosave = Autosave(self, session)
        self.navigation = Navigation(session, self.player, self.picture)
        self.top = Header(self, work.settings.made_up, work.study.is_pack)
        self.panel, self.queue = Panel(work.settings, self.run), QueuePage(work)
        self.closing_page = ClosingPage(self.run)
        self.pages = QStackedWidget()
        self.pages.setProperty("role", "card")
        for page in (self.panel, self.queue, self.closing_page):
            self.pages.addWidget(page)
        self._asked: Lack | None = None
        self._explained: Mode | None = None
        self._stop: tuple[Task, int] | None = None
        self._complaint = ""
        self.set_stage(self.top.items, self.pages)
        self._offer_actions()
        self._connect()
        self.refresh()
        self._show_saved()

    def settings(self) -> Settings:
        return self.session.work.settings

    def page(self) -> QWidget:
        """What the side should show, the queue apart."""
        return self.closing_page if self.session.finished else self.panel

    def shows_camera(self) -> bool:
        return self.session.work.settings.camera_lane and self.session.task.which is Pass.WINDOWS

    def run(self, name: str) -> None:
        self.session.touch()
        super().run(name)

    def route(self, event: QKeyEvent) -> bool:
        self.session.touch()
        return super().route(event)

    def keep_work(self) -> Path | None:
        self.autosave.flush()
        return rescue(self.session.work)

    def closeEvent(self, event: QCloseEvent) -> None:
        work = self.session.work
        if not self.player.closed:
            self.autosave.flush()
            wait_until(
                lambda: not isinstance(self.autosave.failure, Busy), SECONDS_TO_WAIT_ON_CLOSING
            )
            copy, failure = self.keep_work(), str(self.autosave.failure)
            if self.autosave.pending and not may_close_unsaved(self, work, failure, copy):
                event.ignore()
                return
        self.autosave.stop()
        self.session.listeners.clear()
        work.study.close()
        super().closeEvent(event)

    def _offer_actions(self) -> None:
        player, edit = self.player, self.edit_draft
        modes = range(min(MODE_KEYS, len(self.session.work.settings.modes)))
        self.offer(
            {
                "confirm": self.confirm,
                "edit": self.begin_typing,
                "leave": self.leave,
                "skip": self._begin_skip,
                "undo": lambda: self._retrace(self.session.undo, "undo"),
                "redo": lambda: self._retrace(self.session.redo, "redo"),
                **{f"mode_{place + 1}": partial(self.toggle_mode, place) for place in modes},
                "previous_window": lambda: self.navigation.move_stop(-1),
                "next_window": lambda: self.navigation.move_stop(1),
                "previous_caption": lambda: self.navigation.move_task(-1),
                "next_caption": lambda: self.navigation.move_task(1),
                "queue": self._toggle_queue,
                "revert": lambda: edit(editing.reverted),
                "set_start": lambda: edit(
                    lambda d: editing.retimed(d, player.edge(), d.current.end)
                ),
                "set_end": lambda: edit(
                    lambda d: editing.retimed(d, d.current.start, player.edge(True))
                ),
                "split": lambda: edit(lambda d: editing.split(d, player.edge())),
                "merge": lambda: edit(editing.merged),
                "delete": lambda: edit(editing.deleted),
                "insert": self._insert,
                "link_clips": self._link_clips,
            }
        )

        if not self.session.work.study.is_pack:
            self.offer({"lead": lambda: self.wants_lead.emit(self.session.work.study.path)})

    def _connect(self) -> None:
        panel, session = self.panel, self.session
        for field in (panel.editor, panel.note, self.queue.search):
            self.listen_to(field)
        session.listeners.append(self.refresh)
        self.restyled.connect(self.refresh)
        self.player.opened.connect(self._show_lanes)
        self.camera.changed.connect(self._show_lanes)
        self.autosave.changed.connect(self._show_saved)
        self.autosave.dropped.connect(self._say_dropped)
        panel.editor.typed.connect(session.type)
        panel.editor.focus_changed.connect(self._show_hints, Qt.ConnectionType.QueuedConnection)
        panel.note.textEdited.connect(session.type_skip_note)
        panel.mode_clicked.connect(lambda place: self.attempt(partial(self.toggle_mode, place)))
        self.queue.chosen.connect(self._reopen)
        self.timeline.picked.connect(self._pick)
        self.timeline.dragged.connect(lambda *drag: self._show_lanes(self._retimed(*drag)))
        self.timeline.dropped.connect(self._drop)

    def refresh(self) -> None:
        session, draft = self.session, self.session.draft
        if self._stop != (session.task, draft.cursor):
            self._stop, self._asked, self._explained = (session.task, draft.cursor), None, None
            self.panel.note.hide()
            if not self.in_queue:
                self.take_keys()
        if self._asked is not editing.lack_of(draft, draft.current):
            self._asked = None
        if not self.in_queue:
            self.pages.setCurrentWidget(self.page())
        self.widen_side(
            self.pages.currentWidget() not in (self.panel, self.queue, self.closing_page)
        )
        self.navigation.follow(self.keys, self.filling_screen)
        self.camera.want(self.shows_camera())
        self.top.show_place(session)
        self.top.show_progress(*session.work.progress)
        if session.finished:
            self.closing_page.show_work(session.work, self.keys)
        self.panel.show_draft(draft, self.keys, self._asked, self._explained)
        self._show_lanes()
        self._show_hints()

    def _show_lanes(self, draft: Draft | None = None) -> None:
        session = self.session
        lanes = lanes_of(draft or session.draft, self.navigation.duration, session.work.settings)
        lanes += event_lanes(session.task.caption) if lanes else []
        self.timeline.show_lanes([] if session.finished else lanes + self.camera.lanes())

    def _show_hints(self) -> None:
        self.footer.show_hints(*self.hints(), (self.keys.hint("keys", self.typing), "all keys"))

    def hints(self) -> list[tuple[str, str]]:
        key = partial(self.keys.hint, typing=self.typing)
        last_mode = f"mode_{min(MODE_KEYS, len(self.panel.modes))}"
        modes = (f"{key('mode_1')}–{key(last_mode).removeprefix('Ctrl+')}", "failure mode")
        if self.in_queue:
            hints = [
                ("↑ ↓", "choose"),
                (key("confirm"), "open"),
                ("Tab", "filter"),
                (key("leave"), "back"),
            ]
        elif self.session.finished:
            hints = [(key("export"), "export"), (key("undo"), "undo"), (key("queue"), "queue")]
        elif not self._at_work():
            hints = [(key("confirm"), "go on"), (key("replay"), "replay"), (key("play"), "play")]
        elif not self.panel.note.isHidden():
            hints = [(key("confirm"), "skip"), (key("leave"), "cancel")]
        elif self.typing:
            hints = [
                (key("confirm"), "save"),
                modes,
                (key("play"), "play"),
                (key("replay"), "replay"),
            ]
            hints.append((key("leave"), "leave the editor"))
        else:
            hints = [
                (key("confirm"), "accept"),
                (key("edit"), "edit"),
                modes,
                (key("play"), "play"),
            ]
            hints += [(key("replay"), "replay"), (key("undo"), "undo"), (key("guide"), "guide")]
        return hints

    def _say_dropped(self) -> None:
        again = f"Press {self.keys.hint('confirm')} on it again."
        self.footer.say(f"You went on before that pass could be saved. {again}", lasting=True)

    def _show_saved(self) -> None:
        failure, complaint = self.autosave.failure, ""
        if isinstance(failure, Busy):
            self.top.show_saved("Waiting…", "ask")
            self.footer.say(complaint := WAITING, lasting=True)
        elif failure:
            self.top.show_saved("⚠ Not saved", "error")
            complaint = f"Not saved; your text is still here. {failure}"
            self.footer.say(complaint, "error", lasting=True)
        else:
            self.top.show_saved(
                *(("Saving…", "") if self.autosave.pending else ("✓ Saved", "good"))
            )
            if self._complaint and self._complaint == self.footer.notice.text():
                self.footer.clear()
        self._complaint = complaint

    @property
    def in_queue(self) -> bool:
        return self.pages.currentWidget() is self.queue

    def _at_work(self) -> bool:
        return self.pages.currentWidget() is self.panel

    def edit_draft(self, change: Edit) -> None:
        if self._at_work():
            self.session.edit(change(self.session.draft))

    def _retimed(self, start: int, end: int, together: bool) -> Draft:
        return editing.retimed(self.session.draft, start, end, pull_neighbours=together)

    def _drop(self, start: int, end: int, together: bool) -> None:
        self.edit_draft(lambda _: self._retimed(start, end, together))
        self._show_lanes()

    def confirm(self) -> None:
        if self.in_queue:
            self.queue.open_current()
        elif not self.panel.note.isHidden():
            self.autosave.write(self.session.skip)
            self.leave()
        elif self._at_work():
            self.take_keys()
            self._asked = self.autosave.write(self.session.confirm)
            if self._asked:
                self.fill_screen(False)
                self.refresh()

    def begin_typing(self) -> None:
        if self._at_work():
            self.fill_screen(False)
            self.panel.editor.begin()

    def _begin_skip(self) -> None:
        if self._at_work():
            self.fill_screen(False)
            self.panel.note.setText(self.session.draft.skip_note)
            self.panel.note.show()
            self.panel.note.setFocus()
            self.refresh()

    def leave(self) -> None:
        self.take_keys()
        self.panel.note.hide()
        self.pages.setCurrentWidget(self.panel)
        self.fill_screen(False)
        if not self.autosave.failure:
            self.footer.clear()
        self.refresh()

    def toggle_mode(self, place: int) -> None:
        mode = self._explained = self.session.work.settings.modes[place]
        self.edit_draft(lambda draft: editing.toggled(draft, mode.id))

    def _insert(self) -> None:
        self.edit_draft(
            lambda draft: editing.inserted(draft, self.player.edge(), self.navigation.duration)
        )
        self.begin_typing()

    def _retrace(self, step: Callable[[], bool], verb: str) -> None:
        if isinstance(field := self.focusWidget(), type(self.panel.note)):
            field.undo() if verb == "undo" else field.redo()
        elif self.autosave.write(step) is False:
            raise BadValue(f"There is nothing to {verb}.")

    def _pick(self, lane: int, block: int) -> None:
        self.session.touch()
        own = (p.id for p in self.session.draft.stops if block in p.sources)
        piece = block if lane == OWN_LANE else next(own)
        if piece == self.session.draft.cursor:
            self.player.replay()
        self.session.select(piece)

    def _toggle_queue(self) -> None:
        if self.in_queue:
            self.leave()
            return
        self.fill_screen(False)
        self.pages.setCurrentWidget(self.queue)
        self.queue.open_at(self.session.task)
        self._show_hints()

    def _reopen(self, task: Task) -> None:
        self.session.go(task)
        self.leave()

    def _link_clips(self) -> None:
        work = self.session.work
        if folder := QFileDialog.getExistingDirectory(self, "The folder that holds the clips"):
            done = on_study(work.study.path, lambda study: study.relink(Path(folder)))
            work.read_links()
            if any(task.caption.open_times for task in work.tasks):
                self.wants_review.emit(work.study.path)
            self.navigation.reload()
            self.refresh()
            self.footer.tell(f"Clips found: {done.clips:,}.", done.warnings)
