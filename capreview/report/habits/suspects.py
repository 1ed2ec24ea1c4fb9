"""The phrases that go wrong more often than a model's words do in general, beyond chance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from capreview.report.deciding.evidence import Flags, Floats, Numbers
from capreview.report.habits.corpus import UNCHANGED, Corpus

LEVEL = 0.02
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
    captions: NDArray[np.int32]
    wrong: Flags
    chances: Floats
    fixes: int
    """How many fixes those chances were taken from."""

    def only(self, kept: Flags) -> "Suspect":
        """The same phrase, with only some of its uses."""
        return replace(
            self,
            starts=self.starts[kept],
            captions=self.captions[kept],
            wrong=self.wrong[kept],
            chances=self.chances[kept],
        )

    @cached_property
    def surprise(self) -> float:
        """Minus the logarithm of p. It is 0 for a phrase that is too seldom wrong to matter."""
        if not _often_wrong(self.wrong.sum(), len(self.wrong)):
            return 0.0
        clips = np.flatnonzero(_changes(self.captions))
        used, wrong = len(clips), int(np.logical_or.reduceat(self.wrong, clips).sum())
        expected = float(used - np.multiply.reduceat(1 - self.chances, clips).sum())
        if wrong < FEWEST_CLIPS or wrong * (used - expected) <= LEAST_ODDS * expected * (
            used - wrong
        ):
            return 0.0
        return -fishers_log_p(wrong, used, expected / used, self.fixes)


@dataclass(frozen=True, eq=False)
class _Phrases:
    """The uses of all phrases of one size that enough clips have, in order of phrase."""

    size: int
    starts: Numbers
    bounds: Numbers
    """Where each phrase's uses begin, and where the last one's end."""
    clips: Numbers
    """By phrase, how many clips use it."""


@dataclass(frozen=True, eq=False)
class _FixKind:
    """The telling words that one kind of fix changed."""

    changed: Flags
    fixes: int
    exposure: Floats | None
    """By sentence, how many times the usual chance each word has, if that differs."""


def suspects(corpus: Corpus) -> tuple[list[Suspect], float]:
    """The phrases that stand out, and the least surprise that allows for all that were tested."""
    found, fix_kinds = [], _fix_kinds(corpus)
    most_surprise: list[Floats] = [np.zeros(0)]
    for phrases in _common_phrases(corpus) if fix_kinds else ():
        size, starts, bounds = phrases.size, phrases.starts, phrases.bounds
        telling, uses = _sums(corpus.telling, size), np.diff(bounds)
        # Like is set beside like: a phrase of as many telling words, in the same kind of pass.
        likes = 2 * telling + corpus.in_window[: len(telling)]
        whole = (telling > 0) & (corpus.sentence[: len(telling)] == corpus.sentence[size - 1 :])
        totals = np.maximum(1, np.bincount(likes[whole], minlength=2 * size + 2))
        for kind in fix_kinds:
            wrong = whole & (2 * _sums(kind.changed, size) >= telling)
            rates = np.bincount(likes[wrong], minlength=len(totals)) / totals
            usual = 1 - (1 - rates[likes[starts[bounds[:-1]]]]) ** (uses / phrases.clips)
            most_surprise.append(-np.log(usual[usual > 0]) * phrases.clips[usual > 0])
            times = np.add.reduceat(wrong[starts], bounds[:-1], dtype=np.intp)
            # Only the few phrases that were wrong often enough are counted clip by clip.
            for phrase in np.flatnonzero(_often_wrong(times, uses)):
                own = starts[bounds[phrase] : bounds[phrase + 1]].copy()
                chances = rates[likes[own]]
                if kind.exposure is not None:
                    chances = 1 - (1 - chances) ** kind.exposure[corpus.sentence[own]]
                found.append(
                    Suspect(size, own, corpus.caption[own], wrong[own], chances, kind.fixes)
                )
    least = _least_surprise(np.concatenate(most_surprise))
    return [each for each in found if each.surprise >= least], least


def _often_wrong(times: Numbers | np.integer, uses: Numbers | int) -> Flags:
    return np.asarray((times >= FEWEST_CLIPS) & (times >= LEAST_SHARE * uses))


def _fix_kinds(corpus: Corpus) -> list[_FixKind]:
    """All fixes, the small ones, and cut sentences. A habit stands out more among its own kind."""
    changed = corpus.telling & (corpus.fix != UNCHANGED)
    if changed.sum() < FEWEST_CLIPS:
        return []
    # One small error in a short sentence is likelier to fall on any one of its words.
    lengths = np.bincount(corpus.sentence)
    usual = lengths @ lengths / lengths.sum()
    exposure = np.clip(usual / np.maximum(1, lengths), 1, MOST_EXPOSURE)
    small, cut = changed & corpus.in_small_fix, changed & corpus.in_cut_sentence
    return [
        _FixKind(own, len(set(corpus.fix[own].tolist())), times)
        for own, times in ((changed, None), (small, exposure), (cut, None))
        if own.any()
    ]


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


def _common_phrases(corpus: Corpus) -> Iterator[_Phrases]:
    """Size by size, each made from the common phrases of one token fewer."""
    total = len(corpus.word)
    starts, keys = np.arange(total), np.zeros(total, np.int64)
    for size in range(1, LONGEST_TESTED + 1):
        fits = starts + size <= total
        fits[fits] = corpus.sentence[starts[fits]] == corpus.sentence[starts[fits] + size - 1]
        starts = starts[fits]
        keys = (
            keys[fits] * len(corpus.vocabulary) + corpus.word[starts + size - 1]
        ) * total + starts
        keys.sort()
        keys, starts = np.divmod(keys, total)
        new = _changes(keys)
        firsts = np.flatnonzero(new)
        uses = np.diff(firsts, append=len(new))
        clips = np.add.reduceat(new | _changes(corpus.caption[starts]), firsts, dtype=np.intp)
        if not (common := clips >= FEWEST_CLIPS).any():
            return
        starts, uses = starts[common.repeat(uses)], uses[common]
        keys = np.arange(len(uses)).repeat(uses)
        yield _Phrases(size, starts, np.append(0, uses.cumsum()), clips[common])


def _changes(values: NDArray[np.integer]) -> Flags:
    """Where a value differs from the one before it."""
    found = np.ones(len(values), bool)
    found[1:] = values[1:] != values[:-1]
    return found


def _sums(flags: Flags, size: int) -> NDArray[np.int8]:
    """How many flags are set in the `size` tokens from each start."""
    found = flags[size - 1 :].astype(np.int8)
    for offset in range(size - 1):
        found += flags[offset : offset + len(found)]
    return found
