"""What the desk adds for a reviewer: the practice round, the lead's news, and the way to export."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from capreview.core.errors import BadValue
from capreview.core.model.review import Outcome
from capreview.gui.desk.hints import Hints
from capreview.gui.desk.window import Desk
from capreview.gui.widgets.parts import button, literal
from capreview.review.queue import State

if TYPE_CHECKING:
    from capreview.gui.desk.inbox import DeskInbox
    from capreview.gui.desk.round_page import RoundPage
    from capreview.gui.widgets.side_by_side import SideBySide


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
            about = "Answers and rulings"
            desk.top.add_button(
                button("From your lead", partial(desk.run, "inbox"), "quiet", about)
            )
            desk.offer({"inbox": self._toggle_inbox})

    @property
    def shows_camera(self) -> bool:
        return self._session.work.shows_camera(self._session.task)

    def page(self) -> QWidget | None:
        """The lead's news; their answer, after a practice pass; or what follows a round."""
        session = self._session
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
        """Close the lead's news. A practice answer stays until Enter."""
        if self._inbox:
            self._inbox.give_way()

    def hints(self) -> Hints | None:
        key = self._desk.keys.hint
        if self._inbox and (own := self._inbox.hints()):
            return own
        if self._session.finished:
            return [(key("export"), "export"), (key("undo"), "undo"), (key("queue"), "queue")]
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

    def _confirm(self) -> None:
        if self._session.answer is not None and not self._desk.in_queue:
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
            raise BadValue("There is nothing to export yet: no pass is saved.")
        path, told = work.study.exports.own_bundle(work.reviewer)
        desk.closing_page.show_bundle(path)
        desk.footer.say(told, "good", lasting=True)


def _round_page(desk: Desk) -> "RoundPage":
    from capreview.gui.desk.round_page import RoundPage

    page = RoundPage(desk, desk.session.work.study.path, desk.session.work.reviewer)
    page.hide()
    return page
