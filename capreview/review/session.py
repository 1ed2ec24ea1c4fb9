"""A reviewer at the desk: where they are in their work, and what they can undo. No Qt."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from capreview.core.edits.alignment import Span
from capreview.core.errors import BadValue
from capreview.core.model.caption import Pass
from capreview.core.model.drafts import editing
from capreview.core.model.drafts.draft import Draft, with_gaps
from capreview.core.model.drafts.editing import SaveBlocker
from capreview.core.model.review import Outcome, Review
from capreview.core.model.tasks import Task
from capreview.core.undo import UndoStack
from capreview.review.queue import ReviewQueue, State


@dataclass(frozen=True, slots=True)
class Step:
    """One thing that undo takes back."""

    task: Task
    before: Draft
    after: Draft
    saves: Mapping[Task, tuple[Review, Review]] = field(default_factory=dict)
    """The review that stood before, and the one saved."""
    typed: bool = False


class ReviewSession:
    """The open review: the task and draft on screen, and the steps that undo takes back."""

    draft: Draft

    def __init__(self, work: ReviewQueue) -> None:
        self.work = work
        self.listeners: list[Callable[[], None]] = []
        self.answer: Review | None = None
        """The lead's, while it is shown after a practice pass."""
        self.read_through = True
        """Whether all of this stop's text has been in view. The window says so."""
        self.typed = False
        """Whether the last change was only typing."""
        self._steps: UndoStack[Step] = UndoStack()
        self._last_touch = time.monotonic()
        position = work.position()
        owed = list(islice(filter(work.is_owed, work.tasks), 1))
        begun = [t for t in work.tasks if position and " ".join(t.key) == position]
        resumed = [t for t in begun if work.is_owed(t) or work.has_draft(t)]
        edited = [t for t in (*begun, *work.tasks) if t.key in work.edits] if work.edits else []
        self._arrive((edited or resumed or owed or work.tasks[-1:])[0])
        self.finished = not (resumed or owed)
        """True while the closing page is up, and no task is."""

    def edit(self, draft: Draft) -> None:
        """Make a change to the draft, as one step."""
        if draft != self.draft:
            self._steps.record(Step(self.task, self.draft, draft))
            self._show(draft)

    def type(self, span: Span, words: str) -> None:
        """Put words in place of a stretch of the text. Typing is undone a word at a time."""
        piece, last = self.draft.current, self._steps.to_undo
        gone = piece.text[slice(*span)]
        if gone == words:
            return
        draft = self.draft.with_changed(piece.spliced(span, words))
        mid_word = len(gone + words) == 1 and gone + words != " "
        if last and last.typed and last.after is self.draft and mid_word:
            self._steps.amend(replace(last, after=draft))
        else:
            self._steps.record(Step(self.task, self.draft, draft, typed=True))
        self._show(draft, typed=True)

    def type_note(self, draft: Draft) -> None:
        """Change a note to the lead. Its field has an undo of its own."""
        self._show(draft, typed=True)

    def select(self, piece: int) -> None:
        """Go to another stop of this pass."""
        self._show(editing.selected(self.draft, piece, seen=self.read_through))

    def go(self, task: Task) -> None:
        """Go to another pass."""
        self._arrive(task)
        self._tell()

    @property
    def on_an_edit(self) -> bool:
        """Whether the pass on screen is a finished one that has been changed since."""
        return self.task.key in self.work.edits

    def go_to_an_edit(self) -> None:
        """Go to the first unsaved edit, unless one is on screen."""
        if edited := [t for t in (self.task, *self.work.tasks) if t.key in self.work.edits]:
            self.go(edited[0])

    def discard_edit(self) -> None:
        """Put the pass back as it is saved, in a step that can be undone, and go on."""
        if not self.on_an_edit:
            raise BadValue("There is no unsaved edit here.")
        saved = self.work.draft_of(self.task)
        self._steps.record(Step(self.task, self.draft, saved))
        self.work.hold(self.task, saved)
        self._go_on(self.next_task())
        self._tell()

    def read_links(self) -> None:
        """Find the clips again. A clip's length may add a stop after its last window."""
        self.work.read_links()
        self.draft = with_gaps(self.draft, self.work.durations.get(self.task.caption.clip))

    @property
    def about_to_move_on(self) -> bool:
        """Whether `confirm` would save this pass and go straight to another."""
        draft = self.draft
        held = editing.blocker_of(draft, draft.current) or editing.next_stop(draft)
        return not (held or self.task.practice)

    def confirm(self) -> SaveBlocker | None:
        """Accept this stop and go on, saving the pass after its last. Or say what is lacking."""
        if self.answer is not None:
            self._go_on(self._next_after(self.task, {}))
            self._tell()
            return None
        if lack := editing.blocker_of(self.draft, self.draft.current):
            return lack
        following = editing.next_stop(self.draft)
        if following is None:
            self._save({self.task: self.draft.review})
            return None
        went_back = following.id in (stop.id for stop in self.draft.stops[: self.draft.place])
        self.edit(editing.selected(editing.accepted(self.draft), following.id))
        return editing.blocker_of(self.draft, following) if went_back else None

    def save_whole(self, review: Review) -> None:
        """Save the pass without going through its stops."""
        self._save({self.task: review})

    def skip(self) -> None:
        """Skip this pass, and the caption's other one if that is still to do."""
        skipped = Review(Outcome.SKIPPED, note=self.draft.skip_note.strip())
        own = replace(skipped, unsure=self.draft.unsure)
        rest = [t for t in self.work.on_clip(self.task) if t.caption is self.task.caption]
        self._save(
            {t: skipped for t in rest if self.work.state(t) is State.TO_DO} | {self.task: own}
        )

    def skip_windows(self, rest_too: bool) -> None:
        """Leave this window unjudged, or all that are not yet done, and move to the next stop.

        Repairs stay, and after the last stop the pass is saved with them.
        """
        draft = self.draft
        if editing.blocker_of(draft, draft.current):
            # Half a repair cannot be saved, so its words go to the lead in the note.
            typed = draft.current.text != draft.was(draft.current).text and draft.current.text
            note = f"{draft.skip_note} (Unfinished: {typed})" if typed else draft.skip_note
            draft = replace(editing.reverted(draft), skip_note=note)
        undone = (p for p in draft.stops if not (p.accepted or draft.repair_of(p)))
        draft = editing.skipped(draft, [draft.current, *(undone if rest_too else ())])
        following = editing.owed_stop(draft) if rest_too else editing.next_stop(draft)
        if following is None:
            self._save({self.task: draft.review})
        else:
            self.edit(editing.selected(draft, following.id))

    @property
    def can_undo(self) -> bool:
        return self._steps.to_undo is not None

    @property
    def can_redo(self) -> bool:
        return self._steps.to_redo is not None

    def undo(self) -> bool:
        """Take back the latest step. Returns whether there was one."""
        if (step := self._steps.to_undo) is None:
            return False
        if step.saves:
            self.work.save({task: old for task, (old, _) in step.saves.items()}, step.task)
        self._steps.mark_undone()
        self._arrive(step.task)
        self._show(step.before)
        return True

    def redo(self) -> bool:
        """Make again the step that was last taken back. Returns whether there was one."""
        if (step := self._steps.to_redo) is None:
            return False
        if step.saves:
            self._store(step)
        else:
            self._arrive(step.task)
        self._steps.mark_redone()
        self._tell() if step.saves else self._show(step.after)
        return True

    def next_task(self, besides: Mapping[Task, object] | None = None) -> Task | None:
        """The next one that is owed, going round to the start if need be."""
        return self._next_after(self.task, besides or {})

    def touch(self) -> None:
        """The reviewer pressed a key or a button: the time since the last counts as active."""
        pause, self._last_touch = time.monotonic() - self._last_touch, time.monotonic()
        self.work.effort.spend(self.task, round(pause * 1000))

    def played(self, start: int, end: int) -> None:
        """Note that this span of the clip was shown in motion."""
        self.work.effort.play(self.task.caption.clip, start, end)

    def flush(self) -> None:
        """Store the drafts now."""
        self.work.flush(self.task)

    def catch_up(self) -> bool:
        """Show what was done in another window. Undo could now take that back, so it forgets."""
        if behind := self.work.catch_up():
            self._steps.forget()
            self.draft = self.work.draft(self.task)
            if self.finished and self.work.edits:
                self.go_to_an_edit()
            self._tell()
        return behind

    def _next_after(self, task: Task, besides: Mapping[Task, object]) -> Task | None:
        tasks, skip = self.work.tasks, {task.key, *(each.key for each in besides)}
        place = tasks.index(task)
        # After a look at the windows, the clip's overviews still come first.
        early = [t for t in self.work.on_clip(task) if self.work.overview_is_owed(t)]
        early = [t for t in early if t.which is Pass.OVERVIEW and task.which is Pass.WINDOWS]
        around = early + tasks[place:] + tasks[:place]
        return next((t for t in around if t.key not in skip and self.work.is_owed(t)), None)

    def _save(self, reviews: Mapping[Task, Review]) -> None:
        saves = {task: (self.work.saved(task), review) for task, review in reviews.items()}
        step = Step(self.task, self.draft, self.draft, saves)
        self._store(step)
        self._steps.record(step)
        self._tell()

    def _store(self, step: Step) -> None:
        following = self._next_after(step.task, step.saves)
        self.work.save({task: new for task, (_, new) in step.saves.items()}, following or step.task)
        self._arrive(step.task)
        if step.task.practice and self.work.saved(step.task).has_verdict:
            self.answer = self.work.answers[step.task.caption.id].get(step.task.which)
        if self.answer is None:
            # Saving a pass can make an edit of the draft of its twin.
            self._go_on(following or self._next_after(step.task, step.saves))

    def _go_on(self, following: Task | None) -> None:
        self._arrive(following or self.task)
        self.finished = following is None

    def _arrive(self, task: Task) -> None:
        self.task, self.draft, self.finished = task, self.work.draft(task), False
        self.answer = None
        self.work.shown(task)

    def _show(self, draft: Draft, typed: bool = False) -> None:
        self.draft = draft
        self.work.hold(self.task, draft)
        self._tell(typed)

    def _tell(self, typed: bool = False) -> None:
        self.typed = typed
        for listener in self.listeners:
            listener()
