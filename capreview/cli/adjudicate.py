"""`capreview adjudicate`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.cli.options import (
    PATH,
    json_option,
    name,
    player_option,
)
from capreview.cli.output import (
    diff_lines,
    echo,
    print_json,
)
from capreview.cli.windows import start_app
from capreview.core.words import count
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.study.parts.team import Dispute


@click.command()
@click.argument("study", type=PATH)
@click.option("--reviewer", "lead", type=name, help="Your name, for the rulings.")
@click.option("--list", "listing", is_flag=True, help="Print the disputes, with no window.")
@click.option("--take", type=(str, name), metavar="DISPUTE REVIEWER", help="Rule for a reviewer.")
@click.option("--withdraw", metavar="DISPUTE", help="Take a ruling back.")
@json_option
@player_option
def adjudicate(
    study: Path,
    lead: str | None,
    listing: bool,
    take: tuple[str, str] | None,
    withdraw: str | None,
    as_json: bool,
    player: str | None,
) -> None:
    """Settle the differences between reviewers, blind to the model."""
    with Study.open(study) as opened:
        if as_json:
            print_json(list(map(_record, opened.team.disputes())))
        elif listing:
            echo("\n".join(_lines(opened.team.disputes())))
        elif take:
            echo(f"{take[0]}: ruled for {opened.team.rule_for(*take, lead)}.")
        elif withdraw:
            opened.team.withdraw_ruling(withdraw, lead)
            echo(f"{withdraw}: ruling withdrawn.")
    if not (as_json or listing or take or withdraw):
        app = start_app(player)
        app.adjudicate(study, lead)
        app.run()


def _record(dispute: Dispute) -> dict[str, object]:
    from capreview.study.parts.captions import repair_record

    reviews = [
        {
            "reviewer": saved.reviewer,
            "outcome": saved.review.outcome,
            "repairs": list(map(repair_record, repairs)),
        }
        for saved, repairs in dispute.reviews
    ]
    return {
        "dispute": dispute.name,
        "clip": dispute.clip,
        "pass": dispute.which,
        "stale_ruling": dispute.ruled_before,
        "conflict": dispute.conflict,
        "reviews": reviews,
    }


def _lines(disputes: list[Dispute]) -> Iterator[str]:
    for each in disputes:
        remark = " (ruled before)" * each.ruled_before + " (conflict)" * each.conflict
        yield f"{each.name}  {each.clip}{remark}"
        for saved, repairs in each.reviews:
            yield f"  {saved.reviewer}: {saved.review.outcome}"
            yield from diff_lines(repairs)
    yield f"{count(len(disputes), 'pass', 'passes')} to settle."
