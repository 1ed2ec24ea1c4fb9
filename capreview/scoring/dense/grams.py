"""BLEU-4 and CIDEr-D of each video's pairs, for many videos at once.

Each sentence's n-grams are counted once, and each pair's shared ones found once. A threshold then
only chooses among the pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from capreview.core.figures.bootstrap import Floats

Ints = NDArray[np.int64]
LONGEST_GRAM, SIGMA = 4, 6.0
_TINY, _SMALL = 1e-15, 1e-9
"""What the original adds above and below each of BLEU's ratios."""


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The members of many ranges, end to end: which range each is from, and its value."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner]


def sums(groups: Ints, values: Floats | Ints | None, size: int) -> Floats:
    """The sum of each group's values, or with None its count."""
    return np.bincount(groups, values, size).astype(np.float64)


@dataclass(frozen=True, slots=True)
class _Grams:
    """The n-grams of one length. An n-gram in two videos is two n-grams."""

    video: Ints
    """By n-gram."""
    sentence: Ints
    gram: Ints
    times: Ints
    """Those three have a row for each n-gram of each sentence."""
    pair: Ints
    shared_gram: Ints
    clipped: Ints
    in_reference: Ints
    """Those four have a row for each n-gram that a pair's two sentences share."""


class SentencePairs:
    """Sentences, and every pair of them that some threshold may score."""

    def __init__(
        self, tokens: Sequence[Sequence[str]], video: Ints, predicted: Ints, true: Ints
    ) -> None:
        """`video` is each sentence's, in order. `predicted` and `true` are each pair's two."""
        self._video, self._predicted, self._true = video, predicted, true
        self._videos = int(video[-1]) + 1
        self._lengths = np.fromiter(map(len, tokens), np.int64, len(tokens))
        numbers: dict[str, int] = {}
        words = np.fromiter(map(numbers.setdefault, chain.from_iterable(tokens), count()), np.int64)
        self._grams = list(self._counted(words))

    def scores(self, chosen: NDArray[np.bool_], unmatched: Ints) -> tuple[Floats, Floats]:
        """Each video's BLEU-4 and CIDEr, over the chosen pairs.

        Each of the `unmatched` sentences is a pair too, with a one-token reference of nonsense.
        """
        sentences = np.concatenate([self._predicted[chosen], unmatched])
        return self._bleu(chosen, sentences, unmatched), self._cider(chosen, sentences)

    def _counted(self, words: Ints) -> Iterator[_Grams]:
        lengths = self._lengths
        sentence, place = ranges(np.cumsum(lengths) - lengths, lengths)
        ends, gram, video = np.cumsum(lengths), self._video[sentence], np.arange(self._videos)
        for extra in range(LONGEST_GRAM):
            # An n-gram is numbered by the shorter one that it starts with, and its last word.
            fits = place + extra < ends[sentence]
            sentence, place, base = sentence[fits], place[fits], len(words) + 1
            known, gram = np.unique(gram[fits] * base + words[place + extra], return_inverse=True)
            video = video[known // base]
            keys, times = np.unique(sentence * base + gram, return_counts=True)
            owner, own_gram = np.divmod(keys, base)
            sizes = np.bincount(owner, minlength=len(lengths))
            starts = np.cumsum(sizes) - sizes
            pair, row = ranges(starts[self._predicted], sizes[self._predicted])
            wanted = self._true[pair] * base + own_gram[row]
            other = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            shared = keys[other] == wanted
            pair, row, other = pair[shared], row[shared], other[shared]
            clipped = np.minimum(times[row], times[other])
            yield _Grams(video, owner, own_gram, times, pair, own_gram[row], clipped, times[other])

    def _bleu(self, chosen: NDArray[np.bool_], sentences: Ints, unmatched: Ints) -> Floats:
        size, video, lengths = self._videos, self._video[sentences], self._lengths[sentences]
        pair_video, product = self._video[self._predicted], np.ones(self._videos)
        for extra, grams in enumerate(self._grams):
            matches = sums(pair_video[grams.pair], grams.clipped * chosen[grams.pair], size)
            guesses = sums(video, np.maximum(0, lengths - extra), size)
            product *= (matches + _TINY) / (guesses + _SMALL)
        true_length = sums(pair_video[chosen], self._lengths[self._true[chosen]], size)
        true_length += sums(self._video[unmatched], None, size)
        ratio = (sums(video, lengths, size) + _TINY) / (true_length + _SMALL)
        bleu = product ** (1 / LONGEST_GRAM) * np.exp(np.minimum(0, 1 - 1 / ratio))
        return np.where(sums(video, None, size) > 0, bleu, 0.0)

    def _cider(self, chosen: NDArray[np.bool_], sentences: Ints) -> Floats:
        predicted, true, size = self._predicted, self._true, len(self._lengths)
        pairs = np.maximum(1, sums(self._video[sentences], None, self._videos))
        uses, total = sums(true[chosen], None, size), np.zeros(len(true))
        for grams in self._grams:
            having = sums(grams.gram, uses[grams.sentence], len(grams.video))
            rarity = np.log(pairs[grams.video] / np.maximum(1, having))
            norm = np.sqrt(sums(grams.sentence, (grams.times * rarity[grams.gram]) ** 2, size))
            products = grams.clipped * grams.in_reference * rarity[grams.shared_gram] ** 2
            norms = norm[predicted] * norm[true]
            total += sums(grams.pair, products, len(true)) / np.where(norms > 0, norms, 1)
        bigrams = np.maximum(0, self._lengths - 1)
        penalty = np.exp(-((bigrams[predicted] - bigrams[true]) ** 2) / (2 * SIGMA**2))
        each = 10 * total / LONGEST_GRAM * penalty * chosen
        return sums(self._video[predicted], each, self._videos) / pairs
