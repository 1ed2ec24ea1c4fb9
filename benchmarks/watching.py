"""Whether a planned study has its power, and who is flagged, in studies with a known truth."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.results import check, run
from capreview.report.analysis.pairs import mcnemar
from capreview.store.reviewer_quality.leaning import OutOfStep, out_of_step
from capreview.store.reviewer_quality.verdicts import PassVerdicts, TeamVerdicts
from capreview.study.team.planning import PlanBasis, PlanRequest, plan

PLANNED, TEAMS = 20_000, 1000


@dataclass(frozen=True)
class Habits:
    """How often a reviewer rejects a pass that has an error, and one that has none."""

    catches: float
    invents: float


SOUND, STAMP, STRICT = Habits(0.9, 0.03), Habits(0, 0), Habits(1, 0.6)
CARELESS, COIN = Habits(0.2, 0.01), Habits(0.35, 0.35)
UNEVEN = [Habits(0.8, 0.02), Habits(0.88, 0.03), Habits(0.95, 0.05)]


def power_found(models: int, gap: float, differ: float) -> float:
    """The share of studies of the planned size in which the report's test finds the gap."""
    clips = plan(PlanRequest(models, gap=gap, differ=differ), PlanBasis()).clips
    ahead, behind = (differ + gap / 100) / 2, (differ - gap / 100) / 2
    tables = np.random.default_rng(0).multinomial(clips, [ahead, behind, 1 - differ], PLANNED)
    level = 0.05 / math.comb(models, 2)
    return sum(a > b and mcnemar(a, b) < level for a, b, _ in tables.tolist()) / PLANNED


def reviewed(team: list[Habits], each: int, seed: int, models: int, passes: int) -> TeamVerdicts:
    """Two people review each clip, until everyone has shared `each` captions.

    A third of passes have an error, and more on hard clips. A reviewer who overlooks something in
    a clip overlooks it in all its captions, three times in ten.
    """
    chance, pairs = random.Random(seed), list(combinations(range(len(team)), 2))
    given, clips = {}, {}
    for place, pair in enumerate(pairs):
        for number in range(each // (len(team) - 1)):
            if number % models == 0:
                clip, hard = f"{place}-{number}", chance.choice((0.2, 0.34, 0.48))
                eye = {person: chance.random() for person in pair}
            faults = [chance.random() < hard for _ in range(passes)]
            caption, verdicts = f"{place}-{number}", {}
            for person in pair:
                rejected = 0
                for bit, faulty in enumerate(faults):
                    luck = eye[person] if faulty and chance.random() < 0.3 else chance.random()
                    habits = team[person]
                    rejected |= (luck < (habits.catches if faulty else habits.invents)) << bit
                verdicts[f"r{person}"] = PassVerdicts(2**passes - 1, rejected)
            given[caption], clips[caption] = verdicts, clip
    return TeamVerdicts(given, clips)


def cases(
    team: list[Habits], each: int, models: int = 4, passes: int = 1, teams: int = TEAMS
) -> Iterator[list[OutOfStep]]:
    return (out_of_step(reviewed(team, each, seed, models, passes)) for seed in range(teams))


def ever_flagged(team: list[Habits], seed: int) -> bool:
    """Whether a lead who looks ten times in the course of a study ever sees an entry."""
    whole = reviewed(team, 400, seed, 4, 2)
    order = sorted(whole.given, key=lambda caption: int(caption.partition("-")[2]))
    parts = (order[: len(order) * look // 10] for look in range(1, 11))
    return any(
        out_of_step(TeamVerdicts({c: whole.given[c] for c in p}, whole.clips)) for p in parts
    )


def main(work: Path) -> None:
    for terms in [(2, 10, 0.3), (6, 5, 0.25), (4, 20, 0.4), (3, 15, 0.15), (2, 25, 0.9)]:
        power = power_found(*terms)
        what = "{} models, a gap of {}, differing on {}".format(*terms)
        check(what, f"power {power:.3f}", "0.78 to 0.84", 0.78 <= power <= 0.84)
    for what, (team, each, models, passes, least) in {
        "a rubber stamp among three, one model": ([STAMP, SOUND, SOUND], 40, 1, 1, 0.9),
        "a rubber stamp among three": ([STAMP, SOUND, SOUND], 40, 4, 1, 0.9),
        "a rubber stamp among three, two passes": ([STAMP, SOUND, SOUND], 40, 4, 2, 0.9),
        "two rubber stamps among five": ([STAMP, STAMP, *[SOUND] * 3], 80, 4, 2, 0.9),
        "one of three catches a fifth": ([CARELESS, SOUND, SOUND], 80, 4, 2, 0.9),
        "two of five catch a fifth": ([CARELESS, CARELESS, *[SOUND] * 3], 120, 4, 2, 0.9),
        "one of three is strict": ([STRICT, SOUND, SOUND], 80, 4, 2, 0.9),
        "one of three rejects at random": ([COIN, SOUND, SOUND], 120, 4, 2, 0.9),
    }.items():
        bad = {f"r{n}" for n, habits in enumerate(team) if habits != SOUND}
        named = [{c.name for c in own if c.known} for own in cases(team, each, models, passes)]
        found, wronged = sum(bad <= n for n in named), sum(bool(n - bad) for n in named)
        what = f"{what}, {each} shared captions"
        check(what, f"flagged in {found / TEAMS:.1%}", f"over {least:.0%}", found > least * TEAMS)
        check(what, f"a sound one flagged in {wronged / TEAMS:.1%}", "5%", wronged < 0.05 * TEAMS)
    for what, (team, each) in {
        "two": ([SOUND] * 2, 40),
        "three": ([SOUND] * 3, 40),
        "five": ([SOUND] * 5, 200),
        "three, uneven": (UNEVEN, 200),
    }.items():
        share = sum(map(bool, cases(team, each, passes=2))) / TEAMS
        what = f"a sound team of {what}, {each} shared captions"
        check(what, f"any entry in {share:.1%}", "5%", share < 0.05)
    for what, team in {"three": [SOUND] * 3, "three, uneven": UNEVEN}.items():
        share = sum(ever_flagged(team, seed) for seed in range(TEAMS // 4)) / (TEAMS // 4)
        what = f"a sound team of {what}, looked at ten times up to 400"
        check(what, f"any entry in {share:.1%}", "5%", share < 0.05)


if __name__ == "__main__":
    run(main)
