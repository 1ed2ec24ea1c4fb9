"""Commands that open a window."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from capreview.cli.common import PATH, name, progress_bar, warn
from capreview.cli.files import reading_options
from capreview.disk.databases import is_database
from capreview.errors import Refusal
from capreview.formats.options import Options
from capreview.gui.display import why_no_qt, why_no_window

if TYPE_CHECKING:
    from capreview.gui.app import App

player_option = click.option(
    "--player", type=click.Choice(["pyav", "vlc"]), help="The engine that plays clips."
)


def start_app(player: str | None, headless: bool = False) -> "App":
    if reason := why_no_qt() if headless else why_no_window():
        raise Refusal(f"{'Nothing can be drawn' if headless else 'No window can open'}: {reason}")
    from capreview.gui.app import App

    return App(player or click.get_current_context().find_root().params.get("player"), headless)


@click.command()
@click.option("--dir", "folder", type=PATH, metavar="DIR", help="Where to build it.")
@click.option("--no-window", is_flag=True, help="Build it and print its report.")
@player_option
def demo(folder: Path | None, no_window: bool, player: str | None) -> None:
    """Build a made-up sample study, and open it."""
    from capreview.cli.reporting import report
    from capreview.demo.building import build_demo

    study = build_demo(folder)
    click.echo(f"The demo is {study}")
    reason = None if no_window else why_no_window()
    if no_window or reason:
        click.get_current_context().invoke(report, study=study)
        if reason:
            click.echo(f"No window opened: {reason}", err=True)
        return
    app = start_app(player)
    app.demo(study)
    app.run()


@click.command("open")
@click.argument("study", type=PATH)
@click.option("--reviewer", type=name, help="Your name. It is remembered for this study.")
@player_option
def open_(study: Path, reviewer: str | None, player: str | None) -> None:
    """Review a study or a pack, from where you stopped."""
    from capreview.store.file import StudyFile
    from capreview.study.team.packs import is_bundle, open_pack

    if is_bundle(study):
        with progress_bar("Unpacking") as progress:
            study = open_pack(study, reviewer, progress)
    StudyFile.open(study).close()
    app = start_app(player)
    app.review(study, reviewer)
    app.run()


@click.command()
@click.argument("clip", type=PATH)
@click.argument("captions", type=PATH, nargs=-1)
@click.option("--at", type=click.FloatRange(0), default=0.0, metavar="SECONDS", help="Open here.")
@click.option("-o", "--output", type=PATH, metavar="PICTURE.png", help="Draw it, with no display.")
@player_option
@reading_options
def view(
    clip: Path,
    captions: tuple[Path, ...],
    options: Options,
    at: float,
    output: Path | None,
    player: str | None,
) -> None:
    """Spot-check captions against CLIP, which may also be a folder of clips or a study."""
    from capreview.media.head_start import begin_opening
    from capreview.reviewing.spot_check import spot_check

    if not math.isfinite(at):
        raise click.BadParameter("give a number of seconds.", param_hint="--at")
    if _is_structured(captions):
        from capreview.structured.pairing import pairing

        pair = pairing(clip, captions[0], captions[1], options.clip)
        _check_picture(output, [clip, *captions])
        app = start_app(player, headless=output is not None)
        app.against_reference(pair, round(min(at, 1e6) * 1000), output)
        app.run()
        return
    check = spot_check(clip, captions, options)
    warn(check.warnings)
    _check_picture(output, [clip, *captions, *(page.path for page in check.pages if page.path)])
    if check.pages[0].path:
        begin_opening(check.pages[0].path)
    app = start_app(player, headless=output is not None)
    app.spot_check(check, round(min(at, 1e6) * 1000), output)
    app.run()


def _check_picture(output: Path | None, inputs: list[Path]) -> None:
    if output is not None:
        from capreview.study.exports.outputs import check_replaceable

        check_replaceable(output, ".png", inputs)


def _is_structured(files: tuple[Path, ...]) -> bool:
    """A reference, and then a prediction."""

    def has(path: Path, key: bytes) -> bool:
        if is_database(path):
            return False
        with path.open("rb") as file:
            return key in file.read(2**20)

    try:
        return (
            len(files) == 2
            and has(files[0], b'"mtss_caption"')
            and has(files[1], b'"model_prediction"')
        )
    except OSError:
        return False


@click.command()
@click.argument("study", type=PATH)
@player_option
def lead(study: Path, player: str | None) -> None:
    """Open the lead's window: assign, merge, watch, adjudicate and read the report."""
    from capreview.store.file import StudyFile

    StudyFile.open(study).close()
    app = start_app(player)
    app.lead(study)
    app.run()
