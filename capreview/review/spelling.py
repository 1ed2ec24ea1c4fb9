"""Spell-checking the words that a reviewer adds, offline."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING

from capreview.core.edits.alignment import Span

if TYPE_CHECKING:
    from spellchecker import SpellChecker

LEAST_KNOWN = 0.7
"""A caption with a smaller share of its words in a dictionary is in some other language."""
WORDS_TO_TELL_BY = 60
LONGEST_WORD = 30
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{2,}(?:['’][^\W\d_]+)?(?!\w)")
_LANGUAGES = {"LATIN": "en", "CYRILLIC": "ru"}
_BRITISH = (
    ("our", "or"),
    ("(?<=[bt])re(?=s?$)", "er"),
    ("(?<=[iy])s(?=e|ing|ation)", "z"),
    ("ll(?=ed|ing|er)", "l"),
)


@cache
def _dictionary(language: str) -> "Future[SpellChecker | None]":
    def load() -> "SpellChecker | None":
        from spellchecker import SpellChecker

        return SpellChecker(language, distance=1) if language in SpellChecker.languages() else None

    pool = ThreadPoolExecutor(1)
    loading = pool.submit(load)
    pool.shutdown(wait=False)
    return loading


class Spelling:
    """A checker for English and the computer's language. Dictionaries load in the background."""

    def __init__(self, language: str) -> None:
        self._loading = [_dictionary(each) for each in dict.fromkeys((language, "en"))]

    @property
    def ready(self) -> bool:
        return all(each.done() for each in self._loading)

    def mistakes(self, original: str, added: Iterable[str]) -> dict[str, str]:
        """The added words that are in neither the dictionary nor the model's text, with guesses."""
        words = (word for word, _ in words_in(original[: 10 * WORDS_TO_TELL_BY]))
        sample = [word for word in words if word == word.lower()]  # No names, in any script.
        for dictionary in filter(None, (each.result() for each in self._loading)):
            if sum(_knows(dictionary, word) for word in sample) >= LEAST_KNOWN * len(sample):
                unknown = (
                    w for text in added for w, _ in words_in(text) if not _knows(dictionary, w)
                )
                own = original.casefold()
                return {
                    word: (dictionary.correction(word) or "") if len(word) <= LONGEST_WORD else ""
                    for word in unknown
                    if not re.search(rf"\b{re.escape(word.casefold())}\b", own)
                }
        return {}


def script_of(letter: str) -> str:
    """The first word of a letter's Unicode name, such as LATIN or GREEK."""
    return unicodedata.name(letter, "").partition(" ")[0]


def is_rest_of_a_word(start: str, rest: str, odds: int = 1) -> bool | None:
    """Whether these letters are likelier after `start` than as a word of their own.

    `odds` weighs the first reading. None if the dictionary for their script has neither reading,
    or there is no such dictionary. It waits for the dictionary to load.
    """
    language = _LANGUAGES.get(script_of(start[0]))
    words = _dictionary(language).result() if language else None
    whole, alone = (words[(start + rest).lower()], words[rest]) if words else (0, 0)
    return odds * whole > alone if whole or alone else None


def words_in(text: str) -> Iterator[tuple[str, Span]]:
    """The words that can be spelt wrongly: no number, sign in capitals or lone letter."""
    found = ((match.group(), match.span()) for match in _WORD.finditer(text))
    return (each for each in found if not each[0].isupper())


def _knows(dictionary: "SpellChecker", word: str) -> bool:
    """Whether the dictionary has a word. A British word is looked up as Americans spell it."""
    word = word.casefold().replace("’", "'").removesuffix("'s")
    return word in dictionary or any(re.sub(*rule, word) in dictionary for rule in _BRITISH)
