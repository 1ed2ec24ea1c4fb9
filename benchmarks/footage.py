"""A demanding clip, and studies of it."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capreview.formats.inputs.given import Inputs
from capreview.study.study import Study
from tests.clips import make_clip
from tests.commands import windows, write_lines
from tests.gui.long_captions import prose
from tests.patches import BT709, HLG, TEN_BITS

SECONDS, RATE = 10, 30
KINDS: dict[str, dict[str, Any]] = {
    "untagged": {},
    "BT.709": {"matrix": "itu709", "tags": BT709},
    "HLG": {"tags": HLG, **TEN_BITS},
    "interlaced": {"fields": "tff"},
}


def full_hd(work: Path, kind: str = "untagged") -> Path:
    """1080p30 H.264 with B-frames, sound and a keyframe every 250 frames: a pan over red."""
    path = work / f"hd-{kind}.mp4"
    if not path.exists():
        coarse = np.random.default_rng(0).integers(0, 70, (200, 480, 3), np.uint8)
        scene = np.kron(coarse, np.ones((6, 6, 1), np.uint8)) + np.array([170, 0, 0], np.uint8)

        def draw(number: int, width: int, height: int) -> NDArray[np.uint8]:
            return scene[number // 3 :, number * 3 :][:height, :width]

        options = {"b": "8M", "preset": "veryfast"}
        make_clip(
            path,
            SECONDS * RATE,
            RATE,
            size=(1920, 1080),
            keyframe_every=250,
            beeps=range(SECONDS),
            options=options,
            draw=draw,
            **KINDS[kind],
        )
    return path


def study_of(work: Path, name: str, clips: int, models: int) -> tuple[Path, Path]:
    """A study whose clips are all `full_hd` and whose captions are long, and its caption file."""
    folder = work / name
    folder.mkdir()
    # No two models say the same, or one review would serve for both.
    said = [
        {
            "model": f"m{m}",
            "overview": f"{prose(198)} Take {m}.",
            "windows": windows(
                *[(n * 2.5, n * 2.5 + 2.5, f"{prose(53)} Take {m}.") for n in range(4)]
            ),
        }
        for m in range(models)
    ]
    rows = []
    for number in range(clips):
        os.link(full_hd(work), folder / f"clip{number}.mp4")
        rows += [{"clip": f"clip{number}", **each} for each in said]
    captions, study = write_lines(folder / "captions.jsonl", rows), work / f"{name}.capreview"
    with Study(study) as made:
        made.imports.add_files(Inputs([captions], clips=[folder]))
    return study, captions
