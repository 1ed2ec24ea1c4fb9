"""`capreview reference`, a group of commands."""

import click

from capreview.cli.reference_check import check
from capreview.cli.reference_draft import draft
from capreview.cli.reference_edit import edit


@click.group(commands=[draft, check, edit])
def reference() -> None:
    """Make and check structured references for `score structured`."""
