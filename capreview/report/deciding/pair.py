"""Two models on the clips that count for both, with their reviewers evened out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from capreview.report.deciding.contrast import (
    FEWEST_CLIPS,
    TINY,
    Contrast,
    Paired,
    contrast_of,
    level_for,
    students_t,
)
from capreview.report.deciding.evidence import Evidence, Flags, Floats, Numbers

LOPSIDED = 0.1
"""Of the clips: how many more of one model's captions a reviewer may have seen."""
FEWEST_EVEN_CLIPS = 5
SUSPECT = 0.025
"""The one-sided level at which a gap is looked at for what its reviewers could explain."""


@dataclass(frozen=True, slots=True)
class Matchup:
    """How one model stands against one rival."""

    clips: int
    share: Contrast | None
    """None where no clip counts for both."""
    words: Callable[[], Contrast | None] = lambda: None
    """The same test on the words repaired a clip. It is worked out only when asked for."""
    confounded: bool = False
    """Whether the reviewers' strictness could account for the gap."""
    bounded_by_failures: Contrast | None = None
    """With too few clips in common: the rival's failures alone, against the model's repair."""

    def turned(self) -> "Matchup":
        """The same clips, seen from the rival."""

        def words() -> Contrast | None:
            return (own := self.words()) and own.turned()

        return Matchup(self.clips, self.share and self.share.turned(), words, self.confounded)

    @property
    def test(self) -> Contrast | None:
        """What the verdict on the share repaired rests on."""
        return self.bounded_by_failures or self.share

    def rules_out(self, margin: float) -> bool:
        """Whether the rival surely does not need this much less repair."""
        return self.test is not None and self.test.holds(margin)

    @property
    def longer(self) -> bool:
        """Whether the model surely has the smaller share repaired, but more words repaired."""
        return self.rules_out(0) and (words := self.words()) is not None and words.turned().holds()

    @property
    def beats(self) -> bool:
        """Whether the model surely needs less repair, and not by the length of its captions."""
        return self.rules_out(0) and not self.longer and not self.confounded


class SharedClips:
    """The clips that count for two models, and who reviewed each caption."""

    def __init__(self, evidence: Evidence, model: int, rival: int) -> None:
        self._evidence, self._pair = evidence, [model, rival]
        self._level = level_for(len(evidence.models))
        passes = evidence.passes[model] & evidence.passes[rival]
        own, other = (evidence.reviewed_on(each, passes) for each in self._pair)
        counting = fair_sample(evidence, model, own, other)
        counting &= fair_sample(evidence, rival, other, own)
        self.clips: Numbers = np.flatnonzero(counting)
        self.passes: Numbers = passes[self.clips]

    def matchup(self) -> Matchup:
        """The first model's, against the second."""
        if not len(self.clips):
            return Matchup(0, None)
        repairs = self.paired(self._evidence.share)
        plain = contrast_of(repairs, self._failures, self._level)
        if not self._is_uneven:
            return Matchup(len(self.clips), plain, lambda: self._words)
        if self._tangled:
            return Matchup(len(self.clips), replace(plain, units=0), confounded=True)
        evened = self._evened(repairs, 1.0)
        explained = self._lopsided and _leaning(plain) not in (0, _leaning(evened))
        return Matchup(len(self.clips), evened, lambda: self._words, explained)

    def paired(self, values: Floats) -> Paired:
        """Each caption's mean over those who reviewed both, or failing any, over its own."""
        means = np.where(self._weights > 0, self._both(values), 0) * self._weights
        return Paired(means.sum(axis=1), self._evidence.sources[self.clips])

    def _both(self, values: Floats) -> Floats:
        """By model of the two, reviewer and clip."""
        each = (self._evidence.by_reviewer(values, m, self.passes, self.clips) for m in self._pair)
        return np.array(list(each))

    @cached_property
    def _words(self) -> Contrast:
        """A failure counts as a whole caption of the usual length."""
        length = float(self._evidence.length[self._pair][:, self.clips].mean())
        return self._evened(self.paired(self._evidence.words), length)

    @cached_property
    def _failures(self) -> Paired | None:
        return failures_of(self._evidence, *self._pair)

    @cached_property
    def _given(self) -> Flags:
        return np.asarray(~np.isnan(self._both(self._evidence.share)))

    @cached_property
    def _weights(self) -> Floats:
        """What each review counts for in its caption's mean."""
        common = self._given[0] & self._given[1]
        counted = self._given & (common | ~common.any(axis=0))
        return np.asarray(counted / counted.sum(axis=1, keepdims=True))

    @cached_property
    def _is_uneven(self) -> bool:
        """Whether there is a clip on which nobody reviewed both captions."""
        return not np.array_equal(*self._weights)

    @cached_property
    def _basis(self) -> Floats:
        """Orthonormal columns that span what the reviewers' strictness could add to each gap."""
        basis, sizes, _ = np.linalg.svd(
            (self._weights[1] - self._weights[0]).T, full_matrices=False
        )
        return np.asarray(basis[:, sizes > 1e-7])

    @cached_property
    def _free(self) -> Floats:
        """How far each clip speaks of the models alone. Its squares sum to a number of clips."""
        return np.asarray(1 - self._basis @ self._basis.sum(axis=0))

    @property
    def _tangled(self) -> bool:
        """Whether too few clips tell the models' effect from the reviewers'."""
        return float(self._free @ self._free) < min(FEWEST_EVEN_CLIPS, len(self.clips) / 2)

    @property
    def _lopsided(self) -> bool:
        """Whether some reviewer saw much more of one model than of the other."""
        more = self._given[0].sum(axis=1) - self._given[1].sum(axis=1)
        return bool(np.abs(more).max() > LOPSIDED * len(self.clips))

    def _evened(self, paired: Paired, whole: float) -> Contrast:
        """With the reviewers' strictness regressed out of each clip's gap."""
        if not self._is_uneven:
            return contrast_of(paired, self._failures, self._level, whole)
        gaps, basis, free = paired.values[1] - paired.values[0], self._basis, self._free
        gaps = (gaps - basis @ (basis.T @ gaps)) * free * len(gaps) / (free @ free)
        middle = paired.values.mean(axis=0)
        evened = Paired(np.array([middle - gaps / 2, middle + gaps / 2]), paired.sources)
        # The strictness has taken some degrees of freedom.
        widening = len(gaps) / max(1, len(gaps) - basis.shape[1])
        return contrast_of(evened, self._failures, self._level, whole, widening)


def fair_sample(evidence: Evidence, model: int, own: Flags, others: Flags) -> Flags:
    """Of a model's reviewed captions, on the clips where `others` are reviewed, those that count.

    Carried-over reviews come free, so they count only as far as the rest have been reviewed.
    """
    counting, carried = own & others, evidence.carried[model]
    free = np.flatnonzero(counting & carried)
    if len(free):
        needing = others & evidence.captioned[model] & ~carried
        if total := int(needing.sum()):
            counting[free[len(free) * int((needing & own).sum()) // total :]] = False
    return counting


def failures_of(evidence: Evidence, model: int, rival: int) -> Paired | None:
    """Whether each of two models failed on each clip that both were asked about, if any did."""
    asked = evidence.asked[model] & evidence.asked[rival]
    failed = evidence.failed[[model, rival]].compress(asked, axis=1)
    return Paired(failed.astype(float), evidence.sources[asked]) if failed.any() else None


def with_failures_alone(
    matchup: Matchup, evidence: Evidence, model: int, rival: int, counted: Flags
) -> Matchup:
    """A rival with too few reviews is given the best case: every caption that it gave is right."""
    if matchup.clips >= FEWEST_CLIPS or not evidence.failed[rival].any():
        return matchup
    clips = np.flatnonzero(counted & evidence.asked[rival])
    if not len(clips):
        return matchup
    own = evidence.mean_shares(model, clips)
    repairs = Paired(np.array([own, np.zeros_like(own)]), evidence.sources[clips])
    failures, level = failures_of(evidence, model, rival), level_for(len(evidence.models))
    return replace(matchup, bounded_by_failures=contrast_of(repairs, failures, level))


def _leaning(contrast: Contrast) -> int:
    """1 or -1 if the gap is beyond chance by a plain test, and otherwise 0."""
    gap = contrast.rival - contrast.own
    if (
        contrast.units < 2
        or abs(gap) <= students_t(SUSPECT, contrast.units) * contrast.error() + TINY
    ):
        return 0
    return 1 if gap > 0 else -1
