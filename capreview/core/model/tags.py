"""Spellings of a tag's name or level that differ only in letter case or spacing are one."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=4096)
def tag_key(text: str) -> str:
    """What the spellings of one tag's name, or of one level, have in common."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """The commonest spelling under each `tag_key`. In a tie, lower case wins."""
    uses = Counter(texts)
    return {tag_key(text): text for text in sorted(uses, key=lambda text: (uses[text], text))}
