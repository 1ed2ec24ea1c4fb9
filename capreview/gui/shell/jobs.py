"""Work that the user waits for, while the window goes on painting."""

import math
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QProgressBar, QWidget

from capreview.core.collector import collector_paused
from capreview.core.errors import Refusal
from capreview.core.progress import Progress
from capreview.gui.shell.background import (
    SECONDS_WITHOUT_A_BAR,
    BackgroundReader,
    readers_set_aside,
    show_reached,
)
from capreview.gui.widgets.dialogs import converse
from capreview.gui.widgets.parts import STRETCH, button, column, label, row
from capreview.gui.widgets.theme import scaled
from capreview.study import worker
from capreview.study.study import Study
from capreview.study.worker import Result, Stopped, Work

UNNOTICED_SECONDS = 0.03


class JobDialog(QDialog):
    """How far a job has come, and Stop. It is accepted when the job ends."""

    def __init__(
        self,
        over: QWidget,
        title: str,
        done: Callable[[], bool],
        reached: Callable[[], tuple[int, int]],
    ) -> None:
        super().__init__(over.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(scaled(340))
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.bar.setAccessibleName(title)
        stop = button("Stop", self.reject, name="Stop, and change nothing (Esc)", focus=True)
        layout = column(label(f"{title}…", "title"), self.bar, row(STRETCH, stop), spacing=14)
        layout.setContentsMargins(22, 20, 22, 16)
        self.setLayout(layout)
        # Not on Stop, which a space typed for the window behind would press.
        self.setFocus()
        timer = QTimer(self, interval=25)
        timer.timeout.connect(
            lambda: self.accept() if done() else show_reached(self.bar, reached())
        )
        self.finished.connect(timer.stop)
        timer.start()


def wait_until(done: Callable[[], bool], seconds: float = math.inf) -> None:
    """Go on painting until `done`, or for that long at most. Keys and clicks wait meanwhile."""
    if done():
        return
    loop, timer, deadline = QEventLoop(), QTimer(interval=25), time.monotonic() + seconds
    QApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
    timer.timeout.connect(lambda: loop.quit() if done() or time.monotonic() > deadline else None)
    timer.start()
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    timer.stop()
    QApplication.restoreOverrideCursor()


def watched(
    over: QWidget, title: str, done: Callable[[], bool], reached: Callable[[], tuple[int, int]]
) -> bool:
    """Wait until `done`, with a bar if that takes long. False if the user stops, or quits."""
    wait_until(done, SECONDS_WITHOUT_A_BAR)
    return done() or (over.window().isVisible() and converse(JobDialog(over, title, done, reached)))


def awaited(work: Callable[[], Result]) -> Result:
    """Do a small job on a thread. Returns what `work` returns, or raises what it raises."""
    # A collection on that thread would hold this one too.
    with collector_paused(), ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        if not wait([future], UNNOTICED_SECONDS).done:
            wait_until(future.done)
    return future.result()


def load_module(name: str) -> None:
    """Import a slow module on a thread, so that importing from it then blocks no window."""
    if name not in sys.modules:
        awaited(lambda: import_module(name))


def with_progress(over: QWidget, title: str, work: Callable[[Progress], Result]) -> Result:
    """Like `awaited`, with a bar. Stop raises `Stopped` where the work next tells its progress."""
    reached, stopped = (0, 0), False

    def note(done: int, total: int) -> None:
        nonlocal reached
        reached = done, total
        if stopped:
            raise Stopped

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work, note)
        stopped = not watched(over, title, future.done, lambda: reached)
        wait_until(future.done)
    return future.result()


def on_study(path: Path, work: Callable[[Study], Result]) -> Result:
    """Like `awaited`, with the study opened for a job that reads only a few of its records."""

    def opened() -> Result:
        with Study(path) as study:
            return work(study)

    return awaited(opened)


def on_study_with_progress(over: QWidget, title: str, path: Path, work: Work[Result]) -> Result:
    """Do a job of any size in a process of its own, with a bar. Stop undoes it, and raises."""
    with readers_set_aside():
        own = worker.StudyWorker(path)
        try:
            future = own.submit(work)
            if not watched(over, title, future.done, lambda: own.reached):
                own.stop()
                wait_until(future.done)
            return future.result()
        finally:
            own.kill()


def answer_of(reader: BackgroundReader, title: str, work: Work[Result]) -> Result:
    """Like `on_study_with_progress`, in the process that has already read the study."""
    answers: list[Result] = []
    causes: list[str] = []
    listening = reader.failed.connect(lambda cause: causes.append(cause))
    try:
        reader.ask(title, work, answers.append)
        watched(reader, title, lambda: not reader.awaits(title), lambda: reader.reached)
    finally:
        reader.withdraw(title)
        reader.failed.disconnect(listening)
    if not answers:
        raise Refusal(causes[0]) if causes else Stopped()
    return answers[0]
