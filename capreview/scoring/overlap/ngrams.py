"""The runs of one to four words in many sentences, and those that pairs of the sentences share.

Everything is counted once, into arrays, since a sentence may be in many pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from capreview.core.figures.bootstrap import Floats

Ints = NDArray[np.int64]
LONGEST_GRAM = 4


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The members of many ranges, end to end: which range each is from, and its value."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner]


def sums(groups: Ints, values: Floats | Ints | None, size: int) -> Floats:
    """The sum of each group's values or, if `values` is None, the size of each group."""
    return np.bincount(groups, values, size).astype(np.float64)


@dataclass(frozen=True, slots=True)
class NGramCounts:
    """The n-grams of one length, with a row for each different n-gram of each sentence."""

    sentence: Ints
    gram: Ints
    times: Ints
    corpus_of_gram: Ints
    """The corpus of each n-gram, by its number. The same words in two corpora are two n-grams."""
    rows_of_sentence: Ints
    """How many rows each sentence has. The rows are in order of sentence."""

    def rows_of(self, sentences: Ints) -> tuple[Ints, Ints]:
        """The rows of these sentences: the sentence's place among those given, and the row."""
        starts = np.cumsum(self.rows_of_sentence) - self.rows_of_sentence
        return ranges(starts[sentences], self.rows_of_sentence[sentences])


@dataclass(frozen=True, slots=True)
class SharedNGrams:
    """The n-grams of one length, with a row for each that the two sentences of a pair share."""

    pair: Ints
    gram: Ints
    clipped: Ints
    """The lesser of the n-gram's counts in the prediction and in the reference."""
    in_reference: Ints


class SentencePairs:
    """Sentences, and the pairs of a prediction and a reference among them that may be scored."""

    def __init__(
        self, tokens: Sequence[Sequence[str]], corpus: Ints, predicted: Ints, true: Ints
    ) -> None:
        """`corpus` numbers each sentence's corpus, in rising order. N-grams are weighed within it.

        `predicted` and `true` give the two sentences of each pair, by their places in `tokens`.
        """
        self.corpus, self.predicted, self.true = corpus, predicted, true
        self.corpora = int(corpus[-1]) + 1
        self.lengths = np.fromiter(map(len, tokens), np.int64, len(tokens))
        numbers: dict[str, int] = {}
        words = np.fromiter(map(numbers.setdefault, chain.from_iterable(tokens), count()), np.int64)
        self.counts = list(self._count(words))
        self.shared = list(map(self._shared, self.counts))

    def _count(self, words: Ints) -> Iterator[NGramCounts]:
        ends, base = np.cumsum(self.lengths), len(words) + 1
        sentence, place = ranges(ends - self.lengths, self.lengths)
        gram, corpus = self.corpus[sentence], np.arange(self.corpora)
        for extra in range(LONGEST_GRAM):
            # An n-gram is numbered by the shorter one that it starts with, and its last word.
            fits = place + extra < ends[sentence]
            sentence, place = sentence[fits], place[fits]
            known, gram = np.unique(gram[fits] * base + words[place + extra], return_inverse=True)
            corpus = corpus[known // base]
            keys, times = np.unique(sentence * base + gram, return_counts=True)
            owner, own_gram = np.divmod(keys, base)
            yield NGramCounts(owner, own_gram, times, corpus, np.bincount(owner, None, len(ends)))

    def _shared(self, counts: NGramCounts) -> SharedNGrams:
        base = len(counts.corpus_of_gram)
        keys = counts.sentence * base + counts.gram
        pair, row = counts.rows_of(self.predicted)
        wanted = self.true[pair] * base + counts.gram[row]
        other = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        found = keys[other] == wanted
        row, in_reference = row[found], counts.times[other[found]]
        clipped = np.minimum(counts.times[row], in_reference)
        return SharedNGrams(pair[found], counts.gram[row], clipped, in_reference)
