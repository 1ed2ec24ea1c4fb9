"""`capreview plan`."""

from __future__ import annotations

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from capreview.cli.options import PATH, SHARE, json_option
from capreview.cli.output import echo, print_json, warn
from capreview.study.study import Study

USUAL_GAP = 10
COUNT, AMOUNT = click.IntRange(1, 1000), click.FloatRange(0.01, 1e7)


def _number(value: str) -> float:
    try:
        return float(value.strip().removesuffix("%"))
    except ValueError:
        raise click.BadParameter(f"{value!r} is not a number such as 10 or 0.3.") from None


def _share(value: str) -> float:
    return _number(value) / (100 if "%" in value else 1)


@click.command()
@click.argument("study", type=PATH, required=False)
@click.option("--models", type=COUNT, metavar="N", help="How many are compared (the study's).")
@click.option("--gap", type=_number, metavar="POINTS", help="To find: 10 is 60% against 50%.")
@click.option(
    "--differ",
    type=_share,
    metavar="SHARE",
    help="Of clips, those on which two models' verdicts differ (the study's, or 0.3).",
)
@click.option("--overlap", type=COUNT, metavar="N", help="Reviewers a caption (2).")
@click.option("--share", type=SHARE, default=1.0, help="The share of clips with that many (1).")
@click.option("--reviewers", type=COUNT, metavar="N", help="The size of the team (the study's).")
@click.option("--pace", type=AMOUNT, metavar="SECONDS", help="Of a review (the study's, or 90).")
@click.option("--hours", type=AMOUNT, metavar="H", help="The whole team's budget.")
@json_option
def plan(study: Path | None, gap: float | None, as_json: bool, **given: Any) -> None:
    """Say how many clips, reviews and hours it takes to find a gap between models.

    With a study or a budget, --gap may be left out, and is then 10.
    """
    if study is None and (given["models"] is None or (gap is None and given["hours"] is None)):
        raise click.UsageError("Give --models and --gap, or name a study.")
    for option, value in given.items():
        if value is not None and math.isnan(value):
            raise click.UsageError(f"--{option} must be a number.")
    from capreview.study.team import planning

    basis = planning.PlanBasis()
    if study:
        with Study.open(study) as opened:
            basis = opened.team.plan_basis()
    found = planning.plan(planning.PlanRequest(USUAL_GAP if gap is None else gap, **given), basis)
    warn(found.warnings)
    if as_json:
        print_json(asdict(found))
    else:
        echo("\n".join(found.lines()))
