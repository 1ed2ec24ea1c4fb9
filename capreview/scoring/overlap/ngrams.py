"""The runs of one to four words in many sentences, as a sparse table of counts for each length.

Everything is counted once, since a sentence may be in many pairs.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from capreview.core.figures.bootstrap import Floats

Ints = NDArray[np.int64]
Small = NDArray[np.int32]
LONGEST_GRAM = 4
ROWS_AT_A_TIME = 2000


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The members of many ranges, end to end: which range each is from, and its value."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(sizes) + sizes)[owner]


def sums(groups: Ints, values: Floats | Ints | None, size: int) -> Floats:
    """The sum of each group's values or, if `values` is None, the size of each group."""
    return np.bincount(groups, values, size).astype(np.float64)


def lots(rows: int) -> list[slice]:
    """So many rows in slices, so that the copies made of a table stay small."""
    return [slice(first, first + ROWS_AT_A_TIME) for first in range(0, rows, ROWS_AT_A_TIME)]


@dataclass(frozen=True, slots=True)
class NGramCounts:
    """The n-grams of one length. The same words in two corpora are two n-grams."""

    times: "csr_array[np.int32]"
    """How often each sentence, a row, has each n-gram, a column."""
    corpus_of_gram: Small


class SentencePairs:
    """Sentences, and the pairs of a prediction and a reference among them that may be scored."""

    def __init__(
        self, tokens: Iterable[Sequence[str]], corpus: Ints, predicted: Ints, true: Ints
    ) -> None:
        """`corpus` numbers each sentence's corpus, in rising order. N-grams are weighed within it.

        `predicted` and `true` give the two sentences of each pair, by their places in `tokens`.
        """
        self.corpus, self.predicted, self.true = corpus, predicted, true
        self.corpora = int(corpus[-1]) + 1
        numbers: dict[str, int] = defaultdict(count().__next__)
        words, lengths = array("i"), []
        for sentence in tokens:
            words.extend(map(numbers.__getitem__, sentence))
            lengths.append(len(sentence))
        self._words = np.frombuffer(words, np.int32)
        self.lengths = np.array(lengths, np.int64)

    def ngrams(self) -> Iterator[NGramCounts]:
        """The counts for each length in turn, from single words up."""
        gram, sizes = self.corpus.astype(np.int32).repeat(self.lengths), self.lengths
        last_word = self._words
        for extra in range(LONGEST_GRAM):
            if extra:
                # An n-gram is numbered by the shorter one that it starts with, and its last word.
                ends = np.cumsum(sizes)[sizes > 0]
                gram = np.delete(gram, ends - 1)
                last_word = np.delete(last_word, ends - sizes[sizes > 0])
                sizes = np.maximum(0, sizes - 1)
            gram, counts = _counted(gram, last_word, sizes, self.corpus)
            yield counts
            del counts  # So that one table is held at a time.


def with_references(
    texts: Sequence[str], references: Sequence[Sequence[str]], tokenize: Callable[[str], list[str]]
) -> SentencePairs:
    """Each text paired with each of its references, in order and in one corpus."""
    place = {text: n for n, text in enumerate(dict.fromkeys(chain(texts, *references)))}
    return SentencePairs(
        map(tokenize, place),
        corpus=np.zeros(len(place), np.int64),
        predicted=np.repeat([place[text] for text in texts], list(map(len, references))),
        true=np.array([place[text] for text in chain(*references)]),
    )


def _counted(
    shorter: Small, last_word: Small, sizes: Ints, corpus: Ints
) -> tuple[Small, NGramCounts]:
    """The numbers and counts of n-grams that stand end to end, so many for each sentence."""
    order = np.argsort(shorter * np.int64(last_word.max(initial=0) + 1) + last_word).astype(
        np.int32
    )
    is_new = np.ones(len(order), bool)
    is_new[1:] = np.diff(shorter[order]) | np.diff(last_word[order])
    gram = np.empty_like(order)
    gram[order] = is_new.cumsum(dtype=np.int32) - 1
    sentence = np.arange(len(sizes), dtype=np.int32).repeat(sizes)[order]
    del order
    firsts = np.flatnonzero(np.append(is_new, True)).astype(np.int32)
    # In this order the table can be made by columns, and its rows then need no sorting.
    shape = len(sizes), len(firsts) - 1
    times = csc_array((np.ones_like(sentence), sentence, firsts), shape=shape).tocsr()
    times.sum_duplicates()
    return gram, NGramCounts(times, corpus.astype(np.int32)[sentence[is_new]])
