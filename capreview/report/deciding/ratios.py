"""The chart of the decision: each model's repair as a ratio of the pick's."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from capreview.core.words import count
from capreview.report.deciding.contrast import Contrast
from capreview.report.deciding.evidence import Evidence
from capreview.report.deciding.rule import Decision, ModelState, shares_repaired

FAR = 1000.0
"""A ratio beyond any chart. An interval that reaches it has no upper end."""
WIDEST = 8.0
"""The greatest ratio that a chart makes room for."""
HOW_TO_READ = (
    "A line shows how far off its dot could be. "
    "A rival is out once its line is clear of the shaded part."
)


@dataclass(frozen=True, slots=True)
class RepairRatio:
    """One model's repair over the pick's, on the clips that the two share."""

    model: str
    state: ModelState
    ratio: float | None
    """None with no clip in common, or where the pick needed no repair and this model did."""
    low: float
    """It is above the chart's `band` exactly when the model is out."""
    high: float | None
    """None where there is no upper end."""
    caption: str


@dataclass(frozen=True, slots=True)
class RatioChart:
    """A row for each model, the pick first, on a logarithmic scale."""

    band: float
    """The shaded part runs up to this ratio. A model in it would be clearly better."""
    rows: list[RepairRatio]

    @property
    def title(self) -> str:
        return f"How each model compares with {self.rows[0].model}"

    @property
    def ends(self) -> tuple[float, float]:
        """The ratios at the two ends of the scale."""
        most = max(1.1 * (row.high or 1.3 * (row.ratio or row.low)) for row in self.rows)
        return min(0.5, 0.6 * self.band), min(WIDEST, max(2.5, most))

    @property
    def ticks(self) -> dict[float, str]:
        """The labels under the scale, from the left. The first is in the middle of the band."""
        least, most = self.ends
        named = {1.0: "the same", 2.0: "twice the repair", 4.0: "4 times"}
        middle = {math.sqrt(least * self.band): "clearly better"}
        return middle | {ratio: text for ratio, text in named.items() if ratio < most}

    def place(self, ratio: float | None) -> float:
        """From 0 at the left of the scale to 1 at its right, where None is."""
        least, most = self.ends
        held = most if ratio is None else min(most, max(least, ratio))
        return math.log(held / least) / math.log(most / least)


def ratio_chart(evidence: Evidence, decision: Decision) -> RatioChart | None:
    """None until there is a pick, and another model to compare with it."""
    pick = decision.pick
    if pick is None or len(decision.ranking) < 2:
        return None
    own = f"{100 * shares_repaired(evidence)[pick]:.1f} words in 100"
    caption = f"{own} · {'the pick' if decision.decided else 'leads'}"
    rows = [RepairRatio(pick, ModelState.PICK, 1.0, 1.0, 1.0, caption)]
    rows += [ratio_against(decision, pick, rival) for rival in decision.ranking[1:]]
    return RatioChart(1 - decision.margin, rows)


def ratio_against(decision: Decision, pick: str, rival: str) -> RepairRatio:
    """The interval is the ratios that the rule's own test cannot rule out, as Fieller's is."""
    matchup, state = decision.matchups[pick, rival], decision.states[rival]
    caption = {
        ModelState.OUT: f"out after {count(matchup.clips, 'clip')}",
        ModelState.IN: "still in",
    }.get(state, "too few reviews yet")
    if (test := matchup.test) is None:
        return RepairRatio(rival, state, None, 0.0, None, caption)
    ratio = test.rival / test.own if test.own else None if test.rival else 1.0
    is_out = matchup.rules_out(decision.margin)
    low = _low(test, 1 - decision.margin, is_out, FAR if ratio is None else ratio)
    if matchup.bounded_by_failures:
        caption = "out: it fails too often" if state is ModelState.OUT else caption
        return RepairRatio(rival, state, ratio, low, None, caption)
    turned = test.turned()

    def is_below(limit: float) -> bool:
        return turned.holds(1 - 1 / limit)

    high = _edge(is_below, FAR, ratio) if ratio is not None and is_below(FAR) else None
    return RepairRatio(rival, state, ratio, low, high, caption)


def _low(test: Contrast, band: float, is_out: bool, ratio: float) -> float:
    def is_above(limit: float) -> bool:
        return test.holds(1 - limit)

    if is_out:
        return max(math.nextafter(band, FAR), _edge(is_above, band, max(band, ratio)))
    return _edge(is_above, 0.0, min(band, ratio)) if is_above(0.0) else 0.0


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The point nearest `outside` at which a test still holds, by bisection."""
    while abs(outside - inside) > 1e-5:
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside
