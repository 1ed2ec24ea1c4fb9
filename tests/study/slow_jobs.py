"""Jobs for a worker's process, which must be able to import them."""

import os
import time
from pathlib import Path

from capreview.core.model.sharing import Terms
from capreview.study.worker import tell_progress


def linger(done, total):
    """A progress that goes no further than its second step."""
    while done:
        tell_progress(done, total)
        time.sleep(0.01)


def merge_midway(study, bundle):
    study.imports.merge([bundle], linger)


def assign_midway(study, folder):
    study.team.assign(["r1", "r2"], Terms(2), folder, progress=linger)


def undo_midway(study):
    with study.as_one_change():
        study.imports.undo()
        linger(1, 4)


def export_and_dawdle(study):
    written = study.exports.write(Path("out.jsonl"), "captions")
    for _ in range(30):
        tell_progress(1, 2)
        time.sleep(0.01)
    return written


def count_captions(study):
    return len(study.captions.all())


def ask_for_a_yak(study):
    study.captions.of_clip("street", "yak")


def divide_by_zero(study):
    return 1 / 0


def die(study, code):
    os._exit(code)
