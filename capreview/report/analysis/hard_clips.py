"""The clips that no model gets right, and those that best tell models apart."""

from dataclasses import dataclass

import numpy as np

from capreview.report.analysis.sample import Sample

MOST_LISTED = 10


@dataclass(frozen=True, slots=True)
class Separating:
    """A clip that tells models apart, with the models accepted and rejected on it."""

    clip: str
    accepted: list[str]
    rejected: list[str]


def defeated_all(sample: Sample) -> list[str]:
    """The shared clips on which every model was rejected."""
    models = sample.by_model.values()
    return [clip for clip in sample.complete if not any(own[clip].accepted for own in models)]


def separating(sample: Sample) -> list[Separating]:
    """The clips whose verdicts vary most with the models' results on the other shared clips."""
    models, clips = sample.models, sample.complete
    if len(models) < 2 or len(clips) < 2:
        return []
    right = np.array([[sample.by_model[m][clip].accepted for m in models] for clip in clips], int)
    rest = right.sum(axis=0) - right
    merit = len(models) * (right * rest).sum(axis=1) - right.sum(axis=1) * rest.sum(axis=1)
    return [
        Separating(
            clips[place],
            [model for model, ok in zip(models, right[place], strict=True) if ok],
            [model for model, ok in zip(models, right[place], strict=True) if not ok],
        )
        for place in np.argsort(-merit, kind="stable")[:MOST_LISTED]
        if merit[place] > 0
    ]
