"""CIDEr-D (Vedantam, Zitnick and Parikh, 2015), on capreview's tokens."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from capreview.core.edits.tokens import tokens
from capreview.report.analysis.overlap.grams import LONGEST_GRAM, NEARBY, Grams, grams_of

SIGMA = 6.0


def cider_d(texts: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Each text's score. Its references together count as one document for the frequencies."""

    @lru_cache(NEARBY)
    def grams(text: str) -> list[Grams]:
        return grams_of(tokens(text))

    frequency: Grams = Counter()
    for own in references:
        frequency.update(set[tuple[str, ...]]().union(*(g for text in own for g in grams(text))))
    rarity = cache(lambda documents: math.log(len(texts) / max(1, documents)))

    @lru_cache(NEARBY)
    def weighed(text: str) -> list[tuple[dict[tuple[str, ...], float], float]]:
        vectors = [{g: n * rarity(frequency[g]) for g, n in each.items()} for each in grams(text)]
        return [(vector, math.hypot(*vector.values())) for vector in vectors]

    def likeness(text: str, reference: str) -> float:
        total = 0.0
        for (own, size), (theirs, other) in zip(weighed(text), weighed(reference), strict=True):
            if size and other:
                common = sorted(own.keys() & theirs.keys())
                total += sum(min(own[g], theirs[g]) * theirs[g] for g in common) / (size * other)
        longer_by = grams(text)[1].total() - grams(reference)[1].total()
        return total / LONGEST_GRAM * math.exp(-(longer_by**2) / (2 * SIGMA**2))

    return [
        10 * sum(likeness(text, reference) for reference in own) / len(own)
        for text, own in zip(texts, references, strict=True)
    ]
