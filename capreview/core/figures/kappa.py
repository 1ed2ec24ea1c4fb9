"""Cohen's κ: how much more often two raters agree than chance would have them."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from capreview.core.figures.bootstrap import Floats

Answer = TypeVar("Answer")


def cohens_kappa(pairs: Sequence[tuple[Answer, Answer]], answers: Sequence[Answer]) -> float | None:
    """κ of two raters who chose among `answers`. None where every answer given is alike."""
    if len({answer for pair in pairs for answer in pair}) < 2:
        return None
    return float(kappa_of_sums(kappa_counts(pairs, answers).sum(axis=0)))


def kappa_counts(pairs: Sequence[tuple[Answer, Answer]], answers: Sequence[Answer]) -> Floats:
    """A row for each pair, whose column sums give κ, so that a bootstrap can reweigh them."""
    all_but_last = answers[:-1]
    rows = [
        [True, a == b] + [a == each for each in all_but_last] + [b == each for each in all_but_last]
        for a, b in pairs
    ]
    return np.array(rows, np.float64)


def kappa_of_sums(sums: Floats) -> Floats:
    """κ from the column sums of `kappa_counts`."""
    same = sums[1] / sums[0]
    first, second = np.split(sums[2:] / sums[0], 2)
    on_last_answer = (1 - first.sum(axis=0)) * (1 - second.sum(axis=0))
    by_chance = (first * second).sum(axis=0) + on_last_answer
    return np.asarray((same - by_chance) / (1 - by_chance))
