"""Commands that change a study."""

from dataclasses import asdict
from pathlib import Path

import click

from capreview.cli.common import PATH, json_option, print_json, progress_bar, warn
from capreview.cli.files import reading_options
from capreview.cli.reading import print_concerns
from capreview.formats.options import Options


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
) -> None:
    """Add captions, clips, tags or reviews to STUDY, creating it if need be."""
    from capreview.study.imports.files import Inputs, import_into

    if not (captions or clips or tags or reviews or references or prompt or checklist):
        raise click.UsageError("Name a caption file, or something else to add, such as --clips.")
    inputs = Inputs(
        captions, options, clips, tags, reviews, skip_bad, references, prompt, checklist
    )
    done = import_into(study, inputs)
    warn(done.warnings)
    click.echo(f"{study}: {done.summary(inputs)}")


@click.command()
@click.argument("inputs", type=PATH, nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o", "--output", "study", type=PATH, required=True, metavar="STUDY", help="The study."
)
@click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing.")
@json_option
def merge(inputs: tuple[Path, ...], study: Path, dry_run: bool, as_json: bool) -> None:
    """Add bundles, studies or folders of them to a study, creating it if need be."""
    from capreview.study.team import merging

    with progress_bar("Merging") as progress:
        merged = merging.merge(inputs, study, progress, dry_run)
    warn(merged.warnings)
    if as_json:
        print_json(asdict(merged))
        return
    click.echo("\n".join(merged.lines()))
    print_concerns(merged.attention)
    click.echo("A dry run: nothing was written." if dry_run else f"Merged into {study}.")
