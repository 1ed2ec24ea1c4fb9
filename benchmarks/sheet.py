"""How long a contact sheet takes, beside decoding its clip, and whether the next is ready."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import av

from benchmarks.desk import idle, open_desk
from benchmarks.footage import full_hd, study_of
from benchmarks.results import check, ratio, run
from capreview.gui.app import App
from capreview.media.sheet.survey import ClipSurvey
from tests.gui.driver import press

REAL = Path(__file__).parents[2] / "shared/data/clips"
ROUNDS, MS_A_STOP = 7, 1000


def decode(path: Path) -> None:
    """Every frame, on one thread as the sheet is made, and nothing done with any."""
    with av.open(str(path)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


def make_sheet(path: Path) -> None:
    changed = threading.Event()
    with closing(ClipSurvey(path, changed.set)) as survey:
        while not survey.whole:
            changed.wait()
            changed.clear()
    assert survey.chosen


def seconds(work: Callable[[], None]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def arrivals(work: Path) -> None:
    """A reviewer who takes a second over each stop."""
    desk = open_desk(App(), study_of(work, "sheet", clips=5, models=1)[0])
    ready = []
    while not desk.session.finished:
        idle(MS_A_STOP)
        clip = desk.session.task.caption.clip
        press(desk, "Enter")
        if desk.session.task.caption.clip != clip:
            survey, tiles = desk.frames.survey, desk.frames.grid.tiles.shown
            ready.append(bool(survey and survey.whole and tiles and all(t.in_view for t in tiles)))
    desk.close()
    check("the next clip's sheet on arrival", f"{sum(ready)} of {len(ready)}", "all", all(ready))


def main(work: Path) -> None:
    real = [REAL / name for name in ("bikes.mp4", "car-detection.mp4")]
    for path in (*filter(Path.exists, real), full_hd(work)):
        jobs = partial(make_sheet, path), partial(decode, path)
        rounds = [[seconds(job) for job in jobs] for _ in range(ROUNDS)]
        sheet, decoding = map(min, zip(*rounds, strict=True))
        ratio(f"the sheet of {path.name}", sheet, decoding, "decoding it", 2)
    arrivals(work)


if __name__ == "__main__":
    run(main)
