"""The waits that a reviewer feels, from the key press to the painted picture, at 1080p."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QRectF, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.footage import RATE, SECONDS, study_of
from benchmarks.results import check, p95, run
from capreview.gui.app import App
from capreview.gui.desk.window import Desk
from capreview.gui.player import screen
from capreview.media.picture import Picture
from tests.gui.driver import LEFT, PLAIN, on_timeline, press

LIMIT_MS, ENTER_LIMIT_MS = 50, 20


def idle(ms: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def until(condition: Callable[[], bool]) -> None:
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def open_desk(app: App, study: Path) -> Desk:
    app.review(study, "r1")
    desk = app.window
    assert isinstance(desk, Desk)
    until(lambda: desk.isActiveWindow() and (desk.player.settled or not desk.player.feed))
    return desk


def ms_to_picture(desk: Desk, key: str) -> float:
    began = time.perf_counter()
    press(desk, key)
    until(lambda: desk.player.settled)
    QApplication.processEvents()
    return (time.perf_counter() - began) * 1000


def report(what: str, waits: list[float], bare: float, limit: int = LIMIT_MS) -> None:
    figure = f"{p95(waits):.0f} ms at the 95th percentile of {len(waits)}"
    figure += f", {p95(waits) / bare:.1f}x a bare repaint ({bare:.1f} ms)"
    check(what, figure, f"{limit} ms", p95(waits) <= limit)


def bare_repaint(desk: Desk) -> float:
    began = time.perf_counter()
    for _ in range(50):
        desk.repaint()
    return (time.perf_counter() - began) * 1000 / 50


def steps(desk: Desk, bare: float) -> None:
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


def drags(desk: Desk, bare: float) -> None:
    """To and fro over the whole clip, until a picture from within half a second is painted."""
    player, timeline, waits = desk.player, desk.timeline, []

    def near() -> bool:
        return player.shown is not None and abs(player.shown.number - player.frame) <= RATE / 2

    QTest.mousePress(timeline, LEFT, PLAIN, on_timeline(desk, None, 0))
    for move in range(240):
        point = on_timeline(desk, None, abs(move * 230 % 19_800 - 9900))
        began = time.perf_counter()
        QTest.mouseMove(timeline, point)
        until(near)
        QApplication.processEvents()
        waits.append((time.perf_counter() - began) * 1000)
        idle(16)
    QTest.mouseRelease(timeline, LEFT, PLAIN, point)
    began = time.perf_counter()
    until(lambda: player.settled)
    report("a picture while dragging the playhead", waits, bare)
    print(
        f"      the exact one came {(time.perf_counter() - began) * 1000:.0f} ms after the release"
    )


def dropped_frames(desk: Desk) -> None:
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


def ms_after_enter(desk: Desk) -> tuple[float, float]:
    """Until the next stop's picture is painted, and until all of the desk is.

    Where the clip just plays on under the next caption, the second is given for both.
    """
    paint, painted = screen.paint_picture, []

    def noting(painter: QPainter, picture: Picture, area: QRectF) -> None:
        paint(painter, picture, area)
        painted.append((picture, (time.perf_counter() - began) * 1000))

    with patch.object(screen, "paint_picture", noting):
        began = time.perf_counter()
        press(desk, "Enter")
        until(lambda: desk.player.settled)
        wanted = desk.player.picture
        QApplication.processEvents()
        whole = (time.perf_counter() - began) * 1000
    return next((ms for picture, ms in painted if picture is wanted), whole), whole


def enters(desk: Desk, bare: float) -> None:
    """A reviewer who takes a second over each stop."""
    waits: dict[str, list[tuple[float, float]]] = {"caption": [], "window": []}
    while not desk.session.finished:
        idle(1000)
        task = desk.session.task
        wait = ms_after_enter(desk)
        waits["window" if desk.session.task is task else "caption"].append(wait)
    pictures, wholes = map(list, zip(*waits["caption"], strict=True))
    report("Enter to the next caption's picture", pictures, bare, ENTER_LIMIT_MS)
    report("and to its text, with the last one saved", wholes, bare)
    windows = [whole for _, whole in waits["window"]]
    report("Enter to the next window's picture and text", windows, bare, ENTER_LIMIT_MS)


def main(work: Path) -> None:
    desk = open_desk(App(), study_of(work, "desk", clips=8, models=2)[0])
    dropped_frames(desk)
    bare = bare_repaint(desk)
    steps(desk, bare)
    drags(desk, bare)
    enters(desk, bare)
    desk.close()


if __name__ == "__main__":
    run(main)
