"""`capreview reassign`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from capreview.cli.options import PATH, json_option, name, names
from capreview.cli.output import echo, print_json, progress_bar, show_table, warn
from capreview.core.words import count
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@click.argument("reviewer", type=name, metavar="NAME")
@click.option("--to", "others", type=names, metavar="A,B", help="Share them among these people.")
@click.option("--all", "everything", is_flag=True, help="All that NAME has reviewed.")
@click.option("--no-clips", is_flag=True, help="Leave the video out, for reviewers who have it.")
@click.option("--allow-names", is_flag=True, help="Write packs even if they hold names.")
@click.option("-o", "--output", "folder", type=PATH, metavar="DIR", help="Where the packs go.")
@json_option
def reassign(
    study: Path,
    reviewer: str,
    others: list[str] | None,
    everything: bool,
    no_clips: bool,
    allow_names: bool,
    folder: Path | None,
    as_json: bool,
) -> None:
    """List the captions that put a reviewer in doubt, or hand them to someone else.

    Their own verdicts go on counting, unless you exclude them with `capreview amend`.
    """
    from capreview.study.parts.team import HEADINGS

    if bool(others) != bool(folder):
        raise click.UsageError("Give --to and -o together, or neither to list the captions.")
    with Study.open(study) as opened, progress_bar("Packing") as progress:
        found, done = opened.team.doubted(reviewer, everything), None
        if others and folder:
            captions = [caption.id for caption in found.captions]
            done = opened.team.reassign(
                captions, others, folder, not no_clips, progress, allow_names
            )
            warn(done.warnings)
    if as_json:
        print_json(asdict(done or found))
    elif done:
        echo("\n".join(done.lines()))
    else:
        echo("\n".join([*found.reasons, f"{count(len(found.captions), 'caption')}:"]))
        show_table(HEADINGS, [caption.cells for caption in found.captions])
        echo("To hand them on, add --to NAME -o DIR.")
