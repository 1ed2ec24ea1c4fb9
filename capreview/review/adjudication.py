"""A lead's work as an adjudicator: the disputes are the tasks, and what is saved is a ruling."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from capreview.core.errors import Refusal
from capreview.core.model.caption import Pass
from capreview.core.model.review import Review
from capreview.core.model.standing import SavedReview
from capreview.core.model.tasks import Task, tasks_for
from capreview.review.queue import ReviewQueue, State
from capreview.store.chains import review_heads
from capreview.store.contents import Contents
from capreview.store.own_work import RULINGS, OwnWork
from capreview.store.writer import Writer
from capreview.study.study import Study


class AdjudicationQueue(ReviewQueue):
    """The disputes of a study, as a lead's work."""

    offers_own_fixes = False
    """Off, because a ruling is mostly in a reviewer's words, and may be another lead's."""

    def __init__(self, study: Study, lead: str, also: Iterable[str] = ()) -> None:
        """`also` has the ids of captions to list though they are not in dispute."""
        self._also = set(also)
        super().__init__(study, lead)

    def verdicts(self, task: Task) -> tuple[SavedReview, ...]:
        """The reviewers' own verdicts on a pass."""
        return self._verdicts.get(task.key, ())

    def is_stale(self, task: Task) -> bool:
        """Whether a review has arrived since the pass was ruled on."""
        return task.key in self._stale

    def state(self, task: Task) -> State:
        return State.TO_DO if self.is_stale(task) else super().state(task)

    def overview_is_owed(self, task: Task) -> bool:
        return False

    def save(self, reviews: Mapping[Task, Review], at: Task) -> None:
        super().save(reviews, at)
        self._stale.difference_update(task.key for task in reviews)
        self._find_owed()

    def _read(self, contents: Contents) -> tuple[OwnWork, list[Task]]:
        standings = contents.standings
        work = OwnWork(self._file, RULINGS)
        self._verdicts = {key: each.verdicts for key, each in standings.items()}
        self._stale = set(contents.stale_rulings)

        wanted = {
            *contents.open_disputes,
            *work.saved,
            *((c, p) for c in self._also for p in Pass),
        }
        captions = [contents.captions[identity] for identity in {key[0] for key in wanted}]
        tasks = [task for task in tasks_for(RULINGS, captions) if task.key in wanted]
        if not tasks:
            raise Refusal(f"{self._file.path}: there is no difference to settle.")
        # What a reviewer saves while the lead deliberates must not pass for seen.
        self._saw = {task.key: review_heads(self._file, *task.key) for task in tasks}
        return work, tasks

    def _write(self, task: Task, review: Review) -> None:
        saw = self._saw[task.key]
        Writer(self._file).save_ruling(task.caption, task.which, self.reviewer, review, saw)

    def _remember_name(self) -> None:
        self._file.set_local("lead", self.reviewer)

    @property
    def progress(self) -> tuple[int, int]:
        """Disputes settled, and disputes in all."""
        return len(self.tasks) - len(self._owed | self.edits), len(self.tasks)

    @property
    def pace(self) -> None:
        return None
