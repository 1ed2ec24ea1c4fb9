"""Runs of one to four words, which BLEU and CIDEr both count."""

from collections import Counter

LONGEST_GRAM = 4
NEARBY = 256
"""Texts come clip by clip, so only the last few are worth remembering."""

Grams = Counter[tuple[str, ...]]


def grams_of(words: list[str]) -> list[Grams]:
    """The counts for each length, shortest first."""
    shifted = [words[n:] for n in range(LONGEST_GRAM)]
    return [Counter(zip(*shifted[: n + 1], strict=False)) for n in range(LONGEST_GRAM)]
