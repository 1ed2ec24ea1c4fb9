"""Each video's four scores at each threshold of overlap."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from capreview.core.figures.bootstrap import Floats
from capreview.scoring.dense.tokens import ptb_tokens
from capreview.scoring.dense.windows import Segment
from capreview.scoring.dense.wording import bleu_by_video, cider_by_video
from capreview.scoring.overlap.ngrams import Ints, SentencePairs, ranges, sums

METRICS = ("Precision", "Recall", "Bleu_4", "CIDEr")
TIOUS = (0.3, 0.5, 0.7, 0.9)
MOST_PREDICTIONS = 1000
PAIRS_AT_A_TIME = 20_000
Tokenizer = Callable[[str], Sequence[str]]


class DenseVideo(NamedTuple):
    """What a model said of a video, and each reference's windows for it. None of those is empty."""

    predictions: Sequence[Segment]
    references: Sequence[Sequence[Segment]]


def video_scores(videos: Sequence[DenseVideo], tokenize: Tokenizer = ptb_tokens) -> Floats:
    """An array of scores, indexed by metric, threshold and video."""
    return np.concatenate([_scores(batch, tokenize) for batch in _batches(videos)], axis=2)


def _batches(videos: Sequence[DenseVideo]) -> Iterator[list[DenseVideo]]:
    """The videos in batches small enough that memory does not grow with their number."""
    batch, pairs = [], 0
    for video in videos:
        kept = video.predictions[:MOST_PREDICTIONS]
        batch.append(DenseVideo(kept, video.references))
        pairs += max(1, len(kept)) * sum(map(len, video.references))
        if pairs >= PAIRS_AT_A_TIME:
            yield batch
            batch, pairs = [], 0
    if batch:
        yield batch


def _scores(videos: Sequence[DenseVideo], tokenize: Tokenizer) -> Floats:
    # A list is one video's predictions, or one reference's windows for it.
    lists = [own for video in videos for own in (video.predictions, *video.references)]
    list_video = np.repeat(np.arange(len(videos)), [1 + len(each.references) for each in videos])
    list_size = np.array([len(own) for own in lists])
    is_true = np.diff(list_video, prepend=-1) == 0
    starts, ends, texts = zip(*chain.from_iterable(lists), strict=True)
    own_list = np.repeat(np.arange(len(lists)), list_size)
    video = list_video[own_list]

    predictions, truths = np.flatnonzero(~is_true[own_list]), np.flatnonzero(is_true[own_list])
    true_counts = np.bincount(video[truths])
    first_true, own_video = np.cumsum(true_counts) - true_counts, video[predictions]
    left, right = ranges(first_true[own_video], true_counts[own_video])
    predicted, true = predictions[left], truths[right]
    overlap = _tiou(np.array(starts, float), np.array(ends, float), predicted, true)
    near = overlap >= min(TIOUS)
    predicted, true, overlap = predicted[near], true[near], overlap[near]
    pairs = SentencePairs(map(tokenize, texts), video, predicted, true)
    ngrams = list(pairs.ngrams())

    def best(shares: Floats) -> Floats:
        """Each video's highest share among its references."""
        return np.maximum.reduceat(shares, np.flatnonzero(~is_true))

    by_threshold = []
    for threshold in TIOUS:
        hit, chosen = overlap > threshold, overlap >= threshold
        hitting = np.unique(own_list[true[hit]] * len(video) + predicted[hit]) // len(video)
        precision = sums(hitting, None, len(lists)) / np.maximum(1, list_size[~is_true][list_video])
        recall = sums(own_list[np.unique(true[hit])], None, len(lists)) / np.maximum(1, list_size)
        unmatched = np.setdiff1d(predictions, predicted[chosen])
        bleu = bleu_by_video(pairs, ngrams, chosen, unmatched)
        cider = cider_by_video(pairs, ngrams, chosen, unmatched)
        by_threshold.append([best(precision), best(recall), bleu, cider])
    return np.array(by_threshold).transpose(1, 0, 2)


def _tiou(starts: Floats, ends: Floats, one: Ints, other: Ints) -> Floats:
    """The intersection over union in time of each pair of windows.

    It keeps the order of operations of the challenge's scorer, as a last bit can decide a match.
    """
    a, b, c, d = starts[one], ends[one], starts[other], ends[other]
    both = np.maximum(0, np.minimum(b, d) - np.maximum(a, c))
    either = np.minimum(np.maximum(b, d) - np.minimum(a, c), d - c + b - a) + 1e-8
    return np.asarray(both / np.where(both > 0, either, 1))
