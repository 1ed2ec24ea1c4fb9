"""`capreview footage`."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from capreview.cli.options import (
    PATH,
    json_option,
)
from capreview.cli.output import (
    echo,
    print_json,
    progress_bar,
    show_table,
    warn,
)
from capreview.core.errors import Refusal
from capreview.core.model.clock import clock
from capreview.core.words import count


@click.command()
@click.argument("clip", type=PATH)
@json_option
@click.option("--background", is_flag=True, help="Use one core, and give way to other programs.")
def footage(clip: Path, as_json: bool, background: bool) -> None:
    """Measure CLIP's cuts and camera movement. Given a study, tag all of its clips."""
    from capreview.media.camera.cache import camerawork

    if background and sys.platform != "win32":
        os.nice(19)
    if clip.is_dir():
        raise Refusal(f"{clip}: this is a folder. Name one clip, or a study to tag all its clips.")
    if clip.suffix.lower() == ".capreview":
        _tag_study(clip, as_json)
        return
    work = camerawork(clip, threads=int(background))
    if as_json:
        print_json(work.record())
        return
    echo(f"{clip}: {clock(work.duration)} long, with {count(len(work.cuts), 'cut')}.")
    rows = [
        (
            f"{clock(s.start)} to {clock(s.end)}",
            s.motion.words,
            "cut" if s.start in work.cuts else "",
        )
        for s in work.stretches
    ]
    if rows:
        show_table(("Time", "Camera", "Begins with"), rows)
    echo("; ".join(f"{tag}: {level}" for tag, level in work.tags.items()))


def _tag_study(study: Path, as_json: bool) -> None:
    from capreview.study.study import Study

    with Study.open(study) as opened, progress_bar("Measuring") as progress:
        tags, warnings = opened.imports.measure_footage(progress)
    warn(warnings)
    if as_json:
        print_json({"clips": {clip: {"tags": own} for clip, own in tags.items()}})
    else:
        echo(f"{study}: {count(len(tags), 'clip')} measured and tagged.")
