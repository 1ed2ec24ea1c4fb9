"""The desk as a reviewer has it: with the practice round, and the way to send work back."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from capreview.errors import BadValue
from capreview.gui.desk.window import ReviewWindow
from capreview.gui.preferences import Preferences
from capreview.gui.widgets.parts import button, literal
from capreview.gui.widgets.side_by_side import Comparison, Side
from capreview.model.review import Outcome
from capreview.reviewing.queue import State
from capreview.reviewing.session import Sitting


class ReviewerDesk(ReviewWindow):
    def __init__(
        self, sitting: Sitting, preferences: Preferences, engine: str | None = None
    ) -> None:
        self._lesson: Comparison | None = None
        self._onward = button("", lambda: self.run("confirm"), "primary")
        super().__init__(sitting, preferences, engine)
        self.offer({"export": self._export})
        work = sitting.work
        if work.file.holds("checklist"):
            self.offer(
                {
                    "other_desk": lambda: self.wants_other_desk.emit(
                        work.file.path, work.reviewer, True
                    )
                }
            )
        self.refresh()

    def page(self) -> QWidget:
        sitting = self.sitting
        if sitting.answer is None:
            return super().page()
        if self._lesson is None:
            self._lesson = Comparison(sitting.work.settings.modes, self._onward)
            self.pages.addWidget(self._lesson)
        own = sitting.work.saved(sitting.task)
        sides = [Side("You", own), Side("The lead", sitting.answer)]
        self._lesson.title.setText("Practice")
        self._lesson.about.setText("this does not count in the report")
        self._lesson.show_sides(sitting.draft.originals, sides)
        found = "found nothing wrong" if own.outcome is Outcome.ACCEPTED else "repaired it"
        same = own.outcome is sitting.answer.outcome
        self._lesson.remark.setText(
            f"✓ You both {found}." if same else "You and the lead differ. Watch it again."
        )
        self._onward.setText(literal(f"Go on    {self.keys.hint('confirm')}"))
        return self._lesson

    def confirm(self) -> None:
        if self.pages.currentWidget() is self._lesson:
            self.sitting.confirm()
        else:
            super().confirm()

    def _export(self) -> None:
        from capreview.study.exports.formats import export_own

        self.keeper.flush()
        work = self.sitting.work
        if all(work.state(task) is State.TO_DO for task in work.tasks):
            raise BadValue("There is nothing to export yet: no pass is saved.")
        path, told = export_own(work.file, work.reviewer)
        self.closing_page.show_bundle(path)
        self.footer.say(told, "good", lasting=True)
