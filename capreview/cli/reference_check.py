"""`capreview reference check`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import PATH, json_option
from capreview.cli.output import echo, print_json, warn
from capreview.cli.reading_options import encoding_option


@click.command()
@click.argument("file", type=PATH)
@click.option("--clips", type=PATH, metavar="DIR", help="Also check it against these clips.")
@click.option("--strict", is_flag=True, help="Exit with 1 for a warning too.")
@encoding_option
@json_option
def check(
    file: Path, clips: Path | None, strict: bool, encoding: str | None, as_json: bool
) -> None:
    """List what breaks the rules in a reference file. Exits with 1 if there is an error."""
    from capreview.scoring.omnicap.references.checking import check_reference
    from capreview.scoring.omnicap.references.problems import Level

    found = check_reference(file, clips, encoding)
    warn(found.file.warnings)
    if as_json:
        print_json(found.as_json())
    else:
        echo("\n".join(found.lines()))
    if found.levels[Level.ERROR] or (strict and found.problems):
        raise SystemExit(1)
