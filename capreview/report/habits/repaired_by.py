"""Whether a model's repair is of wrong words, missing words or times, and what that suits it to."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from capreview.core.edits.runs import by_phrase
from capreview.core.figures.rates import Number, Unavailable
from capreview.core.figures.shape import PRIVATE
from capreview.core.model.repairs import words_repaired
from capreview.core.words import count
from capreview.report.analysis.judged import AlignedRepair, Judged
from capreview.report.analysis.sample import Sample
from capreview.report.cases import Case
from capreview.report.deciding.evidence import Evidence, Floats
from capreview.report.deciding.pair import SharedClips
from capreview.report.deciding.rule import counting_captions

PARTS = ("wrong", "missing", "timing")
CASES = 3


@dataclass(frozen=True, slots=True)
class RepairedBy:
    """A model's share repaired, in three parts that add up to it. A failure is all missing."""

    wrong: float
    missing: float
    timing: float
    cases: dict[str, list[Case]] = field(metadata=PRIVATE)
    """For each part, the repairs that have most of it, each from another clip."""

    @property
    def sentence(self) -> str:
        """The parts in plain words."""
        if not (total := self.wrong + self.missing + self.timing):
            return "It needed no repair."
        return (
            f"Of its repair, {self.wrong / total:.0%} is for wrong words, "
            f"{self.missing / total:.0%} for what it left out and {self.timing / total:.0%} for "
            "its times."
        )


class CaptionUse(StrEnum):
    """What captions are wanted for. Generators need precision, and understanding coverage."""

    GENERATION = "generation"
    UNDERSTANDING = "understanding"


@dataclass(frozen=True, slots=True)
class BetterFor:
    """A model that surely suits one use better than the pick does, on the clips that they share."""

    use: CaptionUse
    model: str
    pick: str
    share: float
    """The model's share of words that were wrong or, for understanding, missing."""
    pick_share: float
    clips: int

    @property
    def sentence(self) -> str:
        """The advice in plain words."""
        use, fault = "training a video generator, where precision matters most", "were wrong"
        if self.use is CaptionUse.UNDERSTANDING:
            use, fault = "video understanding, where coverage matters most", "were missing"
        return (
            f"For {use}, {self.model} would be better: {100 * self.share:.1f} words in 100 {fault}"
            f", against {100 * self.pick_share:.1f} for {self.pick}, on "
            f"{count(self.clips, 'shared clip')}."
        )


def repaired_by(
    evidence: Evidence, sample: Sample, model: str, repaired: Number
) -> RepairedBy | Unavailable:
    """Split a model's share repaired. Each caption's share is divided as its repairs' words are."""
    if isinstance(repaired, Unavailable):
        return repaired
    row, results = evidence.models.index(model), sample.by_model[model]
    clips = np.flatnonzero(counting_captions(evidence)[row])
    totals, heaviest = np.zeros(len(PARTS)), []
    for clip, share in zip(clips.tolist(), evidence.mean_shares(row, clips), strict=True):
        if not share:
            continue
        if (judged := results.get(evidence.clips[clip])) is None:
            return Unavailable(f"Some overviews by {model} have to be reviewed first.")
        repairs = list(_repairs(judged))
        parts = np.array([_parts(each) for each in repairs])
        totals += share * parts.sum(axis=0) / parts.sum()
        heaviest.append((parts.max(axis=0), judged, [repairs[n] for n in parts.argmax(axis=0)]))
    failing = evidence.failed[row, evidence.asked[row]].mean()
    wrong, missing, timing = (totals * (1 - failing) / max(1, len(clips))).tolist()

    def cases(part: int) -> list[Case]:
        most = sorted(heaviest, key=lambda each: -each[0][part])[:CASES]
        found = [(judged, own[part]) for sizes, judged, own in most if sizes[part]]
        return [Case(judged, each.which, each.repair, each.measured) for judged, each in found]

    shown = {name: cases(part) for part, name in enumerate(PARTS)}
    return RepairedBy(wrong, missing + float(failing), timing, shown)


def better_for(evidence: Evidence, sample: Sample, pick: str | Unavailable) -> list[BetterFor]:
    """For each use, the model that is furthest ahead of the pick by the decision's test, if any."""
    if isinstance(pick, Unavailable) or len(evidence.models) < 2:
        return []
    wrong, missing = _as_parts_of_the_share(evidence, sample)[:, :, None, None, :]
    no_failures = np.zeros_like(evidence.failed)  # A failure says nothing false.
    by_use = {
        CaptionUse.GENERATION: replace(evidence, share=evidence.share * wrong, failed=no_failures),
        CaptionUse.UNDERSTANDING: replace(evidence, share=evidence.share * missing),
    }
    found = []
    for use, own in by_use.items():
        ahead = list(_ahead(own, use, pick))
        found += sorted(ahead, key=lambda each: each.share - each.pick_share)[:1]
    return found


def _ahead(evidence: Evidence, use: CaptionUse, pick: str) -> Iterator[BetterFor]:
    for row, model in enumerate(evidence.models):
        if model != pick:
            matchup = SharedClips(evidence, row, evidence.models.index(pick)).matchup()
            if (test := matchup.share) and test.holds() and not matchup.confounded:
                yield BetterFor(use, model, pick, max(0.0, test.own), test.rival, matchup.clips)


def _as_parts_of_the_share(evidence: Evidence, sample: Sample) -> Floats:
    """By model and clip, what turns the share repaired into the shares wrong and missing.

    Here a cut does not offset an addition in the same text, as it does in the share repaired.
    """
    found = np.zeros((2, *evidence.failed.shape))
    for row, model in enumerate(evidence.models):
        results = sample.by_model.get(model, {})
        for column, clip in enumerate(evidence.clips):
            repairs = list(_repairs(results[clip])) if clip in results else []
            changed, gained = words_repaired(each.measured for each in repairs)
            if changed:
                reviews = max(len(results[clip].measured(p)) for p in results[clip].passes)
                length = max(1.0, reviews * float(evidence.length[row, column]))
                wrong, missing = map(sum, zip(*map(_wrong_and_missing, repairs), strict=True))
                shares = wrong / length, missing / (length + missing)
                found[:, row, column] = np.array(shares) * (length + gained) / changed
    return found


def _repairs(judged: Judged) -> Iterator[AlignedRepair]:
    for which in judged.passes:
        for saved in judged.measured(which):
            yield from judged.aligned(saved)


def _wrong_and_missing(aligned: AlignedRepair) -> tuple[int, int]:
    """The words cut or replaced, and those that each fix put in beyond what it took out."""
    gains = (sum(run.inserted - run.removed for run in runs) for runs in by_phrase(aligned.runs))
    return aligned.measured.measure.removed, sum(max(0, gain) for gain in gains)


def _parts(aligned: AlignedRepair) -> tuple[float, float, float]:
    """The words that a repair counts for in the share repaired, by part."""
    measure, (wrong, missing) = aligned.measured.measure, _wrong_and_missing(aligned)
    reworded = max(measure.removed, measure.inserted)
    each = reworded / max(1, wrong + missing)
    return wrong * each, missing * each, words_repaired([aligned.measured])[0] - reworded
