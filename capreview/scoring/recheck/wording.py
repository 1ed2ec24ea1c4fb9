"""A recheck in words, for the terminal and the window alike."""

from collections.abc import Iterator
from typing import Any

from capreview.core.figures.numbers import MISSING, decimal, of, percent, points, span
from capreview.core.figures.rates import Share, Unavailable
from capreview.core.figures.shape import shaped
from capreview.core.figures.table import Table
from capreview.core.words import count, listed
from capreview.scoring.recheck.estimates import RateShift
from capreview.scoring.recheck.results import ModelRecheck, Recheck

CAUTIONS = (
    "These are estimates. They never enter people's rates or the recommendation.",
    "Known errors favour any model that was not their source: its own new errors are not known.",
    "A silent model repeats none, so read the errors repeated beside the omissions covered and "
    "the length.",
)


def recheck_json(found: Recheck) -> dict[str, Any]:
    """What `recheck --json` prints."""
    return shaped(found) | {"notes": [*CAUTIONS, *gaps(found)]}


def gaps(found: Recheck) -> list[str]:
    """What each model could not be tried on, and why."""
    lines = [line for model, own in found.models.items() for line in _gaps(model, own)]
    for each in found.changes:
        if not (each.repeated or each.covered):
            lines.append(
                f"There is no change from {each.before} to {each.after} to give: no fact tests "
                "both. That takes a third model's corrections, or one that both needed."
            )
    return lines


def _gaps(model: str, own: ModelRecheck) -> Iterator[str]:
    reasons = {
        "known only from its own captions": own.left_out.own,
        "in another language, which takes a judge": own.left_out.other_language,
        "whose words are also said rightly, which takes a judge": own.left_out.supported,
        "with no readable answer from the judge": own.left_out.unjudged,
    }
    if parts := [f"{count(n, 'fact')} {why}" for why, n in reasons.items() if n]:
        yield f"{model} was not tried on {'; '.join(parts)}."
    elif not (own.repeated or own.covered or own.missing_clips):
        yield f"Nothing tests {model} yet. Correct another model's captions of the same clips."
    if own.missing_clips:
        clips = count(len(own.missing_clips), "clip")
        yield f"{model} has no caption of {clips} with known facts: {listed(own.missing_clips)}."


def rates_table(found: Recheck) -> Table:
    """Each model's two rates and its length."""
    headings = ["Model", "Errors repeated", "Omissions covered", "Captions", "Median length"]
    rows = [
        [
            model,
            _rate(own.repeated),
            _rate(own.covered),
            f"{own.captions:,}",
            decimal(own.median_length, digits=0),
        ]
        for model, own in found.models.items()
    ]
    return Table(f"Estimated from known corrections, by {_method(found)}", headings, rows)


def detail_tables(found: Recheck) -> list[Table]:
    """The paired changes and the rates by mode, where there are any."""
    return [table for table in (_changes_table(found), _modes_table(found)) if table.rows]


def _modes_table(found: Recheck) -> Table:
    rows = [
        [f"{model}: {found.labels[mode]}", *map(_rate, rates.values())]
        for model, own in found.models.items()
        for mode, rates in own.modes.items()
    ]
    return Table("By mode", ["Model and mode", "Errors repeated", "Omissions covered"], rows)


def _changes_table(found: Recheck) -> Table:
    rows = []
    for each in (each for each in found.changes if each.repeated or each.covered):
        rows.append([f"{each.before} → {each.after}", _shift(each.repeated), _shift(each.covered)])
        rows += [
            [f"  {found.labels[mode]}", *map(_shift, shifts.values())]
            for mode, shifts in each.modes.items()
            if any(shifts.values())
        ]
    headings = ["Change, in points", "Errors repeated", "Omissions covered"]
    return Table("On the facts that test both", headings, rows)


def _method(found: Recheck) -> str:
    return "a model judge" if found.method == "judge" else "matching words"


def _rate(rate: Share) -> str:
    return f"{percent(rate)} ({span(rate)}), {of(rate)}" if rate else MISSING


def _shift(shift: RateShift | Unavailable) -> str:
    if isinstance(shift, Unavailable):
        return MISSING
    reach = f" ({span(shift.interval)})" if shift.interval else ""
    counts = f"{shift.before.k:,} → {shift.after.k:,} of {shift.after.n:,}"
    return f"{points(shift.change, signed=True)}{reach}, {counts}"
