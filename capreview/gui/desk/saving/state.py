"""What the desk says about saving: on disk or not, and any edit that waits for a decision."""

from collections.abc import Callable

from capreview.core.errors import Busy
from capreview.core.model.drafts.open_repair import OpenRepair
from capreview.core.model.tasks import Task
from capreview.core.words import count
from capreview.gui.desk.header import Header
from capreview.gui.desk.saving.autosave import DeskAutosave
from capreview.gui.desk.wording import figures
from capreview.gui.shell.footer import Footer
from capreview.gui.shell.retrying import WAITING
from capreview.review.queue import State
from capreview.review.session import ReviewSession


class SavingState:
    """The sign in the header, the buttons for an unsaved edit, and their notices."""

    def __init__(
        self,
        session: ReviewSession,
        autosave: DeskAutosave,
        header: Header,
        footer: Footer,
        key_for: Callable[[str], str],
    ) -> None:
        self._session, self._autosave, self._key_for = session, autosave, key_for
        self._header, self._footer = header, footer
        self._complaint = self._advice = ""
        self._task: Task | None = None
        autosave.changed.connect(self.show)
        autosave.dropped.connect(self._say_dropped)

    def show(self) -> None:
        """Bring the header's sign and any notice up to date with what is on disk."""
        header, footer, edits = self._header, self._footer, self._session.work.edits
        failure, complaint = self._autosave.failure, ""
        self._show_edit()
        if isinstance(failure, Busy):
            header.show_saved("Waiting…", "ask")
            footer.say(complaint := WAITING, lasting=True)
        elif failure:
            header.show_saved("⚠ Not saved", "error")
            complaint = f"Not saved; your text is still here. {failure}"
            footer.say(complaint, "error", lasting=True)
        elif edits:
            header.show_saved(count(len(edits), "unsaved edit"), "ask")
        elif self._autosave.pending:
            header.show_saved("Saving…", "")
        else:
            header.show_saved("✓ Saved", "good")
        if self._complaint and not failure and self._complaint == footer.notice.text():
            footer.clear()
        self._complaint = complaint

    def advice(self) -> str:
        """How to settle the edit that is on screen."""
        session, key = self._session, self._key_for
        how = f"{key('confirm')} saves it"
        if len(session.draft.stops) > 1:
            how += " at the last stop"
        if session.work.state(session.task) is State.SKIPPED:
            how += f", {key('skip')} skips it again"
        discard = key("discard_edit") or "“Discard edit”"
        return f"You changed this after it was done. {how}, and {discard} drops the change."

    def advise_again(self) -> None:
        """Repeat the advice at the next unsaved edit shown, even if that is the current pass."""
        self._task = None

    def say_repaired(self, repair: OpenRepair) -> None:
        """Say how heavy a repair was, now that knowing cannot steer it."""
        settings, notice = self._session.work.settings, self._footer.notice
        is_taken = bool(notice.text()) and notice.property("tone") == "error"
        if not (settings.hide_severity or is_taken or self._session.on_an_edit):
            self._footer.say(f"Your last repair: {figures(repair, settings)}", "")

    def say_discarded(self) -> None:
        """Store the discarding of an edit at once, and confirm it if that worked."""
        self._autosave.flush()
        if not self._autosave.failure:
            more = f" {self.advice()}" if self._session.on_an_edit else ""
            undo = self._key_for("undo")
            self._footer.say(f"Edit discarded. {undo} brings it back.{more}", "good")

    def _show_edit(self) -> None:
        """Show the buttons for an unsaved edit, with advice on arriving at one."""
        session, header, footer = self._session, self._header, self._footer
        here, arrived = session.on_an_edit, self._task is not session.task
        self._task = session.task
        header.discard.setVisible(here)
        header.to_edit.setVisible(bool(session.work.edits) and not here)
        header.line.fit()
        if self._advice and (arrived or not here):
            if footer.notice.text().endswith(self._advice):
                footer.clear()
            self._advice = ""
        if here and arrived:
            self._advice = self.advice()
            footer.say(self._advice, lasting=True)

    def _say_dropped(self) -> None:
        again = f"Press {self._key_for('confirm')} on it again."
        self._footer.say(f"You went on before that review could be saved. {again}", lasting=True)
