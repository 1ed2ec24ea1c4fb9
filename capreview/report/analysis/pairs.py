"""Which models the data tells apart, by exact McNemar tests on the clips that they share."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, starmap
from string import ascii_letters

from capreview.core.edits.measure import Severity
from capreview.core.figures.rates import LEVEL, Interval, Z, holm_adjusted
from capreview.core.model.caption import Pass
from capreview.core.model.modes import SEGMENTATION
from capreview.report.analysis.judged import Judged
from capreview.report.analysis.reviewer_mix import ReviewerMix, SignedTest
from capreview.report.analysis.sample import Sample

CORRECT, CRITICAL = "correct", "critical"
MODE = "mode:"
"""Put before a mode's id, since a study may call one of its own `critical`."""


@dataclass(frozen=True, slots=True)
class Pair:
    """The paired test of two models on one figure, over the clips that they share."""

    a: str
    b: str
    n: int
    both: int
    a_only: int
    b_only: int
    p: float
    significant: bool
    p_holm: float
    significant_holm: bool
    difference: float
    """The rate of `a` less that of `b`."""
    interval: Interval
    confounded: bool
    """Whether who reviewed which could account for a gap. If so, it is not significant."""


def pairs_on(sample: Sample, figures: Sequence[str]) -> dict[str, list[Pair]]:
    """Every pair on each figure, all corrected as one family."""
    facing = {
        (a, b): list(sample.facing(a, b).values())
        for a, b in combinations(sorted(sample.models), 2)
    }
    tables = {
        (figure, a, b): table
        for figure in figures
        for (a, b), both in facing.items()
        if (table := Counter(filter(None, starmap(partial(_outcome, figure), both))))
    }
    chances = [mcnemar(table[True, False], table[False, True]) for table in tables.values()]
    found: dict[str, list[Pair]] = {figure: [] for figure in figures}
    mixes = {models: ReviewerMix(both) for models, both in facing.items()}
    for ((figure, a, b), table), p, holm in zip(
        tables.items(), chances, holm_adjusted(chances), strict=True
    ):
        n, a_only, b_only = table.total(), table[True, False], table[False, True]
        lean = SignedTest(1 if a_only > b_only else -1, p)
        confounded = mixes[a, b].explains(partial(_outcome, figure), lean)
        pair = Pair(
            a=a,
            b=b,
            n=n,
            both=table[True, True],
            a_only=a_only,
            b_only=b_only,
            p=p,
            significant=p < LEVEL / len(tables) and not confounded,
            p_holm=holm,
            significant_holm=holm < LEVEL and not confounded,
            difference=(a_only - b_only) / n,
            interval=agresti_min(a_only, b_only, n),
            confounded=confounded,
        )
        found[figure].append(pair)
    return found


def outcomes(sample: Sample, figure: str, a: str, b: str) -> dict[str, tuple[bool, bool]]:
    """By shared clip, whether the figure holds of each model's caption."""
    found = ((clip, _outcome(figure, *both)) for clip, both in sample.facing(a, b).items())
    return {clip: outcome for clip, outcome in found if outcome}


@cache
def mcnemar(a_only: int, b_only: int) -> float:
    """The exact two-sided p, from the clips on which only one model or the other is right."""
    if a_only == b_only:
        return 1.0
    n, ways, total = a_only + b_only, 1, 0
    for k in range(min(a_only, b_only) + 1):
        total, ways = total + ways, ways * (n - k) // (k + 1)
    return min(1.0, 2 * total / (1 << n))


def letter_groups(best_first: Sequence[str], pairs: Iterable[Pair]) -> dict[str, str]:
    """Two models share a letter exactly when they are not distinguished."""
    groups = {frozenset(best_first)}
    for pair in (pair for pair in pairs if pair.significant):
        parted = {
            group - {name} if {pair.a, pair.b} <= group else group
            for group in groups
            for name in (pair.a, pair.b)
        }
        groups = {group for group in parted if not any(group < other for other in parted)}
    ordered = sorted(groups, key=lambda group: sorted(map(best_first.index, group)))
    letters = [*ascii_letters, *(f"({n})" for n in range(len(ascii_letters), len(ordered)))]
    return {
        name: "".join(letters[place] for place, group in enumerate(ordered) if name in group)
        for name in best_first
    }


def _outcome(figure: str, a: Judged, b: Judged) -> tuple[bool, bool] | None:
    if figure == CORRECT:
        return a.accepted, b.accepted
    if figure == CRITICAL:
        return a.severity is Severity.CRITICAL, b.severity is Severity.CRITICAL
    # A pass that is done for one model alone would make the other look the better.
    mode, passes = figure.removeprefix(MODE), a.passes.keys() & b.passes.keys()
    if not passes or (mode == SEGMENTATION and Pass.WINDOWS not in passes):
        return None
    if len(passes) == len(Pass):
        return mode in a.modes, mode in b.modes
    (which,) = passes
    return mode in a.modes_by_pass[which], mode in b.modes_by_pass[which]


def agresti_min(a_only: int, b_only: int, n: int) -> Interval:
    """Wald's interval with a half added to each cell, which keeps it honest for small counts."""
    total, gap = n + 2, a_only - b_only
    reach = Z * math.sqrt(a_only + b_only + 1 - gap**2 / total) / total
    return Interval(max(-1.0, gap / total - reach), min(1.0, gap / total + reach))
