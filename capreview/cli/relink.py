"""`capreview relink`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
)
from capreview.cli.output import (
    echo,
    warn,
)
from capreview.core.words import count
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@click.argument("folder", type=PATH)
def relink(study: Path, folder: Path) -> None:
    """Find the clips of a study or pack again in FOLDER, renamed ones too.

    A clip whose own file is not there takes any other file of its name.
    """
    with Study.open_work(study) as opened:
        done = opened.imports.relink(folder)
    warn(done.warnings)
    echo(f"{study}: {count(done.clips, 'clip')} found.")
