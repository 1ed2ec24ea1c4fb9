"""The lead's news at a reviewer's desk: shown once in place of the text, and then on request."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from capreview.core.words import quoted
from capreview.gui.desk.hints import Hints
from capreview.gui.desk.window import Desk
from capreview.gui.inbox.page import InboxPage
from capreview.gui.shell.window import Commands
from capreview.gui.widgets.parts import literal
from capreview.review.queue import State
from capreview.study.team.inbox import AnswerMessage, Inbox, LeadMessage


class DeskInbox:
    """It takes over a few of the desk's keys while its page is up."""

    def __init__(self, desk: Desk, inbox: Inbox) -> None:
        self._desk, self._inbox = desk, inbox
        self._page: InboxPage | None = None
        self._at_hand = {task.caption.id for task in desk.session.work.tasks}
        self._over = desk.session.task if inbox.news else None
        """The task that the page covers, while it is up."""
        keys: Commands = {
            "confirm": self._confirm,
            "next_sentence": lambda: self._shown().select_link(True),
            "previous_sentence": lambda: self._shown().select_link(False),
            "next_window": lambda: self._scroll(1),
            "previous_window": lambda: self._scroll(-1),
            "leave": self._close,
        }
        for name, own in keys.items():
            desk.offer({name: partial(self._either, own, desk.command(name))})
        inbox.mark_read()
        QTimer.singleShot(0, desk, self._pause)

    def page(self) -> QWidget | None:
        """The page, while it is up. Going to another pass puts it away."""
        if self._over is not self._desk.session.task:
            self._over = None
            return None
        page, work = self._shown(), self._desk.session.work
        page.refresh(self._at_hand, [t for t in work.tasks if work.state(t) is State.TO_DO])
        page.onward.setText(literal(f"Go on    {self._desk.keys.hint('confirm')}"))
        return page

    def toggle(self) -> None:
        """Show the page, or put it away."""
        if self._in_view:
            self._close()
            return
        self._over = self._desk.session.task
        self._shown().select_none()
        self._desk.leave()
        self._pause()

    def give_way(self) -> None:
        """Put the page away."""
        self._over = None

    def hints(self) -> Hints | None:
        """Those for the bottom line, while the page is up."""
        if self._over is None:
            return None
        key = self._desk.keys.hint
        return [
            (key("confirm"), "go on, or open the chosen caption"),
            (key("next_sentence"), "choose a caption"),
            (key("inbox"), "read this again later"),
        ]

    @property
    def _in_view(self) -> bool:
        return self._over is not None and not self._desk.in_queue

    def _either(self, own: Callable[[], object], usual: Callable[[], object]) -> None:
        (own if self._in_view else usual)()

    def _shown(self) -> InboxPage:
        if self._page is None:
            self._page = InboxPage(self._inbox, self._desk.settings(), self._close)
            self._page.chosen.connect(self._open)
        return self._page

    def _pause(self) -> None:
        if self._in_view:
            self._desk.player.seek(self._desk.player.time)

    def _scroll(self, way: int) -> None:
        bar = self._shown().text.verticalScrollBar()
        bar.setValue(bar.value() + way * 3 * bar.singleStep())

    def _confirm(self) -> None:
        if message := self._shown().selected:
            self._open(message)
        else:
            self._close()

    def _close(self) -> None:
        desk, self._over = self._desk, None
        desk.leave()
        if not desk.session.finished:
            # A second Enter must not accept a text that has only just come into view.
            desk.editor_state.appear()
            desk.player.replay()

    def _open(self, message: LeadMessage) -> None:
        desk, session, self._over = self._desk, self._desk.session, None
        key = message.caption and message.caption.id, message.which
        session.go(next((task for task in session.work.tasks if task.key == key), session.task))
        originals, window = session.draft.originals, message.window
        for piece in session.draft.stops:
            if any(originals[source] == window for source in piece.sources):
                session.select(piece.id)
                break
        desk.leave()
        desk.editor_state.appear()
        desk.player.seek(message.time)
        if isinstance(message, AnswerMessage):
            desk.footer.say(f"Your lead: {quoted(message.text, most=400)}", "good")
        else:
            desk.footer.say("This is your own review. Your lead’s choice counts, so leave it.", "")
