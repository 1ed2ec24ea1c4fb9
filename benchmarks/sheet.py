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
from capreview.formats.inputs.given import Inputs
from capreview.gui.app import App
from capreview.media.sheet.survey import ClipSurvey
from capreview.study.study import Study
from tests.commands import windows, write_lines
from tests.gui.driver import press
from tests.gui.long_captions import prose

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


def study_of_real_clips(work: Path, clips: list[Path]) -> Path:
    spans = windows(*[(n * 2.5, n * 2.5 + 2.5, prose(55)) for n in range(4)])
    rows = [{"clip": c.stem, "model": "m", "overview": prose(200), "windows": spans} for c in clips]
    with Study(work / "real.capreview") as study:
        study.imports.add_files(Inputs([write_lines(work / "real.jsonl", rows)], clips=clips))
    return work / "real.capreview"


def arrivals(app: App, study: Path, footage: str) -> None:
    """A reviewer who takes a second over each stop."""
    desk = open_desk(app, study)
    ready = []
    while not desk.session.finished:
        idle(MS_A_STOP)
        clip = desk.session.task.caption.clip
        press(desk, "Enter")
        if desk.session.task.caption.clip != clip:
            survey, tiles = desk.frames.survey, desk.frames.grid.tiles.shown
            ready.append(bool(survey and survey.whole and tiles and all(t.in_view for t in tiles)))
    desk.close()
    figure = f"{sum(ready)} of {len(ready)}"
    check(f"the next clip's sheet on arrival, {footage}", figure, "all", all(ready))


def main(work: Path) -> None:
    real = [REAL / name for name in ("bikes.mp4", "car-detection.mp4") if REAL.exists()]
    for path in (*real, full_hd(work)):
        jobs = partial(make_sheet, path), partial(decode, path)
        rounds = [[seconds(job) for job in jobs] for _ in range(ROUNDS)]
        sheet, decoding = map(min, zip(*rounds, strict=True))
        ratio(f"the sheet of {path.name}", sheet, decoding, "decoding it", 2)
    app = App()
    if real:
        arrivals(app, study_of_real_clips(work, real), "real clips")
    arrivals(app, study_of(work, "sheet", clips=5, models=1)[0], "1080p")


if __name__ == "__main__":
    run(main)
