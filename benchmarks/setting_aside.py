"""Who is set aside as careless, in studies that go in rounds and have a known truth."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.results import check, run
from capreview.store.reviewer_quality.careless import judge_team
from capreview.store.reviewer_quality.checks import CheckScore
from capreview.store.reviewer_quality.evidence import Sign
from capreview.store.reviewer_quality.verdicts import PassVerdicts, TeamVerdicts

STUDIES, ROUNDS, MODELS, LIMIT = 400, (25, 50, 100, 200), 4, 0.01
ERRORS = {"short good": 0.02, "good": 0.1, "usual": 0.33, "long": 0.95}
"""The share of passes that have an error, by kind of caption."""


class Person(NamedTuple):
    """How often a reviewer rejects a pass that has an error, and one that has none."""

    catches: float
    invents: float
    quick: bool = False
    own_models: float | None = None
    """The share of passes with an error, if the reviewer has models that nobody else has."""


SOUND, STAMP = Person(0.9, 0.005), Person(0, 0)
SOUND_TEAMS = {
    "two alike": [SOUND] * 2,
    "five alike": [SOUND] * 5,
    "three uneven": [Person(0.6, 0), Person(0.8, 0.01), Person(0.98, 0.03)],
    "two, one stricter": [SOUND, Person(1, 0.1)],
    "three, one quick": [SOUND._replace(quick=True), SOUND, SOUND],
    "three, one with better models": [SOUND._replace(own_models=0.01), SOUND, SOUND],
}


def looks(team: Sequence[Person], errors: float, second: float, seed: int) -> Iterator[set[str]]:
    """Who is set aside after each round. The share `second` of clips has a second reviewer.

    Clips differ in how hard they are, and three times in ten one glance serves a whole clip.
    """
    chance, people = random.Random(seed), {f"r{n}": person for n, person in enumerate(team)}
    given: dict[str, dict[str, PassVerdicts]] = {}
    dealt: dict[tuple[str, str], str] = {}
    clips, names = {}, list(people)
    signs = {name: {Sign.FAST} for name, person in people.items() if person.quick}
    for clip in range(ROUNDS[-1]):
        reviewers = [names[clip % len(names)]]
        own = people[reviewers[0]].own_models
        others = [n for n in names if n not in reviewers and people[n].own_models is None]
        if own is None and chance.random() < second:
            reviewers.append(chance.choice(others))
        rate = errors if own is None else own
        hard = rate + chance.choice((-0.8, 0, 0.8)) * min(rate, 1 - rate)
        glances = {name: chance.random() for name in reviewers}
        for number in range(MODELS):
            caption, faults = f"{clip}-{number}", [chance.random() < hard for _ in range(2)]
            clips[caption] = str(clip)
            given[caption] = {n: _judge(people[n], faults, glances[n], chance) for n in reviewers}
            dealt |= {(caption, name): f"{own}-{number}" for name in reviewers}
        if clip + 1 in ROUNDS:
            yield set(judge_team(TeamVerdicts(given, clips), signs, dealt.copy).careless)


def _judge(
    person: Person, faults: Sequence[bool], glance: float, chance: random.Random
) -> PassVerdicts:
    rejected = 0
    for bit, faulty in enumerate(faults):
        luck = glance if chance.random() < 0.3 else chance.random()
        rejected |= (luck < (person.catches if faulty else person.invents)) << bit
    return PassVerdicts(3, rejected)


def ever_fails_checks(catches: float, seed: int) -> bool:
    """Whether someone fails after any round, each of which has two clips of faulty checks."""
    chance, score = random.Random(seed), CheckScore()
    for clip in range(2 * len(ROUNDS)):
        glance = chance.random()
        for number in range(MODELS):
            caught = _judge(Person(catches, 0), [True], glance, chance).rejected
            score.faulty[f"{clip}-{number}"] = bool(caught)
        if clip % 2 and score.evidence:
            return True
    return False


def _shown(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{key} {share:.1%}" for key, share in shares.items())


def main(work: Path) -> None:
    seeds = range(STUDIES)
    for what, team in SOUND_TEAMS.items():
        ever = {
            kind: sum(any(looks(team, errors, 0.2, seed)) for seed in seeds) / STUDIES
            for kind, errors in ERRORS.items()
        }
        check(f"{what}, anyone ever set aside", _shown(ever), "1%", max(ever.values()) <= LIMIT)
    harsh = [SOUND, Person(1, 0.2)]
    share = sum(any(looks(harsh, ERRORS["short good"], 0.2, seed)) for seed in seeds) / STUDIES
    what = "two, one rejects a fifth of short good passes, anyone ever set aside"
    check(what, f"{share:.1%}", "1%", share <= LIMIT)
    for catches in (0.8, 0.9):
        share = sum(ever_fails_checks(catches, seed) for seed in range(5000)) / 5000
        check(f"catching {catches:.0%}, ever fails checks", f"{share:.2%}", "1%", share <= LIMIT)
    for second in (0.2, 0):
        for kind in ("good", "usual", "long"):
            found = [list(looks([STAMP, SOUND, SOUND], ERRORS[kind], second, s)) for s in seeds]
            shares = {
                f"{clips} clips": sum(each[look] == {"r0"} for each in found) / STUDIES
                for look, clips in enumerate(ROUNDS)
            }
            what = f"a rubber stamp among three, {kind} captions, {second:.0%} shared"
            check(what, _shown(shares), "90% by the last round", [*shares.values()][-1] >= 0.9)


if __name__ == "__main__":
    run(main)
