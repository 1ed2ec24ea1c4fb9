"""`capreview score audit`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    json_option,
)
from capreview.cli.output import (
    echo,
    print_json,
    warn,
)
from capreview.cli.reading_options import encoding_option
from capreview.core.words import count


@click.command()
@click.argument("study", type=PATH)
@click.option("--verdicts", type=PATH, metavar="FILE", help="Begin an audit of these.")
@click.option(
    "--sample", type=click.IntRange(1), default=100, metavar="N", help="Items to draw (100)."
)
@click.option("--seed", type=int, default=0, help="Of the draw.")
@click.option("--end", is_flag=True, help="Ask people for every item again.")
@encoding_option
@json_option
def audit(
    study: Path,
    verdicts: Path | None,
    sample: int,
    seed: int,
    end: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Draw a model judge's verdicts for people to judge blind, or say how the two agree."""
    from capreview.core.figures.numbers import decimal, of, percent, span
    from capreview.core.figures.rates import Unavailable
    from capreview.core.figures.shape import shaped
    from capreview.scoring.capeval.sheets import sheets_in_files
    from capreview.study.study import Study

    with Study.open(study) as opened, opened.as_one_change():
        if verdicts:
            sheets, warnings = sheets_in_files([verdicts], encoding)
            warn(warnings)
            opened.checklists.begin_audit(sheets, sample, seed, verdicts)
        if end:
            opened.checklists.end_audit()
        found = opened.checklists.audit()
    if as_json:
        print_json(shaped(found))
        return
    if found.sampled:
        echo(f"{count(found.sampled, 'item')} drawn. People judge them with `capreview open`.")
    if isinstance(found.same, Unavailable):
        echo(found.same.reason)
        return
    echo(
        f"They agree on {of(found.same)}: {percent(found.same)} ({span(found.same)}), "
        f"κ = {decimal(found.kappa)}."
    )
    for each in found.differences:
        echo(
            f"  {each.clip} by {each.model}: {each.question} "
            f"Judge: {each.judge}. People: {each.people}."
        )
