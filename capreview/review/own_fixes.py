"""The offer of a reviewer's own fix, where a sentence that they have repaired comes up again."""

from collections.abc import Iterator

from msgspec import Struct

from capreview.core.edits.alignment import Span
from capreview.core.edits.tokens import tokens
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.repairs import repairs_in
from capreview.core.model.sentence_repairs import (
    SentenceRepair,
    Splitter,
    Wording,
    sentence_repairs_in,
)
from capreview.review.session import ReviewSession

MOST_WINDOWS = 20
"""How many of this pass's repairs are searched, nearest first, so that a long pass is quick."""


class OwnFix(Struct, frozen=True):
    """A stretch of the current piece, and how this reviewer repaired the same words before."""

    span: Span
    earlier: SentenceRepair


class OwnFixes:
    """Finds sentences that this reviewer has repaired before. No one else's work is read."""

    def __init__(self, session: ReviewSession, split: Splitter) -> None:
        self._session, self._split = session, split
        self._known: dict[Wording, list[SentenceRepair]] | None = None
        self._found: tuple[str, list[OwnFix]] | None = None

    def forget(self) -> None:
        """Drop what was found, because the reviewer is at another stop."""
        self._known = self._found = None

    def offers(self) -> list[OwnFix]:
        """An offer for each known sentence that is still as the model wrote it, in order."""
        draft = self._session.draft
        if draft.current.deleted or not self._session.work.offers_own_fixes:
            return []
        if self._known is None:
            self._known = {}
            for earlier in self._earlier_repairs():
                self._known.setdefault(earlier.sentences[0], []).append(earlier)
        if self._found is None or self._found[0] != draft.current.text:
            found = list(self._matches(draft, self._known)) if self._known else []
            self._found = draft.current.text, found
        return self._found[1]

    def _earlier_repairs(self) -> Iterator[SentenceRepair]:
        """The reviewer's repairs on this clip, nearest first, as that is likely the latest."""
        session, draft = self._session, self._session.draft
        by_distance = sorted(draft.changed, key=lambda p: abs(p.start - draft.current.start))
        for piece in by_distance[:MOST_WINDOWS]:
            opened = draft.repair_of(piece)
            if opened and draft.current not in opened.pieces:
                fixes = tuple(change.fix for change in opened.fixes)
                yield from sentence_repairs_in(opened.before, opened.after, fixes, self._split)
        tasks = session.work.on_clip(session.task)
        place = tasks.index(session.task)
        for task in reversed(tasks[place + 1 :] + tasks[:place]):
            saved = session.work.saved(task)
            if task.which is session.task.which and saved.has_verdict:
                for repair in repairs_in(task.caption.originals(task.which), saved):
                    yield from sentence_repairs_in(
                        repair.before, repair.after, repair.fixes, self._split
                    )

    def _matches(
        self, draft: Draft, known: dict[Wording, list[SentenceRepair]]
    ) -> Iterator[OwnFix]:
        text, original = draft.current.text, draft.was(draft.current).text
        spans = self._split(text)
        said = [tuple(tokens(text[slice(*span)])) for span in spans]
        for place, sentence in enumerate(said):
            for earlier in known.get(sentence, ()):
                run = slice(place, place + len(earlier.sentences))
                span = spans[place][0], spans[run][-1][1]
                if tuple(said[run]) == earlier.sentences and text[slice(*span)] in original:
                    yield OwnFix(span, earlier)
                    break
