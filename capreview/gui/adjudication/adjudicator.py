"""What the desk adds for an adjudicator: the reviews side by side, and the editor a key away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from capreview.core.errors import BadValue
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.review import ACCEPTED, WITHDRAWN, Review
from capreview.core.model.tasks import Task
from capreview.gui.desk.hints import Hints, text_hints
from capreview.gui.desk.window import Desk
from capreview.gui.shell.actions import MODE_KEYS
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.history import HistoryDialog
from capreview.gui.widgets.parts import button, literal, set_tone
from capreview.gui.widgets.side_by_side import Side, SideBySide
from capreview.review.adjudication import AdjudicationQueue


class Adjudicator:
    """The `Role` of a lead's desk."""

    shows_camera = True

    def __init__(self, disputes: AdjudicationQueue, desk: Desk) -> None:
        self._disputes, self._desk, self.session = disputes, desk, desk.session
        self._task: Task | None = None
        self._looked_at: Task | None = None
        self._place = 0
        self._writing = self._decided = False
        self._take = button("", partial(desk.run, "confirm"), "primary")
        self._write_own = button("", partial(desk.run, "edit"))
        history = button("History", partial(desk.run, "history"))
        self.comparison = SideBySide(disputes.settings.modes, self._take, self._write_own, history)
        self.comparison.chosen.connect(lambda place: desk.attempt(partial(self._choose, place)))
        desk.setWindowTitle(f"{disputes.study.path.stem} · differences · capreview")
        desk.closing_page.for_rulings()
        self._while_comparing("confirm", self._confirm)
        for place in range(min(MODE_KEYS, len(disputes.settings.modes))):
            self._while_comparing(f"mode_{place + 1}", partial(self._choose, place))
        desk.offer(
            {
                "history": self._history,
                "withdraw_ruling": self._withdraw,
                "skip": self._pass,
                "leave": self._leave,
            }
        )
        self._arrive()
        self._look_at_the_difference()
        self.session.listeners += [self._arrive, self._look_at_the_difference]

    def page(self) -> QWidget | None:
        """The reviews, unless the lead is writing their own."""
        session, view, key = self.session, self.comparison, self._desk.keys.hint
        if session.finished or self._writing:
            return None
        chosen = self._chosen()
        view.title.setText(f"Which {session.task.which}?")
        view.about.setText("the model stays hidden")
        view.show_sides(session.draft, self._sides(), chosen)
        stale = self._disputes.is_stale(session.task)
        view.remark.setText("⚠ A review has arrived since your choice." if stale else "")
        set_tone(view.remark, "ask")
        self._take.setEnabled(chosen is not None)
        self._take.setText(literal(f"Take this one    {key('confirm')}"))
        self._write_own.setText(literal(f"Write my own    {key('edit')}"))
        return view

    def give_way(self) -> None:
        self._writing = True

    def hints(self) -> Hints | None:
        desk, key = self._desk, self._desk.keys.hint
        if self.session.finished:
            return [(key("lead"), "lead's window"), (key("undo"), "undo"), (key("queue"), "queue")]
        if self._writing:
            back = [] if desk.typing else [(key("leave"), "compare")]
            return [*text_hints(desk.editor_state, desk.keys, desk.typing), *back]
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

    def _while_comparing(self, action: str, instead: Callable[[], None]) -> None:
        """Give an action another meaning while the reviews are side by side."""
        desk, usual = self._desk, self._desk.command(action)

        def either() -> None:
            (instead if desk.pages.currentWidget() is self.comparison else usual)()

        desk.offer({action: either})

    def _arrive(self) -> None:
        session = self.session
        if self._task is not session.task:
            self._task, self._decided = session.task, session.on_an_edit
            self._writing = session.draft.review not in [ACCEPTED, *self._reviews()]

    def _confirm(self) -> None:
        if (chosen := self._chosen()) is None:
            raise BadValue("Choose a review by its number first, or write your own.")
        review = replace(self._sides()[chosen].review, unsure=())
        self._desk.autosave.write(partial(self.session.save_whole, review))

    def _leave(self) -> None:
        desk = self._desk
        if not (desk.typing or desk.in_queue or desk.stage.filling_screen):
            self._writing = False
        desk.leave()

    def _reviews(self) -> list[Review]:
        task = self.session.task
        return [self._disputes.saved(task), *(v.review for v in self._disputes.verdicts(task))]

    def _sides(self) -> list[Side]:
        task = self.session.task
        sides = [Side(saved.reviewer, saved.review) for saved in self._disputes.verdicts(task)]
        if (ruling := self._disputes.saved(task)).has_verdict:
            sides.append(Side("Your choice", ruling))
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
            review = replace(sides[place].review, unsure=())
            draft = self._disputes.draft_of(session.task, review)
            session.edit(_at(draft, session.draft))
            self._desk.refresh()

    def _look_at_the_difference(self) -> None:
        """On arriving, play the first window that anyone changed, or gap that anyone filled."""
        session = self.session
        if self._looked_at is session.task or session.finished:
            return
        self._looked_at = session.task
        changes = [change for review in self._reviews() for change in review.changes]
        changed = {source for change in changes for source in change.sources}
        added = [(c.start or 0, c.end or 0) for c in changes if not c.sources]
        differing = (
            stop
            for stop in session.draft.stops
            if changed.intersection(stop.sources) or any(_lies_at(stop, *span) for span in added)
        )
        first = next(differing, None)
        if first is not None and not self._writing:
            session.select(first.id)

    def _pass(self) -> None:
        if following := self.session.next_task():
            self.session.go(following)
        else:
            raise BadValue("This is the only difference left.")

    def _withdraw(self) -> None:
        if not self._disputes.saved(self.session.task).has_verdict:
            raise BadValue("You have made no choice here to withdraw.")
        task = self.session.task
        self._desk.autosave.write(lambda: self.session.save_whole(WITHDRAWN))
        self.session.go(task)

    def _history(self) -> None:
        open_dialog(HistoryDialog(self._desk, self._disputes.study, self.session.task.caption))


def _at(draft: Draft, place: Draft) -> Draft:
    """The draft, with its cursor on the window or gap that `place` is on."""
    here = place.current
    if here.sources:
        same = (p for p in draft.stops if set(p.sources) & set(here.sources))
    else:
        same = (p for p in draft.stops if _lies_at(p, here.start, here.end))
    return replace(draft, cursor=next(same, draft.current).id)


def _lies_at(stop: Piece, start: int, end: int) -> bool:
    """Whether a stop is a gap or a new window that overlaps this span."""
    return not stop.sources and stop.start < end and start < stop.end
