"""`capreview questions`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.cli.options import PATH, json_option
from capreview.cli.output import echo, print_json, progress_bar, warn
from capreview.core.errors import Refusal
from capreview.core.model.clock import clock
from capreview.core.words import count, quoted
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.study.parts.questions import ReviewerQuestion

LONGEST_SHOWN = 2000


@click.command()
@click.argument("study", type=PATH)
@click.option("--open", "only_open", is_flag=True, help="List only those that wait for you.")
@click.option("--answer", type=(str, str), multiple=True, metavar="QUESTION TEXT")
@click.option("--everyone", is_flag=True, help="The other reviewers get these answers too.")
@click.option("--dismiss", multiple=True, metavar="QUESTION", help="It needs no answer.")
@click.option("--reopen", multiple=True, metavar="QUESTION", help="Take an answer back.")
@click.option(
    "--send", "folder", type=PATH, metavar="DIR", help="Write a pack for all who have news."
)
@click.option("--allow-names", is_flag=True, help="Write packs even if they hold names.")
@json_option
def questions(
    study: Path,
    only_open: bool,
    answer: tuple[tuple[str, str], ...],
    everyone: bool,
    dismiss: tuple[str, ...],
    reopen: tuple[str, ...],
    folder: Path | None,
    allow_names: bool,
    as_json: bool,
) -> None:
    """List the reviewers' notes, unsure marks and skips, and answer them.

    Answers, rulings and changed guidelines go back in the next packs, or at once with --send.
    """
    if any(not text.strip() for _, text in answer):
        raise click.UsageError("An answer needs words. If none are needed, use --dismiss.")
    if everyone and not answer:
        raise click.UsageError("--everyone goes with --answer.")
    changes = [*answer, *((name, "") for name in dismiss), *((name, None) for name in reopen)]
    packs: dict[str, Path] = {}
    warnings: list[str] = []
    with Study.open(study) as opened, progress_bar("Packing") as progress:
        if changes:
            with opened.as_one_change():
                warnings += [
                    warning
                    for change in changes
                    for warning in opened.questions.answer(*change, everyone)
                ]
        if folder:
            try:
                packs, hazards = opened.team.send_news(folder, allow_names, progress)
            except Refusal as refusal:
                saved = "\nYour answers are saved." if changes else ""
                raise Refusal(f"{refusal}{saved}") from refusal
            warnings += hazards
        found = opened.questions.all()
    warn(warnings)
    waiting = [each for each in found if each.state == "open"]
    if as_json:
        records = [each.record() for each in (waiting if only_open else found)]
        print_json({"questions": records, "packs": packs, "warnings": warnings})
        return
    for name, text in changes:
        echo(f"{name}: {'open again' if text is None else 'answered' if text else 'dismissed'}.")
    for name, path in packs.items():
        echo(f"{name}: {path}")
    if folder and not packs:
        echo("Nobody has news, so no pack was written.")
    if not (changes or folder):
        for each in waiting if only_open else found:
            echo("\n".join(_lines(each)))
    unsent = sum(each.state == "answered" for each in found)
    rest = f" {count(unsent, 'answer')} will go in the next packs." if unsent else ""
    echo(f"{count(len(waiting), 'open question')}.{rest}")


def _lines(each: ReviewerQuestion) -> Iterator[str]:
    place = f"{quoted(each.caption.clip)}, {each.which}, {clock(each.time)}"
    yield f"{each.name}  {each.state:<9}  {each.reviewer}, {each.what}: {place}"
    for lead, text in (
        ("about", each.asked.about),
        ("note", each.asked.note),
        ("answer to everyone" if each.everyone else "answer", each.answer),
    ):
        if text:
            yield f"    {lead}: {quoted(text, most=LONGEST_SHOWN)}"
