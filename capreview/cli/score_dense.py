"""`capreview score dense`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from capreview.cli.options import PATH, json_option, name
from capreview.cli.output import echo, print_json, show_table, warn
from capreview.cli.reading_options import reading_options
from capreview.core.collector import collector_paused
from capreview.formats.options import Options


@click.command()
@click.argument("reference", type=PATH)
@click.argument("predictions", type=PATH, nargs=-1, required=True, metavar="PREDICTION...")
@click.option(
    "--reference", "further", type=PATH, multiple=True, metavar="FILE", help="A further reference."
)
@click.option("--reference-model", type=name, help="Of a study, only this model's corrections.")
@click.option("--shared-only", is_flag=True, help="Only the videos that every model predicts.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the intervals.")
@reading_options
@json_option
def dense(
    reference: Path,
    predictions: tuple[Path, ...],
    further: tuple[Path, ...],
    reference_model: str | None,
    shared_only: bool,
    seed: int,
    options: Options,
    as_json: bool,
) -> None:
    """Give the ActivityNet challenge's Precision, Recall, Bleu_4 and CIDEr.

    REFERENCE is a caption file, or a study for its corrected windows. The options for reading
    are those of the predictions.
    """
    from capreview.core.disk.databases import is_database
    from capreview.core.figures.shape import shaped
    from capreview.scoring.dense.files import read_files
    from capreview.scoring.dense.summary import dense_results
    from capreview.scoring.dense.tables import dense_tables
    from capreview.study.study import Study

    given = list({path.resolve(): path for path in (reference, *further)}.values())
    studies = list(filter(is_database, given))
    if reference_model and not studies:
        raise click.UsageError("--reference-model goes with a study as the reference.")
    with collector_paused():
        files = [path for path in given if path not in studies]
        references, models, warnings = read_files(files, predictions, options)
        for path in studies:
            with Study.open(path) as study:
                corrected, doubts = study.exports.dense_references(reference_model)
            references, warnings = references | corrected, warnings + doubts
        results = dense_results(references, models, shared_only, seed)
    results = replace(results, warnings=warnings + results.warnings)
    warn(results.warnings)
    if as_json:
        print_json(shaped(results))
        return
    for table in dense_tables(results):
        echo(table.title)
        show_table(table.headings, table.rows)
