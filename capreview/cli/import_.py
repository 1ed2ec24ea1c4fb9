"""`capreview import`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    base_option,
)
from capreview.cli.output import (
    echo,
    warn,
)
from capreview.cli.reading_options import reading_options
from capreview.formats.inputs.given import Inputs
from capreview.formats.options import Options
from capreview.study.study import Study


@click.command("import")
@click.argument("study", type=PATH)
@click.argument("captions", type=PATH, nargs=-1)
@click.option("--clips", type=PATH, multiple=True, metavar="DIR", help="A folder of the clips.")
@click.option("--tags", type=PATH, metavar="FILE", help="A table of scene factors, by clip.")
@click.option("--reviews", type=PATH, multiple=True, metavar="FILE", help="A reviews file.")
@click.option("--references", type=PATH, multiple=True, metavar="FILE", help="Ground truth.")
@click.option("--prompt", type=PATH, metavar="FILE", help="What the model was asked.")
@click.option("--checklist", type=PATH, metavar="FILE", help="Questions for people to judge.")
@click.option("--skip-bad", is_flag=True, help="Leave out the records that cannot be read.")
@base_option
@reading_options
def import_(
    study: Path,
    captions: tuple[Path, ...],
    options: Options,
    clips: tuple[Path, ...],
    tags: Path | None,
    reviews: tuple[Path, ...],
    references: tuple[Path, ...],
    prompt: Path | None,
    checklist: Path | None,
    skip_bad: bool,
    base: str | None,
) -> None:
    """Add captions, clips, tags or reviews to STUDY, creating it if need be."""
    inputs = Inputs(
        captions=captions,
        options=options,
        clips=clips,
        tags=tags,
        reviews=reviews,
        skip_bad=skip_bad,
        references=references,
        prompt=prompt,
        checklist=checklist,
        base=base,
    )
    if not inputs.paths:
        raise click.UsageError("Name a caption file, or something else to add, such as --clips.")
    if base and not captions:
        raise click.UsageError("--from goes with the checkpoint's caption file.")
    with Study(study) as opened:
        if len(inputs.paths) == len(clips) and not (study.exists() and opened.clips.are_captioned):
            found = opened.clips.add(clips)
            warn([*(f"{path}: {why}" for path, why in found.left_out.items()), *found.warnings])
            echo(f"{study}: {found.outcome}")
            return
        done = opened.imports.add_files(inputs)
    warn(done.warnings)
    echo(f"{study}: {done.summary(inputs)}")
    for reading in done.readings:
        echo(reading)
