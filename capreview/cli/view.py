"""`capreview view`."""

from __future__ import annotations

import math
from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    player_option,
)
from capreview.cli.output import (
    warn,
)
from capreview.cli.reading_options import reading_options
from capreview.cli.windows import start_app
from capreview.core.disk.databases import is_database
from capreview.formats.options import Options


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
    from capreview.review.spot_check import spot_check

    if not math.isfinite(at):
        raise click.BadParameter("give a number of seconds.", param_hint="--at")
    if _is_structured(captions):
        from capreview.scoring.omnicap.pairing import pairing

        pair = pairing(clip, captions[0], captions[1], options.clip)
        _check_picture(output, [clip, *captions])
        app = start_app(player, headless=output is not None)
        app.against_reference(pair, round(min(at, 1e6) * 1000), output)
        app.run()
        return
    check = spot_check(clip, captions, options)
    warn(check.warnings)
    _check_picture(output, [clip, *captions, *(page.path for page in check.pages if page.path)])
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
