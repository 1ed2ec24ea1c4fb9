"""Where a replaced word or phrase stands again, with its plurals and capitals."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from capreview.core.edits.alignment import Span
from capreview.core.edits.tokens import token_spans, tokens

MOST_TOKENS = 8
SHORTEST_NOUN = 3
"""The fewest letters in a noun, so that "a" is not taken for the singular of "as"."""


@dataclass(frozen=True)
class Replacement:
    """Some words, and what a reviewer put in their place."""

    before: str
    after: str

    @classmethod
    def of(cls, before: str, after: str) -> "Replacement | None":
        """The replacement of one word or short phrase by another. None for any other edit."""
        old, new = token_spans(before), token_spans(after)
        if not (old and new) or len(old) > MOST_TOKENS or tokens(before) == tokens(after):
            return None
        return cls(before[old[0][0] : old[-1][1]], after[new[0][0] : new[-1][1]])

    def places(self, text: str) -> tuple[Span, ...]:
        """Where a form of the old words stands in a text, as whole words."""
        return _places(self.before, text)

    def for_form(self, found: str) -> str:
        """The new words, in the number and the capitals of a place that was found."""
        words = self._forms.get(" ".join(found.casefold().split()), self.after)
        if found.isupper() and len(found) > 1:
            return words.upper()
        if self.before.isupper() and len(self.before) > 1:
            words = words.lower()
        if found[0].isupper():
            return words[0].upper() + words[1:]
        return words[0].lower() + words[1:] if self.before[0].isupper() else words

    @cached_property
    def _forms(self) -> dict[str, str]:
        """What stands for the old words in their other number."""
        other, is_plural = _other_number(self.before)
        new_other, new_is_plural = _other_number(self.after)
        return (
            {other.casefold(): new_other}
            if other and new_other and is_plural == new_is_plural
            else {}
        )


def _other_number(words: str) -> tuple[str, bool]:
    """A phrase's English plural or singular ("" if none), and whether the phrase is plural."""
    from inflection import pluralize, singularize

    head, space, last = words.rpartition(" ")
    if not (last.isascii() and last.isalpha()) or len(last) < SHORTEST_NOUN:
        return "", False
    one = singularize(last)
    if one.endswith("fe") and not one.endswith("ife"):  # The library makes "glofe" of "gloves".
        one = last[:-1]
    if one != last:
        return (head + space + one if len(one) >= SHORTEST_NOUN else ""), True
    many = pluralize(last)
    return (head + space + many if many != last and singularize(many) == last else ""), False


@lru_cache(maxsize=16)
def _pattern(words: str) -> re.Pattern[str]:
    forms = sorted(filter(None, {words, _other_number(words)[0]}), key=len, reverse=True)
    either = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
    return re.compile(either, re.IGNORECASE)


@lru_cache(maxsize=64)
def _places(words: str, text: str) -> tuple[Span, ...]:
    found = [match.span() for match in _pattern(words).finditer(text)]
    return tuple(
        [(a, b) for a, b in found if _parts(text[a - 1 : a + 1]) and _parts(text[b - 1 : b + 1])]
    )


def is_word_edge(text: str, position: int) -> bool:
    """Whether this place is outside any word. In Chinese, every place is."""
    return not 0 < position < len(text) or _parts(text[position - 1 : position + 1])


@lru_cache(maxsize=1024)
def _parts(pair: str) -> bool:
    return token_spans(pair) != [(0, 2)]


def whole_words(text: str, span: Span) -> Span:
    """A span widened to the edges of the words that it cuts."""
    start, end = span
    while not is_word_edge(text, start):
        start -= 1
    while not is_word_edge(text, end):
        end += 1
    return start, end
