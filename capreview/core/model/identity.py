"""Ids made from content, so that two computers name one thing alike."""

import hashlib
import json
import unicodedata
from functools import lru_cache

from capreview.core.errors import BadValue

canonical = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False, check_circular=False
).encode


def digest(canonical_json: str) -> str:
    """The id of a text: the first 32 hex digits of its SHA-256."""
    return hashlib.sha256(canonical_json.encode()).hexdigest()[:32]


def tidy_name(name: str) -> str:
    """A reviewer's, model's or tag's name as it is stored and shown."""
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not tidy:
        raise BadValue("the name is empty.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in tidy):
        raise BadValue("the name holds a character that is not text.")
    return tidy


@lru_cache(maxsize=4096)
@lru_cache(maxsize=1024)
def reviewer_key(name: str) -> str:
    """What two spellings of one reviewer's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
