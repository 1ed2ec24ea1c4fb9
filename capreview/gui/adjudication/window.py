"""The desk as an adjudicator has it: the reviews side by side, and the editor a key away."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from capreview.errors import BadValue
from capreview.gui.desk.window import Edit, ReviewWindow
from capreview.gui.preferences import Preferences
from capreview.gui.widgets.history import HistoryDialog
from capreview.gui.widgets.parts import button, converse, literal, set_tone
from capreview.gui.widgets.side_by_side import Side, SideBySide
from capreview.model.draft import Draft, draft_of
from capreview.model.review import ACCEPTED, WITHDRAWN, Review
from capreview.model.tasks import Task
from capreview.reviewing.adjudication import AdjudicationQueue
from capreview.reviewing.session import ReviewSession


class AdjudicationWindow(ReviewWindow):
    def __init__(
        self,
        disputes: AdjudicationQueue,
        at: str | None,
        preferences: Preferences,
        engine: str | None = None,
    ) -> None:
        """`at` is a caption to open on."""
        self._disputes = disputes
        self._task: Task | None = None
        self._looked_at: Task | None = None
        self._place = 0
        self._writing = self._decided = False
        self._take = button("", lambda: self.run("confirm"), "primary")
        self._write_own = button("", lambda: self.run("edit"))
        self.comparison = SideBySide(
            disputes.settings.modes,
            self._take,
            self._write_own,
            button("History", lambda: self.run("history")),
        )
        session = ReviewSession(disputes)
        for task in [task for task in disputes.tasks if task.caption.id == at][:1]:
            session.go(task)
        super().__init__(session, preferences, engine)
        self.setWindowTitle(f"{disputes.study.path.stem} · adjudication · capreview")
        self.comparison.chosen.connect(lambda place: self.attempt(lambda: self._choose(place)))
        self.closing_page.for_rulings()
        self.offer(
            {"history": self._history, "withdraw_ruling": self._withdraw, "skip": self._pass}
        )
        self.refresh()
        self._look_at_the_difference()
        session.listeners.append(self._look_at_the_difference)

    def shows_camera(self) -> bool:
        return True

    def page(self) -> QWidget:
        session, view, key = self.session, self.comparison, self.keys.hint
        if self._task is not session.task:
            self._task, self._decided = session.task, False
            self._writing = session.draft.review not in [ACCEPTED, *self._reviews()]
        if session.finished or self._writing:
            return super().page()
        if self.pages.indexOf(view) < 0:
            self.pages.addWidget(view)
        sides, chosen = self._sides(), self._chosen()
        view.title.setText(
            f"Which {'overview' if session.task.which == 'overview' else 'windows'}?"
        )
        view.about.setText("the model stays hidden")
        view.show_sides(session.draft.originals, sides, chosen)
        stale = self._disputes.is_stale(session.task)
        view.remark.setText("⚠ A review has arrived since your ruling." if stale else "")
        set_tone(view.remark, "ask")
        self._take.setEnabled(chosen is not None)
        self._take.setText(literal(f"Take this one    {key('confirm')}"))
        self._write_own.setText(literal(f"Write my own    {key('edit')}"))
        return view

    def hints(self) -> list[tuple[str, str]]:
        key = self.keys.hint
        if self.session.finished and not self.in_queue:
            return [(key("lead"), "lead's window"), (key("undo"), "undo"), (key("queue"), "queue")]
        if not self._comparing:
            return [*super().hints(), *([] if self.typing else [(key("leave"), "compare")])]
        return [
            (f"{key('mode_1')}–{len(self._sides())}", "choose"),
            (key("confirm"), "take it"),
            (key("edit"), "write my own"),
            (key("replay"), "replay"),
            (key("skip"), "later"),
            (key("history"), "history"),
            (key("undo"), "undo"),
            (key("lead"), "lead's window"),
        ]

    def confirm(self) -> None:
        if not self._comparing:
            super().confirm()
        elif self._chosen() is None:
            raise BadValue("Choose a review by its number first, or write your own.")
        else:
            self.autosave.write(lambda: self.session.save_whole(self.session.draft.review))

    def begin_typing(self) -> None:
        self._begin_writing()
        super().begin_typing()

    def edit_draft(self, change: Edit) -> None:
        self._begin_writing()
        super().edit_draft(change)

    def leave(self) -> None:
        if not (self.typing or self.in_queue or self.filling_screen):
            self._writing = False
        super().leave()

    def toggle_mode(self, place: int) -> None:
        if self._comparing:
            self._choose(place)
        else:
            super().toggle_mode(place)

    @property
    def _comparing(self) -> bool:
        return self.pages.currentWidget() is self.comparison

    def _reviews(self) -> list[Review]:
        task = self.session.task
        return [self._disputes.saved(task), *(v.review for v in self._disputes.verdicts(task))]

    def _sides(self) -> list[Side]:
        task = self.session.task
        sides = [Side(saved.reviewer, saved.review) for saved in self._disputes.verdicts(task)]
        if (ruling := self._disputes.saved(task)).has_verdict:
            sides.append(Side("Your ruling", ruling))
        if (own := self.session.draft.review) not in [ACCEPTED, *self._reviews()]:
            sides.append(Side("Your draft", own))
        return [replace(side, title=f"{n}   {side.title}") for n, side in enumerate(sides, 1)]

    def _chosen(self) -> int | None:
        """An untouched draft equals an acceptance, so that counts only once it is asked for."""
        review = self.session.draft.review
        places = [n for n, side in enumerate(self._sides()) if side.review == review]
        if not places or not self._decided:
            return None
        return self._place if self._place in places else places[0]

    def _choose(self, place: int) -> None:
        sides, session = self._sides(), self.session
        if place < len(sides):
            self._decided, self._place = True, place
            draft = draft_of(session.task.caption, session.task.which, sides[place].review)
            session.edit(_at(draft, session.draft))
            self.refresh()

    def _begin_writing(self) -> None:
        if self._comparing:
            self._writing = True
            self.refresh()

    def _look_at_the_difference(self) -> None:
        """On arriving, play the first window that anyone changed."""
        session = self.session
        if self._looked_at is session.task or session.finished:
            return
        self._looked_at = session.task
        changed = {s for review in self._reviews() for c in review.changes for s in c.sources}
        first = next((p for p in session.draft.stops if changed.intersection(p.sources)), None)
        if first is not None and not self._writing:
            session.select(first.id)

    def _pass(self) -> None:
        if following := self.session.next_task():
            self.session.go(following)
        else:
            raise BadValue("This is the only dispute left.")

    def _withdraw(self) -> None:
        if not self._disputes.saved(self.session.task).has_verdict:
            raise BadValue("There is no ruling here to withdraw.")
        task = self.session.task
        self.autosave.write(lambda: self.session.save_whole(WITHDRAWN))
        self.session.go(task)

    def _history(self) -> None:
        converse(HistoryDialog(self, self._disputes.study, self.session.task.caption))


def _at(draft: Draft, place: Draft) -> Draft:
    """The draft, with its cursor on the window that `place` is on."""
    same = (p for p in draft.stops if set(p.sources) & set(place.current.sources))
    return replace(draft, cursor=next(same, draft.current).id)
