"""How much there is to read in a caption."""

import re

from capreview.core.model.caption import Caption, Pass

_CHARACTER = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
WORDS_A_CHARACTER = 0.6
"""Of Chinese or Japanese, which has no spaces."""


def words_in(text: str) -> float:
    """How much there is to read, in English words."""
    if text.isascii():
        return len(text.split())
    rest, characters = _CHARACTER.subn(" ", text)
    return WORDS_A_CHARACTER * characters + sum(any(map(str.isalnum, w)) for w in rest.split())


def text_of(caption: Caption, which: Pass) -> str:
    """What there is to read in one pass, a window a line."""
    return "\n".join(window.text for window in caption.originals(which))
