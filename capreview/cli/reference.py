"""`capreview reference`, a group of commands."""

import click

from capreview.cli.reference_check import check


@click.group(commands=[check])
def reference() -> None:
    """Make and check structured references for `score structured`."""
