"""Looking for a fact's words in a caption, with no model.

A correction leaves clues: its changed words, less what the clip's accepted text supports.

A word that is supported only outside the corrected window is looked for only in windows that lie
mostly inside it. An action or a side is not looked for in other windows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from capreview.scoring.recheck.facts import FactKind, FixedWords, Source
from capreview.scoring.recheck.passages import Passages, Sentence, Stretch, share_within
from capreview.scoring.recheck.terms import DENIED, SOMEONE, SOMETHING, Term, cues_for, stems_of
from capreview.scoring.recheck.vocabulary import ACTION, PLACE, SIDE, THING, WordClass

LONGEST_SWAP = 3
"""The most content words in a swap. A longer fix is a new claim, not one detail put for another."""
_WHERE = (SIDE, PLACE)
_MOMENTARY = (ACTION, *_WHERE)
"""Word classes whose claims may be false of one window and true of the next."""


@dataclass(frozen=True, eq=False)
class Clue:
    """One changed word, and what a sentence must say it of."""

    term: Term
    ties: frozenset[str]
    """The stems of which a sentence must tie one to the word. With none, the word is enough."""
    is_new: bool
    """Whether the text that it was checked against never has the word."""
    decides: bool = False

    def may_be_in(self, sentence: Sentence) -> bool:
        """Whether the sentence has the clue's stems, which is quicker to tell than `is_in`."""
        return self.term.word.stem in sentence.stems and (
            self.is_new or not self.ties or not self._cues.isdisjoint(sentence.stems)
        )

    def is_in(self, sentence: Sentence) -> bool:
        """Whether the sentence says the clue's word of the same thing."""
        return any(map(self._fits, sentence.uses(self.term)))

    @cached_property
    def _cues(self) -> frozenset[str]:
        return cues_for(self.ties)

    def _fits(self, other: Term) -> bool:
        if not self.ties or not self.ties.isdisjoint(other.ties):
            return True
        if self.term.part is THING:  # "Glass bottles" are "bottles made of glass".
            return self.is_new and self.term.head is not None and other.head is None
        return self.is_new and SOMETHING in other.ties | self.ties


@dataclass(frozen=True, slots=True)
class Probe:
    """A correction's clues, which hold in the whole clip or only in its own window."""

    correction: FixedWords
    clues: tuple[Clue, ...]
    only_there: bool

    def find(self, caption: Passages) -> tuple[Stretch | None, Sentence] | None:
        """The first sentence that has the fact, with its window."""
        for stretch, sentence in caption.having({clue.term.word.stem for clue in self.clues}):
            if self._is_in(sentence) and self._reaches(stretch):
                return stretch, sentence
        return None

    def _reaches(self, stretch: Stretch | None) -> bool:
        own = self.correction.stretch
        if own is None:
            return True
        if self.only_there:
            return stretch is not None and share_within(stretch, own) > 0.5
        if stretch is None or any(clue.term.part not in _MOMENTARY for clue in self.clues):
            return True
        return max(share_within(stretch, own), share_within(own, stretch)) >= 0.5

    def _is_in(self, sentence: Sentence) -> bool:
        found = [clue for clue in self.clues if clue.may_be_in(sentence)]
        if not self._are_enough(found):
            return False
        found = [clue for clue in found if clue.is_in(sentence)]
        return self._are_enough(found) and not self._is_denied(sentence, found)

    def _are_enough(self, found: list[Clue]) -> bool:
        if not found:
            return False
        deciding = [clue for clue in self.clues if clue.decides]
        has_half = 2 * len(found) >= len(self.clues)
        if any(clue.decides for clue in found):
            return has_half or self.correction.kind is FactKind.ERROR
        if deciding:
            has_the_rest = len(found) == len(self.clues) - len(deciding)
            return has_the_rest and sum(not clue.term.is_backdrop for clue in found) > 1
        main = [c for c in self.clues if c.term.part in (THING, ACTION)]
        main = [clue for clue in main if not clue.term.is_backdrop] or main
        return has_half and (not main or any(clue in main for clue in found))

    def _is_denied(self, sentence: Sentence, found: list[Clue]) -> bool:
        """Whether the sentence has the thing but denies its action: "the tiger does not leap"."""
        denials = {DENIED + t.key for t in self.correction.terms if t.part is ACTION}
        keys = {clue.term.key for clue in found}
        return any(t.key in keys and not denials.isdisjoint(t.ties) for t in sentence.terms)


def probes_for(
    correction: FixedWords, sources: Sequence[Source], timed: bool = True
) -> list[Probe]:
    """The ways to look for a fix's words; none if words cannot tell the fact from accepted text.

    An error is set against all that was accepted in `sources`, and an omission against what its
    own caption had said already. Unless the text to be tried is `timed`, one probe is enough.
    """
    is_error = correction.kind is FactKind.ERROR
    texts = [source.accepted for source in sources] if is_error else [correction.source.written]
    places = {
        term: list(chain.from_iterable([text.with_stem(term.word.stem) for text in texts]))
        for term in correction.terms
    }
    probes = []
    for only_there in (False, True) if correction.stretch and any(places.values()) else (False,):
        found = (_clue(term, correction, own, only_there) for term, own in places.items())
        if clues := _weighed_clues([clue for clue in found if clue], correction):
            probes.append(Probe(correction, tuple(clues), only_there))
            if not timed:
                break
    return probes


def _clue(
    term: Term,
    correction: FixedWords,
    anywhere: Sequence[tuple[Stretch | None, Sentence]],
    only_there: bool,
) -> Clue | None:
    """What to look for of one changed word, or None if accepted text supports the word.

    `anywhere` has the sentences with the term's stem that might support it.
    """
    own = correction.stretch
    sentences = [
        sentence
        for stretch, sentence in anywhere
        if not only_there or (stretch and own and share_within(stretch, own) > 0.5)
    ]
    is_used = any(sentence.has(term) for sentence in sentences)
    swapped = [other for other in correction.others if _same_kind(other, term)]
    if term.part is THING and not is_used:
        if term.head and term.head not in correction.terms:
            return Clue(term, frozenset([term.head.word.stem]), True)
        # To cut "the cyclist waves" or "a man waves" is not to say that nobody is there.
        may_be_there = term.word.stem in stems_of("broad") or (anywhere and term.is_definite)
        if swapped or not may_be_there:
            return Clue(term, frozenset(), True)
        if term.ties:
            return Clue(term, frozenset(term.ties), False)
    elif term.part is THING and not _stands_alone(correction):
        return None  # It only lends context to what was cut or added.
    ties = set(term.ties)
    if term.part in (WordClass.COLOUR, WordClass.NUMBER) and len(swapped) == 1:
        ties |= swapped[0].ties  # "Three jars" became "four bottles", so "three bottles" is false.
    if not is_used:
        return Clue(term, frozenset(ties), True)
    cues, needed = cues_for(ties), term.ties - {SOMEONE, SOMETHING}
    for sentence in sentences:
        for other in () if cues.isdisjoint(sentence.stems) else sentence.uses(term):
            ties -= other.ties
            if not ties or (needed and needed <= other.ties):
                return None
    return Clue(term, frozenset(ties), False) if ties else None


def _same_kind(one: Term, other: Term) -> bool:
    return one.part is other.part or (one.part in _WHERE and other.part in _WHERE)


def _weighed_clues(clues: list[Clue], correction: FixedWords) -> list[Clue]:
    """The clues without those that only lend context, marking any that is enough alone."""
    is_short = len(correction.terms) <= LONGEST_SWAP

    def is_swapped(clue: Clue) -> bool:
        return is_short and any(_same_kind(clue.term, other) for other in correction.others)

    def is_context(clue: Clue) -> bool:
        if clue.term.part in _WHERE:
            return not is_swapped(clue)
        return clue.term.part is THING and not clue.is_new

    if not (telling := [clue for clue in clues if not is_context(clue)]):
        return clues if _stands_alone(correction) else []
    subject = _subject(correction.terms)
    return [
        replace(clue, decides=True)
        if (clue.term is subject and not clue.ties)
        or (is_swapped(clue) and clue.term.part in (WordClass.COLOUR, WordClass.NUMBER, *_WHERE))
        else clue
        for clue in telling
    ]


def _stands_alone(correction: FixedWords) -> bool:
    """Whether a known thing or a place can be all that was wrong: it was swapped, or is all."""
    parts = {term.part for term in correction.terms}
    return bool(correction.others) or parts <= {THING, *_WHERE}


def _subject(terms: Sequence[Term]) -> Term | None:
    """The first thing that the changed words name, unless it is only the backdrop of an action."""
    for place, term in enumerate(terms):
        if term.part is THING and term.head not in terms:
            acted = any(earlier.part is ACTION for earlier in terms[:place])
            return None if acted and term.is_backdrop else term
    return None
