"""Sentence BLEU-4, as sacreBLEU's defaults give it.

Its `sentence_score` would count a text's words again for each caption that it is a reference for.
So the counting is done here, between sacreBLEU's tokens and its formula.
"""

from collections.abc import Sequence
from functools import lru_cache

from sacrebleu.metrics.bleu import BLEU

from capreview.report.analysis.overlap.grams import NEARBY, Grams, grams_of


def bleu_4(texts: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Each text's score, out of 100, against its own references."""
    tokenize = BLEU().tokenizer

    @lru_cache(NEARBY)
    def grams(text: str) -> list[Grams]:
        return grams_of(tokenize(text.rstrip()).split())

    return [
        _score(grams(text), [grams(each) for each in own])
        for text, own in zip(texts, references, strict=True)
    ]


def _score(text: list[Grams], references: list[list[Grams]]) -> float:
    totals = [each.total() for each in text]
    matched = [_matched(own, [each[n] for each in references]) for n, own in enumerate(text)]
    lengths = sorted(each[0].total() for each in references)
    nearest = min(lengths, key=lambda length: abs(length - totals[0]))
    return BLEU.compute_bleu(matched, totals, totals[0], nearest, "exp", effective_order=True).score


def _matched(text: Grams, references: list[Grams]) -> int:
    """A run counts as often as the one reference that has it most."""
    common = set[tuple[str, ...]]().union(*(text.keys() & each.keys() for each in references))
    return sum(
        1 if text[gram] == 1 else min(text[gram], max(each[gram] for each in references))
        for gram in common
    )
