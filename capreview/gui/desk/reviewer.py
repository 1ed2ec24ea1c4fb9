"""What the desk adds for a reviewer: the practice round, the lead's news, and the way to export."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from capreview.core.errors import BadValue
from capreview.core.model.caption import Pass
from capreview.core.model.review import Outcome
from capreview.gui.desk.hints import Hints
from capreview.gui.desk.window import Desk
from capreview.gui.widgets.parts import button, literal
from capreview.review.queue import State

if TYPE_CHECKING:
    from capreview.gui.desk.inbox import DeskInbox
    from capreview.gui.desk.pages.round_page import RoundPage
    from capreview.gui.desk.pages.welcome import WelcomePage
    from capreview.gui.widgets.side_by_side import SideBySide

PASSES_WITH_TIPS = 3
"""This many overviews, and as many passes of windows, carry tips for a newcomer."""


class Reviewer:
    """The `Role` of a reviewer's desk."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._session, work = desk, desk.session, desk.session.work
        self._comparison: SideBySide | None = None
        self._onward = button("", partial(desk.run, "confirm"), "primary")
        self._confirm_the_text = desk.command("confirm")
        desk.offer({"export": self._export, "confirm": self._confirm})
        if work.study.has_checklists:
            switch = partial(desk.wants_other_desk.emit, work.study.path, work.reviewer, True)
            desk.offer({"other_desk": switch})
        self._between_rounds = _round_page(desk) if work.in_rounds else None
        self._inbox: DeskInbox | None = None
        if work.study.has_read_news(work.reviewer) or self._read_inbox():
            about = "From your lead: answers and choices"
            desk.top.add_button(desk.top.button("From your lead", "inbox", about))
            desk.offer({"inbox": self._toggle_inbox})
        desk.top.add_button(desk.top.button("Hand in", "export", "Hand in: export your saved work"))
        desk.panel.with_tips = {
            task
            for which in Pass
            for task in islice((t for t in work.tasks if t.which is which), PASSES_WITH_TIPS)
            if work.state(task) is State.TO_DO
        }
        self._welcome: WelcomePage | None = None
        self._first_task = self._session.task
        is_new = work.study.is_pack and work.position() is None and self._inbox is None
        if is_new and work.settings.guidelines.strip() and not self._session.finished:
            from capreview.gui.desk.pages import welcome

            self._welcome = welcome.WelcomePage(work.settings.guidelines, self._start)
            QTimer.singleShot(0, desk, lambda: desk.player.seek(0) if self._welcome else None)

    @property
    def shows_camera(self) -> bool:
        return self._session.work.shows_camera(self._session.task)

    def page(self) -> QWidget | None:
        """The guidelines, the lead's news, their practice answer, or what follows a round."""
        session = self._session
        if self._welcome and session.task is self._first_task:
            self._welcome.refresh()
            self._welcome.onward.setText(literal(f"Start    {self._desk.keys.hint('confirm')}"))
            return self._welcome
        self._welcome = None
        if self._inbox and (news := self._inbox.page()):
            return news
        if self._between_rounds:
            self._between_rounds.follow(session.finished)
        if session.answer is None:
            return self._between_rounds if session.finished else None
        from capreview.gui.widgets.side_by_side import Side, SideBySide

        comparison = self._comparison = self._comparison or SideBySide(
            session.work.settings.modes, self._onward
        )
        own = session.work.saved(session.task)
        comparison.title.setText("Practice")
        comparison.about.setText("this does not count in the report")
        comparison.show_sides(session.draft, [Side("You", own), Side("The lead", session.answer)])
        found = "found nothing wrong" if own.outcome is Outcome.ACCEPTED else "repaired it"
        same = own.outcome is session.answer.outcome
        comparison.remark.setText(
            f"✓ You both {found}." if same else "You and the lead differ. Watch it again."
        )
        self._onward.setText(literal(f"Go on    {self._desk.keys.hint('confirm')}"))
        return comparison

    def give_way(self) -> None:
        """Close the guidelines or the lead's news. A practice answer stays until Enter."""
        self._welcome = None
        if self._inbox:
            self._inbox.give_way()

    def hints(self) -> Hints | None:
        key = self._desk.keys.hint
        if self._inbox and (own := self._inbox.hints()):
            return own
        if self._welcome:
            return [(key("confirm"), "start"), (key("guide"), "guide")]
        if self._session.finished:
            return [(key("export"), "hand in"), (key("undo"), "undo"), (key("queue"), "queue")]
        if self._session.answer is not None:
            return [(key("confirm"), "go on"), (key("replay"), "replay"), (key("play"), "play")]
        return None

    def _read_inbox(self) -> "DeskInbox | None":
        work = self._session.work
        if self._inbox is None and (inbox := work.study.inbox(work.reviewer)):
            from capreview.gui.desk.inbox import DeskInbox

            self._inbox = DeskInbox(self._desk, inbox)
        return self._inbox

    def _toggle_inbox(self) -> None:
        if (inbox := self._read_inbox()) is None:
            raise BadValue("There is nothing from your lead just now.")
        inbox.toggle()

    def _start(self) -> None:
        desk, self._welcome = self._desk, None
        desk.leave()
        desk.editor_state.appear()
        desk.player.replay()
        desk.autosave.write(self._session.flush)  # A stored place means that the pack is begun.

    def _confirm(self) -> None:
        if self._welcome and not self._desk.in_queue:
            self._start()
        elif self._session.answer is not None and not self._desk.in_queue:
            self._session.confirm()
        elif self._between_rounds and self._between_rounds.isVisible():
            self._between_rounds.go_on()
        else:
            self._confirm_the_text()

    def _export(self) -> None:
        desk, work = self._desk, self._session.work
        desk.autosave.flush()
        if work.edits:
            desk.run("go_to_edit")
            raise BadValue(f"Nothing was exported. {desk.saving.advice()}")
        if all(work.state(task) in (State.TO_DO, State.CARRIED) for task in work.tasks):
            raise BadValue("There is nothing to export yet: no review is saved.")
        path, told = work.study.exports.own_bundle(work.reviewer)
        desk.closing_page.show_bundle(path)
        if work.study.is_pack and not told.endswith("."):
            told += "   Send this file to your lead."
        desk.footer.say(told, "good", lasting=True)


def _round_page(desk: Desk) -> "RoundPage":
    from capreview.gui.desk.pages.round_page import RoundPage

    page = RoundPage(desk, desk.session.work.study.path, desk.session.work.reviewer)
    page.hide()
    return page
