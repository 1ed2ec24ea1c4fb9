"""`capreview score`, a group of commands."""

import click

from capreview.cli.score_audit import audit
from capreview.cli.score_checklist import checklist
from capreview.cli.score_dense import dense
from capreview.cli.score_structured import structured


@click.group(commands=[structured, dense, checklist, audit])
def score() -> None:
    """Score captions against ground truth."""
