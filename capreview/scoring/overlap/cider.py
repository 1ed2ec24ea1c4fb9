"""CIDEr-D (Vedantam, Zitnick and Parikh, 2015)."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from capreview.core.edits.tokens import tokens
from capreview.core.figures.bootstrap import Floats
from capreview.scoring.overlap.ngrams import LONGEST_GRAM, NGramCounts, SentencePairs, sums

SIGMA = 6.0
"""The gap in length, in words, at which a pair's score falls to about three fifths."""


def cider_of_pairs(
    pairs: SentencePairs, documents: Floats, frequencies: Callable[[NGramCounts], Floats]
) -> Floats:
    """The score of each pair of a prediction and one reference.

    `documents` is how many each corpus has, and `frequencies` gives how many hold each n-gram.
    """
    total = np.zeros(len(pairs.true))
    for counts, shared in zip(pairs.counts, pairs.shared, strict=True):
        rarity = np.log(documents[counts.corpus_of_gram] / np.maximum(1, frequencies(counts)))
        squares = (counts.times * rarity[counts.gram]) ** 2
        norm = np.sqrt(sums(counts.sentence, squares, len(pairs.lengths)))
        products = shared.clipped * shared.in_reference * rarity[shared.gram] ** 2
        norms = norm[pairs.predicted] * norm[pairs.true]
        total += sums(shared.pair, products, len(total)) / np.where(norms > 0, norms, 1)
    bigrams = np.maximum(0, pairs.lengths - 1)
    penalty = np.exp(-((bigrams[pairs.predicted] - bigrams[pairs.true]) ** 2) / (2 * SIGMA**2))
    return np.asarray(10 * total / LONGEST_GRAM * penalty)


def cider_d(texts: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Each text's mean score against its references, which together count as one document."""
    if not texts:
        return []
    place = {text: n for n, text in enumerate(dict.fromkeys(chain(texts, *references)))}
    sizes = np.array([len(own) for own in references])
    document = np.repeat(np.arange(len(texts)), sizes)
    pairs = SentencePairs(
        list(map(tokens, place)),
        corpus=np.zeros(len(place), np.int64),
        predicted=np.array([place[text] for text in texts])[document],
        true=np.array([place[text] for text in chain(*references)]),
    )

    def frequencies(counts: NGramCounts) -> Floats:
        pair, row = counts.rows_of(pairs.true)
        grams = len(counts.corpus_of_gram)
        keys = np.sort(document[pair] * grams + counts.gram[row])
        once_a_document = keys[np.diff(keys, prepend=-1) > 0]
        return sums(once_a_document % grams, None, grams)

    scores = cider_of_pairs(pairs, np.array([len(texts)], float), frequencies)
    means: list[float] = (sums(document, scores, len(texts)) / sizes).tolist()
    return means
