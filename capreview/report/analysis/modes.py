"""For each failure mode: how many more the window pass finds, and how dear they are to mend."""

from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.edits.measure import Severity
from capreview.core.figures.bootstrap import Bootstrap, quotient
from capreview.core.figures.rates import Interval, Number, Share, Unavailable, share_or
from capreview.core.model.caption import Pass
from capreview.report.analysis.judged import Judged


@dataclass(frozen=True, slots=True)
class ModeFigures:
    """One failure mode's gain and cost, with the counts behind them."""

    overview: int
    """How many captions with both passes done have the mode in their overview pass."""
    windows: int
    gain: Number
    gain_interval: Interval | Unavailable
    cost: Share
    cost_interval: Interval | Unavailable
    new_windows: int
    """How many of the mode's window repairs add a window. Those are always critical."""


def mode_figures(judged: Sequence[Judged], mode: str, bootstrap: Bootstrap) -> ModeFigures:
    """The gain and cost of one failure mode, pooled over these captions."""
    both = [j for j in judged if j.has_both_passes]
    found = [
        (mode in j.modes_by_pass[Pass.WINDOWS], mode in j.modes_by_pass[Pass.OVERVIEW])
        for j in both
    ]
    windows, overview = sum(w for w, _ in found), sum(o for _, o in found)
    no_gain = Unavailable(
        "A mode that no overview was faulted for has no gain."
        if both
        else "Gain needs captions with both an overview and windows reviewed."
    )
    repairs = [(j.clip, r) for j in judged for r in j.window_repairs if mode in r.modes]
    critical = [repair.measure.severity is Severity.CRITICAL for _, repair in repairs]
    cost = share_or("A mode with no window repair has no cost.", critical)
    return ModeFigures(
        overview=overview,
        windows=windows,
        gain=windows / overview if overview else no_gain,
        gain_interval=bootstrap.of_sums([j.clip for j in both], found, quotient)
        if overview
        else no_gain,
        cost=cost,
        cost_interval=cost
        if isinstance(cost, Unavailable)
        else bootstrap.of_sums([clip for clip, _ in repairs], [(c, 1) for c in critical], quotient),
        new_windows=sum(not repair.sources for _, repair in repairs),
    )
