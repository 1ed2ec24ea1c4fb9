"""Sentence BLEU-4, as sacreBLEU's defaults give it."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU


def bleu_4(texts: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Each text's score, out of 100, against its own references."""
    bleu = BLEU(effective_order=True)
    return [
        bleu.sentence_score(text, own).score for text, own in zip(texts, references, strict=True)
    ]
