"""`capreview export`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from capreview.cli.options import (
    PATH,
    anonymous_option,
    name,
)
from capreview.cli.output import echo, progress_bar, warn
from capreview.core.edits.measure import Severity
from capreview.study.parts.exports import EXPORTS, TRAINERS, TRAINING, Recipe, TrainingRequest
from capreview.study.study import Study

SEVERITY = click.Choice([weight.value for weight in Severity])


@click.command()
@click.argument("study", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE|DIR", help="Where to write."
)
@click.option(
    "--format", "form", type=click.Choice(list(EXPORTS)), default="bundle", show_default=True
)
@click.option(
    "--for",
    "trainer",
    type=click.Choice(list(TRAINERS), case_sensitive=False),
    help="Write pairs or examples as a folder that this trainer loads, with their footage.",
)
@click.option("--reviewer", type=name, help="Only this reviewer's work.")
@click.option("--model", type=name, help="Only this model's captions.")
@click.option("--clip", metavar="KEY", help="Only this clip's captions.")
@click.option("--mode", "modes", multiple=True, help="Training data: only this failure mode.")
@click.option("--severity", "severities", type=SEVERITY, multiple=True, help="Only this severity.")
@click.option(
    "--habit",
    "habits",
    metavar="WORDS",
    multiple=True,
    help="Only captions in which these words were cut, replaced or added.",
)
@click.option("--whole", is_flag=True, help="Whole captions, and not single repairs or windows.")
@click.option(
    "--test-share",
    type=click.FloatRange(0, 1, max_open=True),
    help="Hold out this share of the clips, writing FILE-train and FILE-test. With --for and ten "
    "clips or more, 0.2 unless given.",
)
@click.option("--seed", type=int, default=0, help="Of that split.")
@anonymous_option
def export(
    study: Path,
    output: Path,
    form: str,
    trainer: str | None,
    reviewer: str | None,
    model: str | None,
    clip: str | None,
    anonymous: bool | None,
    **recipe: Any,
) -> None:
    """Write a bundle to send to the lead, or the study's contents for other tools.

    STUDY may be a pack, for the work done on it here. An archive is a bundle with the clips.
    """
    wanted = Recipe(**recipe)
    if not 0 <= (wanted.test_share or 0) < 1 or (wanted != Recipe() and form not in TRAINING):
        raise click.UsageError("Filters and a split, from 0 to 1, go with pairs or examples.")
    if trainer and form not in TRAINING:
        raise click.UsageError("--for goes with --format pairs or --format examples.")
    if anonymous and not trainer:
        raise click.UsageError("--anonymous goes with --for. Other exports say who reviewed what.")
    with Study.open_work(study) as opened:
        if form in TRAINING:
            request = TrainingRequest(
                form, trainer, wanted, reviewer, model, clip, anonymous=anonymous is not False
            )
            with progress_bar("Cutting the footage") as progress:
                written, warnings = opened.exports.for_trainer(output, request, progress)
            warn(warnings)
        else:
            written = opened.exports.write(output, form, reviewer=reviewer, model=model, clip=clip)
    echo(f"{output}: {written}.")
