"""`capreview demo`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    player_option,
)
from capreview.cli.output import echo
from capreview.cli.windows import start_app
from capreview.gui.display import why_no_window


@click.command()
@click.option("--dir", "folder", type=PATH, metavar="DIR", help="Where to build it.")
@click.option("--no-window", is_flag=True, help="Build it and print its report.")
@player_option
def demo(folder: Path | None, no_window: bool, player: str | None) -> None:
    """Build a made-up sample study, and open it."""
    from capreview.cli.report import report
    from capreview.study.demo.building import build_demo

    study = build_demo(folder)
    echo(f"The demo is {study}")
    reason = None if no_window else why_no_window()
    if no_window or reason:
        click.get_current_context().invoke(report, study=study)
        if reason:
            echo(f"No window opened: {reason}", err=True)
        return
    app = start_app(player)
    app.demo(study)
    app.run()
