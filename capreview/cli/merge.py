"""`capreview merge`."""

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
    progress_bar,
    warn,
)
from capreview.study.study import Study


@click.command()
@click.argument("inputs", type=PATH, nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o", "--output", "study", type=PATH, required=True, metavar="STUDY", help="The study."
)
@click.option("--combine", is_flag=True, help="Also take inputs from another study.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing.")
@json_option
def merge(
    inputs: tuple[Path, ...], study: Path, combine: bool, dry_run: bool, as_json: bool
) -> None:
    """Add bundles, studies or folders of them to a study, creating it if need be."""
    with Study(study) as opened, progress_bar("Merging") as progress:
        merged = opened.imports.merge(inputs, progress, dry_run, combine)
    warn(merged.warnings)
    if as_json:
        print_json(asdict(merged) | {"decision": merged.decision.as_data()})
        return
    echo("\n".join(merged.lines()))
    print_attention(merged.attention)
    echo("A dry run: nothing was written." if dry_run else f"Merged into {study}.")
    echo("\n".join(["", *merged.decision.lines()]))
    if merged.checkpoints:
        echo("\n".join(["", *merged.checkpoints]))
