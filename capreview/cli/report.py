"""`capreview report`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.cli.options import (
    PATH,
    anonymous_option,
    json_option,
    names,
    report_file_option,
    reviewer_option,
    tag_option,
)
from capreview.cli.output import (
    echo,
    print_json,
    show,
)
from capreview.cli.windows import start_app
from capreview.core.collector import collector_paused, keep_loaded_objects
from capreview.core.commands import command_line
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.report.analysis.sample import Scope
    from capreview.report.value import Report


@click.command()
@click.argument("study", type=PATH)
@click.option("--full", is_flag=True, help="Also show each model's page, and every other figure.")
@json_option
@report_file_option
@click.option("--table", metavar="KEY", help="Write only this table: .csv, .md or .tex.")
@click.option("--chart", metavar="KEY", help="Write only this chart: .svg or .png.")
@click.option("--list", "listing", is_flag=True, help="List the keys of the tables and charts.")
@anonymous_option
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
    table: str | None = None,
    chart: str | None = None,
    listing: bool = False,
    anonymous: bool | None = None,
    full: bool = False,
) -> None:
    """Say which model to use, how sure that is, and what it still gets wrong."""
    from capreview.report.analysis.sample import Scope

    if table is not None and chart is not None:
        raise click.UsageError("Give --table or --chart, not both.")
    if (table, chart) != (None, None) and not output:
        raise click.UsageError("Say where to write it, as in -o table.csv or -o chart.svg.")
    scope = Scope(tuple(models or ()), dict(tags), reviewer, seed, bool(anonymous))
    with collector_paused(), Study.open_work(study) as opened:
        if not (full or as_json or listing or output):
            from capreview.report.render.answer_text import answer_text

            show(answer_text(opened.results.answer(scope)))
            return
        value = opened.results.report(scope_to_save(scope, output, anonymous) if output else scope)
        if output:
            save(opened, value, output, table, chart, full)
        if as_json and value.scope.anonymous != scope.anonymous:
            value = opened.results.report(scope, anonymous=value)
        keep_loaded_objects()  # The command is about to end.
    if as_json:
        from capreview.report.render.as_json import report_json

        print_json(report_json(value))
    elif listing:
        _list_keys(value)
    elif output:
        what = {".csv": "table", ".svg": "chart", ".png": "chart"}.get(output.suffix.lower())
        echo(f"The {'table' if table else what or 'report'} is {output}")
    else:
        from capreview.report.render.as_text import report_text

        show(report_text(value))


def scope_to_save(scope: Scope, output: Path, anonymous: bool | None) -> Scope:
    """A saved report is handed on, so it is anonymous unless told. JSON is for scripts."""
    return (
        replace(scope, anonymous=output.suffix.lower() != ".json") if anonymous is None else scope
    )


def save(
    opened: Study,
    value: Report,
    output: Path,
    table: str | None = None,
    chart: str | None = None,
    full: bool = False,
) -> None:
    """Write a report's file, starting Qt only if that is a PNG."""
    from capreview.study.exports.report_file import Extract

    opened.results.save_report(value, output, Extract(table, chart, _to_png, full))


def _to_png(svg: str) -> bytes:
    start_app(None, headless=True)
    from capreview.gui.lead.report.pictures import png_of

    return png_of(svg)


def _list_keys(value: Report) -> None:
    from capreview.report.catalogue import every_chart
    from capreview.report.sections import every_table

    for option, found in (("--table", every_table(value)), ("--chart", every_chart(value))):
        for key, each in found.items():
            echo(f"{option} {command_line(key):<22} {each.title}")
