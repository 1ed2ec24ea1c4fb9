"""What a clip's corrections show: claims that are false, and things that were missed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from capreview.core.edits.alignment import Span, aligned
from capreview.core.model.caption import Caption, Pass, joined
from capreview.core.model.modes import OMISSION, SEGMENTATION
from capreview.core.model.repairs import Repair, repairs_in, runs_with_modes
from capreview.core.model.review import corrected
from capreview.core.model.standing import SavedReview
from capreview.scoring.recheck.passages import (
    Passages,
    Sentence,
    Stretch,
    script_of,
    sentences_in,
    stretch_of,
)
from capreview.scoring.recheck.terms import DENIED, Term
from capreview.scoring.recheck.vocabulary import (
    ACTION,
    COMMON_PLACES,
    PLACE,
    SIDE,
    THING,
    WordClass,
)

Placed = Sequence[tuple[int, Sentence]]
Changed = list[tuple[Sentence, list[Term]]]


class FactKind(StrEnum):
    """Whether a correction took something out, or put something in."""

    ERROR = "error"
    OMISSION = "omission"


@dataclass(frozen=True, eq=False)
class Source:
    """A pass that people reviewed. One whose review was carried over is no source."""

    caption: Caption
    saved: SavedReview

    @cached_property
    def written(self) -> Passages:
        """The pass's text as the model wrote it."""
        return Passages(self.caption.originals(self.saved.which))

    @cached_property
    def accepted(self) -> Passages:
        """The pass's text as the review leaves it, without the windows that were skipped."""
        originals, review = self.written.windows, self.saved.review
        skipped = {place for doubt in review.unsure for place in doubt.skipped}
        unjudged = [window for place, window in enumerate(originals) if place in skipped]
        return Passages(w for w in corrected(originals, review) if w not in unjudged)


@dataclass(frozen=True, eq=False)
class FixedWords:
    """The words that one fix took out of a sentence, or put into one."""

    kind: FactKind
    source: Source
    stretch: Stretch | None
    modes: tuple[str, ...]
    sentence: Sentence
    """The model's sentence for an error, and the corrected sentence for an omission."""
    terms: tuple[Term, ...]
    others: tuple[Term, ...]
    """The terms on the other side of the fix: for an error, those that replaced it."""
    before: str
    after: str
    """The whole sentences around the fix."""

    @cached_property
    def script(self) -> str:
        return script_of(self.sentence.text)

    @property
    def words(self) -> str:
        """The sentence from the first changed content word to the last."""
        return self.sentence.text[self.terms[0].word.start : self.terms[-1].word.end]


@dataclass(frozen=True, eq=False)
class Fact:
    """One known error or omission, with every correction that shows it."""

    clip: str
    kind: FactKind
    corrections: tuple[FixedWords, ...]


@dataclass(frozen=True)
class _Run:
    old: Span
    new: Span
    modes: tuple[str, ...]


def facts_of(sources: Iterable[Source]) -> list[Fact]:
    """One clip's facts. A word that was mended five times, or in five captions, is one fact."""
    found: dict[object, list[FixedWords]] = defaultdict(list)
    for source in sources:
        for repair in repairs_in(source.written.windows, source.saved.review):
            for each in _corrections(source, repair):
                found[each.kind, _fact_key(each)].append(each)
    return [Fact(own[0].source.caption.clip, own[0].kind, tuple(own)) for own in found.values()]


def _fact_key(correction: FixedWords) -> frozenset[str]:
    """What makes two corrections one fact. Blue said of a van and of a cap are two."""
    terms = correction.terms
    if things := [term.key for term in terms if term.part is THING]:
        return frozenset([*things, *(term.key for term in terms if term.part is ACTION)])
    return frozenset(word for term in terms for word in (term.key, *term.ties))


def _corrections(source: Source, repair: Repair) -> Iterator[FixedWords]:
    if repair.before == repair.after:
        return
    old, new = sentences_in(repair.before), sentences_in(repair.after)
    timed = source.saved.which is Pass.WINDOWS
    was, now = (
        stretch_of(joined(windows)) if timed else None
        for windows in (repair.originals, repair.results)
    )
    for run in _runs(repair, old, new):
        modes = tuple(mode for mode in run.modes if mode != SEGMENTATION)
        if run.modes and not modes:
            continue
        cut, added = _changed(old, run.old), _changed(new, run.new)
        cut = _cut_or_denied(cut, added)
        removed, inserted = ([t for _, terms in side for t in terms] for side in (cut, added))
        if modes != (OMISSION,):
            faults = tuple(mode for mode in modes if mode != OMISSION)
            for sentence, terms in cut:
                if own := _distinctive_terms(terms, inserted):
                    texts = sentence.text, _around(new, run.new)
                    yield FixedWords(
                        FactKind.ERROR, source, was, faults, sentence, own, (*inserted,), *texts
                    )
        is_swap = bool(_distinctive_terms(removed, inserted)) and OMISSION not in modes
        for sentence, terms in () if is_swap else added:
            if own := _distinctive_terms(terms, removed):
                missed = (OMISSION,) if OMISSION in modes else modes
                texts = _around(old, run.old), sentence.text
                yield FixedWords(FactKind.OMISSION, source, now, missed, sentence, own, (), *texts)


def _runs(repair: Repair, old: Placed, new: Placed) -> list[_Run]:
    """The fixes, with those joined that only a word such as "the" keeps apart."""
    places = [d for d in aligned(repair.before, repair.after).differences if d.in_words]
    runs: list[_Run] = []
    for place, fix in zip(places, runs_with_modes(repair), strict=True):
        run = _Run(place.old, place.new, fix.modes)
        if runs and _are_one(runs[-1], run, old, new):
            last = runs.pop()
            run = replace(run, old=(last.old[0], run.old[1]), new=(last.new[0], run.new[1]))
        runs.append(run)
    return runs


def _are_one(last: _Run, run: _Run, old: Placed, new: Placed) -> bool:
    gap = last.old[1], run.old[0]
    if last.modes != run.modes or any(gap[0] < start <= gap[1] for start, _ in old):
        return False
    kept = [term for _, terms in _within(old, gap) for term in terms]
    return not (_distinctive_terms(kept, []) or _is_swap(last, old, new) or _is_swap(run, old, new))


def _is_swap(run: _Run, old: Placed, new: Placed) -> bool:
    """Whether one word was put for another of its kind. "Left to right" turns round as one."""
    was, now = (
        [term.part for _, terms in _within(side, span) for term in terms]
        for side, span in ((old, run.old), (new, run.new))
    )
    return len(was) == 1 and was == now and was != [SIDE]


def _touched(sentences: Placed, span: Span) -> Iterator[tuple[Sentence, int, int]]:
    """Each sentence that a span reaches into, with the span counted from its start."""
    for start, sentence in sentences:
        if span[0] < start + len(sentence.text) and start < span[1]:
            yield sentence, span[0] - start, span[1] - start


def _within(sentences: Placed, span: Span) -> Changed:
    return [
        (sentence, [t for t in sentence.terms if t.word.start < end and start < t.word.end])
        for sentence, start, end in _touched(sentences, span)
    ]


def _changed(sentences: Placed, span: Span) -> Changed:
    """The terms within a span. To cut or add "not" also changes those that it denies."""
    found = _within(sentences, span)
    for (sentence, start, end), (_, terms) in zip(_touched(sentences, span), found, strict=True):
        inside = (word for word in sentence.words if word.start < end and start < word.end)
        if any(word.part in (WordClass.NEGATOR, WordClass.EXCLUDER) for word in inside):
            terms[:] = [t for t in sentence.terms if t in terms or t.key.startswith(DENIED)]
    return found


def _cut_or_denied(cut: Changed, added: Changed) -> Changed:
    """The terms that were cut, and any that the added words deny.

    To add "not" removes no word, and yet shows the claim to be false.
    """
    denied = {term.key for _, terms in added for term in terms}
    return [
        (sentence, [t for t in sentence.terms if t in terms or DENIED + t.key in denied])
        for sentence, terms in cut
    ]


def _distinctive_terms(terms: Sequence[Term], others: Sequence[Term]) -> tuple[Term, ...]:
    """The terms without those that the other side of the fix has too, or that are too slight."""
    has_place = any(other.part in (PLACE, SIDE) for other in others)
    return tuple(
        term
        for term in terms
        if has_place or term.word.stem not in COMMON_PLACES
        if not any(other.key == term.key and other.ties >= term.ties for other in others)
    )


def _around(sentences: Placed, span: Span) -> str:
    """The sentences that a span lies in. Nothing, for an empty one between two."""
    return " ".join(sentence.text for sentence, _, _ in _touched(sentences, span))
