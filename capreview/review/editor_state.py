"""Where a reviewer is in the text, and which fix their next digit gives a mode to."""

import time
from collections.abc import Callable
from itertools import accumulate

from capreview.core.edits.alignment import Span, changed_stretch
from capreview.core.errors import BadValue
from capreview.core.model.caption import PassKey
from capreview.core.model.drafts import editing, fixing
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.drafts.editing import SaveBlocker
from capreview.core.model.drafts.open_repair import TIMES, OpenRepair
from capreview.core.model.modes import SEGMENTATION, Mode
from capreview.review.own_fixes import OwnFix, OwnFixes, OwnSwap
from capreview.review.own_sentences import OwnSentences
from capreview.review.prompts import Prompts
from capreview.review.repeating import Repeats, Typing
from capreview.review.session import ReviewSession
from capreview.review.spelling import words_in

SECONDS_TO_READ = 0.3
"""An Enter this soon after a stop appears was meant for the previous stop."""


class EditorState:
    """The caret, the selected sentence and the fixes that a digit would mark."""

    def __init__(self, session: ReviewSession, sentences_of: Callable[[str], list[Span]]) -> None:
        """Make this before any other listener of the session, which may read it when called."""
        self.session, self._sentences_of = session, sentences_of
        self._carets: dict[tuple[PassKey, int], int] = {}
        self._stop: tuple[object, ...] = ()
        self._text = ""
        self._typing: Typing | None = None
        self._unbroken: Typing | None = None
        """What has been typed since the caret was last moved away."""
        self._typed_to = 0
        self._repeats: tuple[tuple[Draft, int], Repeats | None] | None = None
        self._own_fixes = OwnFixes(session, sentences_of)
        self.own_sentences = OwnSentences(session, sentences_of)
        self.shows_final = False
        """Whether the text is shown as it would be saved, without its marks."""
        self.sentence: Span | None = None
        self.asked: SaveBlocker | None = None
        self.explained: Mode | None = None
        self.parts: tuple[int, ...] = ()
        """The parts of the repair that the next digit marks, outside the editor."""
        self.choosing = self.held = False
        """Whether the desk has stopped for modes, and whether Tab holds the digits on one fix."""
        self.last_mode: str | None = None
        """The mode of the last digit, which is suggested for the fixes that still lack a mode."""
        self.just_cut = False
        self.prompts = Prompts(session, self._edit_keeping_choice)
        self._counted: dict[str, int] = {}
        self._just_typed = False
        self._choice = session.draft
        """The last draft that came of a digit, after which further digits mark the same parts."""
        self._follow()
        session.listeners.append(self._follow)

    @property
    def draft(self) -> Draft:
        return self.session.draft

    @property
    def repair(self) -> OpenRepair | None:
        return self.draft.repair_of(self.draft.current)

    @property
    def narrowed(self) -> bool:
        """Whether the repair has several parts, and one is picked out for the next digit."""
        return self.choosing and self.repair is not None and len(self.repair.parts) > 1

    @property
    def caret(self) -> int | None:
        """Where the caret was left in the current piece, or None if it has not been there."""
        return self._carets.get((self.session.task.key, self.draft.cursor))

    def put_caret(self, position: int) -> None:
        self._carets[self.session.task.key, self.draft.cursor] = position

    @property
    def too_soon(self) -> bool:
        """Whether this stop has only just appeared, and nothing has been done at it."""
        return time.monotonic() - self._appeared < SECONDS_TO_READ and self.draft is self._untouched

    def appear(self) -> None:
        """Note that the current stop has just come into view."""
        self._appeared, self._untouched = time.monotonic(), self.draft

    # The text

    def begin_typing(self) -> int:
        """Get ready to type. Returns where the caret goes: after the sentence, or where it was."""
        caret = self.sentence[1] if self.sentence else self.caret
        self.leave()
        return len(self._text) if caret is None else min(caret, len(self._text))

    def type(self, span: Span, words: str) -> None:
        if self._unbroken is None or not span[0] <= self._typed_to <= span[1]:
            self._unbroken, self.session.draft = None, fixing.settled(self.draft)
        self._unbroken = Typing.after(self._unbroken, self._text, span, words)
        self._typed_to = span[0] + len(words)
        self._typing = Typing.after(self._typing, self._text, span, words)
        self._forget_choosing()
        self._text, self._just_typed = self._typing.text, True
        self.put_caret(self._typed_to)
        self.session.type(span, words)

    def move_sentence(self, way: int) -> None:
        """Select the next or previous sentence, going on into the next window that has one."""
        draft, caret = self.draft, self.caret
        here = self.sentence or (None if caret is None else (caret, caret))
        self._forget_choosing()
        for piece in draft.stops[draft.place :: way]:
            found = [] if piece.deleted else self._sentences_of(piece.text)
            if piece.id == draft.cursor and here:
                found = [s for s in found if (s[1] > here[1] if way > 0 else s[0] < here[0])]
            if found:
                if piece.id != draft.cursor:
                    self.session.select(piece.id)
                self.sentence = found[0 if way > 0 else -1]
                return
        if found := self._sentences_of(self._text):
            self.sentence = self.sentence or found[0 if way > 0 else -1]

    def sentence_at(self, position: int) -> Span | None:
        """The sentence that holds a place in the current piece, or else the next."""
        return next((span for span in self._sentences_of(self._text) if span[1] > position), None)

    def select_sentence_at(self, position: int) -> None:
        self.sentence = self.sentence_at(position)

    def cut_sentence(self) -> None:
        assert self.sentence is not None
        draft, place = fixing.cut(self.draft, self.sentence)
        self._made(draft, place)
        self.just_cut = True

    @property
    def repeats(self) -> Repeats | None:
        """The offer to change the word at the caret elsewhere too."""
        if (caret := self.caret) is None or self.choosing or self.sentence:
            return None
        if self._repeats is None or self._repeats[0] != (self.draft, caret):
            offer = Repeats.at(self.draft, caret, self._typing, self._counted)
            self._repeats = (self.draft, caret), offer
        return self._repeats[1]

    def change_all(self) -> None:
        if (repeats := self.repeats) is None or (caret := self.caret) is None:
            raise BadValue("Replace a word first. This changes it wherever else it stands.")
        draft = repeats.applied()
        self._text = draft.current.text
        self.put_caret(caret + repeats.shift(caret))
        self.session.edit(draft)

    @property
    def own_fixes(self) -> list[OwnFix]:
        """The reviewer's earlier fixes of whole sentences that fit this piece."""
        return self._own_fixes.offers()

    @property
    def own_offer(self) -> OwnFix | OwnSwap | None:
        """What `fix_again` would do. In a selected sentence, a swap is made there alone."""
        if self.prompts.kind or self.choosing:
            return None
        if self.sentence and (offer := self.offer_in(self.sentence)):
            return offer
        offers: list[OwnFix | OwnSwap] = [*(self.own_fixes or self._own_fixes.swaps())]
        return offers[0] if offers else None

    def offer_in(self, sentence: Span) -> OwnFix | OwnSwap | None:
        """The reviewer's earlier fix of this sentence, or else an earlier swap that fits in it."""
        for offer in self._own_fixes.offers():
            if offer.span[0] == sentence[0]:
                return offer
        for swap in self._own_fixes.swaps():
            if places := tuple(p for p in swap.places if sentence[0] <= p[0] < sentence[1]):
                return OwnSwap(swap.replacement, swap.modes, places)
        return None

    def fix_again(self) -> None:
        offer = self.own_offer
        if offer is None:
            raise BadValue("Nothing here is what you have mended before on this clip.")
        if isinstance(offer, OwnFix):
            self._made(*fixing.repaired_again(self.draft, offer.span, offer.earlier))
            return
        places = [(p, offer.replacement.for_form(self._text[slice(*p)])) for p in offer.places]
        (start, _), words = places[0]
        self._made(fixing.swapped_again(self.draft, places, offer.modes), start + len(words))
        if repair := self.repair:
            ends = accumulate(len(words) - (span[1] - span[0]) for span, words in places)
            spans = [
                (span[1] + by - 1, span[1] + by - 1)
                for (span, _), by in zip(places, ends, strict=True)
            ]
            made = {part for span in spans for part in repair.fixes_at(self.draft.cursor, span)}
            self.parts = tuple(sorted(made))

    def respell(self, wrong: str, right: str) -> None:
        """Mend a misspelt word among those that the reviewer has added to the current piece."""
        fixes = self.repair.fixes if self.repair else ()
        for fix in (each for each in fixes if each.piece == self.draft.cursor):
            for word, (start, end) in words_in(self._text[slice(*fix.span)]):
                if word == wrong:
                    span = fix.span[0] + start, fix.span[0] + end
                    self.session.edit(
                        self.draft.with_changed(self.draft.current.spliced(span, right))
                    )
                    return

    def take_back(self, part: int) -> None:
        """Undo one part of the current repair, and leave the others."""
        self.session.edit(fixing.taken_back(self.draft, part))

    # Modes

    def set_mode(self, mode: Mode, part: int, as_well: bool) -> None:
        """Give one part this mode alone; or `as_well`, switch it and keep the part's others."""
        draft, repair, was_asking = self.draft, self.repair, self.asked is SaveBlocker.MODE
        assert repair is not None
        if as_well:
            draft = draft.with_changed(*repair.with_modes({part: repair.modes_of(part)}))
            self.session.edit(fixing.toggled(draft, mode.id, (part,)))
        else:
            self.session.edit(fixing.with_only(draft, mode.id, part))
        if was_asking and self.repair and self.repair.lacking:
            self.ask(SaveBlocker.MODE)
        self.explained = mode

    def marked_by_a_digit(self, typing: bool) -> tuple[int, ...]:
        """The parts that a digit would mark: the fix being typed, or else the next with no mode."""
        repair, cursor = self.repair, self.draft.cursor
        if repair is None or (self.parts and not typing):
            return self.parts if repair else ()
        if self.sentence and (own := self._fixes_in_sentence(repair, self.sentence)):
            return (next((part for part in own if part in repair.lacking), own[0]),)
        if repair.lacking and not typing:
            return repair.lacking[:1]
        typed = self._unbroken if typing and self.caret == self._typed_to else None
        if typed and typed.text == self._text and (own := repair.fixes_at(cursor, typed.span)):
            return own
        caret = self.sentence[0] if self.sentence else self.caret
        nearest = None if caret is None else repair.nearest_fix(cursor, caret)
        return repair.parts if nearest is None else (nearest,)

    def toggle(self, mode: Mode, typing: bool) -> None:
        """Mark a fix, and outside the editor go on to the next that waits for a mode.

        Straight after typing it takes no mode off: the words may have joined a fix with it.
        """
        parts, repair, draft = self.marked_by_a_digit(typing), self.repair, self.draft
        has_it = repair and parts and all(mode.id in repair.chosen_for(part) for part in parts)
        if not (has_it and self._just_typed):
            draft = fixing.toggled(draft, mode.id, parts, alone=self.held)
        self._just_typed = False
        self.explained, self.parts = mode, () if typing else parts
        if not (typing or self.held) and (repair := draft.repair_of(draft.current)):
            waiting = repair.lacking
            if waiting and not {*waiting} & {*parts}:
                self.parts = (next((n for n in waiting if n > parts[0]), waiting[0]),)
                self.asked, self.choosing, self.sentence = SaveBlocker.MODE, True, None
        self.last_mode = None if has_it or self.held or mode.id == SEGMENTATION else mode.id
        self._edit_keeping_choice(draft)

    def narrow(self, way: int) -> None:
        """Hold the digits on one fix. Each further call moves to the next fix or the previous."""
        assert self.repair is not None
        every = self.repair.parts
        if self.held or way < 0:
            self.parts = (every[(every.index(self.parts[0]) + way) % len(every)],)
        self.held, self.last_mode = True, None

    def suggestions(self, among: tuple[int, ...] | None = None) -> set[str | None]:
        """The modes that Enter would give the waiting parts, with None for a part with none.

        With `among`, only those parts count.
        """
        repair = self.repair
        if repair is None or self.asked is not SaveBlocker.MODE:
            return set()
        waiting = (part for part in repair.lacking if among is None or part in among)
        return {repair.suggestion(part) or self.last_mode for part in waiting}

    def take_suggestions(self) -> None:
        """Give the waiting parts their suggested modes, if the suggestions have been shown."""
        if self.asked is SaveBlocker.MODE:
            self.session.edit(fixing.with_suggestions(self.draft, self.last_mode))

    def ask(self, blocker: SaveBlocker) -> None:
        self._forget_choosing()
        self.asked, self.sentence, self.shows_final = blocker, None, False
        if blocker is SaveBlocker.MODE and self.repair:
            self.choosing, self.parts = True, self.repair.lacking[:1]

    # For the prompts

    @property
    def position(self) -> int:
        """Where a search starts: at the selected sentence, or else at the caret."""
        return self.sentence[0] if self.sentence else self.caret or 0

    @property
    def selected_words(self) -> str:
        """The selected sentence, or the fix that is being marked or is at the caret; or nothing."""
        repair, caret = self.repair, self.caret
        if self.sentence:
            return self._text[slice(*self.sentence)]
        if repair and self.narrowed and self.parts[0] != TIMES:
            return repair.fixes[self.parts[0]].wording
        if repair and caret is not None and not self.choosing:
            at = [f for f in repair.fixes if f.piece == self.draft.cursor and not f.distance(caret)]
            return at[0].wording if at else ""
        return ""

    def leave(self) -> None:
        """Drop the selection and any prompt."""
        self.sentence = None
        self.prompts.close()
        self.choosing, self.held, self.parts, self.just_cut = False, False, (), False
        self._unbroken = None

    def _edit_keeping_choice(self, draft: Draft) -> None:
        """Make an edit after which a digit still marks the same parts."""
        self._choice = draft
        self.session.edit(draft)

    def _made(self, draft: Draft, place: int) -> None:
        """Apply a one-key fix that ends at `place`, and aim the next digit at that fix."""
        self.session.edit(draft)
        self.put_caret(place)
        if (repair := self.repair) and (
            part := repair.nearest_fix(draft.cursor, place)
        ) is not None:
            self.parts, self._choice = (part,), self.draft

    def _fixes_in_sentence(self, repair: OpenRepair, sentence: Span) -> tuple[int, ...]:
        return repair.fixes_at(self.draft.cursor, (sentence[0] + 1, sentence[1] - 1))

    def _forget_choosing(self) -> None:
        self.asked, self.explained, self._just_typed = None, None, False
        self.choosing, self.held, self.parts = False, False, ()
        self.last_mode, self.just_cut = None, False

    def _follow(self) -> None:
        """Let go of whatever the session's last change has made stale."""
        session, draft = self.session, self.draft
        stop = session.task, draft.cursor, session.finished, session.answer is None
        if stop != self._stop:
            self._stop, self._text, self._typing = stop, draft.current.text, None
            self._choice, self._counted = draft, {}
            self._own_fixes.forget()
            self._forget_choosing()
            self.leave()
            self.appear()
        elif not session.typed:
            if draft is not self._choice:
                self._forget_choosing()
            if draft.current.text != self._text:
                if self.caret is not None:
                    self.put_caret(_after_change(self._text, draft.current.text, self.caret))
                self._text, self.sentence, self._unbroken = draft.current.text, None, None
        if self.asked and self.asked is not editing.blocker_of(draft, draft.current):
            self.asked = None


def _after_change(old: str, new: str, caret: int) -> int:
    """Where the caret goes after a change: the end of what changed, nearest the old caret."""
    _, old_end, new_end = changed_stretch(old, new)
    if caret <= old_end and new.endswith(old[caret:]):
        return len(new) - len(old[caret:])
    return new_end
