"""CIDEr-D (Vedantam, Zitnick and Parikh, 2015)."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from capreview.core.edits.tokens import tokens
from capreview.core.figures.bootstrap import Floats
from capreview.scoring.overlap.ngrams import (
    LONGEST_GRAM,
    NGramCounts,
    SentencePairs,
    lots,
    sums,
    with_references,
)

SIGMA = 6.0
"""The gap in length, in words, at which a pair's score falls to about three fifths."""


def cider_of_pairs(
    pairs: SentencePairs,
    ngrams: Iterable[NGramCounts],
    documents: Floats,
    frequencies: Callable[[NGramCounts], Floats],
) -> Floats:
    """The score of each pair of a prediction and one reference, given the pairs' n-grams.

    `documents` is how many each corpus has, and `frequencies` gives how many hold each n-gram.
    """

    def cosines(counts: NGramCounts) -> Floats:
        weight = frequencies(counts)  # Worked on in place, since there may be millions.
        np.divide(documents[counts.corpus_of_gram], weight.clip(1, out=weight), out=weight)
        np.square(np.log(weight, out=weight), out=weight)
        times, products = counts.times, np.zeros(len(pairs.true))
        squares = (times[lot].astype(float) ** 2 for lot in lots(len(pairs.lengths)))
        norm = np.sqrt(np.hstack([np.asarray(each @ weight) for each in squares]))
        for lot in lots(len(products)):
            true = times[pairs.true[lot]].astype(float)
            products[lot] = (times[pairs.predicted[lot]].minimum(true) * true) @ weight
        norms = norm[pairs.predicted] * norm[pairs.true]
        return products / np.where(norms > 0, norms, 1)

    bigrams = np.maximum(0, pairs.lengths - 1)
    penalty = np.exp(-((bigrams[pairs.predicted] - bigrams[pairs.true]) ** 2) / (2 * SIGMA**2))
    return np.asarray(10 * sum(map(cosines, ngrams)) / LONGEST_GRAM * penalty)


def cider_d(texts: Sequence[str], references: Sequence[Sequence[str]]) -> list[float]:
    """Each text's mean score against its references, which together count as one document."""
    if not texts:
        return []
    pairs = with_references(texts, references, tokens)
    sizes = np.array([len(own) for own in references])
    document = np.repeat(np.arange(len(texts)), sizes)
    made_of = csr_array(
        (
            np.ones(len(document), np.int32),
            (document.astype(np.int32), pairs.true.astype(np.int32)),
        ),
        shape=(len(texts), len(pairs.lengths)),
    )

    def frequencies(counts: NGramCounts) -> Floats:
        found = np.zeros(len(counts.corpus_of_gram))
        for lot in lots(len(texts)):
            np.add.at(found, (made_of[lot] @ counts.times).indices, 1.0)
        return found

    scores = cider_of_pairs(pairs, pairs.ngrams(), np.array([len(texts)], float), frequencies)
    means: list[float] = (sums(document, scores, len(texts)) / sizes).tolist()
    return means
