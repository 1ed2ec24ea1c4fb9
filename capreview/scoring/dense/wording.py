"""BLEU-4 and CIDEr-D of each video's matched windows, as the challenge's scorer has them.

Each video is a corpus. `chosen` marks the pairs that one threshold of overlap matches. Each of the
`unmatched` predictions counts as a pair too, with a one-token reference of nonsense.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from capreview.core.figures.bootstrap import Floats
from capreview.scoring.overlap.cider import cider_of_pairs
from capreview.scoring.overlap.ngrams import LONGEST_GRAM, Ints, NGramCounts, SentencePairs, sums

_TINY, _SMALL = 1e-15, 1e-9
"""What the challenge's scorer adds above and below each of BLEU's ratios. sacreBLEU does not."""


def bleu_by_video(
    pairs: SentencePairs, ngrams: Sequence[NGramCounts], chosen: NDArray[np.bool_], unmatched: Ints
) -> Floats:
    """Each video's corpus BLEU-4, from 0 to 1."""
    sentences = np.concatenate([pairs.predicted[chosen], unmatched])
    size, video, lengths = pairs.corpora, pairs.corpus[sentences], pairs.lengths[sentences]
    pair_video, product = pairs.corpus[pairs.predicted], np.ones(size)
    for extra, counts in enumerate(ngrams):
        shared = counts.times[pairs.predicted[chosen]].minimum(counts.times[pairs.true[chosen]])
        matches = sums(pair_video[chosen], shared.sum(axis=1), size)
        guesses = sums(video, np.maximum(0, lengths - extra), size)
        product *= (matches + _TINY) / (guesses + _SMALL)
    true_length = sums(pair_video[chosen], pairs.lengths[pairs.true[chosen]], size)
    true_length += sums(pairs.corpus[unmatched], None, size)
    ratio = (sums(video, lengths, size) + _TINY) / (true_length + _SMALL)
    bleu = product ** (1 / LONGEST_GRAM) * np.exp(np.minimum(0, 1 - 1 / ratio))
    return np.where(sums(video, None, size) > 0, bleu, 0.0)


def cider_by_video(
    pairs: SentencePairs, ngrams: Sequence[NGramCounts], chosen: NDArray[np.bool_], unmatched: Ints
) -> Floats:
    """Each video's mean CIDEr-D, in which each pair's reference is a document."""
    sentences = np.concatenate([pairs.predicted[chosen], unmatched])
    documents = np.maximum(1, sums(pairs.corpus[sentences], None, pairs.corpora))
    uses = sums(pairs.true[chosen], None, len(pairs.lengths))
    scores = cider_of_pairs(
        pairs, ngrams, documents, lambda counts: np.asarray(uses @ counts.times.sign())
    )
    return sums(pairs.corpus[pairs.predicted], scores * chosen, pairs.corpora) / documents
