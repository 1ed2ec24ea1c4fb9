"""The desk, which shows a `ReviewSession` and turns actions into changes to the session."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from capreview.core.edits.alignment import Span
from capreview.core.errors import BadValue
from capreview.core.model.settings import Settings
from capreview.core.model.tasks import Task
from capreview.gui.desk.commands import Editing
from capreview.gui.desk.frames.showing import DeskFrames
from capreview.gui.desk.header import Header
from capreview.gui.desk.hints import Hints, queue_hints, text_hints
from capreview.gui.desk.lanes import DeskLanes
from capreview.gui.desk.menus import TextMenus
from capreview.gui.desk.navigation import Navigation
from capreview.gui.desk.panel import Panel
from capreview.gui.desk.presses import key_press
from capreview.gui.desk.saving.autosave import DeskAutosave
from capreview.gui.desk.saving.rescue import ask_to_close_unsaved, rescue
from capreview.gui.desk.saving.state import SavingState
from capreview.gui.desk.wording import OWN_LANE, stray_typing_notice
from capreview.gui.player.stage import Stage
from capreview.gui.preferences import Preferences
from capreview.gui.shell.actions import Action
from capreview.gui.shell.retrying import SECONDS_TO_BLOCK
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.tracked_text import sentences_of
from capreview.review.editor_state import EditorState
from capreview.review.finding import first_hit
from capreview.review.session import ReviewSession
from capreview.review.stray_typing import KeysGoTo, StrayTyping

if TYPE_CHECKING:
    from capreview.gui.desk.pages.closing_page import ClosingPage
    from capreview.gui.desk.pages.queue import QueuePage

SECONDS_TO_WAIT_ON_CLOSING = 2.5
"""For another program's lock, in each of the two writes that may be owed."""


class Role(Protocol):
    """What a reviewer or an adjudicator adds to the desk: a page, hints and commands."""

    @property
    def shows_camera(self) -> bool: ...

    def page(self) -> QWidget | None:
        """What to show in place of the text, if anything."""

    def give_way(self) -> None:
        """Put the role's page away if it may go, because a key for the text was pressed."""

    def hints(self) -> Hints | None:
        """The hints for the bottom line, or None for the usual hints."""


class Desk(Shell):
    """The stage, and beside it the text, the queue, the closing page or a page of its role's."""

    def __init__(
        self,
        session: ReviewSession,
        role: Callable[[Desk], Role],
        preferences: Preferences,
        engine: str | None = None,
    ) -> None:
        super().__init__(preferences)
        self._leaves_unsaved = False
        self.session, work = session, session.work
        self.editor_state = EditorState(session, sentences_of)
        self.in_queue = False
        who = "" if work.study.is_pack else f" · {work.reviewer}"
        self.setWindowTitle(f"{work.study.path.stem}{who} · capreview")
        stage = self.stage = Stage(self, engine)
        self.player, self.picture, self.timeline = stage.player, stage.picture, stage.timeline
        self.autosave = DeskAutosave(self, session)
        self.navigation = Navigation(session, self.player, self.picture)
        self.top = Header(self, session, self._turn_to)
        self.saving = SavingState(session, self.autosave, self.top, self.footer, self._key_for)
        self.panel = Panel(self, self.editor_state)
        self.editing = Editing(
            self.editor_state,
            panel=self.panel,
            stage=stage,
            navigation=self.navigation,
            autosave=self.autosave,
            key_for=self._key_for,
            take_keys=self.take_keys,
            leave=self.leave,
            tell_repair=self.saving.say_repaired,
        )
        self._menus = TextMenus(
            self, self.editor_state, self.editing, self.panel, self.player, run=self._on_the_text
        )
        self._lanes = DeskLanes(session, stage, self.navigation)
        self.frames = DeskFrames(session, stage, self.panel, self.autosave.soon)
        self.closed.connect(self.frames.close)
        self._stray_typing = StrayTyping(self.editor_state, self._restore_selection)
        self.holds_back = self._is_stray
        self.pages = QStackedWidget()
        self.pages.setProperty("role", "card")
        self._stop: tuple[Task, int] | None = None
        stage.set_side(self.pages, preferences.text_width_percent)
        self._offer_actions()
        self.role = role(self)
        self.lay_out([self.top.line], stage, keeps_focus=True)
        self._connect()
        self.refresh()
        self.saving.show()

    @cached_property
    def queue(self) -> QueuePage:
        """The queue's page, built when first wanted so that the desk starts sooner."""
        from capreview.gui.desk.pages.queue import QueuePage

        page = QueuePage(self.session.work)
        self.listen_to(page.search)
        page.search.installEventFilter(page)  # The last filter has the first look.
        page.chosen.connect(self._reopen)
        page.dismissed.connect(self._toggle_queue)
        return page

    @cached_property
    def closing_page(self) -> ClosingPage:
        from capreview.gui.desk.pages.closing_page import ClosingPage

        return ClosingPage(self.run)

    def settings(self) -> Settings:
        return self.session.work.settings

    def run(self, name: str) -> None:
        self.session.touch()
        if name != "confirm" or self.typing or not self.editor_state.too_soon:
            super().run(name)

    def route(self, event: QKeyEvent) -> bool:
        self.session.touch()
        return super().route(event)

    def focusNextPrevChild(self, onward: bool) -> bool:
        return False  # Tab is for sentences, and F6 for the focus.

    def keep_work(self) -> Path | None:
        self.autosave.flush()
        return rescue(self.session.work)

    def closeEvent(self, event: QCloseEvent) -> None:
        work = self.session.work
        if not self.player.closed:
            if not self._leaves_unsaved:
                work.study.wait_at_most(SECONDS_TO_WAIT_ON_CLOSING)
                copy = self.keep_work()
                work.study.wait_at_most(SECONDS_TO_BLOCK)
                if self.autosave.pending:
                    event.ignore()
                    failure = str(self.autosave.failure)
                    ask_to_close_unsaved(self, work, failure, copy, self._close_unsaved)
                    return
            if self.preferences.text_width_percent != self.stage.side_percent:
                self.preferences.text_width_percent = self.stage.side_percent
                self.preferences.save()
        self.autosave.stop()
        self.session.listeners.clear()
        work.study.close()
        super().closeEvent(event)

    def _close_unsaved(self) -> None:
        self._leaves_unsaved = True
        self.close()

    def refresh(self) -> None:
        """Show everything as it is now."""
        session = self.session
        usual = self.closing_page if session.finished else self.panel
        page = self.queue if self.in_queue else self.role.page() or usual
        if self.pages.indexOf(page) < 0:
            self.pages.addWidget(page)
        self.pages.setCurrentWidget(page)
        self.navigation.follow(self.keys, self.stage.filling_screen)
        self.frames.follow()
        self.stage.camera.want(self.role.shows_camera)
        self.top.show_place()
        if session.finished:
            self.closing_page.show_work(session.work, self.keys)
        self.panel.refresh()
        if self._stop != (stop := (session.task, session.draft.cursor)):
            clicked_into = (
                self._stop and self._stop[0] is session.task and self.panel.editor.hasFocus()
            )
            self._stop = stop
            if not (self.in_queue or clicked_into):
                self.take_keys()
        self._lanes.show()

    def turn_to_the_text(self) -> bool:
        """Ask the role's page to give way. Returns whether the text is now in view."""
        if not self.in_queue and self.pages.currentWidget() is not self.panel:
            self.role.give_way()
            self.refresh()
        return self.pages.currentWidget() is self.panel

    def leave(self) -> None:
        """Esc: out of the editor, a prompt, the queue or the full screen."""
        self.take_keys()
        self.editor_state.leave()
        self.in_queue = False
        self.stage.fill_screen(False)
        if not self.autosave.failure:
            self.footer.clear()
        self.refresh()

    def _offer_actions(self) -> None:
        session, study = self.session, self.session.work.study
        for_text = self.editing.commands()
        self.offer(
            {
                **{name: partial(self._on_the_text, run) for name, run in for_text.items()},
                "confirm": self._confirm,
                "leave": self.leave,
                "discard_edit": self._discard_edit,
                "go_to_edit": self._go_to_edit,
                "undo": partial(self._retrace, session.undo, "undo"),
                "redo": partial(self._retrace, session.redo, "redo"),
                "previous_window": partial(self.navigation.move_stop, -1),
                "next_window": partial(self.navigation.move_stop, 1),
                "previous_caption": partial(self.navigation.move_task, -1),
                "next_caption": partial(self.navigation.move_task, 1),
                "next_part": self._focus_next_part,
                "queue": self._toggle_queue,
                "link_clips": self._link_clips,
                "pin": self.frames.toggle_pin,
                "type_times": partial(self._on_the_text, self._lanes.type_times),
                **({} if study.is_pack else {"lead": lambda: self.wants_lead.emit(study.path)}),
            }
        )

    def _connect(self) -> None:
        session, toggle = self.session, self.editing.toggle_mode
        session.listeners.append(self._on_changed)
        self.restyled.connect(self.refresh)
        self.player.opened.connect(self._lanes.show)
        self.stage.camera.changed.connect(self._lanes.show)
        self.panel.shown.connect(self._show_hints)
        self.panel.modes.clicked.connect(
            lambda place: self.attempt(partial(self._on_the_text, partial(toggle, place)))
        )
        self.timeline.picked.connect(self._pick)
        self.timeline.dropped.connect(self._drop)

    def _on_changed(self) -> None:
        """Follow the session. A typed key redraws only what typing can have changed."""
        session = self.session
        if not session.typed:
            self.refresh()
            return
        self.panel.refresh()
        self.top.show_steps()
        self.navigation.show_text()
        self._lanes.show_after_typing()

    def _key_for(self, action: str) -> str:
        return self.keys.hint(action)

    def _on_the_text(self, command: Callable[[], object]) -> None:
        """Run a command if the text can be brought into view, and show what the command did."""
        if self.turn_to_the_text():
            try:
                command()
            finally:
                self.panel.refresh()
            self.panel.reveal_selection()

    def _is_stray(self, event: QKeyEvent, action: Action | None) -> bool:
        if (key := key_press(event, action)) is None:
            return False
        if self.typing:
            place = KeysGoTo.FIELD
        elif self.in_queue:
            place = KeysGoTo.QUEUE
        else:
            on_text = self.pages.currentWidget() is self.panel
            place = KeysGoTo.TEXT if on_text else KeysGoTo.ROLE_PAGE
        if (prose := self._stray_typing.prose_with(key, place)) is not None:
            self.footer.say(stray_typing_notice(prose, self.keys))
        return prose is not None

    def _restore_selection(self, sentence: Span | None) -> None:
        self.leave()
        self.editor_state.sentence = sentence
        self.panel.refresh()

    def _go_to_edit(self) -> None:
        self.saving.advise_again()
        self.role.give_way()
        self.leave()
        self.session.go_to_an_edit()

    def _discard_edit(self) -> None:
        self.session.discard_edit()
        self.leave()
        self.saving.say_discarded()

    def _show_hints(self) -> None:
        if self.in_queue:
            hints = queue_hints(self.keys)
        else:
            hints = self.role.hints() or text_hints(self.editor_state, self.keys, self.typing)
        self.footer.show_hints(*hints, (self.keys.hint("keys", self.typing), "all keys"))

    def _drop(self, start: int, end: int, together: bool) -> None:
        if self.turn_to_the_text():
            self.session.edit(self._lanes.retimed(start, end, together))
        self._lanes.show()

    def _confirm(self) -> None:
        if self.in_queue:
            self.queue.open_current()
        elif self.pages.currentWidget() is self.panel:
            self.editing.confirm()

    def _retrace(self, step: Callable[[], bool], verb: str) -> None:
        field = self.queue.search if self.in_queue else self.panel.field
        if field.hasFocus():
            field.undo() if verb == "undo" else field.redo()
        elif self.autosave.write(step) is False:
            raise BadValue(f"There is nothing to {verb}.")

    def _focus_next_part(self) -> None:
        parts = [self.panel.editor, self.picture, self.timeline, *self.panel.modes.buttons]
        parts += [*self.panel.tools, self.top.discard, self.top.to_edit, *self.top.buttons]
        parts = [part for part in parts if part.isVisible() and part.isEnabled()]
        place = next((n + 1 for n, part in enumerate(parts) if part is self.focusWidget()), 0)
        if parts[place % len(parts)] is self.panel.editor:
            self.run("edit")
        else:
            parts[place % len(parts)].setFocus()

    def _pick(self, lane: int, block: int) -> None:
        """Select the window that was clicked on the timeline. An open editor stays open."""
        session, was_editing = self.session, self.panel.editing
        session.touch()
        own = (p.id for p in session.draft.stops if block in p.sources)
        piece = block if lane == OWN_LANE else next(own)
        if piece == session.draft.cursor:
            self.player.replay()
        session.select(piece)
        if was_editing:
            self.editing.begin_typing()

    def _turn_to(self, task: Task) -> None:
        self.session.touch()
        if task is not self.session.task:
            self.session.go(task)
        self.role.give_way()
        self.leave()

    def _toggle_queue(self) -> None:
        if self.in_queue:
            self.leave()
            return
        self.stage.fill_screen(False)
        self.editor_state.leave()
        self.in_queue = True
        self.refresh()
        self.queue.open_at(self.session.task)

    def _reopen(self, task: Task, sought: str) -> None:
        """Go to a task from the queue, and select the sentence that holds what was sought."""
        self.session.go(task)
        found = first_hit(self.session.draft, sought)
        if found:
            self.session.select(found.piece)
        self.leave()
        self.editor_state.appear()
        if self.session.on_an_edit:
            self._go_to_edit()
        if found:
            self.editor_state.select_sentence_at(found.span[0])
            self.panel.refresh()
            self.panel.reveal_selection()

    def _link_clips(self) -> None:
        from capreview.gui.desk.relinking import link_clips

        def show_again() -> None:
            self.navigation.reload()
            self.refresh()

        link_clips(self, self.session, show_again)
