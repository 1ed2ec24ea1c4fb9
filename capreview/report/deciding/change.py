"""The verdict on a new model against its baseline, and the round that would give one."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from capreview.report.deciding.contrast import TINY
from capreview.report.deciding.evidence import Evidence, Flags
from capreview.report.deciding.rounds import Round, RoundsEnd, owed_on, round_over, unlike
from capreview.report.deciding.rule import MOST_ABSENT, Decision, counting_captions


class ChangeVerdict(StrEnum):
    """How a new model stands against its baseline. The first that holds is given."""

    BETTER = "better"
    WORSE = "worse"
    NO_WORSE = "no_worse"
    """The new model rules the baseline out. That the baseline rules it out is no verdict."""
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class ModelChange:
    """The verdict on the second of two models that are named together."""

    baseline: str
    model: str
    verdict: ChangeVerdict
    identical: bool
    """Whether the two gave the same answer on every clip that counts for both."""
    lacking: bool
    """Whether the new model has no answer for too many of the baseline's reviewed clips."""
    may_be_better: bool
    """Whether it is no worse, and needed less repair, though not surely."""
    shorter: bool = False
    """Whether its share repaired is outside the margin, but it surely has fewer words repaired."""

    @property
    def headline(self) -> str:
        """The verdict in a sentence."""
        if self.verdict is ChangeVerdict.UNKNOWN:
            return f"It is not known yet how {self.model} compares with {self.baseline}."
        return f"{self.model} is {self.verdict.replace('_', ' ')} than {self.baseline}."


def change_of(
    evidence: Evidence, decision: Decision, baseline: str, model: str, same: Flags
) -> ModelChange:
    """`same` marks the clips of which the two have the very same caption."""
    old, new = evidence.models.index(baseline), evidence.models.index(model)
    due = evidence.asked[old] & ~evidence.excused[new]
    both = due & evidence.asked[new]
    unchanged = same | (evidence.failed[old] & evidence.failed[new])
    covered = both.any() and (due & ~both).sum() <= MOST_ABSENT * due.sum()
    ahead, lacking = decision.matchups[model, baseline], model in decision.lacking
    # The same words may have been reviewed twice over, and then the reviews speak.
    no_gap = ahead.share is None or abs(ahead.share.own - ahead.share.rival) <= TINY
    identical = bool(covered and no_gap and unchanged[both].all())
    if ahead.beats and not lacking:
        verdict = ChangeVerdict.BETTER
    elif decision.matchups[baseline, model].beats:
        verdict = ChangeVerdict.WORSE
    elif identical or (ahead.rules_out(decision.margin) and not (lacking or ahead.confounded)):
        verdict = ChangeVerdict.NO_WORSE
    else:
        verdict = ChangeVerdict.UNKNOWN
    is_ahead = ahead.share is not None and ahead.share.own < ahead.share.rival - TINY
    may_be_better = verdict is ChangeVerdict.NO_WORSE and is_ahead and not ahead.longer
    behind = decision.matchups[baseline, model]
    shorter = verdict is ChangeVerdict.UNKNOWN and behind.longer and not behind.confounded
    if shorter and behind.test:
        shorter = behind.test.own < (1 - decision.margin) * behind.test.rival and not lacking
    return ModelChange(baseline, model, verdict, identical, lacking, may_be_better, shorter)


def change_round(
    evidence: Evidence,
    decision: Decision,
    change: ModelChange,
    unavailable: Flags,
    reach: int | None = None,
) -> Round:
    """The new model's captions where the baseline is reviewed; or else both, on further clips.

    A verdict ends the rounds. But a `reach` goes on with a model that may be better.
    """
    rows = old, new = [evidence.models.index(name) for name in (change.baseline, change.model)]
    shared = evidence.asked[rows].all(axis=0) & evidence.captioned[rows].any(axis=0)
    shared &= ~unavailable[rows].any(axis=0)
    known = counting_captions(evidence)[old]
    usable = np.flatnonzero(shared & known)
    reuses = bool(owed_on(evidence, rows, usable).any())
    if not reuses:
        usable = np.concatenate([usable, np.flatnonzero(shared & ~known)])
    work_left = bool(owed_on(evidence, rows, usable).any())
    ending, short = None, []
    goes_on = change.may_be_better and reach is not None and work_left
    if change.shorter or (change.verdict is not ChangeVerdict.UNKNOWN and not goes_on):
        ending = RoundsEnd.DECIDED
    elif change.lacking:
        ending, short = RoundsEnd.NEEDS_CAPTIONS, [new]
    elif unlike(evidence, decision, rows):
        ending = RoundsEnd.UNLIKE
    elif not work_left:
        captioned = evidence.captioned[rows].any(axis=0)
        short = [row for row in (new, old) if (evidence.absent[row] & captioned).any()]
        ending = RoundsEnd.NEEDS_CAPTIONS if short else RoundsEnd.NO_MORE_CLIPS
    return round_over(
        evidence, sorted(rows), usable, reach, ending, short, known if reuses else None
    )
