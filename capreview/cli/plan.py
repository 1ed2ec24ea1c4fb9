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

COUNT, AMOUNT = click.IntRange(1, 1000), click.FloatRange(0.01, 1e7)
WORDS = click.IntRange(1, 100_000)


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
@click.option("--words", type=WORDS, metavar="N", help="In a caption (the study's, or 100).")
@click.option("--hours", type=AMOUNT, metavar="H", help="The whole team's budget.")
@click.option("--reviewers", type=COUNT, metavar="N", help="The size of the team (the study's).")
@click.option("--pace", type=AMOUNT, metavar="SECONDS", help="Of a review (timed, or by length).")
@click.option("--overlap", type=COUNT, metavar="N", help="Reviewers a caption (2).")
@click.option(
    "--share", type=SHARE, help="The share of clips with that many (0.2; for --gap, all)."
)
@click.option(
    "--gap",
    type=_number,
    metavar="POINTS",
    help="Also size the article's test, to find this gap: 10 is 60% accepted against 50%.",
)
@click.option(
    "--differ",
    type=_share,
    metavar="SHARE",
    help="For --gap, the clips on which two models' verdicts differ (the study's, or 0.3).",
)
@json_option
def plan(study: Path | None, as_json: bool, **given: Any) -> None:
    """Forecast the rounds, reviews and hours that it takes to choose a model.

    With a study, this is what is still to do, and rests on its reviews.
    """
    if study is None and given["models"] is None:
        raise click.UsageError("Give --models, or name a study.")
    for option, value in given.items():
        if option != "gap" and value is not None and math.isnan(value):
            raise click.UsageError(f"--{option} must be a number.")
    from capreview.study.team import planning

    basis = planning.PlanBasis()
    if study:
        with Study.open(study) as opened:
            basis = opened.team.plan_basis()
    found = planning.plan(planning.PlanRequest(**given), basis)
    lines = list(found.forecast.lines())
    if given["gap"] is not None or given["differ"] is not None:
        warn(found.warnings)
        lines += ["", *found.gap_lines()]
    if as_json:
        print_json(asdict(found))
    else:
        echo("\n".join(lines))
