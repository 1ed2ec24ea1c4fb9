"""`capreview open`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    name,
    player_option,
)
from capreview.cli.output import (
    progress_bar,
)
from capreview.cli.windows import start_app
from capreview.core.disk.databases import is_bundle
from capreview.study.study import Study


@click.command("open")
@click.argument("study", type=PATH)
@click.option("--reviewer", type=name, help="Your name. It is remembered for this study.")
@click.option("--round", "in_rounds", is_flag=True, help="Only what the decision needs next.")
@player_option
def open_(study: Path, reviewer: str | None, in_rounds: bool, player: str | None) -> None:
    """Review a study or a pack, from where you stopped."""
    if is_bundle(study):
        with progress_bar("Unpacking") as progress:
            study = Study.take_in_pack(study, reviewer, progress)
    with Study.open(study) as opened:
        opened.review_in_rounds(in_rounds)
    app = start_app(player)
    app.review(study, reviewer)
    app.run()
