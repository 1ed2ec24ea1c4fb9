"""`capreview assign`."""

from __future__ import annotations

from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    SHARE,
    json_option,
    name,
    names,
)
from capreview.cli.output import (
    echo,
    print_json,
    progress_bar,
    warn,
)
from capreview.study.study import Study

HOURS = click.FloatRange(max=1e7)


@click.command()
@click.argument("study", type=PATH)
@click.option("--reviewers", type=names, required=True, metavar="A,B,C", help="Who gets work.")
@click.option("--round", "as_round", is_flag=True, help="Only what the decision needs next.")
@click.option("--hours", type=HOURS, metavar="H", help="Size that round to the team's hours.")
@click.option("--models", type=names, metavar="X,Y", help="Only these; two are BASE,NEW.")
@click.option(
    "--release", type=name, multiple=True, metavar="NAME", help="Pass their unfinished work on."
)
@click.option("--overlap", type=click.IntRange(1), metavar="N", help="Reviewers a caption (2).")
@click.option("--share", type=SHARE, help="The share of clips with that many (1; in a round, 0.2).")
@click.option("--seed", type=int, default=0, help="Another seed shares the clips out otherwise.")
@click.option("--no-clips", is_flag=True, help="Leave the video out, for reviewers who have it.")
@click.option("--resend", is_flag=True, help="Write packs again for those who have nothing new.")
@click.option(
    "--checks",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Mix N captions that you have answered into each pack, unannounced.",
)
@click.option("--by", "lead", type=name, metavar="NAME", help="Whose reviews are those answers.")
@click.option("--allow-names", is_flag=True, help="Write packs even if they hold names.")
@click.option("--dry-run", is_flag=True, help="Give each one's share and hours, and write nothing.")
@click.option("-o", "--output", "folder", type=PATH, metavar="DIR", help="Where the packs go.")
@json_option
def assign(
    study: Path,
    reviewers: list[str],
    as_round: bool,
    hours: float | None,
    models: list[str] | None,
    release: tuple[str, ...],
    overlap: int | None,
    share: float | None,
    seed: int,
    no_clips: bool,
    resend: bool,
    checks: int,
    lead: str | None,
    allow_names: bool,
    dry_run: bool,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Write one blind pack a reviewer, of what they still owe and what nobody has yet.

    With --round, they get only what the decision needs next. Someone who is not named keeps their
    work, unless you release them.
    """
    from capreview.core.model.sharing import SECOND_REVIEWER_SHARE, RoundTerms, Terms

    if (hours is not None or models is not None) and not as_round:
        raise click.UsageError("--hours and --models go with --round.")
    if hours is not None and not hours > 0:
        raise click.UsageError("--hours must be a number above 0.")
    if share is None:
        share = SECOND_REVIEWER_SHARE if as_round else 1.0
    if not reviewers or not 0 <= share <= 1:
        raise click.UsageError("Name at least one reviewer, and give a --share from 0 to 1.")
    if folder is None and not dry_run:
        raise click.UsageError("Missing option '-o' / '--output': a folder for the packs.")
    if bool(checks) != bool(lead):
        raise click.UsageError("Give --checks and --by together: how many, and whose answers.")
    terms = Terms(
        overlap or min(Terms().overlap, len(reviewers)),
        share,
        seed,
        checks,
        lead,
        release,
        replace_released=overlap is None,
        round=RoundTerms(hours, tuple(models or ())) if as_round else None,
    )
    options = {"with_clips": not no_clips, "resend": resend, "allow_names": allow_names}
    with Study.open(study) as opened, progress_bar("Packing") as progress:
        if dry_run or folder is None:
            done = opened.team.foresee(reviewers, terms, folder, **options)
        else:
            done = opened.team.assign(reviewers, terms, folder, progress=progress, **options)
    warn(done.warnings)
    if as_json:
        print_json(done.as_data())
    else:
        command = [f"  {done.no_round.command}"] if done.no_round else []
        echo("\n".join([*done.lines(), *command, *["A dry run: nothing was written."] * dry_run]))
