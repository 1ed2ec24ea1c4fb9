"""Which reviewers are careless, and not merely out of step. docs/watching.md gives the rules.

Haste counts only over all of a person's work, and not their latest, since clocks cannot be trusted.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from msgspec import Struct

from capreview.core.figures.rates import LEVEL
from capreview.core.words import count
from capreview.store.reviewer_quality.comparing import KINDER, Overlap
from capreview.store.reviewer_quality.evidence import Observation, Sign, at_most
from capreview.store.reviewer_quality.leaning import OutOfStep, out_of_step
from capreview.store.reviewer_quality.verdicts import PassVerdicts, TeamVerdicts

OFTEN = 0.25
"""Colleagues who reject this share of passes do so often."""
FAR_BELOW_OFTEN, FAR_BELOW_SELDOM = 0.1, 0.02
"""The part of the colleagues' rate that is next to nothing, as they reject often or seldom."""
DEALT_LEVEL, RATIO_LEVEL = 0.001, 0.01
"""The chances under which clips were not merely easy, and a reviewer is not merely lenient."""

Dealt = Mapping[tuple[str, str], str]
"""The model of each caption that was handed out at random, by caption and reviewer's name."""
_Kind = frozenset[tuple[str, int]]
"""What was judged on a clip: each model, with a bit for each of its passes."""
_Work = dict[str, tuple[str, PassVerdicts]]
"""One reviewer's work on one clip: by caption, the model and the verdicts."""


class TeamFindings(Struct, frozen=True):
    """Who is out of step with their colleagues, and who is careless."""

    cases: list[OutOfStep]
    careless: dict[str, str]
    """By name, the reason, as words that follow "they"."""
    doubted: set[str]
    """Those who reject next to nothing, but whose colleagues may only be stricter."""


def judge_team(
    verdicts: TeamVerdicts, signs: Mapping[str, Set[Sign]], dealt: Callable[[], Dealt]
) -> TeamFindings:
    """`signs` is each reviewer's signs of haste over all their work, and of failed checks."""
    cases = out_of_step(verdicts, signs.keys())
    named = {case.name: case.evidence.sign for case in cases if case.known}
    unsound = {name for name, sign in named.items() if sign is not Sign.LENIENT}
    witnesses = verdicts.panels.keys() - verdicts.accepting_all - unsound
    careless = {name: "failed the hidden checks" for name in signs if Sign.CHECKS in signs[name]}
    for name in signs:
        if name not in careless and named.get(name) is Sign.LENIENT:
            careless[name] = "lean to accepting, and do so in haste"
    suspects = sorted(verdicts.accepting_all) if witnesses else []
    clips = _by_kind(verdicts, dealt()) if suspects else {}
    for name in suspects:
        shared = Overlap(name, witnesses, verdicts.panels[name])
        upheld, overruled = shared.rulings(KINDER, verdicts)
        if at_most(overruled, upheld + overruled, 0.5) < LEVEL:
            continue
        usual = _rate_of(name, verdicts)
        if name not in named or not _far_below(usual, *shared.in_passes()):
            if not (evidence := _on_clips_alike(name, usual, witnesses, clips.values())):
                continue
            if name not in named:
                cases.append(OutOfStep(name, evidence, known=True))
        careless[name] = "reject next to nothing where colleagues do"
    told = [c for c in cases if c.known or c.name not in careless]
    doubted = (named.keys() & verdicts.accepting_all) - careless.keys()
    # With nobody left, there would be nobody to be careless beside.
    return TeamFindings(told, careless if verdicts.panels.keys() - careless else {}, doubted)


def _rate_of(name: str, verdicts: TeamVerdicts) -> float:
    """The share of all their passes that a reviewer rejected."""
    work = [(dict(panel)[name], len(own)) for panel, own in verdicts.panels[name].items()]
    judged = sum(given.judged.bit_count() * captions for given, captions in work)
    return sum(given.rejected.bit_count() * captions for given, captions in work) / max(1, judged)


def _far_below(usual: float, own: float, theirs: float, passes: int) -> bool:
    """Whether `own` rejections of some passes, and a `usual` rate, are far below `theirs`.

    Where the colleagues seldom reject, the captions may be good and the colleagues strict. So it
    must then be beyond chance that the reviewer rejects under a fifth as much.
    """
    if not theirs:
        return False
    part = max(own, usual * passes) / theirs
    if theirs >= OFTEN * passes:
        return part <= FAR_BELOW_OFTEN
    chance = at_most(round(own), round(own + theirs), 1 / 6)
    return part <= FAR_BELOW_SELDOM and chance < RATIO_LEVEL


def _by_kind(verdicts: TeamVerdicts, dealt: Dealt) -> dict[_Kind, dict[str, list[_Work]]]:
    """Each reviewer's clips, put with those on which the same models and passes were judged."""
    work: dict[tuple[str, str], _Work] = defaultdict(dict)
    for (caption, name), model in dealt.items():
        if own := verdicts.given.get(caption, {}).get(name):
            work[name, verdicts.clips[caption]][caption] = model, own
    found: dict[_Kind, dict[str, list[_Work]]] = defaultdict(lambda: defaultdict(list))
    for (name, _), done in sorted(work.items()):
        found[frozenset((model, own.judged) for model, own in done.values())][name].append(done)
    return found


def _on_clips_alike(
    name: str, usual: float, witnesses: Set[str], kinds: Iterable[Mapping[str, Sequence[_Work]]]
) -> Observation | None:
    """Evidence that needs no shared caption: clips are dealt at random, so their rates compare.

    Only clips of one kind are compared, so a reviewer who was given better models is not blamed.
    The test is Fisher's, of the clips with any rejection, since a clip's captions go together.
    """
    own: list[_Work] = []
    others: set[str] = set()
    expected, chances = 0.0, {0: 1.0}
    for kind in kinds:
        theirs = [_rejected(work) for other in sorted(witnesses) for work in kind.get(other, ())]
        if not theirs or not (clips := kind.get(name)):
            continue
        own += clips
        others.update(witnesses & kind.keys())
        expected += len(clips) * sum(theirs) / len(theirs)
        faulted = sum(map(bool, [*theirs, *map(_rejected, clips)]))
        chances = _with_draw(chances, len(clips), faulted, len(clips) + len(theirs))
    rejected = [_rejected(work) for work in own]
    seen, captions = sum(map(bool, rejected)), sum(map(len, own))
    if math.fsum(chance for k, chance in chances.items() if k <= seen) >= DEALT_LEVEL:
        return None
    passes = sum(given.judged.bit_count() for work in own for _, given in work.values())
    if not _far_below(usual, sum(rejected), expected, passes):
        return None
    accepted = sorted(c for work in own for c, (_, given) in work.items() if not given.rejected)
    text = (
        f"accepted {len(accepted):,} of {count(captions, 'caption')}, where colleagues fix "
        f"{expected / passes:.0%} of the same models' work; they fix next to nothing"
    )
    return Observation(
        Sign.LENIENT, len(accepted), captions, text, tuple(accepted), tuple(sorted(others))
    )


def _rejected(work: _Work) -> int:
    """How many of a clip's passes were rejected."""
    return sum(given.rejected.bit_count() for _, given in work.values())


def _with_draw(
    chances: Mapping[int, float], drawn: int, marked: int, among: int
) -> dict[int, float]:
    """The chance of each count of marked clips, once `drawn` more are dealt from `among`."""
    found: dict[int, float] = defaultdict(float)
    for k in range(max(0, drawn + marked - among), min(drawn, marked) + 1):
        ways = _log_ways(marked, k) + _log_ways(among - marked, drawn - k)
        chance = math.exp(ways - _log_ways(among, drawn))
        for before, earlier in chances.items():
            found[before + k] += earlier * chance
    return found


def _log_ways(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
