"""`capreview undo`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
)
from capreview.cli.output import echo
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
def undo(study: Path) -> None:
    """Take back the last import, merge or `caption` run, and keep it as a bundle by the study."""
    with Study.open(study) as opened:
        echo(opened.imports.undo())
