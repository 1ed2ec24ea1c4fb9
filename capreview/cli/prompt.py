"""`capreview prompt`."""

from __future__ import annotations

import click

from capreview.cli.output import echo


@click.command()
def prompt() -> None:
    """Print a prompt that asks a model for captions in capreview's own form."""
    from capreview.study.parts.exports import suggested_prompt

    echo(suggested_prompt())
