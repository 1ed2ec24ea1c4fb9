"""`capreview status`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    json_option,
)
from capreview.cli.output import (
    echo,
    print_attention,
    print_json,
    show_table,
)
from capreview.core.words import count
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@json_option
def status(study: Path, as_json: bool) -> None:
    """Say how far each reviewer and model has come, and what needs attention."""
    from capreview.study.status import tables

    with Study.open_work(study) as opened:
        found, attention = opened.status.progress(), opened.status.attention()
    if as_json:
        print_json(asdict(found) | {"attention": list(map(asdict, attention))})
        return
    echo(
        f"{count(found.clips, 'clip')}, {count(found.captions, 'caption')}, "
        f"{count(found.reviews, 'review')}, {count(found.disputes, 'dispute')}"
        + (f", {count(found.conflicts, 'conflict')}." if found.conflicts else ".")
    )
    if found.reviewers:
        show_table(tables.reviewer_headings(found), tables.reviewer_rows(found))
    if found.models:
        show_table(tables.model_headings(found), tables.model_rows(found))
    print_attention(attention)
