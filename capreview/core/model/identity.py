"""Ids made from content, so that two computers name one thing alike."""

import csv
import hashlib
import json
import unicodedata
from collections.abc import Iterable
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


def split_names(typed: str) -> list[str]:
    """Names with commas between. One that holds a comma goes in double quotes, as in CSV."""
    parts = next(csv.reader([" ".join(typed.split())], skipinitialspace=True))
    return [tidy_name(part) for part in parts if part.strip()]


def join_names(names: Iterable[str], between: str = ",") -> str:
    """The names as `split_names` reads them."""
    return between.join(
        '"' + name.replace('"', '""') + '"' if "," in name or name.startswith('"') else name
        for name in names
    )


@lru_cache(maxsize=4096)
def reviewer_key(name: str) -> str:
    """What two spellings of one reviewer's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
