"""`capreview practice`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    name,
)
from capreview.cli.output import echo
from capreview.core.words import count
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@click.option("--by", "lead", type=name, metavar="NAME", help="Whose reviews are the answers.")
@click.option("--add", type=(str, name), multiple=True, metavar="CLIP MODEL", help="This caption.")
@click.option("--pick", type=click.IntRange(1), metavar="N", help="Add N, for a variety of modes.")
@click.option("--clear", is_flag=True, help="First put every practice caption back in the report.")
def practice(
    study: Path, lead: str | None, add: tuple[tuple[str, str], ...], pick: int | None, clear: bool
) -> None:
    """Choose the captions that every reviewer tries first, or list them."""
    if (add or pick) and lead is None:
        raise click.UsageError("Say with --by whose reviews are the answers.")
    with Study.open(study) as opened, opened.as_one_change():
        if clear:
            opened.team.drop_practice(opened.team.practice())
        if lead is not None:
            named = [caption for each in add for caption in opened.captions.of_clip(*each)]
            opened.team.add_practice(lead, named, pick or 0)
        chosen = opened.team.practice()
    echo(f"{study}: {count(len(chosen), 'practice caption')}.")
    for caption in chosen:
        echo(f"  {caption.clip} by {caption.model}")
