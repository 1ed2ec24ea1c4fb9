"""`capreview lead`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    player_option,
)
from capreview.cli.windows import start_app
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@player_option
def lead(study: Path, player: str | None) -> None:
    """Lead a study in a window, from its clips to the choice of a model."""
    Study.open(study).close()
    app = start_app(player)
    app.lead(study)
    app.run()
