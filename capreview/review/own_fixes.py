"""The offer of a reviewer's own fix, where words that they have mended come up again."""

from collections.abc import Iterator

from msgspec import Struct

from capreview.core.edits.alignment import Span
from capreview.core.edits.content import Topic, topics
from capreview.core.edits.repeats import Replacement
from capreview.core.edits.tokens import tokens
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.modes import SEGMENTATION
from capreview.core.model.repairs import repairs_in
from capreview.core.model.review import Fix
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


class OwnSwap(Struct, frozen=True):
    """Words that this reviewer has replaced before, and where they stand in the current piece."""

    replacement: Replacement
    modes: tuple[str, ...]
    places: tuple[Span, ...] = ()


class OwnFixes:
    """Finds what this reviewer has mended before. No one else's work is read."""

    def __init__(self, session: ReviewSession, split: Splitter) -> None:
        self._session, self._split = session, split
        self._known: dict[Wording, list[SentenceRepair]] | None = None
        self._found: tuple[str, list[OwnFix]] | None = None
        self._swaps: list[OwnSwap] | None = None
        self._found_swaps: tuple[str, list[OwnSwap]] | None = None

    def forget(self) -> None:
        """Drop what was found, because the reviewer is at another stop."""
        self._known = self._found = self._swaps = self._found_swaps = None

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

    def swaps(self) -> list[OwnSwap]:
        """An offer for each earlier swap whose old words are here, as the model wrote them."""
        draft = self._session.draft
        if draft.current.deleted or not self._session.work.offers_own_fixes:
            return []
        if self._swaps is None:
            self._swaps = list(self._earlier_swaps())
        if self._swaps and (not self._found_swaps or self._found_swaps[0] != draft.current.text):
            self._found_swaps = draft.current.text, self._placed(draft, self._swaps)
        return self._found_swaps[1] if self._found_swaps else []

    def _earlier(self, either_pass: bool) -> Iterator[tuple[str, str, tuple[Fix, ...]]]:
        """The texts and fixes of the reviewer's repairs on this clip, the likely latest first."""
        session, draft = self._session, self._session.draft
        by_distance = sorted(draft.changed, key=lambda p: abs(p.start - draft.current.start))
        for piece in by_distance[:MOST_WINDOWS]:
            opened = draft.repair_of(piece)
            if opened and draft.current not in opened.pieces:
                yield opened.before, opened.after, tuple(change.fix for change in opened.fixes)
        tasks = session.work.on_clip(session.task)
        place = tasks.index(session.task)
        for task in reversed(tasks[place + 1 :] + tasks[:place]):
            saved = session.work.saved(task)
            if (either_pass or task.which is session.task.which) and saved.has_verdict:
                for repair in repairs_in(task.caption.originals(task.which), saved):
                    yield repair.before, repair.after, repair.fixes

    def _earlier_repairs(self) -> Iterator[SentenceRepair]:
        for before, after, fixes in self._earlier(either_pass=False):
            yield from sentence_repairs_in(before, after, fixes, self._split)

    def _earlier_swaps(self) -> Iterator[OwnSwap]:
        """The latest swap of each word or phrase. One of "the" for "a" would fit anywhere."""
        seen = set()
        for _, _, fixes in self._earlier(either_pass=True):
            for fix in fixes:
                swap = Replacement.of(fix.before, fix.after)
                if swap and swap.before.casefold() not in seen:
                    seen.add(swap.before.casefold())
                    if topics(swap.before, "") != {Topic.WORDING}:
                        yield OwnSwap(swap, tuple(m for m in fix.modes if m != SEGMENTATION))

    def _placed(self, draft: Draft, swaps: list[OwnSwap]) -> list[OwnSwap]:
        text, repair, found = draft.current.text, draft.repair_of(draft.current), []
        own = [fix.span for fix in repair.fixes if fix.piece == draft.cursor] if repair else []
        for swap in swaps:
            if places := swap.replacement.places(text):
                new_words = Replacement(swap.replacement.after, "")
                within = new_words.places(text) if swap.replacement.places(new_words.before) else ()
                taken = [*own, *within]
                free = (p for p in places if all(p[0] >= end or p[1] <= at for at, end in taken))
                found.append(OwnSwap(swap.replacement, swap.modes, tuple(free)))
        return sorted((swap for swap in found if swap.places), key=lambda swap: swap.places)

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
