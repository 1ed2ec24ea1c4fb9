"""The edit measure on texts of a caption's length, against the textbook table."""

import random

import pytest

from capreview import measure_edit

WORDS = ["a", "the", "man", "dog", "red", "cup", "lifts", "runs", "gate", "and"]


def longest_common_subsequence(before, after):
    row = [0] * (len(after) + 1)
    for word in before:
        above, row = row, [0]
        for place, other in enumerate(after):
            row.append(above[place] + 1 if word == other else max(row[-1], above[place + 1]))
    return row[-1]


def test_the_words_kept_are_the_longest_common_subsequence():
    chance = random.Random(3)
    for _ in range(100):
        before = chance.choices(WORDS, k=chance.randint(1, 150))
        after = list(before)
        for _ in range(chance.randint(1, 12)):
            start = chance.randint(0, len(after))
            added = chance.choices(WORDS, k=chance.randint(0, 8))
            after[start : start + chance.randint(0, 8)] = added
        kept = longest_common_subsequence(before, after)
        found = measure_edit(" ".join(before).capitalize() + ".", ", ".join(after))
        expected = kept, len(before) - kept, len(after) - kept, pytest.approx(kept / len(before))
        assert (found.kept, found.removed, found.inserted, found.retention) == expected


@pytest.mark.parametrize(
    ("removed", "inserted", "severity", "repair"),
    [
        (3, 0, "minor", "cut"),
        (4, 1, "moderate", "cut"),
        (3, 1, "minor", "swap"),
        (1, 3, "minor", "swap"),
        (1, 4, "minor", "add"),
        (9, 9, "moderate", "swap"),
        (10, 10, "critical", "swap"),
    ],
)
def test_each_side_of_the_method_s_thresholds(removed, inserted, severity, repair):
    """Of twenty words, 17 kept is exactly 0.85 and 11 is exactly 0.55."""
    before = [f"old{n}" for n in range(20)]
    after = [*before[removed:], *(f"new{n}" for n in range(inserted))]
    found = measure_edit(" ".join(before), " ".join(after))
    assert (found.severity, found.repair) == (severity, repair)
