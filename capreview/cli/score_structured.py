"""`capreview score structured`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from capreview.cli.judge_options import judge_options, opened_judge
from capreview.cli.options import (
    PATH,
    json_option,
)
from capreview.cli.output import (
    echo,
    print_json,
    show_table,
    warn,
)
from capreview.cli.reading_options import encoding_option


@click.command()
@click.argument("reference", type=PATH)
@click.argument("predictions", type=PATH, nargs=-1, required=True, metavar="PREDICTION...")
@click.option("--matching", type=PATH, metavar="FILE", help="A person's matching of references.")
@click.option("--video", metavar="PATH", help="Only this video, with what was matched in it.")
@encoding_option
@judge_options
@json_option
def structured(
    reference: Path,
    predictions: tuple[Path, ...],
    matching: Path | None,
    video: str | None,
    encoding: str | None,
    as_json: bool,
    **server: Any,
) -> None:
    """Give OmniCapBench's metrics for one model, or several side by side."""
    from capreview.scoring.omnicap.references.checking import doubts_about
    from capreview.scoring.omnicap.scoring import score_structured
    from capreview.scoring.omnicap.tables import structured_tables

    with opened_judge(**server) as judge:
        results = score_structured(
            reference, predictions, matching, video, judge, encoding, doubts_about
        )
    warn(dict.fromkeys(text for own in results.values() for text in own["warnings"]))
    if as_json:
        print_json({"models": results} if len(results) > 1 else next(iter(results.values())))
        return
    for table in structured_tables(results, with_pairs=video is not None):
        echo(table.title)
        show_table(table.headings, table.rows)
