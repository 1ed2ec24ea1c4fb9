"""The sentences that a reviewer has already let stand, word for word, on the clip at hand."""

from collections.abc import Iterator
from functools import lru_cache

from capreview.core.edits.alignment import Span
from capreview.core.edits.tokens import tokens
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.review import Review, corrected
from capreview.core.model.sentence_repairs import Splitter, Wording
from capreview.core.model.tasks import Task
from capreview.review.session import ReviewSession

MOST_WINDOWS = 50
"""How many windows of each saved pass are read, so that a runaway caption is quick."""


class OwnSentences:
    """Finds the sentences of a pass that stand in the reviewer's own saved reviews."""

    def __init__(self, session: ReviewSession, split: Splitter) -> None:
        self._session, self._split = session, split
        self._task: Task | None = None
        self._known: set[Wording] = set()
        self._in_source: dict[int, list[tuple[str, int]]] = {}

    def spans_in(self, draft: Draft, piece: Piece) -> list[Span]:
        """Where those sentences stand in a piece. One that has been changed is left out."""
        if self._task is not self._session.task:
            self._task, self._in_source = self._session.task, {}
            self._known = set(self._accepted()) if self._session.work.offers_own_fixes else set()
        if not self._known or piece.deleted:
            return []
        found: list[Span] = []
        text = piece.text
        for source in piece.sources:
            original = draft.originals[source].text
            for sentence, start in self._known_in(source, original):
                if text != original:
                    start = text.find(sentence, found[-1][1] if found else 0)
                    before = text[max(0, start - 3) : start].rstrip()
                    if start < 0 or before[-1:].isalnum():
                        continue
                found.append((start, start + len(sentence)))
        return found

    def _known_in(self, source: int, text: str) -> list[tuple[str, int]]:
        if source not in self._in_source:
            own = (span for span, words in _worded(text, self._split) if words in self._known)
            self._in_source[source] = [(text[start:end], start) for start, end in own]
        return self._in_source[source]

    def _accepted(self) -> Iterator[Wording]:
        work = self._session.work
        for task in work.on_clip(self._session.task):
            if task is not self._session.task and (saved := work.saved(task)).has_verdict:
                yield from self._standing(task, saved)

    def _standing(self, task: Task, saved: Review) -> Iterator[Wording]:
        """The sentences as a review leaves them, but for any that it skips or has a note on."""
        if any(not (doubt.about or doubt.skipped) for doubt in saved.unsure):
            return
        originals = task.caption.originals(task.which)
        skipped = {originals[source] for doubt in saved.unsure for source in doubt.skipped}
        doubted = [doubt.about.rpartition("→")[2].strip() for doubt in saved.unsure]
        for window in corrected(originals, saved)[:MOST_WINDOWS]:
            for span, words in () if window in skipped else _worded(window.text, self._split):
                if not any(about and about in window.text[slice(*span)] for about in doubted):
                    yield words


@lru_cache(maxsize=512)
def _worded(text: str, split: Splitter) -> list[tuple[Span, Wording]]:
    every = ((span, tuple(tokens(text[slice(*span)]))) for span in split(text))
    return [(span, words) for span, words in every if words]
