"""`capreview score checklist`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from capreview.cli.judge_options import judge_options, opened_judge
from capreview.cli.options import (
    PATH,
    json_option,
    name,
)
from capreview.cli.output import (
    echo,
    print_json,
    show_table,
    warn,
)
from capreview.cli.reading_options import encoding_option
from capreview.formats.options import Options

if TYPE_CHECKING:
    from capreview.scoring.capeval.comparing import Captioned
    from capreview.scoring.capeval.files import Sheet


VERDICT = click.Choice(["yes", "no", "not_mentioned"])


@click.command()
@click.argument("files", type=PATH, nargs=-1, metavar="[CHECKLIST CAPTIONS...]")
@click.option("--verdicts", type=PATH, multiple=True, metavar="FILE", help="Verdicts already made.")
@click.option("--study", type=PATH, help="People's verdicts in this study.")
@click.option("--model", type=name, help="The model that wrote the captions.")
@click.option("-o", "--output", type=PATH, metavar="VERDICTS", help="Write the verdicts here.")
@click.option("--plot", type=PATH, metavar="FILE.svg", help="Draw coverage against precision.")
@click.option("--by-tag", is_flag=True, help="Also print each tag's scores.")
@click.option("--items", type=VERDICT, help="List the items with this verdict.")
@encoding_option
@judge_options
@json_option
def checklist(
    files: tuple[Path, ...],
    verdicts: tuple[Path, ...],
    study: Path | None,
    model: str | None,
    output: Path | None,
    plot: Path | None,
    by_tag: bool,
    items: str | None,
    encoding: str | None,
    as_json: bool,
    **server: Any,
) -> None:
    """Give CAPEval's coverage and precision, from a file of verdicts, a study or a model judge."""
    from capreview.core.disk.whole import write_text
    from capreview.core.figures.shape import shaped
    from capreview.scoring.capeval.scores import checklist_scores
    from capreview.scoring.capeval.sheets import save_sheets, sheets_by_judge, sheets_in_files
    from capreview.scoring.capeval.tables import checklist_plot, checklist_tables
    from capreview.study.exports.outputs import check_replaceable
    from capreview.study.study import Study

    if (
        sum(map(bool, (files, verdicts, study))) != 1
        or bool(files) != bool(server["judge"])
        or (files and not (files[1:] and output))
    ):
        raise click.UsageError(
            "Give --verdicts, or --study, or CHECKLIST CAPTIONS with --judge and -o."
        )
    if output and plot and output.resolve() == plot.resolve():
        raise click.UsageError("-o and --plot name the same file.")
    for target, ending in ((output, ".jsonl"), (plot, ".svg")):
        if target:
            check_replaceable(target, ending, [*files, *verdicts])
    captioned: Captioned = ()
    with opened_judge(**server) as judge:
        if judge:
            options = Options(model, encoding=encoding)
            sheets, warnings = sheets_by_judge(files[0], files[1:], options, judge)
        elif study:
            with Study.open(study) as opened:
                sheets, warnings = opened.checklists.sheets()
                captioned = {(each.model, each.clip) for each in opened.captions.all()}
        else:
            sheets, warnings = sheets_in_files(verdicts, encoding)
    warn(warnings)
    scores = checklist_scores(sheets, captioned=captioned)
    if output:
        save_sheets(sheets, output)
    if plot:
        write_text(plot, checklist_plot(scores))
    if as_json:
        print_json(shaped(scores))
    elif items:
        _list_items(sheets, items)
    else:
        for table in (table for table in checklist_tables(scores)[: 2 + by_tag] if table.rows):
            show_table(table.headings, table.rows)
        echo("\n".join(scores.advice))


def _list_items(sheets: list[Sheet], verdict: str) -> None:
    for sheet in (sheet for sheet in sheets if sheet.ok):
        for item in (item for item in sheet.items if sheet.verdicts.get(item.number) == verdict):
            echo(f"{sheet.model}\t{sheet.clip}\t{item.tags}\t{item.question}")
