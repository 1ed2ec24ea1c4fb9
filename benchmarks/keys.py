"""What a key costs in the editor and in the queue, from the press to the paint."""

import statistics
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.desk import idle, open_desk
from benchmarks.footage import full_hd
from benchmarks.results import check, p95, ratio, run
from capreview.formats.inputs.given import Inputs
from capreview.gui.app import App
from capreview.gui.desk.window import Desk
from capreview.study.study import Study
from tests.commands import windows, write_lines
from tests.gui.driver import press, write
from tests.gui.long_captions import prose

MS_A_KEY = 100
TYPED = "bicycle courier in a yellow jacket, who weaves between two lorries and a bus, " * 2
CAPTIONS = {
    "a short overview": {"overview": prose(12)},
    "a 3,000-word overview": {"overview": prose(3000)},
    "one window 2,000 times": {"windows": windows(*[(0, 10, prose(55))] * 2000)},
}


def study_with(work: Path, name: str, rows: list[dict[str, object]]) -> Path:
    study = work / f"{name}.capreview"
    with Study(study) as made:
        made.imports.add_files(
            Inputs([write_lines(work / f"{name}.jsonl", rows)], clips=[full_hd(work)])
        )
    return study


def costs(desk: Desk, text: str) -> tuple[list[float], list[float]]:
    """For each key, the wait for its paint, and all the work on this thread until the next."""
    waits, work = [], []
    for character in text:
        began, worked = time.perf_counter(), time.thread_time()
        write(desk, character)
        QApplication.processEvents()
        waits.append((time.perf_counter() - began) * 1000)
        idle(MS_A_KEY)
        work.append((time.thread_time() - worked) * 1000)
    return waits, work


def in_the_editor(app: App, work: Path) -> None:
    """A word that stands all through the caption is replaced, after a change at its start."""
    short = 0.0
    for number, (what, caption) in enumerate(CAPTIONS.items()):
        row = {"clip": full_hd(work).stem, "model": "m", **caption}
        desk = open_desk(app, study_with(work, f"typing{number}", [row]))
        press(desk, "Space E X Ctrl+Home X Ctrl+/")
        write(desk, "cyclist")
        press(desk, "Enter")
        idle(2500)
        waits, all_work = costs(desk, TYPED)
        figure = f"{p95(waits):.1f} ms to the paint, {p95(all_work):.1f} ms of work in all"
        figure += f" (medians {statistics.median(waits):.1f} and {statistics.median(all_work):.1f})"
        check(f"a key in {what}", figure, "16 ms", max(p95(waits), p95(all_work)) <= 16)
        if short:
            ratio(f"its work in {what}", p95(all_work), short, "that in a short one", 3, "ms")
        short = short or p95(all_work)


def in_the_queue(app: App, work: Path) -> None:
    """Ten times the usual study: 1,960 clips and six models, with long captions."""
    spans = windows(*[(n, n + 1, prose(55)) for n in range(4)])
    rows = [
        {
            "clip": f"c{clip}",
            "model": f"m{m}",
            "overview": f"{prose(200)} Tag{clip}.",
            "windows": spans,
        }
        for clip in range(1960)
        for m in range(6)
    ]
    rows[0]["clip"] = full_hd(work).stem
    desk, waits = open_desk(app, study_with(work, "searching", rows)), []
    began = time.perf_counter()
    press(desk, "Ctrl+F")
    QApplication.processEvents()
    opening = (time.perf_counter() - began) * 1000
    for sought in ("parked van tag19", "helicopter", "tag1959 slowly", "c12 number 7"):
        press(desk, "Ctrl+A")
        waits += costs(desk, sought)[0]
    figure = f"{p95(waits):.0f} ms at the 95th percentile; the queue opened in {opening:.0f} ms"
    check("a key in a search of 23,520 passes", figure, "50 ms", p95(waits) <= 50)


def main(work: Path) -> None:
    app = App()
    in_the_editor(app, work)
    in_the_queue(app, work)
    assert app.window is not None
    app.window.close()


if __name__ == "__main__":
    run(main)
