"""One reviewer's share of a study: their tasks, what they have saved, and their drafts."""

import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from capreview.core.disk.builds import is_reviewers_build
from capreview.core.errors import Refusal
from capreview.core.model.caption import Pass, PassKey
from capreview.core.model.drafts.draft import Draft, draft_of, with_gaps
from capreview.core.model.review import WITHDRAWN, Outcome, Review
from capreview.core.model.tasks import Task, tasks_for
from capreview.media.files import fingerprint
from capreview.review.effort import Effort
from capreview.store.contents import Contents
from capreview.store.letters import has_news
from capreview.store.links import links
from capreview.store.own_work import OwnWork, unsaved_edits
from capreview.store.records import Note
from capreview.store.writer import Writer
from capreview.study.study import Study


class State(StrEnum):
    """How a pass stands with its reviewer."""

    TO_DO = "to do"
    ACCEPTED = "accepted"
    REPAIRED = "repaired"
    SKIPPED = "skipped"
    CARRIED = "a repeat"
    """The pass takes the review of an identical pass, unless the reviewer reopens it."""


_STATES = {
    Outcome.WITHDRAWN: State.TO_DO,
    Outcome.ACCEPTED: State.ACCEPTED,
    Outcome.REJECTED: State.REPAIRED,
    Outcome.SKIPPED: State.SKIPPED,
}


class NothingToReview(Refusal):
    """None of a study's captions is this reviewer's."""


def has_unsaved_edit(study: Study, reviewer: str) -> bool:
    """Whether this reviewer has changed a finished pass, and not saved it again."""
    return bool(unsaved_edits(study.file, study.file.contents.roster.person_named(reviewer)))


class ReviewQueue:
    """One reviewer's tasks, saved reviews and drafts.

    Drafts are held in memory until `flush`. A write that fails raises, and changes nothing.
    """

    offers_own_fixes = True

    def __init__(self, study: Study, reviewer: str) -> None:
        file = self._file = study.file
        contents = file.contents
        self.study, self.in_rounds = study, study.in_rounds
        self.settings = contents.settings
        self.reviewer = contents.roster.names.get(contents.roster.person_named(reviewer), reviewer)
        self.answers = contents.practice
        """The lead's answer to each pass of each practice caption."""
        self._own, self.tasks = self._read(contents)
        self._key = self._own.key
        self.read_links()
        self._last_write = file.local(f"last write {self._key}")
        self._overtaken = False
        kept = self._own.drafts(self.tasks)
        self._drafts = {key: draft for key, (draft, _) in kept.items()}
        self.edits: set[PassKey] = set()
        """The finished passes that have been changed since, and not saved again."""
        self._weigh(kept)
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
        return self._own.review(task.key)

    def state(self, task: Task) -> State:
        carried = self._own.is_carried(task.key)
        return State.CARRIED if carried else _STATES[self.saved(task).outcome]

    def is_owed(self, task: Task) -> bool:
        """Whether a pass is still to do, or has an edit to save or discard."""
        return task.key in self._owed or task.key in self.edits

    def on_clip(self, task: Task) -> list[Task]:
        """The tasks on the same clip as `task`, including `task`."""
        return self._on_clip[task.caption.clip, task.practice]

    def overview_is_owed(self, task: Task) -> bool:
        """Whether this overview keeps its clip's windows out of sight."""
        return task.key in self._owed

    @property
    def progress(self) -> tuple[int, int]:
        """Captions with no pass left to do, and captions in all. Practice is counted apart."""
        owed = {caption for caption, _ in self._owed | self.edits}.difference(self.answers)
        total = len(self._captions | owed) - len(self.answers)
        return total - len(owed), total

    @property
    def practice_progress(self) -> tuple[int, int]:
        owed = {caption for caption, _ in self._owed | self.edits}.intersection(self.answers)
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
        if kept := self._drafts.get(task.key):
            return with_gaps(kept, self.durations.get(task.caption.clip))
        return self.draft_of(task)

    def draft_of(self, task: Task, review: Review | None = None) -> Draft:
        """The pass as a review leaves it: by default, the one that stands for this reviewer."""
        review = review or self._own.starting_point(task.key)
        return draft_of(task.caption, task.which, review, self.durations.get(task.caption.clip))

    def has_draft(self, task: Task) -> bool:
        return task.key in self._drafts

    def unsaved_words(self) -> list[tuple[Task, str]]:
        """The texts that have been typed and are not yet on disk, each with its task."""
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
        """Keep a task's draft in memory. Merely looking through a finished pass keeps none."""
        self._drafts[task.key] = draft
        self._own.note_change(task.key)
        self._weigh([task.key])
        self._unflushed[task.key] = task

    def _weigh(self, keys: Iterable[PassKey]) -> None:
        """Find which of these drafts are unsaved edits. Any other draft gives way to a verdict."""
        for key in keys:
            self.edits.discard(key)
            if (draft := self._drafts.get(key)) and self._own.is_edit(key, draft):
                self.edits.add(key)
            elif draft and self._own.starting_point(key).has_verdict:
                del self._drafts[key]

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
        """Read the other window's drafts, which win except over words typed here and not stored."""
        last = self._file.local(f"last write {self._key}")
        if last == self._last_write:
            return
        kept = self._own.drafts(self.tasks)
        self._own.read()
        typed_here = {
            key: draft
            for key in self._unflushed
            if (draft := self._drafts.get(key)) and (draft.has_work or key in self.edits)
        }
        self._drafts = {key: draft for key, (draft, _) in kept.items()} | typed_here
        self._unflushed = {key: self._unflushed[key] for key in typed_here}
        for key in typed_here:
            self._own.note_change(key)
        self._weigh({*self._drafts, *self.edits})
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
                    self._own.keep(task, draft, self.effort.given_to(task))
                else:
                    self._own.drop(task)
            for task, review in reviews.items():
                if task not in unchanged:
                    self._write(task, review)
                if not self._keeps_draft(task, review):
                    self._own.drop(task)
                elif review.outcome is Outcome.SKIPPED:
                    given = self.effort.given_to(task)
                    self._own.keep(task, self._drafts[task.key], given, skipping=True)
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
                self._own.saved[task.key] = review
            if review.outcome is Outcome.SKIPPED and task not in closed:
                self._own.note_skip(task.key, self._drafts[task.key])
        for task in reviews:
            self._recount(task)

    def _stays_carried(self, task: Task, review: Review) -> bool:
        """Whether a review only confirms the reviewer's own carried-over review."""
        own = self._own.starting_point(task.key)
        return self.state(task) is State.CARRIED and (review, review.unsure) == (own, own.unsure)

    def _recount(self, saved: Task) -> None:
        """Work out again how a saved pass stands, and any pass that is identical to it."""
        twins = self._own.carrying.sets.get(saved.key, ())
        for task in self.on_clip(saved):
            if task.key == saved.key or (task.which is saved.which and task.caption.id in twins):
                self._weigh([task.key])
                self._owed.discard(task.key)
                if self.state(task) is State.TO_DO:
                    self._owed.add(task.key)
                    self._captions.add(task.caption.id)

    def _read(self, contents: Contents) -> tuple[OwnWork, list[Task]]:
        """Read the saved reviews and the tasks. With no assignments, every caption is a task."""
        person, twins = contents.roster.person_named(self.reviewer), contents.desk_twins
        work = OwnWork(self._file, person)
        in_round = self.study.status.own_round(self.reviewer) if self.in_rounds else None
        given = in_round.captions if in_round else contents.assignments.get(person)
        own = {*(contents.live if given is None else given), *(key[0] for key in work.saved)}
        # A caption that only repeats theirs is listed too, so that they can reopen it.
        repeating = {caption for (caption, _), source in twins.sources.items() if source in own}
        own |= {each for each in repeating if not twins.to_review(contents.captions[each])}
        own |= {edit.caption.id for edit in unsaved_edits(self._file, person)}
        captions = [
            c for c in contents.captions.values() if c.id in own and c.id not in self.answers
        ]
        practice = [contents.captions[identity] for identity in self.answers]
        tasks = tasks_for(person, practice, practice=True)
        tasks += tasks_for(person, captions, order=contents.sources.order)
        if not tasks:
            cause = f"it has no captions for {self.reviewer} to review."
            why = f" {in_round.text}" if in_round else ""
            raise NothingToReview(f"{self._file.path}: {cause}{why}")
        return work, tasks

    def _write(self, task: Task, review: Review) -> None:
        note, writer = self._note(task) if review.has_verdict else None, Writer(self._file)
        if review.outcome is self.saved(task).outcome is Outcome.SKIPPED and has_news(self._file):
            # The same skip again would leave no record, and the lead would take it for answered.
            writer.save_review(task.caption, task.which, self.reviewer, WITHDRAWN)
        writer.save_review(task.caption, task.which, self.reviewer, review, note)

    def _remember_name(self) -> None:
        self._file.set_local("reviewer", self.reviewer)

    def _keeps_draft(self, task: Task, review: Review) -> bool:
        """Whether a draft outlives its review, as words typed before a skip do."""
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
        seen = caption.id in self._windows_shown or self._own.review(windows).has_verdict
        return Note(
            active_ms=given.active_ms,
            played=tuple(given.share_seen(*span) for span in spans),
            footage=footage,
            after_windows=task.which is Pass.OVERVIEW and seen,
            camera_lane=self.shows_camera(task),
        )
