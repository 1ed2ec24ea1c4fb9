"""What the desk says about saving: on disk or not, and any edit that waits for a decision."""

from __future__ import annotations

from typing import TYPE_CHECKING

from capreview.core.errors import Busy
from capreview.core.model.tasks import Task
from capreview.core.words import count
from capreview.gui.shell.retrying import WAITING
from capreview.review.queue import State

if TYPE_CHECKING:
    from capreview.gui.desk.window import Desk


class SavingState:
    """The sign in the header, the buttons for an unsaved edit, and their notices."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._session = desk, desk.session
        self._complaint = self._advice = ""
        self._task: Task | None = None
        desk.autosave.changed.connect(self.show)
        desk.autosave.dropped.connect(self._say_dropped)

    def show(self) -> None:
        desk, edits = self._desk, self._session.work.edits
        top, footer, failure, complaint = desk.top, desk.footer, desk.autosave.failure, ""
        self._show_edit()
        if isinstance(failure, Busy):
            top.show_saved("Waiting…", "ask")
            footer.say(complaint := WAITING, lasting=True)
        elif failure:
            top.show_saved("⚠ Not saved", "error")
            complaint = f"Not saved; your text is still here. {failure}"
            footer.say(complaint, "error", lasting=True)
        elif edits:
            top.show_saved(count(len(edits), "unsaved edit"), "ask")
        elif desk.autosave.pending:
            top.show_saved("Saving…", "")
        else:
            top.show_saved("✓ Saved", "good")
        if self._complaint and not failure and self._complaint == footer.notice.text():
            footer.clear()
        self._complaint = complaint

    def advice(self) -> str:
        """How to settle the edit that is on screen."""
        session, key = self._session, self._desk.keys.hint
        how = f"{key('confirm')} saves it"
        if len(session.draft.stops) > 1:
            how += " at the last stop"
        if session.work.state(session.task) is State.SKIPPED:
            how += f", {key('skip')} skips it again"
        discard = key("discard_edit") or "“Discard edit”"
        return f"You changed this pass after it was done. {how}, and {discard} drops the change."

    def go_to_edit(self) -> None:
        self._task = None
        self._desk.role.give_way()
        self._desk.leave()
        self._session.go_to_an_edit()

    def discard_edit(self) -> None:
        desk = self._desk
        self._session.discard_edit()
        desk.leave()
        desk.autosave.flush()
        if not desk.autosave.failure:
            more = f" {self.advice()}" if self._session.on_an_edit else ""
            desk.footer.say(
                f"Edit discarded. {desk.keys.hint('undo')} brings it back.{more}", "good"
            )

    def _show_edit(self) -> None:
        """The advice is given on arriving at an edit, and not while one is being made."""
        session, top, footer = self._session, self._desk.top, self._desk.footer
        here, arrived = session.on_an_edit, self._task is not session.task
        self._task = session.task
        top.discard.setVisible(here)
        top.to_edit.setVisible(bool(session.work.edits) and not here)
        if self._advice and (arrived or not here):
            if footer.notice.text().endswith(self._advice):
                footer.clear()
            self._advice = ""
        if here and arrived:
            self._advice = self.advice()
            footer.say(self._advice, lasting=True)

    def _say_dropped(self) -> None:
        again = f"Press {self._desk.keys.hint('confirm')} on it again."
        self._desk.footer.say(f"You went on before that pass could be saved. {again}", lasting=True)
