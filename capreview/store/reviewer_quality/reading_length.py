"""How much there is to read in a caption."""

import re

from capreview.core.model.caption import Caption, Pass

_CHARACTERS = "[\u3040-\u30ff\u3400-\u9fff]+"
_WORD = r"[^\W_]\S*"
_SPACES = bytes(ord(" " if chr(byte).isspace() else "a") for byte in range(256))
WORDS_A_CHARACTER = 0.6
"""Of Chinese or Japanese, which has no spaces."""


def words_in(text: str) -> float:
    """How much there is to read, in English words."""
    if text.isascii():
        return f" {text}".encode().translate(_SPACES).count(b" a")  # Twice as quick as splitting.
    rest, runs = re.subn(_CHARACTERS, " ", text)
    characters = len(text) - len(rest) + runs
    return WORDS_A_CHARACTER * characters + len(re.findall(_WORD, rest))


def text_of(caption: Caption, which: Pass) -> str:
    """What there is to read in one pass, a window a line."""
    return "\n".join([window.text for window in caption.originals(which)])
