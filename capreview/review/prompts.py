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
        self.skips_one = False
        """Whether a skip is of the current window alone."""
        self._doubt = 0

    def close(self) -> None:
        """Close any prompt. A note that was typed stays in the draft."""
        self.kind, self.hits = None, []

    def begin_find(self) -> None:
        """Open an empty search."""
        self.kind, self.hits = Prompt.FIND, []

    def find(self, sought: str, start: int) -> None:
        """Search the pass, beginning at the offset `start` in the current window."""
        self.hits = hits(self._session.draft, sought, start)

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

    def begin_unsure(self, about: str, time: int) -> str:
        """Mark the words `about`, or with none the pass, as unsure. Returns the note so far."""
        draft = self._session.draft
        doubts = draft.unsure
        same = (n for n, doubt in enumerate(doubts) if doubt.about == about and not doubt.skipped)
        self._doubt = next(same, len(doubts))
        if self._doubt == len(doubts):
            self._add_doubt(replace(draft, unsure=(*doubts, Doubt("", about, time))))
        self.kind = Prompt.UNSURE
        return self._session.draft.unsure[self._doubt].note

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
        here = [d for d in doubts if sources & {*d.skipped} or (d.about == about and not d.skipped)]
        gone = (here or doubts)[-1]
        self._session.edit(replace(draft, unsure=tuple(d for d in doubts if d is not gone)))

    @property
    def _has_repairs(self) -> bool:
        return next(self._session.draft.repairs(), None) is not None
