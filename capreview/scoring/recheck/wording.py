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
    "Known errors favour any model that was not their source, and a silent model repeats none. "
    "Unverified and kept show new damage, but count a rewording as damage too.",
)
FIGURES = {
    "repeated": "Errors repeated",
    "covered": "Omissions covered",
    "unverified": "Unverified",
    "kept": "Kept",
}
"""Each rate's label, by its name."""


def recheck_json(found: Recheck) -> dict[str, Any]:
    """What `recheck --json` prints."""
    return shaped(found) | {"notes": [*CAUTIONS, *gaps(found)]}


def gaps(found: Recheck) -> list[str]:
    """What the models were tried on, and what each could not be."""
    tried = {model: own for model, own in found.models.items() if own.sources}
    return [found.grounds, *(line for model, own in tried.items() for line in _gaps(model, own))]


def _gaps(model: str, own: ModelRecheck) -> Iterator[str]:
    reasons = {
        "known only from a named model's captions": own.left_out.own,
        "in another language, which takes a judge": own.left_out.other_language,
        "whose words are also said rightly, which takes a judge": own.left_out.supported,
        "with no readable answer from the judge": own.left_out.unjudged,
    }
    if parts := [f"{count(n, 'fact')} {why}" for why, n in reasons.items() if n]:
        yield f"{model} was not tried on {'; '.join(parts)}."
    if own.missing_clips:
        clips = f"{count(len(own.missing_clips), 'clip')} ({listed(own.missing_clips)})"
        yield (
            f"{model} failed on or has no caption of {clips}. There, every known error counts as "
            "repeated, and nothing as covered, verified or kept."
        )


def rates_table(found: Recheck) -> Table:
    """Each model's four rates and its length."""
    headings = ["Model", *FIGURES.values(), "Captions", "Median length"]
    rows = [
        [
            model,
            _rate(own.repeated),
            _rate(own.covered),
            percent(own.unverified),
            percent(own.kept),
            f"{own.captions:,}",
            decimal(own.median_length, digits=0),
        ]
        for model, own in found.models.items()
    ]
    return Table(f"Estimated from known corrections, by {_method(found)}", headings, rows)


def detail_tables(found: Recheck) -> list[Table]:
    """The paired changes and the rates by mode, where there are any."""
    tables = _changes_table(found), _word_changes_table(found), _modes_table(found)
    return [table for table in tables if table.rows]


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


def _word_changes_table(found: Recheck) -> Table:
    rows = [
        [f"{each.before} → {each.after}", _change(each.unverified), _change(each.kept)]
        for each in found.changes
        if each.kept
    ]
    return Table("On the same accepted text", ["Change, in points", "Unverified", "Kept"], rows)


def _method(found: Recheck) -> str:
    return "a model judge" if found.method == "judge" else "matching words"


def _rate(rate: Share) -> str:
    return f"{percent(rate)} ({span(rate)}), {of(rate)}" if rate else MISSING


def _change(shift: RateShift | Unavailable) -> str:
    if isinstance(shift, Unavailable):
        return MISSING
    reach = f" ({span(shift.interval)})" if shift.interval else ""
    return f"{points(shift.change, signed=True)}{reach}"


def _shift(shift: RateShift | Unavailable) -> str:
    if isinstance(shift, Unavailable):
        return MISSING
    return f"{_change(shift)}, {shift.before.k:,} → {shift.after.k:,} of {shift.after.n:,}"
