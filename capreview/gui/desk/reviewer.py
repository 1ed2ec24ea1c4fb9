"""The desk as a reviewer has it: with the practice round, and the way to send work back."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from capreview.errors import BadValue
from capreview.gui.desk.window import ReviewWindow
from capreview.gui.preferences import Preferences
from capreview.gui.widgets.parts import button, literal
from capreview.gui.widgets.side_by_side import Side, SideBySide
from capreview.model.review import Outcome
from capreview.reviewing.queue import State
from capreview.reviewing.session import ReviewSession


class ReviewerDesk(ReviewWindow):
    def __init__(
        self, session: ReviewSession, preferences: Preferences, engine: str | None = None
    ) -> None:
        self._lesson: SideBySide | None = None
        self._onward = button("", lambda: self.run("confirm"), "primary")
        super().__init__(session, preferences, engine)
        self.offer({"export": self._export})
        work = session.work
        if work.study.has_checklists:
            self.offer(
                {
                    "other_desk": lambda: self.wants_other_desk.emit(
                        work.study.path, work.reviewer, True
                    )
                }
            )
        self.refresh()

    def page(self) -> QWidget:
        session = self.session
        if session.answer is None:
            return super().page()
        if self._lesson is None:
            self._lesson = SideBySide(session.work.settings.modes, self._onward)
            self.pages.addWidget(self._lesson)
        own = session.work.saved(session.task)
        sides = [Side("You", own), Side("The lead", session.answer)]
        self._lesson.title.setText("Practice")
        self._lesson.about.setText("this does not count in the report")
        self._lesson.show_sides(session.draft.originals, sides)
        found = "found nothing wrong" if own.outcome is Outcome.ACCEPTED else "repaired it"
        same = own.outcome is session.answer.outcome
        self._lesson.remark.setText(
            f"✓ You both {found}." if same else "You and the lead differ. Watch it again."
        )
        self._onward.setText(literal(f"Go on    {self.keys.hint('confirm')}"))
        return self._lesson

    def confirm(self) -> None:
        if self.pages.currentWidget() is self._lesson:
            self.session.confirm()
        else:
            super().confirm()

    def _export(self) -> None:
        self.autosave.flush()
        work = self.session.work
        if all(work.state(task) is State.TO_DO for task in work.tasks):
            raise BadValue("There is nothing to export yet: no pass is saved.")
        path, told = work.study.export_own(work.reviewer)
        self.closing_page.show_bundle(path)
        self.footer.say(told, "good", lasting=True)
