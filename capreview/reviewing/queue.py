"""One reviewer's share of a study: their tasks, what they have saved, and their drafts."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from capreview.disk.builds import is_reviewers_build
from capreview.errors import Refusal
from capreview.media.files import fingerprint
from capreview.model.caption import Pass, PassKey
from capreview.model.drafts.draft import Draft, draft_of
from capreview.model.review import WITHDRAWN, Outcome, Review
from capreview.model.tasks import Task, tasks_for
from capreview.reviewing.carrying import Carrying
from capreview.reviewing.effort import Effort
from capreview.store.contents import Contents
from capreview.store.drafts import drop_draft, keep_draft, kept_drafts
from capreview.store.letters import has_news
from capreview.store.links import links
from capreview.store.records import Note
from capreview.store.writer import Writer
from capreview.study.study import Study


class State(StrEnum):
    """How a pass stands with its reviewer."""

    TO_DO = "to do"
    ACCEPTED = "accepted"
    REPAIRED = "repaired"
    SKIPPED = "skipped"
    CARRIED = "carried over"
    """It takes the review of an identical pass, unless they reopen it."""


_STATES = {
    Outcome.WITHDRAWN: State.TO_DO,
    Outcome.ACCEPTED: State.ACCEPTED,
    Outcome.REJECTED: State.REPAIRED,
    Outcome.SKIPPED: State.SKIPPED,
}


class NothingToReview(Refusal):
    """None of a study's captions is this reviewer's."""


class ReviewQueue:
    """Drafts are held in memory until `flush`. A write that fails raises, and changes nothing."""

    offers_own_fixes = True

    def __init__(self, study: Study, reviewer: str) -> None:
        file = self._file = study.file
        contents = file.contents
        self.study = study
        self.settings = contents.settings
        self.reviewer = contents.roster.names.get(contents.roster.person_named(reviewer), reviewer)
        self.answers = contents.practice
        """The lead's, to each pass of each practice caption."""
        self._carrying = Carrying()
        self._key, self.tasks, self._saved = self._read(contents)
        self.read_links()
        self._last_write = file.local(f"last write {self._key}")
        self._overtaken = False
        kept = kept_drafts(file, self._key, self.tasks)
        self._drafts = {key: draft for key, (draft, _) in kept.items()}
        begun = [(task, kept[task.key][1]) for task in self.tasks if task.key in kept]
        self.effort = Effort(file, self._key, begun)
        self._unflushed: dict[PassKey, Task] = {}
        self._on_clip: dict[tuple[str, bool], list[Task]] = {}
        for task in self.tasks:
            self._on_clip.setdefault((task.caption.clip, task.practice), []).append(task)
        self._windows_shown: set[str] = set()
        states = {task.key: self.state(task) for task in self.tasks}
        asked = [key for key, state in states.items() if state is not State.CARRIED]
        self._passes, self._captions = len(asked), {caption for caption, _ in asked}
        self._owed = {key for key, state in states.items() if state is State.TO_DO}

    def read_links(self) -> None:
        """Find out again where the clips are, and how long."""
        self.paths: dict[str, Path] = links(self._file)
        self.durations = {
            clip: known.duration for clip, known in self._file.contents.footage.items()
        }

    def shows_camera(self, task: Task) -> bool:
        """Whether the reviewer has the Camera lane for this pass."""
        wanted = self.settings.camera_lane and task.which is Pass.WINDOWS
        return wanted and not is_reviewers_build()

    def saved(self, task: Task) -> Review:
        return self._saved.get(task.key, WITHDRAWN)

    def state(self, task: Task) -> State:
        state = _STATES[self.saved(task).outcome]
        if state is State.TO_DO and self._carrying.spares(task.key, self._saved):
            return State.CARRIED
        return state

    def starting_point(self, task: Task) -> Review:
        """What is saved; or for a carried-over pass, this reviewer's own review of its twin."""
        if self.state(task) is State.CARRIED:
            return self._carrying.own_review(task.key, self._saved)
        return self.saved(task)

    def on_clip(self, task: Task) -> list[Task]:
        """The tasks on the same clip, this one among them."""
        return self._on_clip[task.caption.clip, task.practice]

    def overview_is_owed(self, task: Task) -> bool:
        """Whether this overview keeps its clip's windows out of sight."""
        return task.key in self._owed

    @property
    def progress(self) -> tuple[int, int]:
        """Captions with no pass left to do, and captions in all. Practice is counted apart."""
        owed = {caption for caption, _ in self._owed}.difference(self.answers)
        total = len(self._captions) - len(self.answers)
        return total - len(owed), total

    @property
    def practice_progress(self) -> tuple[int, int]:
        owed = {caption for caption, _ in self._owed}.intersection(self.answers)
        return len(self.answers) - len(owed), len(self.answers)

    @property
    def pace(self) -> tuple[float, float] | None:
        """Captions an hour, and hours left, at the active time that passes have taken so far."""
        if not (ms := self.effort.ms_a_pass):
            return None
        hours = ms / 3_600_000
        return len(self._captions) / max(1, self._passes) / hours, len(self._owed) * hours

    def _find_owed(self) -> None:
        self._owed = {task.key for task in self.tasks if self.state(task) is State.TO_DO}
        self._captions.update(caption for caption, _ in self._owed)

    def draft(self, task: Task) -> Draft:
        kept = self._drafts.get(task.key)
        return kept or draft_of(task.caption, task.which, self.starting_point(task))

    def has_draft(self, task: Task) -> bool:
        return task.key in self._drafts

    def unsaved_words(self) -> list[tuple[Task, str]]:
        """What has been typed, and is in memory alone."""
        drafts = [(task, self.draft(task)) for task in self._unflushed.values()]
        return [
            (task, text)
            for task, draft in drafts
            for text in (
                *(p.text for p in draft.changed),
                draft.skip_note,
                *(d.note for d in draft.unsure),
            )
            if text
        ]

    def hold(self, task: Task, draft: Draft) -> None:
        """Merely looking through a finished pass leaves no draft of it."""
        saved = self.starting_point(task)
        if saved.has_verdict and _says_no_more(draft, saved):
            self._drafts.pop(task.key, None)
        else:
            self._drafts[task.key] = draft
        self._unflushed[task.key] = task

    def shown(self, task: Task) -> None:
        """Note that a task has been on screen."""
        if task.which is Pass.WINDOWS:
            self._windows_shown.add(task.caption.id)

    @property
    def flushed(self) -> bool:
        return not self._unflushed

    def position(self) -> str | None:
        """The task that was on screen at the last write."""
        return self._file.local(f"position {self._key}")

    def catch_up(self) -> bool:
        """Whether this reviewer has worked in another window since this was last asked."""
        with suppress(Refusal), self._file.without_waiting():
            self._take_in()
        behind, self._overtaken = self._overtaken, False
        return behind

    def _take_in(self) -> None:
        """The other window's drafts win, except over words typed here and not yet stored."""
        last = self._file.local(f"last write {self._key}")
        if last == self._last_write:
            return
        kept = kept_drafts(self._file, self._key, self.tasks)
        self._saved = self._saved_in(self._file.contents)
        typed_here = {
            key: draft
            for key in self._unflushed
            if (draft := self._drafts.get(key)) and draft.has_work
        }
        self._drafts = {key: draft for key, (draft, _) in kept.items()} | typed_here
        self._unflushed = {key: self._unflushed[key] for key in typed_here}
        self._last_write, self._overtaken = last, True
        self._find_owed()

    def flush(self, at: Task) -> None:
        """Store the drafts, and that the reviewer is at this task."""
        self.save({}, at)

    def save(self, reviews: Mapping[Task, Review], at: Task) -> None:
        """Store reviews, drafts and the reviewer's place, in one transaction."""
        with self._file.transaction():
            self._take_in()
            unchanged = [t for t, review in reviews.items() if self._stays_carried(t, review)]
            firsts = [t for t in reviews if t.key in self._owed and reviews[t].has_verdict]
            self.effort.store(firsts)
            this_write = secrets.token_hex(8) if reviews or self._unflushed else self._last_write
            for task in self._unflushed.values():
                if draft := self._drafts.get(task.key):
                    keep_draft(self._file, self._key, task, draft, self.effort.given_to(task))
                else:
                    drop_draft(self._file, self._key, task)
            for task, review in reviews.items():
                if task not in unchanged:
                    self._write(task, review)
                if not self._keeps_draft(task, review):
                    drop_draft(self._file, self._key, task)
            self._remember_name()
            self._file.set_local(f"position {self._key}", " ".join(at.key))
            if this_write:
                self._file.set_local(f"last write {self._key}", this_write)
        self._last_write = this_write
        self._unflushed.clear()
        closed = [task for task, review in reviews.items() if not self._keeps_draft(task, review)]
        self.effort.stored(firsts, closed)
        for task in closed:
            self._drafts.pop(task.key, None)
        for task, review in reviews.items():
            if task not in unchanged:
                self._saved[task.key] = review
        for task in reviews:
            self._recount(task)

    def _stays_carried(self, task: Task, review: Review) -> bool:
        """To confirm one's own carried-over review is not to give a second."""
        own = self.starting_point(task)
        return self.state(task) is State.CARRIED and (review, review.unsure) == (own, own.unsure)

    def _recount(self, saved: Task) -> None:
        """Saving a pass, or taking that back, may change how its twins stand too."""
        twins = self._carrying.sets.get(saved.key, ())
        for task in self.on_clip(saved):
            if task.key == saved.key or (task.which is saved.which and task.caption.id in twins):
                self._owed.discard(task.key)
                if self.state(task) is State.TO_DO:
                    self._owed.add(task.key)
                    self._captions.add(task.caption.id)

    def _read(self, contents: Contents) -> tuple[str, list[Task], dict[PassKey, Review]]:
        """The key of the drafts, the tasks, and what is saved. Unassigned, all is theirs."""
        person = contents.roster.person_named(self.reviewer)
        saved = self._saved_in(contents)
        own = contents.assignments.get(person, contents.live.keys()) | {key[0] for key in saved}
        twins = contents.twins
        self._carrying = Carrying.of(twins, person)
        # A caption that only repeats theirs is listed too, so that they can reopen it.
        repeating = {caption for (caption, _), source in twins.sources.items() if source in own}
        own |= {each for each in repeating if not twins.to_review(contents.captions[each])}
        captions = [
            c for c in contents.captions.values() if c.id in own and c.id not in self.answers
        ]
        practice = [contents.captions[identity] for identity in self.answers]
        tasks = tasks_for(person, practice, practice=True) + tasks_for(person, captions)
        if not tasks:
            raise NothingToReview(
                f"{self._file.path}: it has no captions for {self.reviewer} to review."
            )
        return person, tasks, saved

    def _saved_in(self, contents: Contents) -> dict[PassKey, Review]:
        person = contents.roster.person_named(self.reviewer)
        return {
            (each.key[0], Pass(each.key[1])): each.head.content.review
            for each in contents.review_chains()
            if len(each.key) == 3 and contents.roster.person(each.key[2]) == person
        }

    def _write(self, task: Task, review: Review) -> None:
        note, writer = self._note(task) if review.has_verdict else None, Writer(self._file)
        if review.outcome is self.saved(task).outcome is Outcome.SKIPPED and has_news(self._file):
            # The same skip again would leave no record, and the lead would take it for answered.
            writer.save_review(task.caption, task.which, self.reviewer, WITHDRAWN)
        writer.save_review(task.caption, task.which, self.reviewer, review, note)

    def _remember_name(self) -> None:
        self._file.set_local("reviewer", self.reviewer)

    def _keeps_draft(self, task: Task, review: Review) -> bool:
        """Words typed before a skip are still there if the reviewer comes back."""
        return not review.has_verdict and task.key in self._drafts

    def _note(self, task: Task) -> Note:
        given = self.effort.given_to(task)
        clip, caption = task.caption.clip, task.caption
        length = self.durations.get(clip)
        spans = [(max(0, w.start), min(w.end, length or w.end)) for w in caption.windows]
        if task.which is Pass.OVERVIEW:
            spans = [(0, length or 0)]
        footage = None
        with suppress(KeyError, Refusal):  # A clip that cannot be read must not cost the review.
            footage = fingerprint(self.paths[clip])
        windows = (caption.id, Pass.WINDOWS)
        seen = caption.id in self._windows_shown or self._saved.get(windows, WITHDRAWN).has_verdict
        return Note(
            active_ms=given.active_ms,
            played=tuple(given.share_played(*span) for span in spans),
            footage=footage,
            after_windows=task.which is Pass.OVERVIEW and seen,
            camera_lane=self.shows_camera(task),
        )


def _says_no_more(draft: Draft, saved: Review) -> bool:
    unfinished = any(not p.sources and not p.is_gap and not p.text for p in draft.pieces)
    same = draft.review == saved and draft.unsure == saved.unsure
    return same and not (unfinished or draft.skip_note)
