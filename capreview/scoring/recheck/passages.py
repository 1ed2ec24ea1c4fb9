"""Captions as sentences, each read closely only if it has a word that is looked for."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import pairwise

from capreview.core.edits.tokens import lacks_spaces, tokens
from capreview.core.model.caption import Window
from capreview.scoring.recheck import chinese, english
from capreview.scoring.recheck.terms import Term, denials, terms_of
from capreview.scoring.recheck.vocabulary import CONTENT, TaggedWord

Stretch = tuple[int, int]
"""A start and an end in the clip."""
LONGEST_SENTENCE = 1000
"""The most characters in a sentence. Text that never stops is read in pieces of this size."""
_SENTENCE = re.compile(
    rf"\S.{{0,{LONGEST_SENTENCE}}}?(?:[.!?]+[\"'”’)]*(?=\s|$)|[。！？]+[”’）]*|$)"
    rf"|\S.{{0,{LONGEST_SENTENCE}}}",
    re.MULTILINE,
)


class Sentence:
    """One sentence, wherever it stands."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_chinese = not text.isascii() and bool(chinese.HAN.search(text))

    @cached_property
    def words(self) -> list[TaggedWord]:
        return (chinese.tagged if self.is_chinese else english.tagged)(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return {word.stem for word in self.words} if self.is_chinese else english.stems(self.text)

    @property
    def content(self) -> set[str]:
        """The stems of the content words. In another script with no spaces, pairs of letters."""
        if self.is_chinese:
            return {word.stem for word in self.words if word.part in CONTENT}
        if lacks_spaces(self.text):
            return set(map("".join, pairwise(tokens(self.text))))
        return english.content(self.text)

    @cached_property
    def terms(self) -> list[Term]:
        return terms_of(self.words)

    @cached_property
    def _by_key(self) -> dict[str, list[Term]]:
        found: dict[str, list[Term]] = {}
        for term in self.terms:
            found.setdefault(term.key, []).append(term)
        return found

    def uses(self, term: Term) -> Sequence[Term]:
        """Each place where the sentence says, or denies, the same word as this term does."""
        return self._by_key.get(term.key, ())

    def has(self, term: Term) -> bool:
        """Whether the sentence uses the term's word. Most need no close reading to tell."""
        if term.key == term.word.stem and denials().isdisjoint(self.stems):
            return term.key in self.stems
        return bool(self.uses(term))


_sentence = lru_cache(maxsize=2048)(Sentence)
"""Sentences are cached, because a caption and its correction share most of theirs."""


@lru_cache(maxsize=64)  # A text is read as written, as accepted, and as one to be tried.
def sentences_in(text: str) -> Sequence[tuple[int, Sentence]]:
    """A text's sentences, each after the place where it starts."""
    return [(found.start(), _sentence(found[0])) for found in _SENTENCE.finditer(text)]


def script_of(text: str) -> str:
    """The script that most of a text's start is in, as Unicode names it."""
    if text.isascii():
        return "LATIN"
    scripts: Counter[str] = Counter()
    for letter in filter(str.isalpha, text[:200]):
        if unicodedata.east_asian_width(letter) == "W":
            scripts["CJK"] += 3  # One such character says about as much as three letters.
        else:
            scripts[unicodedata.name(letter, "").partition(" ")[0]] += 1
    return max(scripts, key=scripts.__getitem__, default="LATIN")


def stretch_of(window: Window) -> Stretch | None:
    """A window's start and end, or None for an overview, which is about the whole clip."""
    times = window.start, window.end
    return (min(times), max(times)) if any(times) else None


def share_within(inner: Stretch, outer: Stretch) -> float:
    """How much of one stretch lies in another. An instant is in it or not."""
    if inner[0] == inner[1]:
        return float(outer[0] <= inner[0] < outer[1] or inner == outer)
    return max(0, min(inner[1], outer[1]) - max(inner[0], outer[0])) / (inner[1] - inner[0])


class Passages:
    """An overview, some windows or both, in which terms can be looked up."""

    def __init__(self, windows: Iterable[Window]) -> None:
        self.windows = tuple(windows)

    @cached_property
    def sentences(self) -> list[tuple[Stretch | None, Sentence]]:
        return [
            (stretch_of(window), sentence)
            for window in self.windows
            for _, sentence in sentences_in(window.text)
        ]

    @property
    def content(self) -> set[str]:
        """The stems of all the content words."""
        text = " ".join(window.text for window in self.windows)
        if not lacks_spaces(text):
            return english.content(text)
        return set().union(*(sentence.content for _, sentence in self.sentences))

    def having(self, stems: Set[str]) -> list[tuple[Stretch | None, Sentence]]:
        """The sentences with any of these stems, in order."""
        return [each for each in self.sentences if not stems.isdisjoint(each[1].stems)]

    def with_stem(self, stem: str) -> Sequence[tuple[Stretch | None, Sentence]]:
        """The sentences with one stem, in order."""
        return self._by_stem.get(stem, ())

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[Stretch | None, Sentence]]]:
        found = defaultdict(list)
        for each in self.sentences:
            for stem in each[1].stems:
                found[stem].append(each)
        return found
