"""How much a model says, and how many errors that holds."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.figures.rates import Number, Unavailable
from capreview.core.model.modes import SEGMENTATION
from capreview.report.analysis.judged import Judged


@dataclass(frozen=True, slots=True)
class Length:
    """One model's length and errors, over its reviewed captions."""

    median_length: Number
    """A caption's median number of words, in the overview and the windows together."""
    fixes_per_100_words: Number
    errors_per_caption: dict[str, Number]
    """The mean number of errors in a reviewed caption, by failure mode."""


def length_of(own: Sequence[Judged], model: str, modes: Sequence[str]) -> Length:
    """A model's length and its rate of fixes, counted in the passes that are reviewed."""
    if not own:
        none = Unavailable(f"No caption by {model} is reviewed yet.")
        return Length(none, none, dict.fromkeys(modes, none))
    fixes, errors = 0, Counter[str]()
    for judged in own:
        for each in judged.passes.values():
            review = each.counted.review
            for aligned in judged.aligned(each.counted):
                repair, runs = aligned.repair, aligned.fixes
                named = [mode for fix in runs for mode in fix.modes]
                fixes += len(runs)
                # A new time changes no word, and is an error all the same.
                found = [*named, *set(repair.modes).difference(named)]
                errors.update(mode for mode in found if mode != SEGMENTATION)
            errors[SEGMENTATION] += review.segmentation
    words = sum(j.words[which] for j in own for which in j.passes)
    return Length(
        statistics.median(sum(j.words.values()) for j in own),
        100 * fixes / words if words else Unavailable(f"The captions by {model} hold no word."),
        {mode: errors[mode] / len(own) for mode in modes},
    )
