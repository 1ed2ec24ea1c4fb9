"""`capreview reference edit`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import PATH, name, player_option
from capreview.cli.output import echo, warn
from capreview.cli.reading_options import encoding_option
from capreview.cli.windows import start_app


@click.command()
@click.argument("file", type=PATH)
@click.option("--clips", type=PATH, metavar="DIR", required=True, help="The folder of the clips.")
@click.option(
    "--from",
    "prediction",
    type=PATH,
    metavar="PREDICTION",
    help="Start the videos that FILE lacks from this model's captions.",
)
@click.option("--reviewer", type=name, help="Your name, for the videos that you mark as checked.")
@encoding_option
@player_option
def edit(
    file: Path,
    clips: Path,
    prediction: Path | None,
    reviewer: str | None,
    encoding: str | None,
    player: str | None,
) -> None:
    """Correct a reference at the footage. If FILE does not exist, make it."""
    from capreview.core.words import count
    from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
    from capreview.scoring.omnicap.references.editing.saving import OpenReference

    reference = OpenReference(file, clips, prediction, encoding)
    warn(reference.warnings)
    app = start_app(player)
    app.edit_reference(ReferenceEditor(reference, reviewer or ""))
    app.run()
    videos = [page.stored for page in reference.pages if page.stored]
    checked = sum(bool(video.checkers) for video in videos)
    told = f"{count(len(videos), 'video')}, {checked:,} checked" if videos else "no video was begun"
    echo(f"{file}: {told}.")
