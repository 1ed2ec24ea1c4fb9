"""A lead's work as an adjudicator: the disputes are the tasks, and what is saved is a ruling."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from capreview.errors import Refusal
from capreview.model.caption import Caption, Pass
from capreview.model.review import Review
from capreview.model.standing import SavedReview
from capreview.model.tasks import Task, tasks_for
from capreview.reviewing.queue import ReviewQueue, State
from capreview.store.chains import review_heads
from capreview.store.contents import Contents, PassKey
from capreview.store.file import StudyFile
from capreview.store.writer import Writer

DRAFTS_KEY = "RULING"
"""Reviewers' keys have no capitals, so this one is nobody's."""


def open_disputes(contents: Contents) -> list[PassKey]:
    """Disputes, and rulings that newer reviews have overtaken, in order of clip and model."""
    wanted = {key for key, each in contents.standings.items() if each.disputed}
    wanted.update(key for key in contents.stale_rulings if key in contents.standings)
    keys = ((caption.id, which) for caption in contents.captions.values() for which in Pass)
    return [key for key in keys if key in wanted]


def rule(file: StudyFile, caption: Caption, which: Pass, lead: str, review: Review) -> None:
    Writer(file).save_ruling(caption, which, lead, review, review_heads(file, caption.id, which))


class AdjudicationQueue(ReviewQueue):
    def __init__(self, file: StudyFile, lead: str, also: Iterable[str] = ()) -> None:
        """`also` is captions to list though they are not in dispute."""
        self._also = set(also)
        super().__init__(file, lead)

    def verdicts(self, task: Task) -> tuple[SavedReview, ...]:
        return self._verdicts.get(task.key, ())

    def is_stale(self, task: Task) -> bool:
        return task.key in self._stale

    def state(self, task: Task) -> State:
        return State.TO_DO if self.is_stale(task) else super().state(task)

    def overviews_owed(self, task: Task) -> bool:
        return False

    def save(self, reviews: Mapping[Task, Review], at: Task) -> None:
        super().save(reviews, at)
        self._stale.difference_update(task.key for task in reviews)
        self.progress = self._count()

    def _read(self, contents: Contents) -> tuple[str, list[Task], dict[PassKey, Review]]:
        standings = contents.standings
        rulings = self._saved_in(contents)
        self._verdicts = {key: each.verdicts for key, each in standings.items()}
        self._stale = set(contents.stale_rulings)

        wanted = {*open_disputes(contents), *rulings, *((c, p) for c in self._also for p in Pass)}
        captions = [contents.captions[identity] for identity in {key[0] for key in wanted}]
        tasks = [task for task in tasks_for(DRAFTS_KEY, captions) if task.key in wanted]
        if not tasks:
            raise Refusal(f"{self.file.path}: there is no dispute to adjudicate.")
        # What a reviewer saves while the lead deliberates must not pass for seen.
        self._saw = {task.key: review_heads(self.file, *task.key) for task in tasks}
        return DRAFTS_KEY, tasks, rulings

    def _saved_in(self, contents: Contents) -> dict[PassKey, Review]:
        counted = ((key, each.counted) for key, each in contents.standings.items())
        return {key: each.review for key, each in counted if each.is_ruling}

    def _write(self, task: Task, review: Review) -> None:
        saw = self._saw[task.key]
        Writer(self.file).save_ruling(task.caption, task.which, self.reviewer, review, saw)

    def _remember_name(self) -> None:
        self.file.set_local("lead", self.reviewer)

    def _count(self) -> tuple[int, int]:
        return sum(self.state(task) is not State.TO_DO for task in self.tasks), len(self.tasks)
