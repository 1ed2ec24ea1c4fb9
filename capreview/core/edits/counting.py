"""How many tokens a text has, found several times sooner than by listing them."""

import re
from itertools import filterfalse
from string import ascii_letters, digits

from capreview.core.edits.tokens import tokens


def _table(stand_ins: dict[str, str]) -> bytes:
    """For `bytes.translate`: each group of characters to its stand-in, and any other to a space."""
    each = {ord(c): ord(stand_in) for group, stand_in in stand_ins.items() for c in group}
    return bytes(each.get(byte, ord(" ")) for byte in range(256))


_KINDS = _table({ascii_letters: "a", digits: "0", "'": "'", ".,:": ".", "%$+<=>^`|~": "%"})
_RUNS = _table({"a0": "a"})
_BETWEEN_LETTERS = re.compile(rb"'(?<=a')(?=a)")
_BETWEEN_DIGITS = re.compile(rb"\.(?<=0\.)(?=0)")
_IDEOGRAPHS = "[\u4e00-\u9fff]+"


def token_count(text: str) -> int:
    """The same number as `len(tokens(text))`."""
    if text.isascii():
        return _in_ascii(text)
    # No token spans a space, so only the words that are not ASCII need the whole rule.
    words = text.split(" ")
    plain, rest = " ".join(filter(str.isascii, words)), " ".join(filterfalse(str.isascii, words))
    # Each ideograph is a token, so one can stand for a run of them.
    short = re.sub(_IDEOGRAPHS, "\u4e00", rest)
    return _in_ascii(plain) + len(rest) - len(short) + len(tokens(short))


def _in_ascii(text: str) -> int:
    """The runs of letters and digits, less the marks that join two runs, plus the symbols."""
    kinds = f" {text}".encode().translate(_KINDS)
    found = kinds.translate(_RUNS).count(b" a")
    if b"'" in kinds:
        found -= len(_BETWEEN_LETTERS.findall(kinds))
    if b"0" in kinds:
        found -= len(_BETWEEN_DIGITS.findall(kinds))
    return found + kinds.count(b"%") if b"%" in kinds else found
