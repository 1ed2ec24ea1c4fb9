"""Which predicted shots, events, subshots and references stand for which true ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from capreview.scoring.omnicap.caption import Event, Shot, Structured, Subshot
from capreview.scoring.omnicap.measures import line_score, overlap

Item = TypeVar("Item")
Names = Mapping[str, str]
"""The true reference's id for each predicted one."""
SHOT_OVERLAP, SOUND_OVERLAP, LINE_LIKENESS, SUBSHOT_SLACK = 0.3, 0.2, 0.5, 1.0


@dataclass(frozen=True, slots=True)
class Alignment:
    """What was matched. Each pair is a prediction and then its truth, in the order accepted."""

    truth: Structured
    prediction: Structured
    names: Names
    shots: list[tuple[Shot, Shot]]
    events: list[tuple[Event, Event]]
    subshots: list[tuple[list[Subshot], Subshot]]


def align(truth: Structured, prediction: Structured, names: Names | None = None) -> Alignment:
    """Match a prediction's parts with the truth's. Without `names`, references match by id."""
    shots = _greedy(prediction.shots, truth.shots, _shot_score)
    groups = [
        (group, true)
        for said, shot in shots
        for true in shot.subshots
        if true.times and (group := _around(true.times, said.subshots))
    ]
    events = _greedy(prediction.events, truth.events, _event_score)
    return Alignment(
        truth,
        prediction,
        by_id(truth, prediction) if names is None else names,
        shots,
        events,
        groups,
    )


def by_id(truth: Structured, prediction: Structured) -> dict[str, str]:
    """Match each predicted reference with the true one of the same id and type."""
    known = {(each.id, each.type) for each in truth.references}
    return {r.id: r.id for r in prediction.references if r.id and (r.id, r.type) in known}


def _around(times: tuple[float, float], candidates: list[Subshot]) -> list[Subshot]:
    start, end = times[0] - SUBSHOT_SLACK, times[1] + SUBSHOT_SLACK
    return [s for s in candidates if s.times and start < s.times[1] > s.times[0] < end]


def _shot_score(said: Shot, true: Shot) -> float:
    score = overlap(said.times, true.times)
    return score if score >= SHOT_OVERLAP else 0


def _event_score(said: Event, true: Event) -> float:
    if said.is_dialogue != true.is_dialogue:
        return 0
    if true.is_dialogue:
        score, least = line_score(true.words, said.words), LINE_LIKENESS
    else:
        score, least = overlap(said.times, true.times), SOUND_OVERLAP
    return score if score >= least else 0


def _greedy(
    said: Sequence[Item], true: Sequence[Item], score: Callable[[Item, Item], float]
) -> list[tuple[Item, Item]]:
    """Pair predictions with truths, the best pair first and the later winning a tie.

    As in the benchmark, this is not the best assignment overall.
    """
    scored = [
        (s, p, t) for p, a in enumerate(said) for t, b in enumerate(true) if (s := score(a, b))
    ]
    pairs: dict[int, int] = {}
    taken = set()
    for _, p, t in sorted(scored, reverse=True):
        if p not in pairs and t not in taken:
            pairs[p] = t
            taken.add(t)
    return [(said[p], true[t]) for p, t in pairs.items()]
