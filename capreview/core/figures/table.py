"""A table of words, for the terminal and HTML alike."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Table:
    """A titled table whose cells are already written out."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    words: bool = False
    """Whether its cells are words, and not figures."""
    key: str = ""
    """What `report --table` calls it."""
