"""The line under the desk's text: finding a word, skipping, and marking something as unsure."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum

from capreview.core.errors import BadValue
from capreview.core.model.caption import Pass
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.review import Doubt
from capreview.review.finding import Hit, hits
from capreview.review.session import ReviewSession


class Prompt(Enum):
    """What the line under the text is asking for."""

    FIND = "find"
    SKIP = "skip"
    UNSURE = "unsure"


class Prompts:
    """Which prompt is open, and what has been entered in it so far."""

    def __init__(self, session: ReviewSession, add_doubt: Callable[[Draft], None]) -> None:
        """`add_doubt` is called to make the edit that marks something as unsure."""
        self._session, self._add_doubt = session, add_doubt
        self.kind: Prompt | None = None
        self.hits: list[Hit] = []
        """The places that match the search, with the selected one first."""
        self.sought = ""
        self.skips_one = False
        """Whether a skip is of the current window alone."""
        self._doubt = 0

    def close(self) -> None:
        """Close any prompt. A note that was typed stays in the draft."""
        self.kind, self.hits = None, []

    def begin_find(self) -> None:
        """Open an empty search."""
        self.kind, self.hits, self.sought = Prompt.FIND, [], ""

    def find(self, sought: str, start: int) -> None:
        """Search the pass, beginning at the offset `start` in the current window."""
        self.hits, self.sought = hits(self._session.draft, sought, start), sought

    def next_hit(self, way: int) -> None:
        """Select the next match, or with -1 the previous one."""
        self.hits = self.hits[way:] + self.hits[:way]

    def begin_skip(self) -> None:
        """Once a window is repaired, a skip is of one window unless the reviewer says otherwise."""
        self.kind, self.skips_one = Prompt.SKIP, self.can_skip_one and self._has_repairs

    @property
    def can_skip_one(self) -> bool:
        """Whether the pass has several windows, so that one can be skipped alone."""
        draft = self._session.draft
        return draft.which is Pass.WINDOWS and len(draft.stops) > 1

    def skip(self) -> None:
        """Skip the window or the rest of the caption, keeping any repairs."""
        if self.skips_one or (self.can_skip_one and self._has_repairs):
            self._session.skip_windows(rest_too=not self.skips_one)
        else:
            self._session.skip()

    def begin_unsure(self, about: str, time: int, another: bool = False) -> str:
        """Mark the words `about`, or with none the stop, as unsure. Returns the note so far.

        Unless `another` is asked for, a note that is already there is opened again.
        """
        draft = self._session.draft
        doubts = draft.unsure
        same = (n for n, doubt in enumerate(doubts) if _is_about(doubt, about, draft))
        number = len(doubts) if another else next(same, len(doubts))
        if number == len(doubts):
            self._add_doubt(replace(draft, unsure=(*doubts, Doubt("", about, time))))
        return self.open_note(number)

    def open_note(self, number: int) -> str:
        """Open one of the pass's notes to be reworded. Returns the note so far."""
        self.kind, self._doubt = Prompt.UNSURE, number
        return self._session.draft.unsure[number].note

    @property
    def about(self) -> str:
        """The words that the open note is about."""
        return "".join(d.about for d in self._session.draft.unsure[self._doubt : self._doubt + 1])

    def remove_note(self, number: int) -> None:
        """Remove one of the pass's notes, and with it the mark."""
        draft = self._session.draft
        self.close()
        self._session.edit(
            replace(draft, unsure=draft.unsure[:number] + draft.unsure[number + 1 :])
        )

    def type_note(self, note: str) -> None:
        """Set the note to the lead for the skip or the doubt that is being asked about."""
        draft = self._session.draft
        doubts = list(draft.unsure)
        if self.kind is Prompt.SKIP:
            self._session.type_note(replace(draft, skip_note=note))
        elif self._doubt < len(doubts):
            doubts[self._doubt] = replace(doubts[self._doubt], note=note)
            self._session.type_note(replace(draft, unsure=tuple(doubts)))

    def be_sure(self, about: str) -> None:
        """Remove the doubt about these words or the current window, or else the latest doubt."""
        draft = self._session.draft
        sources, doubts = {*draft.current.sources}, draft.unsure
        if not doubts:
            raise BadValue("Nothing here is marked as unsure.")
        if self.kind is Prompt.UNSURE and self._doubt < len(doubts):
            self.remove_note(self._doubt)
            return
        here = [
            number
            for number, doubt in enumerate(doubts)
            if sources & {*doubt.skipped} or _is_about(doubt, about, draft)
        ]
        self.remove_note(here[-1] if here else len(doubts) - 1)

    @property
    def _has_repairs(self) -> bool:
        return next(self._session.draft.repairs(), None) is not None


def _is_about(doubt: Doubt, words: str, draft: Draft) -> bool:
    """Whether a doubt is about these words; or with none, about the current stop."""
    if doubt.skipped or doubt.about != words:
        return False
    if words or doubt.at is None or draft.which is Pass.OVERVIEW:
        return True
    at = doubt.at
    holders = [stop.id for stop in draft.stops if stop.start <= at < stop.end]
    return draft.cursor in holders or not holders
