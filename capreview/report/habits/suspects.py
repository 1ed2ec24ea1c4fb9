"""The phrases that go wrong more often than a model's words do in general, beyond chance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from capreview.report.deciding.evidence import Flags, Floats, Numbers
from capreview.report.habits.corpus import UNCHANGED, Corpus

LEVEL = 0.01
"""For all of one model's phrases, so that a model's habits do not depend on the other models."""
LONGEST_TESTED, FEWEST_CLIPS = 4, 4
MOST_EXPOSURE = 4
LEAST_SHARE, LEAST_ODDS = 0.15, 2
"""A large study proves trifles. A habit is wrong in this share of uses, at these times the odds."""


@dataclass(frozen=True, eq=False)
class Suspect:
    """A phrase's uses, each with whether it was wrong and its chance of that."""

    size: int
    starts: Numbers
    captions: Numbers
    wrong: Flags
    chances: Floats
    fixes: int
    """How many fixes those chances were taken from."""

    def only(self, kept: Flags | Numbers) -> "Suspect":
        """The same phrase, with only some of its uses."""
        return replace(
            self,
            starts=self.starts[kept],
            captions=self.captions[kept],
            wrong=self.wrong[kept],
            chances=self.chances[kept],
        )

    @property
    def surprise(self) -> float:
        """Minus the logarithm of p. It is 0 for a phrase that is too seldom wrong to matter."""
        if not self.wrong.any():
            return 0.0
        counts = _Counts.of(np.zeros_like(self.starts), self.captions, self.wrong, self.chances)
        if not counts.matter[0]:
            return 0.0
        used, wrong = int(counts.used[0]), int(counts.wrong[0])
        return -fishers_log_p(wrong, used, counts.expected[0] / used, self.fixes)


@dataclass(frozen=True, eq=False)
class _Counts:
    """By phrase: the clips that use it, those where it was wrong, and how many chance expects."""

    bounds: Numbers
    """Where each phrase's uses begin, and where the last one's end."""
    used: Numbers
    wrong: Numbers
    expected: Floats
    matter: Flags

    @staticmethod
    def of(phrases: Numbers, captions: Numbers, wrong: Flags, chances: Floats) -> "_Counts":
        """From uses that are in order of phrase, numbered from 0, and then of caption."""
        firsts, clips = np.flatnonzero(_changes(phrases)), _changes(phrases) | _changes(captions)
        at, bounds = np.flatnonzero(clips), np.append(firsts, len(phrases))
        own = phrases[at]
        used = np.bincount(own)
        bad = np.bincount(own, np.logical_or.reduceat(wrong, at)).astype(np.intp)
        expected = np.bincount(own, 1 - np.multiply.reduceat(1 - chances, at)).astype(float)
        matter = (bad >= FEWEST_CLIPS) & (bad > expected)
        matter &= np.bincount(phrases, wrong) >= LEAST_SHARE * np.diff(bounds)
        matter &= bad * (used - expected) >= LEAST_ODDS * expected * (used - bad)
        return _Counts(bounds, used, bad, expected, matter)


def suspects(corpus: Corpus) -> tuple[list[Suspect], float]:
    """The phrases that stand out, and the least surprise that allows for all that were tested.

    Each is tested on all fixes, on the small ones, and on cut sentences. A habit is usually
    corrected in one way, and stands out more among the fixes of that kind.
    """
    changed = corpus.telling & (corpus.fix != UNCHANGED)
    if changed.sum() < FEWEST_CLIPS:
        return [], math.inf
    # One error in a short sentence is likelier to fall on any one of its words.
    lengths = np.bincount(corpus.sentence)[corpus.sentence]
    exposure = np.clip(np.median(lengths) / lengths, 1, MOST_EXPOSURE)
    small = changed & corpus.in_small_fix
    marks = [m for m in (changed, small, changed & corpus.in_cut_sentence) if m.any()]
    found = []
    most_surprise: list[Floats] = [np.zeros(0)]
    for size, starts, phrases in _common_phrases(corpus):
        telling, captions = _sums(corpus.telling, size), corpus.caption[starts]
        # Like is set beside like: a phrase of as many telling words, in the same kind of pass.
        kinds = 2 * telling + corpus.in_window[: len(telling)]
        whole = corpus.sentence[: len(telling)] == corpus.sentence[size - 1 :]
        for mark in marks:
            wrong = (telling > 0) & (2 * _sums(mark, size) >= telling)
            rates = np.bincount(kinds, wrong & whole) / np.maximum(1, np.bincount(kinds, whole))
            wrong, chances = wrong[starts], rates[kinds[starts]]
            if mark is small:
                chances = 1 - (1 - chances) ** exposure[starts]
            counts = _Counts.of(phrases, captions, wrong, chances)
            able = counts.expected > 0
            used = counts.used[able]
            most_surprise.append(np.log(used / counts.expected[able]) * used)
            fixes = len(np.unique(corpus.fix[mark]))
            every_use = Suspect(size, starts, captions, wrong, chances, fixes)
            for phrase in np.flatnonzero(counts.matter):
                found.append(every_use.only(np.arange(*counts.bounds[phrase : phrase + 2])))
    least = _least_surprise(np.concatenate(most_surprise))
    return [each for each in found if each.surprise >= least], least


def fishers_log_p(wrong: int, used: int, chance: float, fixes: int) -> float:
    """The logarithm of the chance that so many of the fixes fall on a phrase's uses, or more.

    This is Fisher's exact test, over as many places as give each use its `chance` of a fix.
    """
    fixes = max(fixes, wrong)
    others = max(fixes / chance - used, fixes - wrong)
    first = _log_ways(used, wrong) + _log_ways(others, fixes - wrong)
    term = total = 1.0
    for k in range(wrong, min(used, fixes)):
        term *= (used - k) * (fixes - k) / ((k + 1) * (others - fixes + k + 1))
        total += term
    return min(0.0, first - _log_ways(used + others, fixes) + math.log(total))


def _log_ways(n: float, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _least_surprise(most_surprise: Floats) -> float:
    """Tarone's (1990) correction: Bonferroni's, over the phrases common enough to pass it."""
    bars = np.log(np.arange(1, len(most_surprise) + 2) / LEVEL)
    able = len(most_surprise) - np.searchsorted(np.sort(most_surprise), bars)
    return float(bars[np.argmax(able <= np.arange(1, len(bars) + 1))])


def _common_phrases(corpus: Corpus) -> Iterator[tuple[int, Numbers, Numbers]]:
    """For each size, the uses of the phrases that enough clips have: their starts, and phrases."""
    total = len(corpus.word)
    starts, phrases = np.arange(total), np.zeros(total, np.intp)
    for size in range(1, LONGEST_TESTED + 1):
        ends = np.minimum(starts + size, total) - 1
        fits = (starts + size <= total) & (corpus.sentence[starts] == corpus.sentence[ends])
        keys = phrases[fits] * len(corpus.vocabulary) + corpus.word[ends[fits]]
        keys, starts = np.divmod(np.sort(keys * total + starts[fits]), total)
        new = _changes(keys)
        phrases = np.cumsum(new) - 1
        clips = np.bincount(phrases, new | _changes(corpus.caption[starts]))
        common = clips[phrases] >= FEWEST_CLIPS
        if not common.any():
            return
        starts, phrases = starts[common], np.cumsum(new[common]) - 1
        yield size, starts, phrases


def _changes(values: Numbers) -> Flags:
    """Where a value differs from the one before it."""
    found = np.ones(len(values), bool)
    found[1:] = values[1:] != values[:-1]
    return found


def _sums(flags: Flags, size: int) -> Numbers:
    """How many flags are set in the `size` tokens from each start."""
    running = np.append(0, np.cumsum(flags))
    return np.asarray(running[size:] - running[:-size])
