"""All that the decision rests on, as arrays by model and clip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.intp]

OVERVIEW, WINDOWS = 1, 2
"""A set of passes is the sum of these."""
PASS_SETS = 4


@dataclass(frozen=True, eq=False)
class Evidence:
    """A study's reviews. Arrays are by model and then clip, and the clips in the study's order."""

    models: Sequence[str]
    clips: Sequence[str]
    sources: Numbers
    """By clip, the number of the video that it was cut from. Its own, where clips are counted."""
    passes: Numbers
    """The set of passes that each caption has, of the kinds that anyone has reviewed. 0 is none."""
    captioned: Flags
    failed: Flags
    excused: Flags
    """Where a model is not judged, and is not absent either, as on a practice caption."""
    carried: Flags
    """The captions that need no review of their own, since each pass repeats another's."""
    length: Floats
    """The words in each caption's reviewed passes."""
    share: Floats
    """The share repaired, by model, reviewer, set of passes and clip. NaN is no review."""
    words: Floats
    """The words repaired, likewise."""
    prices: Mapping[str, float] = field(default_factory=dict)
    elsewhere: Flags | None = None
    """By clip, whether a model of the study that is not among these has a review there."""
    trained: Flags | None = None
    """The excused places where a model may have been trained on the clip. None is nowhere."""
    few_videos: int = 0
    """For a pair, the videos of its held-out clips, if they are so few that clips are counted."""

    @cached_property
    def barred(self) -> Flags:
        """Where a model is not judged, since it may have been trained on the clip."""
        return np.zeros_like(self.excused) if self.trained is None else self.trained

    @property
    def trained_on(self) -> dict[str, int]:
        """For each model that came after a training export, how many clips that bars."""
        barred = zip(self.models, self.barred.sum(axis=1).tolist(), strict=True)
        return {model: clips for model, clips in barred if clips}

    @cached_property
    def asked(self) -> Flags:
        """Where a model has a caption or a failure."""
        return self.captioned | self.failed

    @cached_property
    def absent(self) -> Flags:
        """Where a model has neither, and no excuse."""
        return ~(self.asked | self.excused)

    @cached_property
    def reviewed(self) -> Flags:
        """The captions that are reviewed whole."""
        rows = [self.reviewed_on(model, own) for model, own in enumerate(self.passes)]
        return np.array(rows, bool).reshape(self.passes.shape)

    def reviewed_on(self, model: int, passes: Numbers) -> Flags:
        """By clip, whether a model's caption is reviewed on the set of passes given for it."""
        return np.asarray(self._has_review[model].take(self._cells(passes, self._every_clip)))

    def by_reviewer(self, values: Floats, model: int, passes: Numbers, clips: Numbers) -> Floats:
        """A model's `share` or `words` by reviewer and clip, on the passes given for each clip."""
        own = values[model]
        return np.asarray(own.reshape(len(own), -1).take(self._cells(passes, clips), axis=1))

    def mean_shares(self, model: int, clips: Numbers) -> Floats:
        """The share repaired of a model's reviewed captions: each one's mean over its reviewers."""
        reviews = self.by_reviewer(self.share, model, self.passes[model, clips], clips)
        return np.asarray(np.nanmean(reviews, axis=0))

    def shares_of(self, model: str) -> dict[str, float]:
        """By clip, the share repaired of each caption by this model that is reviewed whole."""
        row = self.models.index(model)
        clips = np.flatnonzero(self.reviewed[row])
        shares = self.mean_shares(row, clips).tolist()
        return {self.clips[clip]: own for clip, own in zip(clips.tolist(), shares, strict=True)}

    def _cells(self, passes: Numbers, clips: Numbers) -> Numbers:
        return passes * len(self.clips) + clips

    @cached_property
    def _every_clip(self) -> Numbers:
        return np.arange(len(self.clips))

    @cached_property
    def _has_review(self) -> Flags:
        return np.asarray(~np.isnan(self.share).all(axis=1))
