"""`capreview amend`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    name,
)
from capreview.cli.output import echo
from capreview.study.study import Study

Pairs = tuple[tuple[str, str], ...]


@click.command()
@click.argument("study", type=PATH)
@click.option("--rename-model", type=(name, name), multiple=True, metavar="OLD NEW")
@click.option("--withdraw-model", type=name, multiple=True, help="Leave it out of everything.")
@click.option("--restore-model", type=name, multiple=True, help="Bring it back.")
@click.option(
    "--untrained",
    type=name,
    multiple=True,
    metavar="MODEL",
    help="It never saw a training export, so judge it on every clip.",
)
@click.option("--trained", type=name, multiple=True, metavar="MODEL", help="Take that back.")
@click.option(
    "--alias", type=(name, name), multiple=True, metavar="SPELLING NAME", help="One reviewer."
)
@click.option("--unalias", type=name, multiple=True, metavar="SPELLING", help="Part them again.")
@click.option("--exclude", type=name, multiple=True, help="Leave a reviewer out of the report.")
@click.option("--include", type=name, multiple=True, help="Count them again.")
def amend(
    study: Path,
    rename_model: Pairs,
    withdraw_model: tuple[str, ...],
    restore_model: tuple[str, ...],
    untrained: tuple[str, ...],
    trained: tuple[str, ...],
    alias: Pairs,
    unalias: tuple[str, ...],
    exclude: tuple[str, ...],
    include: tuple[str, ...],
) -> None:
    """Rename or withdraw a model, or call it untrained; join or exclude reviewers.

    Nothing is ever deleted.
    """
    from capreview.study.parts.team import Amendment

    # A name is freed before it is taken.
    wanted = [
        *((Amendment.WITHDRAW_MODEL, [model]) for model in withdraw_model),
        *((Amendment.RENAME_MODEL, list(pair)) for pair in rename_model),
        *((Amendment.RESTORE_MODEL, [model]) for model in restore_model),
        *((Amendment.UNTRAINED_MODEL, [model]) for model in untrained),
        *((Amendment.TRAINED_MODEL, [model]) for model in trained),
        *((Amendment.PART_SPELLING, [spelling]) for spelling in unalias),
        *((Amendment.JOIN_SPELLINGS, list(pair)) for pair in alias),
        *((Amendment.EXCLUDE_REVIEWER, [reviewer]) for reviewer in exclude),
        *((Amendment.INCLUDE_REVIEWER, [reviewer]) for reviewer in include),
    ]
    with Study.open(study) as opened, opened.as_one_change():
        done = [opened.team.amend(amendment, *given) for amendment, given in wanted]
    if not done:
        raise click.UsageError("Say what to amend.")
    echo("\n".join(done))
