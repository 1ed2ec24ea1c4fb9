"""The parts that words play in a sentence, and the lists of words that are known."""

import tomllib
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from capreview.core.disk.folders import shipped


class WordClass(StrEnum):
    """What a word does in its sentence. The first seven carry content."""

    THING = "thing"
    ACTION = "action"
    COLOUR = "colour"
    NUMBER = "number"
    SIDE = "side"
    PLACE = "place"
    """A preposition of place, such as "under"."""
    QUALITY = "quality"
    DETERMINER = "determiner"
    PRONOUN = "pronoun"
    AUXILIARY = "auxiliary"
    LINK = "link"
    JOIN = "join"
    COMMA = "comma"
    BREAK = "break"
    NEGATOR = "negator"
    EXCLUDER = "excluder"
    """Denies only the phrase that follows, as "without" does."""
    FILLER = "filler"


# Asked for several times a word, and Python 3.11 is slow to find a member of an enum.
THING, ACTION, SIDE, PLACE = WordClass.THING, WordClass.ACTION, WordClass.SIDE, WordClass.PLACE
FILLER, PRONOUN, JOIN = WordClass.FILLER, WordClass.PRONOUN, WordClass.JOIN
LINK, DETERMINER = WordClass.LINK, WordClass.DETERMINER
DESCRIBING = frozenset({WordClass.COLOUR, WordClass.NUMBER, WordClass.SIDE, WordClass.QUALITY})
CONTENT = DESCRIBING | {WordClass.THING, WordClass.ACTION, WordClass.PLACE}
COMMON_PLACES = ("on", "in")
"""Words of place that are too common to be a claim, unless another such word replaced them."""
VERBS = frozenset({WordClass.ACTION, WordClass.AUXILIARY})
ENDS_CLAUSE = frozenset({WordClass.BREAK, WordClass.COMMA})


class TaggedWord(NamedTuple):
    """A word or a mark of punctuation, and where it starts and ends in its sentence."""

    text: str
    stem: str
    part: WordClass
    start: int
    end: int


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(shipped("resources/recheck_words.toml").read_text(encoding="utf-8"))


def listing(language: str, name: str) -> str:
    """One of a language's lists, as it is written."""
    return str(_lists()[language].get(name, ""))


@cache
def known(name: str) -> frozenset[str]:
    """The words of one list, in every language."""
    return frozenset(word for language in _lists() for word in listing(language, name).split())


@cache
def parts(language: str) -> dict[str, WordClass]:
    """Each listed word's class. Actions are listed apart, since most can be things too."""
    listed = (part for part in WordClass if part is not WordClass.ACTION)
    return {word: part for part in listed for word in listing(language, part).split()}


@cache
def alike(language: str) -> dict[str, str]:
    """For an irregular form or a close synonym, the word that it counts as."""
    groups = (group.split() for group in _lists()[language]["alike"])
    return {word: group[0] for group in groups for word in group}
