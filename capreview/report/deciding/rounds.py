"""What the decision needs reviewed next."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from capreview.report.deciding.contrast import FEWEST_CLIPS, students_t
from capreview.report.deciding.evidence import Evidence, Flags, Numbers
from capreview.report.deciding.pair import SharedClips
from capreview.report.deciding.rule import MOST_ABSENT, Decision

FIRST_ROUND = 25
STRAGGLERS = 0.1
"""A round with no more than this share of its clips left to do is joined to the next."""
HOPELESS = 0.9
"""A model that failed on this share of its clips is not worth a review."""
OPTIMISM = 2.0
"""The standard errors by which the clips still to review are allowed to move a gap."""


class RoundsEnd(StrEnum):
    """Why there is no next round."""

    DECIDED = "decided"
    NO_MORE_CLIPS = "no_more_clips"
    NEEDS_VIDEOS = "needs_videos"
    """More clips of the same videos could not decide."""
    NEEDS_CAPTIONS = "needs_captions"
    """What is left to settle waits on a model that lacks too many clips."""
    UNLIKE = "unlike"
    """One model has only overviews and another only windows, so no review compares them."""


@dataclass(frozen=True, eq=False)
class Round:
    """The captions to review next, or why there are none."""

    models: list[str]
    owing: list[str]
    """Those of them that have captions to review."""
    clips: Numbers
    """The places of the clips that the round brings these models up to."""
    owed: Flags
    """By every model of the evidence and each of those clips, the captions still to review."""
    left_out: list[str]
    """The models that would be in it, if they did not lack so many clips."""
    passed_over: int
    """The clips among them that one of the models has no answer for, or nobody can take."""
    ending: RoundsEnd | None


def next_round(
    evidence: Evidence,
    decision: Decision,
    unavailable: Flags | None = None,
    reach: int | None = None,
) -> Round:
    """The first of 25, 50, 100 and so on clips that the models still in have not all reached.

    `unavailable` marks, by model and clip, the captions that nobody can take. `reach` is another
    number of clips to bring the models up to.
    """
    wanted = contenders(evidence, decision)
    short = [model for model in wanted if _lacks_many(evidence, model, wanted)]
    rows = [model for model in wanted if model not in short]
    barred = evidence.barred[rows]
    shared = (evidence.asked[rows] | barred).all(axis=0) & evidence.captioned[rows].any(axis=0)
    if unavailable is not None:
        shared &= ~unavailable[rows].any(axis=0)
    usable = np.flatnonzero(shared)
    if barred.any():  # Clips in training come last, and only where two models can meet on them.
        meeting = shared & ((~barred).sum(axis=0) > 1)
        held_out = ~barred.any(axis=0)
        usable = np.concatenate(
            [np.flatnonzero(shared & held_out), np.flatnonzero(meeting & ~held_out)]
        )
    work_left = bool(owed_on(evidence, rows, usable).any())
    ending = _ending(evidence, decision, rows, bool(short), work_left)
    return round_over(evidence, rows, usable, reach, ending, short)


def owed_on(evidence: Evidence, rows: list[int], clips: Numbers) -> Flags:
    """By every model and each of these clips, the unreviewed captions of the models in `rows`."""
    owed = np.zeros((len(evidence.models), len(clips)), bool)
    owed[rows] = (evidence.captioned & ~evidence.reviewed)[rows][:, clips]
    return owed


def round_over(
    evidence: Evidence,
    rows: list[int],
    usable: Numbers,
    reach: int | None,
    ending: RoundsEnd | None,
    short: list[int],
    among: Flags | None = None,
) -> Round:
    """A round of the models in `rows`, on the first of the usable clips.

    Where it is drawn from `among` some clips alone, no other counts as passed over.
    """
    owed = owed_on(evidence, rows, usable)
    size = 0 if ending else min(len(usable), reach or _usual_reach(owed))
    reached = usable[size - 1] + 1 if size else 0
    passed = np.asarray(evidence.captioned[rows].any(axis=0) & ~evidence.excused[rows].any(axis=0))
    passed[usable] = False
    if among is not None:
        passed &= among
    return Round(
        models=[evidence.models[model] for model in rows],
        owing=[evidence.models[model] for model in rows if owed[model, :size].any()],
        clips=usable[:size],
        owed=owed[:, :size],
        left_out=[evidence.models[model] for model in short],
        passed_over=int(passed[:reached].sum()),
        ending=ending,
    )


def _usual_reach(owed: Flags) -> int:
    """The first of 25, 50, 100 and so on clips among which more than a few are owed."""
    size = FIRST_ROUND
    while size < owed.shape[1] and owed[:, :size].any(axis=0).sum() <= STRAGGLERS * size:
        size *= 2
    return size


def contenders(evidence: Evidence, decision: Decision) -> list[int]:
    """The places of the leader, and of each model that it does not rule out."""
    leader, asked = decision.leader, evidence.asked.sum(axis=1)
    hopeless = (asked >= FEWEST_CLIPS) & (evidence.failed.sum(axis=1) >= HOPELESS * asked)
    found = [
        place
        for place, model in enumerate(evidence.models)
        if leader in (None, model)
        or not decision.matchups[leader or "", model].rules_out(decision.margin)
    ]
    return [place for place in found if not hopeless[place]] or found


def _lacks_many(evidence: Evidence, model: int, wanted: list[int]) -> bool:
    """Whether it has no answer for over a tenth of the clips of the model that has the most."""
    fullest = evidence.asked[max(wanted, key=lambda each: evidence.asked[each].sum())]
    absent = int((fullest & evidence.absent[model]).sum())
    return absent > MOST_ABSENT * int((fullest & ~evidence.barred[model]).sum())


def _ending(
    evidence: Evidence, decision: Decision, rows: list[int], short: bool, work_left: bool
) -> RoundsEnd | None:
    if decision.decided:
        return RoundsEnd.DECIDED
    lacking = short or decision.pick in decision.lacking
    lone = len(rows) == 1 and decision.counted[evidence.models[rows[0]]] >= FEWEST_CLIPS
    if lacking and (lone or not work_left):
        return RoundsEnd.NEEDS_CAPTIONS
    if unlike(evidence, decision, rows):
        return RoundsEnd.UNLIKE
    if not work_left:
        return RoundsEnd.NO_MORE_CLIPS
    if len(rows) > 1 and all(_out_of_reach(evidence, decision, model, rows) for model in rows):
        return RoundsEnd.NEEDS_VIDEOS
    return None


def unlike(evidence: Evidence, decision: Decision, rows: list[int]) -> list[str]:
    """The leader and its rivals in a round, if all are reviewed and none shares a pass with it."""
    if decision.leader is None:
        return []
    own = evidence.passes[leader := evidence.models.index(decision.leader)]
    rivals = [row for row in rows if row != leader]
    for row in rivals:
        if (own & evidence.passes[row]).any() or evidence.reviewed[row].sum() < FEWEST_CLIPS:
            return []
    return [evidence.models[row] for row in (leader, *rivals) if rivals]


def _out_of_reach(evidence: Evidence, decision: Decision, model: int, rows: list[int]) -> bool:
    """Whether the videos differ so much that some rival would stay in after all their clips."""
    videos = int(evidence.sources.max()) + 1
    for rival in (each for each in rows if each != model):
        matchup = decision.matchups[evidence.models[model], evidence.models[rival]]
        test = matchup.share
        if test is None or test.units < videos or matchup.clips < 2 * videos:
            continue
        paired = SharedClips(evidence, model, rival).paired(evidence.share)
        gaps = paired.values[1] - (1 - decision.margin) * paired.values[0]
        means = np.bincount(paired.sources, gaps) / np.bincount(paired.sources)
        within = float(((gaps - means[paired.sources]) ** 2).sum()) / (len(gaps) - videos)
        to_come = within * (1 / len(gaps) - 1 / len(evidence.clips))
        error = math.sqrt(max(0.0, test.error(decision.margin) ** 2 - to_come))
        hoped = test.rival - (1 - decision.margin) * test.own + OPTIMISM * math.sqrt(to_come)
        if hoped <= students_t(test.level, videos) * error:
            return True
    return False
