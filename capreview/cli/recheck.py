"""`capreview recheck`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from capreview.cli.judge_options import judge_options, opened_judge
from capreview.cli.options import PATH, json_option, name, rate
from capreview.cli.output import echo, marked_diff, print_json, show_table, warn
from capreview.core.collector import collector_paused, keep_loaded_objects
from capreview.core.errors import Refusal
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.scoring.recheck.results import Recheck

HITS_SHOWN = 20


@click.command()
@click.argument("study", type=PATH)
@click.argument("models", type=name, nargs=-1, required=True, metavar="MODEL...")
@click.option(
    "--fail-above",
    type=rate,
    metavar="RATE",
    help="Exit with 1 if a model repeats more than this, or is broken.",
)
@click.option("--all-hits", is_flag=True, help=f"List every hit, not {HITS_SHOWN} for each model.")
@judge_options
@click.option("--checklist", type=PATH, metavar="FILE", help="Write the judge's questions here.")
@click.option("--verdicts", type=PATH, metavar="FILE", help="Write its verdicts here, to audit.")
@json_option
def recheck(
    study: Path,
    models: tuple[str, ...],
    fail_above: float | None,
    all_hits: bool,
    checklist: Path | None,
    verdicts: Path | None,
    as_json: bool,
    **server: Any,
) -> None:
    """Screen each MODEL with no review: the known errors that it repeats, and any new damage.

    Models named together are tried on the same reviews, and compared with the first.
    """
    from capreview.core.disk.whole import write_text
    from capreview.formats.parsing.json_text import json_lines
    from capreview.scoring.capeval.sheets import save_sheets
    from capreview.scoring.recheck.wording import recheck_json
    from capreview.study.exports.outputs import check_replaceable

    if (checklist or verdicts) and not server["judge"]:
        raise click.UsageError("--checklist and --verdicts need --judge.")
    if checklist and verdicts and checklist.resolve() == verdicts.resolve():
        raise click.UsageError("--checklist and --verdicts name the same file.")
    for target in filter(None, (checklist, verdicts)):
        check_replaceable(target, ".jsonl")
    with Study.open(study) as opened, opened_judge(**server) as judge, collector_paused():
        found = opened.results.recheck(models, judge, fail_above)
        keep_loaded_objects()  # All that was read is needed until the command ends.
    if judge and any(own.left_out.unjudged for own in found.models.values()):
        warn([f"Some questions got no answer. The last time, {judge.trouble}. Run this again."])
    if found.questioning and checklist:
        write_text(checklist, json_lines(found.questioning.checklist_records()))
    if found.questioning and verdicts:
        save_sheets(found.questioning.sheets, verdicts)
    if as_json:
        print_json(recheck_json(found))
    else:
        _print(found, None if all_hits else HITS_SHOWN)
    reasons = [fault.reason for fault in found.faults]
    if fail_above is None:
        warn(reasons if found.clips else [])
    elif reasons:
        raise Refusal("\n".join(f"{study}: {reason}" for reason in reasons))
    elif not as_json:
        echo("The gate is passed.")


def _print(found: Recheck, most: int | None) -> None:
    from capreview.core.model.clock import clock
    from capreview.scoring.recheck import wording

    for model, own in found.models.items():
        hits = own.hits
        for hit in hits[:most]:
            does, fix = "repeats" if hit.kind == "repeated" else "covers", hit.correction
            lines = [
                f"{model} {does} “{hit.words}” in {hit.clip}, {hit.place}",
                f"Now:   {hit.sentence}",
                f"Fixed: {marked_diff(fix.before, fix.after)} ({fix.model}, by {fix.reviewer})",
                f"Frame: {clock(hit.time)} of {hit.path or hit.clip}",
            ]
            echo("\n  ".join(map(_printable, lines)))
        if rest := len(hits) - len(hits[:most]):
            echo(f"{model} has {rest:,} more. List them with --all-hits.")
    for table in (wording.rates_table(found), *wording.detail_tables(found)):
        echo(f"\n{table.title}")
        show_table(table.headings, table.rows)
    echo("\n".join([*wording.gaps(found), *wording.CAUTIONS]))


def _printable(line: str) -> str:
    return "".join(character if character.isprintable() else " " for character in line)
