"""Text as the tokens that retention counts.

A run of letters, marks and digits is one token, and so is `%` or any Unicode symbol. In Han, kana,
Thai, Lao, Khmer and Myanmar, each letter or digit is one, with its marks.
"""

import re
import unicodedata
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

_UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    r"&&[\p{L}\p{N}]]"
)
_RUN = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+"
_JOINER = r"(?:'(?<=\p{L}\p{M}*')(?=\p{L})|(?<=\p{N})[.,:](?=\p{N}))"
_VARIATION_SELECTOR = re.compile("[\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")

# The same rule for plain ASCII. It is several times faster, and a merge measures every repair.
_ASCII_TOKEN = re.compile(
    r"[a-z0-9]+(?:(?:'(?<=[a-z]')(?=[a-z])|[.,:](?<=[0-9].)(?=[0-9]))[a-z0-9]+)*|[%$+<=>^`|~]"
)
# Faster again, where letters alone make the tokens. `!` stands for whatever needs the rule.
_LETTERS = "".join(
    c.lower() if c.isalpha() else "!" if c == "'" or _ASCII_TOKEN.match(c) else " "
    for c in map(chr, range(128))
).encode() + bytes(128)


@cache
def token_pattern() -> "regex.Pattern[str]":
    """Matches each token of a text that has been through `folded`."""
    import regex  # Slow to load, and plain ASCII never needs it.

    return regex.compile(rf"{_UNSPACED}\p{{M}}*|{_RUN}(?:{_JOINER}{_RUN})*|[%\p{{S}}]", regex.V1)


def lacks_spaces(text: str) -> bool:
    """Whether any of the text is in a script that puts no spaces between its words."""
    if text.isascii():
        return False
    import regex

    return regex.search(_UNSPACED, text, regex.V1) is not None


def folded(text: str) -> str:
    """The text without the differences of case and Unicode form that do not count as edits."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return _VARIATION_SELECTOR.sub("", text)


def tokens(text: str) -> list[str]:
    """The text's tokens in order, folded for comparison."""
    if text.isascii():
        words = text.encode().translate(_LETTERS).decode()
        return _ASCII_TOKEN.findall(text.lower()) if "!" in words else words.split()
    # No token spans a space, so only the words that are not ASCII need the whole rule.
    found: list[str] = []
    for is_plain, own in groupby(text.split(" "), str.isascii):
        stretch = " ".join(own)
        found += tokens(stretch) if is_plain else token_pattern().findall(folded(stretch))
    return found


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each token stands in the text as written, which folding may make longer."""
    if text.isascii():
        return [match.span() for match in _ASCII_TOKEN.finditer(text.lower())]
    import regex

    plain = folded(text)
    origin = [c.span() for c in regex.finditer(r"\X", text) for _ in folded(c.group())]
    # Folding can join two clusters, and a span is then only near its token.
    origin += [(len(text), len(text))] * (len(plain) - len(origin))
    found = token_pattern().finditer(plain)
    return [(origin[match.start()][0], origin[match.end() - 1][1]) for match in found]


def is_edit(before: str, after: str) -> bool:
    """Whether anything but white space changed. Two encodings of one accent are one text."""
    return before != after and _words(before) != _words(after)


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()
