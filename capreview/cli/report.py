"""`capreview report`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    json_option,
    names,
    report_file_option,
    reviewer_option,
    tag_option,
)
from capreview.cli.output import (
    print_json,
    show,
)
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@json_option
@report_file_option
@click.option("--models", type=names, metavar="A,B", help="Only these models.")
@tag_option
@reviewer_option
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the bootstrap and shuffles.")
def report(
    study: Path,
    as_json: bool = False,
    output: Path | None = None,
    models: list[str] | None = None,
    tags: tuple[tuple[str, str], ...] = (),
    reviewer: str | None = None,
    seed: int = 0,
) -> None:
    """Say which model is best, how each one fails, and what data would fix it."""
    from capreview.analysis.sample import Scope
    from capreview.report.render.as_json import report_json
    from capreview.report.render.as_text import report_text

    with Study.open_work(study) as opened:
        value = opened.report(Scope(tuple(models or ()), dict(tags), reviewer, seed))
        if output:
            opened.save_report(value, output)
    if as_json:
        print_json(report_json(value))
    elif output:
        click.echo(f"The report is {output}")
    else:
        show(report_text(value))
