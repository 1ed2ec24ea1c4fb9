"""Whether some kinds of scene are harder to caption."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from capreview.core.figures.rates import LEVEL, Number, Rate, Unavailable, share
from capreview.core.model.tasks import natural
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.sample import Sample

SHUFFLES, AT_A_TIME = 9999, 303


@dataclass(frozen=True, slots=True)
class Gap:
    """One model's best and worst levels of a tag. Untested: some gap is wide by chance alone."""

    best: str
    worst: str
    gap: float
    levels: dict[str, Rate]


@dataclass(frozen=True, slots=True)
class Factor:
    """The correct rate at each level of one tag, and the tests of whether the levels differ."""

    chi2: Number
    df: int | Unavailable
    p: Number
    p_by_clip: Number
    significant: bool
    measured: bool
    levels: dict[str, Rate]
    clips: dict[str, int]
    widest_gaps: dict[str, Gap | Unavailable]


def factors(
    sample: Sample, tags: Mapping[str, Mapping[str, str]], measured: Container[str], seed: int
) -> dict[str, Factor]:
    """Test each tag by χ², and by shuffling whole clips between its levels."""
    results = [*sample.judged, *sample.failures]
    groups = {tag: _by_level(results, tags[tag]) for tag in sorted(tags)}
    tests = {tag: _test(list(group.values()), seed) for tag, group in groups.items() if group}
    tested = sum(not isinstance(test, Unavailable) for test in tests.values())
    found = {}
    for tag, test in tests.items():
        chi2, df, p, by_clip = (test,) * 4 if isinstance(test, Unavailable) else test
        found[tag] = Factor(
            chi2=chi2,
            df=df,
            p=p,
            p_by_clip=by_clip,
            significant=isinstance(by_clip, float) and by_clip < LEVEL / tested,
            measured=tag in measured,
            levels=_rates(groups[tag]),
            clips={level: len({j.clip for j in own}) for level, own in groups[tag].items()},
            widest_gaps={
                model: _gap(_rates(_by_level(list(own.values()), tags[tag])))
                for model, own in sample.by_model.items()
            },
        )
    return found


def _by_level(judged: Sequence[Judged], levels: Mapping[str, str]) -> dict[str, list[Judged]]:
    found = defaultdict(list)
    for each in judged:
        if each.clip in levels:
            found[levels[each.clip]].append(each)
    return {level: found[level] for level in sorted(found, key=natural)}


def _rates(groups: Mapping[str, list[Judged]]) -> dict[str, Rate]:
    return {level: r for level, own in groups.items() if (r := share(j.accepted for j in own))}


def _gap(rates: dict[str, Rate]) -> Gap | Unavailable:
    if len(rates) < 2:
        return Unavailable("A gap between levels needs reviewed captions at two of them.")
    worst, *_, best = sorted(rates, key=lambda level: rates[level].rate)
    return Gap(best, worst, rates[best].rate - rates[worst].rate, rates)


def _test(groups: list[list[Judged]], seed: int) -> tuple[float, int, float, float] | Unavailable:
    judged = [each for group in groups for each in group]
    overall = sum(j.accepted for j in judged) / len(judged)
    if len(groups) < 2:
        return Unavailable("A tag with one level among the reviewed clips cannot be tested.")
    if overall in (0, 1):
        return Unavailable("Where every verdict is alike, a tag cannot be tested.")
    # A clip's two counts ride in one integer, so that one shuffle and one sum serve both.
    packed: Counter[str] = Counter()
    for each in judged:
        packed[each.clip] += (each.accepted << 32) + 1
    clips = np.array(list(packed.values()), np.int64)
    starts = np.cumsum([0, *(len({j.clip for j in group}) for group in groups[:-1])])

    def chi_squared(orders: NDArray[np.int64]) -> NDArray[np.float64]:
        accepted, captions = np.divmod(np.add.reduceat(orders, starts, axis=1), 1 << 32)
        excess = (accepted - overall * captions) ** 2 / captions
        return np.asarray(excess.sum(axis=1) / (overall * (1 - overall)))

    found, chance = float(chi_squared(clips[None])[0]), np.random.default_rng(seed)
    lot = np.tile(clips, (AT_A_TIME, 1))
    as_large = sum(
        int((chi_squared(chance.permuted(lot, axis=1, out=lot)) >= found - 1e-9).sum())
        for _ in range(SHUFFLES // AT_A_TIME)
    )
    df = len(groups) - 1
    return found, df, float(chdtrc(df, found)), (as_large + 1) / (SHUFFLES + 1)
