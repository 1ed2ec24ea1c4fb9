"""Commands that say what the reviews show."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.common import PATH, json_option, name, names, print_json, show


def tag_level(value: str) -> tuple[str, str]:
    tag, equals, level = value.partition("=")
    if not equals:
        raise click.BadParameter("write TAG=LEVEL, such as camera=handheld.")
    return name(tag), name(level)


tag_option = click.option(
    "--tag", "tags", type=tag_level, multiple=True, metavar="TAG=LEVEL", help="Only such clips."
)
reviewer_option = click.option("--reviewer", type=name, help="Only this reviewer's verdicts.")
output_option = click.option("-o", "--output", type=PATH, metavar="FILE.html", help="Write it all.")


@click.command()
@click.argument("study", type=PATH)
@json_option
@output_option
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
    from capreview.study.exports.report_file import report_on, save_report

    value, clips = report_on(study, Scope(tuple(models or ()), dict(tags), reviewer, seed))
    if output:
        save_report(value, clips, output)
    if as_json:
        print_json(report_json(value))
    elif output:
        click.echo(f"The report is {output}")
    else:
        show(report_text(value))


@click.command()
@click.argument("study", type=PATH)
@click.argument("before", type=name)
@click.argument("after", type=name)
@json_option
@output_option
@tag_option
@reviewer_option
def compare(
    study: Path,
    before: str,
    after: str,
    as_json: bool,
    output: Path | None,
    tags: tuple[tuple[str, str], ...],
    reviewer: str | None,
) -> None:
    """Say what got better or worse from the model BEFORE to the model AFTER, and on which clips."""
    from capreview.analysis.sample import Scope
    from capreview.errors import Refusal
    from capreview.figures.shape import shaped
    from capreview.report.render.as_text import comparison_text
    from capreview.study.exports.report_file import report_on, save_report

    if before == after:
        raise click.UsageError("Name two different models.")
    value, clips = report_on(study, Scope((before, after), dict(tags), reviewer))
    if not (value.comparison and value.totals.shared_clips):
        raise Refusal(f"{study}: no clip is reviewed for both {before} and {after}. Review some.")
    if output:
        save_report(value, clips, output)
    if as_json:
        print_json(shaped(value.comparison))
    else:
        show(comparison_text(value.comparison, value.labels))


@click.command()
def prompt() -> None:
    """Print a prompt that asks a model for captions in capreview's own form."""
    from capreview.study.exports.training import suggested_prompt

    click.echo(suggested_prompt())
