"""A word diff, for the terminal and the report."""

from enum import StrEnum

from msgspec import Struct

from capreview.core.edits.alignment import WordAlignment


class Fate(StrEnum):
    """What an edit did with a run of text."""

    KEPT = "kept"
    REMOVED = "removed"
    INSERTED = "inserted"


class DiffRun(Struct, frozen=True):
    """A run of text that was all kept, all removed or all inserted."""

    fate: Fate
    text: str


def word_diff(before: str, after: str) -> list[DiffRun]:
    """The corrected text, with what was removed set back in just ahead of what replaced it."""
    runs: list[DiffRun] = []
    shown = 0
    for difference in WordAlignment(before, after).differences:
        if difference.in_words:
            start, end = difference.new
            runs += [
                DiffRun(Fate.KEPT, after[shown:start]),
                DiffRun(Fate.REMOVED, before[slice(*difference.old)]),
                DiffRun(Fate.INSERTED, after[start:end]),
            ]
            shown = end
    return [run for run in (*runs, DiffRun(Fate.KEPT, after[shown:])) if run.text]
