"""Commands that read a study and leave it as it is."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from capreview.cli.common import PATH, json_option, name, print_json, show_table
from capreview.edits.measure import Severity
from capreview.words import count

if TYPE_CHECKING:
    from capreview.study.status.attention import AttentionItem

FORMATS: tuple[str, ...] = (
    "bundle",
    "archive",
    "captions",
    "corrected",
    "reviews",
    "repairs",
    "pairs",
    "examples",
)
FORMATS += ("vtt", "srt", "activitynet")
SEVERITY = click.Choice([weight.value for weight in Severity])


@click.command()
@click.argument("study", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="Where to write.")
@click.option("--format", "form", type=click.Choice(FORMATS), default="bundle", show_default=True)
@click.option("--reviewer", type=name, help="Only this reviewer's work.")
@click.option("--model", type=name, help="Only this model's captions.")
@click.option("--clip", metavar="KEY", help="Only this clip's captions.")
@click.option("--mode", "modes", multiple=True, help="Training data: only this failure mode.")
@click.option("--severity", "severities", type=SEVERITY, multiple=True, help="Only this severity.")
@click.option("--whole", is_flag=True, help="Pairs of whole captions, and not of single repairs.")
@click.option(
    "--test-share",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.0,
    help="Hold out this share of the clips, writing FILE-train and FILE-test.",
)
@click.option("--seed", type=int, default=0, help="Of that split.")
def export(
    study: Path,
    output: Path,
    form: str,
    reviewer: str | None,
    model: str | None,
    clip: str | None,
    **recipe: Any,
) -> None:
    """Write a bundle to send to the lead, or the study's contents for other tools.

    STUDY may be a pack, for the work done on it here. An archive is a bundle with the clips.
    """
    from capreview.store.file import StudyFile
    from capreview.study.exports import formats as exporting
    from capreview.study.exports.training import Recipe
    from capreview.study.team.packs import study_at

    wanted = Recipe(**recipe)
    if not 0 <= wanted.test_share < 1 or (wanted != Recipe() and form not in exporting.TRAINING):
        raise click.UsageError("Filters and a split, from 0 to 1, go with pairs or examples.")
    with StudyFile.open(study_at(study)) as file:
        written = exporting.export(file, output, form, reviewer, model, wanted, clip)
    click.echo(f"{output}: {written}.")


@click.command()
@click.argument("study", type=PATH)
@json_option
def status(study: Path, as_json: bool) -> None:
    """Say how far each reviewer and model has come, and what needs attention."""
    from capreview.store.contents import Contents
    from capreview.store.file import StudyFile
    from capreview.study.status import progress, tables
    from capreview.study.status.attention import needing_attention
    from capreview.study.team.packs import study_at

    with StudyFile.open(study_at(study)) as file:
        contents = Contents(file)
        found, attention = progress.status(contents), needing_attention(contents)
    if as_json:
        print_json(asdict(found) | {"attention": list(map(asdict, attention))})
        return
    click.echo(
        f"{count(found.clips, 'clip')}, {count(found.captions, 'caption')}, "
        f"{count(found.reviews, 'review')}, {count(found.disputes, 'dispute')}."
    )
    if found.reviewers:
        show_table(tables.REVIEWER_HEADINGS, tables.reviewer_rows(found))
    if found.models:
        show_table(tables.model_headings(found), tables.model_rows(found))
    print_concerns(attention)


def print_concerns(attention: list[AttentionItem]) -> None:
    from capreview.study.status.attention import attention_lines

    if attention:
        click.echo("\n  ".join(["Needs attention:", *attention_lines(attention)]))
