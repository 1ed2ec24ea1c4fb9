"""The waits that a reviewer feels, from the key press to the painted picture, at 1080p."""

import random
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.footage import RATE, SECONDS, study_of
from benchmarks.results import check, p95, run
from capreview.gui.app import App
from capreview.gui.desk.window import ReviewWindow
from tests.gui.driver import press

LIMIT_MS = 50


def idle(ms: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def until(condition: Callable[[], bool]) -> None:
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def ms_to_picture(desk: ReviewWindow, key: str) -> float:
    began = time.perf_counter()
    press(desk, key)
    until(lambda: desk.player.settled)
    QApplication.processEvents()
    return (time.perf_counter() - began) * 1000


def report(what: str, waits: list[float], bare: float) -> None:
    figure = f"{p95(waits):.0f} ms at the 95th percentile of {len(waits)}"
    figure += f", {p95(waits) / bare:.1f}x a bare repaint ({bare:.1f} ms)"
    check(what, figure, f"{LIMIT_MS} ms", p95(waits) <= LIMIT_MS)


def bare_repaint(desk: ReviewWindow) -> float:
    began = time.perf_counter()
    for _ in range(50):
        desk.repaint()
    return (time.perf_counter() - began) * 1000 / 50


def steps(desk: ReviewWindow, bare: float) -> None:
    """Ten presses a second, up to twenty frames from where the playhead rested."""
    chance = random.Random(2)
    for key in ("Left", "Right"):
        waits = []
        for _ in range(5):
            desk.player.seek(chance.randrange(1000, 9000))
            until(lambda: desk.player.settled)
            idle(500)
            for _ in range(20):
                waits.append(ms_to_picture(desk, key))
                idle(100)
        report(f"a step {'back' if key == 'Left' else 'on'}", waits, bare)


def dropped_frames(desk: ReviewWindow) -> None:
    runs = []
    for _ in range(3):
        before, began = desk.player.exact.dropped, time.perf_counter()
        press(desk, "R")
        until(lambda: not desk.player.playing)
        runs.append((desk.player.exact.dropped - before, (time.perf_counter() - began) / SECONDS))
    dropped, pace = min(runs)
    figure = f"{dropped} of {SECONDS * RATE} (all runs: {[d for d, _ in runs]})"
    figure += f", in {pace:.2f}x real time"
    check("dropped frames at 1080p30", figure, "0, best of three", dropped == 0 and pace < 1.03)


def enters(desk: ReviewWindow, bare: float) -> None:
    """A reviewer who takes a second over each stop."""
    waits: dict[str, list[float]] = {"caption": [], "window": []}
    while not desk.session.finished:
        idle(1000)
        task = desk.session.task
        wait = ms_to_picture(desk, "Enter")
        waits["window" if desk.session.task is task else "caption"].append(wait)
    for name, each in waits.items():
        report(f"Enter to the next {name}'s picture", each, bare)


def main(work: Path) -> None:
    app = App()
    app.review(study_of(work, "desk", clips=8, models=2)[0], "r1")
    desk = app.window
    assert isinstance(desk, ReviewWindow)
    until(lambda: desk.player.settled)
    dropped_frames(desk)
    bare = bare_repaint(desk)
    steps(desk, bare)
    enters(desk, bare)
    desk.close()


if __name__ == "__main__":
    run(main)
