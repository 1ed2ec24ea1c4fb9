"""What one person has saved in a file, and whether a draft of theirs departs from it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec import Struct

from capreview.core.commands import command_line
from capreview.core.errors import Refusal
from capreview.core.model.attention import Attention
from capreview.core.model.caption import Caption, Pass, PassKey, Window
from capreview.core.model.drafts.draft import Draft, draft_from
from capreview.core.model.identity import digest
from capreview.core.model.review import ACCEPTED, WITHDRAWN, Doubt, Outcome, Review
from capreview.core.model.tasks import Task, tasks_for
from capreview.core.words import count, quoted
from capreview.store.contents import Contents
from capreview.store.drafts import drop_draft, keep_draft, kept_drafts
from capreview.store.file import StudyFile
from capreview.store.twins import Carrying

RULINGS = "RULING"
"""The adjudicator's key. Reviewers' keys have no capitals, so this one is nobody's."""

MOST_NAMED = 10
"""How many unsaved edits a refusal lists."""

_Said = tuple[Review, tuple[Doubt, ...], str, bool]
"""A draft's review, its unsure marks, its skip note, and whether it has a blank new window."""


class OwnWork:
    """One person's reviews and stored drafts; or under `RULINGS`, the adjudicator's.

    An *edit* is a draft of a finished pass that says something else than the pass's review.
    A draft can be older than that review, so each has a *baseline*, which is no edit either:
    the model's text if the draft came before any verdict, or the words that a skip left behind.
    """

    def __init__(self, file: StudyFile, key: str, only: Collection[str] | None = None) -> None:
        """With `only`, just those captions can be asked about, and less is read."""
        self._file, self.key, contents = file, key, file.contents
        self.carrying = Carrying() if key == RULINGS else Carrying.of(contents.desk_twins, key)
        aliases = contents.roster.aliases
        self._spellings = [k for k in aliases if k != key and contents.roster.person(k) == key]
        self._only = only
        self.read()

    def read(self) -> None:
        """Take in what the file holds now."""
        self.saved = self._saved_in(self._file.contents)
        self._baselines = self._file.locals_under(f"baseline {self.key}\n")

    def review(self, key: PassKey) -> Review:
        return self.saved.get(key, WITHDRAWN)

    def is_carried(self, key: PassKey) -> bool:
        """Whether a pass takes the review of an identical one."""
        unsaved = self.review(key).outcome is Outcome.WITHDRAWN
        return unsaved and self.carrying.spares(key, self.saved)

    def starting_point(self, key: PassKey) -> Review:
        """What is saved; or for a carried-over pass, this person's own review of its twin."""
        if self.is_carried(key):
            return self.carrying.own_review(key, self.saved)
        return self.review(key)

    def is_edit(self, key: PassKey, draft: Draft) -> bool:
        if self.review(key).outcome is Outcome.WITHDRAWN and not self.is_carried(key):
            return False
        start, said = self.starting_point(key), _said(draft)
        usual = "" if self.review(key).has_verdict else _UNTOUCHED
        return (
            said != (start, start.unsure, "", False)
            and said != _said_on_opening(draft.originals, draft.which, start, start.unsure)
            and _digest(said) != self._baselines.get(" ".join(key), usual)
        )

    def note_change(self, key: PassKey) -> None:
        """The draft of this pass has just been worked on."""
        start = self.starting_point(key)
        if start.outcome is not Outcome.SKIPPED:
            self._baselines[" ".join(key)] = "" if start.has_verdict else _UNTOUCHED

    def note_skip(self, key: PassKey, draft: Draft) -> None:
        """The pass has been skipped with this draft on screen."""
        self._baselines[" ".join(key)] = _digest(_said(draft))

    def drafts(self, tasks: list[Task]) -> dict[PassKey, tuple[Draft, Attention]]:
        """The stored drafts of these tasks, under any spelling of the person's name."""
        found: dict[PassKey, tuple[Draft, Attention]] = {}
        for key in (*self._spellings, self.key):
            found |= kept_drafts(self._file, key, tasks)
        return found

    def keep(self, task: Task, draft: Draft, given: Attention, skipping: bool = False) -> None:
        """Store a draft with its baseline. With `skipping`, the draft is its own baseline."""
        name = " ".join(task.key)
        keep_draft(self._file, self.key, task, draft, given)
        if (
            baseline := _digest(_said(draft)) if skipping else self._baselines.get(name)
        ) is not None:
            self._file.set_local(f"baseline {self.key}\n{name}", baseline)

    def drop(self, task: Task) -> None:
        """Remove the stored draft of a pass."""
        for key in (*self._spellings, self.key):
            drop_draft(self._file, key, task)
        self._file.drop_local(f"baseline {self.key}\n{' '.join(task.key)}")

    def _saved_in(self, contents: Contents) -> dict[PassKey, Review]:
        if self.key == RULINGS:
            counted = ((key, each.counted) for key, each in contents.own_standings.items())
            return {key: each.review for key, each in counted if each.is_ruling}
        wanted: Collection[str | None] = [None]
        if self._only is not None:
            sets = self.carrying.sets
            twins = (twin for c in self._only for p in Pass for twin in sets.get((c, p), ()))
            wanted = {*self._only, *twins}
        return {
            (each.key[0], Pass(each.key[1])): each.head.content.review
            for caption in wanted
            for each in contents.review_chains(caption)
            if len(each.key) == 3 and contents.roster.person(each.key[2]) == self.key
        }


def _said(draft: Draft) -> _Said:
    blank = any(not p.sources and not p.is_gap and not p.text for p in draft.pieces)
    return draft.review, draft.unsure, draft.skip_note.strip(), blank


@lru_cache(maxsize=1)
def _said_on_opening(
    originals: tuple[Window, ...], which: Pass, saved: Review, _: tuple[Doubt, ...]
) -> _Said:
    """An imported review may open in another form. Its marks are given too, for the cache."""
    return _said(draft_from(originals, which, saved))


def _digest(said: _Said) -> str:
    """Studies store this digest, in which a `RepairedWindow` is always spelt `Change`."""
    return digest(ascii(said).replace("RepairedWindow(", "Change("))


_UNTOUCHED = _digest((ACCEPTED, (), "", False))


class UnsavedEdit(Struct, frozen=True):
    """A finished pass that was changed at the desk, and neither saved again nor discarded.

    Its text names no model, since a reviewer may read it.
    """

    reviewer: str
    caption: Caption
    which: Pass
    is_ruling: bool
    command: str
    """The command that opens the desk at this pass."""

    def __str__(self) -> str:
        what = f"the choice for the {self.which}" if self.is_ruling else f"the {self.which}"
        return (
            f"{self.reviewer} has an unsaved edit of {what} of the clip "
            f"{quoted(self.caption.clip)}. Save or discard it with `{self.command}`."
        )


def unsaved_edits(file: StudyFile, person: str | None = None) -> list[UnsavedEdit]:
    """Everyone's unsaved edits, or one person's. A withdrawn caption has none."""
    contents = file.contents
    drafted: dict[str, set[str]] = defaultdict(set)
    for key, caption in list(file.rows("SELECT reviewer, caption FROM drafts")):
        if caption in contents.live and person in (None, owner := contents.roster.person(key)):
            drafted[owner].add(caption)
    found = []
    for owner, captions in sorted(drafted.items()):
        own, ruling = OwnWork(file, owner, captions), owner == RULINGS
        name = (file.local("lead") or "lead") if ruling else contents.roster.name_of(owner)
        verb = "adjudicate" if ruling else "open"
        command = command_line("capreview", verb, str(file.path), "--reviewer", name)
        drafts = own.drafts(tasks_for(owner, map(contents.captions.__getitem__, captions)))
        found += [
            UnsavedEdit(name, contents.captions[key[0]], key[1], ruling, command)
            for key, (draft, _) in drafts.items()
            if own.is_edit(key, draft)
        ]
    return found


def refuse_unsaved(file: StudyFile, edits: Sequence[UnsavedEdit], undone: str) -> None:
    """Refuse if there are any edits. `undone` is what was not done, such as "exported"."""
    if edits:
        lines = [f"{file.path}: nothing was {undone}, since it would lack the latest changes."]
        lines += map(str, edits[:MOST_NAMED])
        if rest := edits[MOST_NAMED:]:
            lines.append(f"And {count(len(rest), 'more edit')}, which `capreview status` lists.")
        raise Refusal("\n".join(lines))
