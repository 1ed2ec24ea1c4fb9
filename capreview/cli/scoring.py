"""Commands that score captions against ground truth."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from capreview.cli.common import PATH, json_option, name, print_json, progress_bar, show_table, warn
from capreview.cli.files import encoding_option
from capreview.words import count

if TYPE_CHECKING:
    from capreview.checklists.files import Sheet
    from capreview.servers.judge import Judge

VERDICT = click.Choice(["yes", "no", "not_mentioned"])


def judge_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--timeout",
            type=click.FloatRange(0.01, 86400),
            default=120.0,
            help="Seconds for an answer.",
        ),
        click.option("--jobs", type=click.IntRange(1, 64), default=4, help="Requests at a time."),
        click.option("--judge-model", metavar="NAME", help="The model to ask there."),
        click.option(
            "--judge", metavar="URL", help="An OpenAI-compatible server. Texts are sent to it."
        ),
    ):
        command = option(command)
    return command


@contextmanager
def _judge(
    judge: str | None, judge_model: str | None, jobs: int, timeout: float
) -> Iterator[Judge | None]:
    if bool(judge) != bool(judge_model):
        raise click.UsageError("--judge and --judge-model go together.")
    if not judge or not judge_model:
        yield None
        return
    from capreview.servers.judge import Judge

    with (
        progress_bar("Judging") as progress,
        closing(Judge(judge, judge_model, jobs, timeout, progress)) as opened,
    ):
        yield opened


@click.group()
def score() -> None:
    """Score captions against ground truth."""


@score.command()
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
    from capreview.structured.scoring import score_structured
    from capreview.structured.tables import structured_tables

    with _judge(**server) as judge:
        results = score_structured(reference, predictions, matching, video, judge, encoding)
    warn(dict.fromkeys(text for own in results.values() for text in own["warnings"]))
    if as_json:
        print_json({"models": results} if len(results) > 1 else next(iter(results.values())))
        return
    for table in structured_tables(results, with_pairs=video is not None):
        click.echo(table.title)
        show_table(table.headings, table.rows)


@score.command()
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
    from capreview.checklists.scores import checklist_scores
    from capreview.checklists.tables import checklist_plot, checklist_tables
    from capreview.disk.whole import write_text
    from capreview.figures.shape import shaped
    from capreview.structured import scoring
    from capreview.study.exports.outputs import check_replaceable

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
    with _judge(**server) as judge:
        sheets, warnings = scoring.sheets_from(files, verdicts, study, model, judge, encoding)
    warn(warnings)
    scores = checklist_scores(sheets)
    if output:
        scoring.save_sheets(sheets, output)
    if plot:
        write_text(plot, checklist_plot(scores))
    if as_json:
        print_json(shaped(scores))
    elif items:
        _list_items(sheets, items)
    else:
        for table in (table for table in checklist_tables(scores)[: 2 + by_tag] if table.rows):
            show_table(table.headings, table.rows)
        click.echo("\n".join(scores.advice))


def _list_items(sheets: list[Sheet], verdict: str) -> None:
    for sheet in (sheet for sheet in sheets if sheet.ok):
        for item in (item for item in sheet.items if sheet.verdicts.get(item.number) == verdict):
            click.echo(f"{sheet.model}\t{sheet.clip}\t{item.tags}\t{item.question}")


@score.command()
@click.argument("study", type=PATH)
@click.option("--verdicts", type=PATH, metavar="FILE", help="Begin an audit of these.")
@click.option(
    "--sample", type=click.IntRange(1), default=100, metavar="N", help="Items to draw (100)."
)
@click.option("--seed", type=int, default=0, help="Of the draw.")
@click.option("--end", is_flag=True, help="Ask people for every item again.")
@encoding_option
@json_option
def audit(
    study: Path,
    verdicts: Path | None,
    sample: int,
    seed: int,
    end: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Draw a model judge's verdicts for people to judge blind, or say how the two agree."""
    from capreview.checklists.answering import begin_audit, set_sample
    from capreview.checklists.audit import audit_of
    from capreview.checklists.stored import Checklists
    from capreview.figures.numbers import decimal, of, percent, span
    from capreview.figures.rates import Unavailable
    from capreview.figures.shape import shaped
    from capreview.store.contents import Contents
    from capreview.store.file import amending
    from capreview.structured.scoring import sheets_from

    with amending(study) as file:
        if verdicts:
            sheets, warnings = sheets_from((), [verdicts], None, None, None, encoding)
            warn(warnings)
            begin_audit(file, sheets, sample, seed, verdicts)
        if end:
            set_sample(file, [])
        found = audit_of(Checklists(Contents(file)))
    if as_json:
        print_json(shaped(found))
        return
    if found.sampled:
        click.echo(
            f"{count(found.sampled, 'item')} drawn. People judge them with `capreview open`."
        )
    if isinstance(found.same, Unavailable):
        click.echo(found.same.reason)
        return
    click.echo(
        f"They agree on {of(found.same)}: {percent(found.same)} ({span(found.same)}), "
        f"κ = {decimal(found.kappa)}."
    )
    for each in found.differences:
        click.echo(
            f"  {each.clip} by {each.model}: {each.question} "
            f"Judge: {each.judge}. People: {each.people}."
        )
