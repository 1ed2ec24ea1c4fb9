"""Slow work on a thread of its own, so that the window goes on painting."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from capreview.gui.widgets.parts import column, framed, label
from capreview.gui.widgets.theme import scaled
from capreview.progress import Progress
from capreview.study.study import Study

Result = TypeVar("Result")
UNNOTICED_SECONDS = 0.03


def wait_until(
    done: Callable[[], bool], seconds: float = math.inf, tick: Callable[[], None] = lambda: None
) -> None:
    """Go on painting until `done`, or for that long at most. Keys and clicks wait meanwhile."""
    if done():
        return
    loop, timer, deadline = QEventLoop(), QTimer(interval=25), time.monotonic() + seconds
    QApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
    timer.timeout.connect(lambda: loop.quit() if done() or time.monotonic() > deadline else tick())
    timer.start()
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    timer.stop()
    QApplication.restoreOverrideCursor()


def awaited(work: Callable[[], Result], tick: Callable[[], None] = lambda: None) -> Result:
    """Returns what `work` returns, or raises what it raises. Keys and clicks wait meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        if not wait([future], UNNOTICED_SECONDS).done:
            wait_until(future.done, tick=tick)
    return future.result()


def with_progress(over: QWidget, title: str, work: Callable[[Progress], Result]) -> Result:
    """Like `awaited`, with a bar in the middle of `over`."""
    bar, reached = QProgressBar(textVisible=False, maximum=1000), [0]
    bar.setAccessibleName(title)
    card = framed(column(label(f"{title}…", "title"), bar, spacing=14), "popup", (22, 20))
    card.setParent(over)
    card.resize(scaled(340), card.sizeHint().height())
    card.move(over.rect().center() - card.rect().center())

    def note(done: int, total: int) -> None:
        reached[0] = 1000 * done // max(1, total)

    def tick() -> None:
        bar.setValue(reached[0])
        card.show()

    try:
        return awaited(lambda: work(note), tick)
    finally:
        card.hide()
        card.deleteLater()


def on_study(path: Path, work: Callable[[Study], Result]) -> Result:
    """Like `awaited`, with the study opened for that one job, since it stays in its thread."""
    return awaited(lambda: _with_study(path, work))


def on_study_with_progress(
    over: QWidget, title: str, path: Path, work: Callable[[Study, Progress], Result]
) -> Result:
    """Like `on_study`, with a bar in the middle of `over`."""
    return with_progress(over, title, lambda told: _with_study(path, lambda s: work(s, told)))


def _with_study(path: Path, work: Callable[[Study], Result]) -> Result:
    with Study(path) as study:
        return work(study)
