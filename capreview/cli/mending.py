"""Commands that mend a mistake."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.common import PATH, name, warn
from capreview.words import count

Pairs = tuple[tuple[str, str], ...]


@click.command()
@click.argument("study", type=PATH)
def undo(study: Path) -> None:
    """Take back the last import or merge."""
    from capreview.store.batches import undo_batch
    from capreview.store.file import amending

    with amending(study) as file:
        undone = undo_batch(file)
    click.echo(undone)


@click.command()
@click.argument("study", type=PATH)
@click.option("--rename-model", type=(name, name), multiple=True, metavar="OLD NEW")
@click.option("--withdraw-model", type=name, multiple=True, help="Leave it out of everything.")
@click.option("--restore-model", type=name, multiple=True, help="Bring it back.")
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
    alias: Pairs,
    unalias: tuple[str, ...],
    exclude: tuple[str, ...],
    include: tuple[str, ...],
) -> None:
    """Rename or withdraw a model; join or exclude reviewers. Nothing is ever deleted."""
    from capreview.store.file import amending
    from capreview.study.team import amending as mend

    with amending(study) as file:
        done = [
            *(mend.withdraw_model(file, model) for model in withdraw_model),
            *(mend.rename_model(file, *pair) for pair in rename_model),
            *(mend.restore_model(file, model) for model in restore_model),
            *(mend.part_spelling(file, spelling) for spelling in unalias),
            *(mend.join_spellings(file, *pair) for pair in alias),
            *(mend.set_excluded(file, reviewer, True) for reviewer in exclude),
            *(mend.set_excluded(file, reviewer, False) for reviewer in include),
        ]
    if not done:
        raise click.UsageError("Say what to amend.")
    click.echo("\n".join(done))


@click.command()
@click.argument("study", type=PATH)
@click.argument("folder", type=PATH)
def relink(study: Path, folder: Path) -> None:
    """Find the clips of a study or pack again in FOLDER, renamed ones too."""
    from capreview.study.imports.files import Inputs, import_into
    from capreview.study.team.packs import study_at

    done = import_into(study_at(study), Inputs(clips=[folder]))
    warn(done.warnings)
    click.echo(f"{study}: {count(done.clips, 'clip')} found.")
