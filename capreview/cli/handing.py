"""Commands that prepare the work and hand it out."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path

import click

from capreview.cli.common import PATH, json_option, name, names, print_json, progress_bar, warn
from capreview.cli.files import encoding_option
from capreview.words import count

SHARE = click.FloatRange(0, 1)


@click.command()
@click.argument("study", type=PATH)
@click.option("--reviewers", type=names, required=True, metavar="A,B,C", help="The whole team.")
@click.option("--overlap", type=click.IntRange(1), metavar="N", help="Reviewers a caption (2).")
@click.option("--share", type=SHARE, default=1.0, help="The share of clips with that many (1).")
@click.option("--seed", type=int, default=0, help="Another seed shares the clips out otherwise.")
@click.option("--no-clips", is_flag=True, help="Leave the video out, for reviewers who have it.")
@click.option("--resend", is_flag=True, help="Also pack what was handed out and is not back.")
@click.option("-o", "--output", "folder", type=PATH, required=True, metavar="DIR")
@json_option
def assign(
    study: Path,
    reviewers: list[str],
    overlap: int | None,
    share: float,
    seed: int,
    no_clips: bool,
    resend: bool,
    folder: Path,
    as_json: bool,
) -> None:
    """Write one blind pack a reviewer, of the work that nobody has yet.

    Whoever had work and is not named has left: what they have not finished goes to the others.
    """
    from capreview.model.sharing import Terms
    from capreview.study.team import assigning

    if not reviewers or not 0 <= share <= 1:
        raise click.UsageError("Name at least one reviewer, and give a --share from 0 to 1.")
    terms = Terms(overlap or min(Terms().overlap, len(reviewers)), share, seed)
    with progress_bar("Packing") as progress:
        done = assigning.assign(
            *(study, reviewers, terms, folder),
            with_clips=not no_clips,
            resend=resend,
            progress=progress,
        )
    warn(done.warnings)
    if as_json:
        print_json(asdict(done))
    else:
        click.echo("\n".join(done.lines()))


@click.command()
@click.argument("study", type=PATH)
@click.option("--by", "lead", type=name, metavar="NAME", help="Whose reviews are the answers.")
@click.option("--add", type=(str, name), multiple=True, metavar="CLIP MODEL", help="This caption.")
@click.option("--pick", type=click.IntRange(1), metavar="N", help="Add N, for a variety of modes.")
@click.option("--clear", is_flag=True, help="First put every practice caption back in the report.")
def practice(
    study: Path, lead: str | None, add: tuple[tuple[str, str], ...], pick: int | None, clear: bool
) -> None:
    """Choose the captions that every reviewer tries first, or list them."""
    from capreview.store.contents import Contents
    from capreview.store.file import amending
    from capreview.study.status.history import captions_of
    from capreview.study.team.practice import add_practice, drop_practice, varied

    if (add or pick) and lead is None:
        raise click.UsageError("Say with --by whose reviews are the answers.")
    with amending(study) as file:
        if clear:
            drop_practice(Contents(file), Contents(file).practice)
        if lead is not None:
            contents = Contents(file)
            contents.require_reviewer(lead)
            add_practice(contents, [c for each in add for c in captions_of(contents, *each)], lead)
            add_practice(contents, varied(Contents(file), lead, pick or 0), lead)
        contents = Contents(file)
        chosen = [c for c in contents.captions.values() if c.id in contents.practice]
    click.echo(f"{study}: {count(len(chosen), 'practice caption')}.")
    for caption in chosen:
        click.echo(f"  {caption.clip} by {caption.model}")


@click.command()
@click.argument("study", type=PATH)
@click.option("--critical", type=SHARE, help="Retention below this is critical (0.55).")
@click.option("--moderate", type=SHARE, help="Retention below this is moderate (0.85).")
@click.option("--guidelines", type=PATH, metavar="FILE", help="Plain text for the reviewers.")
@encoding_option
@click.option("--hide-severity/--show-severity", default=None, help="From reviewers, as they type.")
@click.option("--camera-lane/--no-camera-lane", default=None, help="In the window pass.")
@click.option("--mode", type=(name, name), metavar="ID LABEL", help="Rename or add a failure mode.")
@click.option("--definition", help="Of that mode.")
@click.option("--example", help="Of that mode.")
@json_option
def settings(
    study: Path,
    guidelines: Path | None,
    encoding: str | None,
    mode: tuple[str, str] | None,
    definition: str | None,
    example: str | None,
    as_json: bool,
    **given: float | bool | None,
) -> None:
    """Show or change the failure modes, guidelines and thresholds. They travel in packs."""
    from capreview.formats.findings import Findings
    from capreview.formats.parsing.text import read_text
    from capreview.model.modes import Mode
    from capreview.store.contents import Contents
    from capreview.store.file import amending
    from capreview.study.team.settings import configure, with_mode

    if mode is None and (definition or example):
        raise click.UsageError("--definition and --example go with --mode.")
    limits = {
        key: value for key in ("critical", "moderate") if (value := given.pop(key)) is not None
    }
    with amending(study) as file:
        new = Contents(file).settings
        new = replace(new, **{k: bool(v) for k, v in given.items() if v is not None})  # type: ignore[arg-type]
        new = replace(new, thresholds=replace(new.thresholds, **limits))
        if guidelines:
            findings = Findings()
            new = replace(new, guidelines=read_text(guidelines, findings, encoding).strip())
            warn(findings.all_warnings())
        if mode:
            old = next((each for each in new.modes if each.id == mode[0]), Mode(*mode))
            new = with_mode(new, Mode(*mode, definition or old.definition, example or old.example))
        configure(file, new)
    if as_json:
        print_json(asdict(new))
        return
    click.echo(
        f"Critical below {new.thresholds.critical:g}, moderate below {new.thresholds.moderate:g}."
    )
    click.echo(f"Reviewers {'do not see' if new.hide_severity else 'see'} the severity.")
    click.echo(f"Their Camera lane is {'on' if new.camera_lane else 'off'}.")
    for place, each in enumerate(new.modes, 1):
        click.echo(f"  {place} {each.id}: {each.label}. {each.definition}")
    click.echo(f"Guidelines: {new.guidelines or 'none of its own.'}")
