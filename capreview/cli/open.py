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
@player_option
def open_(study: Path, reviewer: str | None, player: str | None) -> None:
    """Review a study or a pack, from where you stopped."""
    if is_bundle(study):
        with progress_bar("Unpacking") as progress:
            study = Study.take_in_pack(study, reviewer, progress)
    Study.open(study).close()
    app = start_app(player)
    app.review(study, reviewer)
    app.run()
