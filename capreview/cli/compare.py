"""`capreview compare`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    anonymous_option,
    json_option,
    name,
    report_file_option,
    reviewer_option,
    tag_option,
)
from capreview.cli.output import (
    print_json,
    show,
)
from capreview.cli.report import save, scope_to_save
from capreview.study.study import Study


@click.command()
@click.argument("study", type=PATH)
@click.argument("before", type=name)
@click.argument("after", type=name)
@json_option
@report_file_option
@anonymous_option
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
    anonymous: bool | None,
) -> None:
    """Say whether the model AFTER is better than the model BEFORE, what changed, and what next."""
    from capreview.report.analysis.sample import Scope
    from capreview.report.render.as_json import comparison_json
    from capreview.report.render.as_text import comparison_text
    from capreview.study.exports.report_file import CHART_ENDINGS

    if before == after:
        raise click.UsageError("Name two different models.")
    scope = Scope((before, after), dict(tags), reviewer, anonymous=bool(anonymous))
    with Study.open_work(study) as opened:
        value = opened.results.report(scope_to_save(scope, output, anonymous) if output else scope)
        if output:
            ending = output.suffix.lower()
            table, chart = (
                "changes" if ending in own else None for own in ((".csv", ".tex"), CHART_ENDINGS)
            )
            save(opened, value, output, table, chart)
        if value.scope.anonymous != scope.anonymous:
            value = opened.results.report(scope, anonymous=value)
    if as_json:
        print_json(comparison_json(value))
    else:
        show(comparison_text(value))
