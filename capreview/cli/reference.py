"""`capreview reference`, a group of commands."""

import click

from capreview.cli.reference_check import check
from capreview.cli.reference_draft import draft


@click.group(commands=[draft, check])
def reference() -> None:
    """Make and check structured references for `score structured`."""
