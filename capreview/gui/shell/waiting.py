"""The two ways in which a window has work done: a query and a change.

Both return at once, and call back on the windows' thread, unless the window has closed. A refusal,
from the job or from the callback, is shown by the window's `attempt`.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QProgressBar, QWidget

from capreview.core.errors import Refusal
from capreview.gui.shell.jobs import Job
from capreview.gui.shell.reader import (
    SECONDS_WITHOUT_A_BAR,
    ReaderJob,
    readers,
    show_reached,
    tell_pages,
)
from capreview.gui.widgets.dialogs import call_back, open_dialog
from capreview.gui.widgets.parts import STRETCH, button, column, label, row
from capreview.gui.widgets.theme import scaled
from capreview.study.worker import Result

OnRefusal = Callable[[Refusal], object]
POLL_MS = 8
_PRESSES = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_RELEASES = (QEvent.Type.KeyRelease, QEvent.Type.MouseButtonRelease)
waits: list[Wait] = []
"""Every job that a user is waiting for."""


def query(
    owner: QWidget,
    job: Job[Result],
    then: Callable[[Result], object],
    *,
    title: str = "",
    topic: str = "",
    refused: OnRefusal | None = None,
) -> None:
    """Run a job that leaves the study as it is, and give `then` the result.

    The user waits for it, as `Wait` describes. With a `topic`, a reader's job runs in the
    background instead, and a newer query on that topic takes its place.
    """

    def end(outcome: Future[Result]) -> None:
        _deliver(owner, outcome, then, refused)

    if topic:
        assert isinstance(job, ReaderJob)
        outcome = job.outcome
        job.topic, job.title, job.on_end = topic, title, lambda: end(outcome)
        job.start()
    elif not _has_long_job(owner):
        Wait(owner.window(), job, title, end, alone=job.needs_the_file)


def change(
    owner: QWidget,
    job: Job[Result],
    then: Callable[[Result], object],
    *,
    title: str = "",
    refused: OnRefusal | None = None,
    quietly: bool = False,
) -> None:
    """Run a job that writes to the study, tell every page, and give `then` the result.

    The user waits for it, as `Wait` describes. `quietly` is for a write that no page shows.
    """

    def end(outcome: Future[Result]) -> None:
        if not quietly and outcome.exception() is None:
            tell_pages()
        _deliver(owner, outcome, then, refused)

    if not _has_long_job(owner):
        Wait(owner.window(), job, title, end, alone=True)


def _has_long_job(owner: QWidget) -> bool:
    return any(wait.title and wait.window is owner.window() for wait in waits)


def _deliver(
    owner: QWidget,
    outcome: Future[Result],
    then: Callable[[Result], object],
    refused: OnRefusal | None,
) -> None:
    error = outcome.exception()
    if refused and isinstance(error, Refusal):
        call_back(owner, lambda: refused(error))
    else:
        call_back(owner, lambda: then(outcome.result()))


class Wait(QObject):
    """A window that goes on painting, but takes no key or click, until a job ends.

    A long job has a title. A bar with Stop soon shows, and keys and clicks are dropped, so that
    none starts the job again. For a brief job they are held, and take effect afterwards.
    Closing the window stops the job.
    """

    def __init__(
        self,
        window: QWidget,
        job: Job[Any],
        title: str,
        end: Callable[[Future[Any]], None],
        alone: bool,
    ) -> None:
        """SQLite lets no write finish during a read, so `alone` stops the readers meanwhile."""
        super().__init__(QApplication.instance())
        self.window, self.title, self._job, self._end = window, title, job, end
        self._paused = [reader for reader in readers if alone and reader.working]
        for reader in self._paused:
            reader.stop()
        self._outcome, self._since = job.start(), time.monotonic()
        self._held: list[QEvent] = []
        self._dialog: JobDialog | None = None
        self._stopped = self._closed = False
        waits.append(self)
        self._mark_window()
        window.winId()  # A form may start a job before it is shown, and so before it has a handle.
        self._handle = window.windowHandle()
        for each in (window, self._handle):
            each.installEventFilter(self)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._look)
        self._poll.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is self.window:
            if kind == QEvent.Type.Hide and not event.spontaneous():
                self._leave_window()
                self._closed = True
                self._stop()
            return False
        if not self.title and kind in _PRESSES + _RELEASES:
            self._held.append(event.clone())
            return True
        if kind in _PRESSES and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._stop()
        return kind in _PRESSES

    def _mark_window(self) -> None:
        waiting = any(wait.window is self.window for wait in waits)
        self.window.setProperty("waiting", waiting)
        if waiting and self.title:
            self.window.setCursor(Qt.CursorShape.BusyCursor)
        else:
            self.window.unsetCursor()

    def _leave_window(self) -> None:
        waits.remove(self)
        self._mark_window()
        for each in (self.window, self._handle):
            each.removeEventFilter(self)
        if dialog := self._dialog:
            self._dialog = None
            dialog.accept()

    def _stop(self) -> None:
        self._stopped, self._dialog = True, None
        self._job.stop()

    def _look(self) -> None:
        if self._outcome.done():
            self._finish()
        elif self._dialog:
            show_reached(self._dialog.bar, self._job.reached)
        elif not self._stopped and time.monotonic() - self._since > SECONDS_WITHOUT_A_BAR:
            self.window.setCursor(Qt.CursorShape.BusyCursor)
            if self.title:
                self._dialog = JobDialog(self.window, self.title)
                self._dialog.rejected.connect(self._stop)
                open_dialog(self._dialog)

    def _finish(self) -> None:
        self._poll.stop()
        self.deleteLater()
        self._job.release()
        if not self._closed:
            self._leave_window()
        try:
            self._end(self._outcome)
        finally:
            self._resume_readers()
        if not self._closed:
            self._replay()

    def _resume_readers(self) -> None:
        """If the callback has begun another job that needs them stopped, that job inherits them."""
        heir = next((wait for wait in waits if wait._job.needs_the_file), None)
        for reader in self._paused:
            if heir:
                heir._paused.append(reader)
            elif reader in readers:
                reader.resume()

    def _replay(self) -> None:
        """The keys go to whatever now has them, which may be a form that the job has opened."""
        for event in self._held:
            target = QApplication.activeModalWidget() or self.window
            if target.isVisible() and (target is self.window or isinstance(event, QKeyEvent)):
                QApplication.sendEvent(target.windowHandle(), event)


class JobDialog(QDialog):
    """How far a job has come. Stop and Escape reject the dialog."""

    def __init__(self, over: QWidget, title: str) -> None:
        super().__init__(over)
        self.setWindowTitle(title)
        self.setMinimumWidth(scaled(340))
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.bar.setAccessibleName(title)
        stop = button("Stop", self.reject, name="Stop, and change nothing (Esc)", focus=True)
        layout = column(label(f"{title}…", "title"), self.bar, row(STRETCH, stop), spacing=14)
        layout.setContentsMargins(22, 20, 22, 16)
        self.setLayout(layout)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        # Not on Stop, which a space typed for the window behind would press.
        self.setFocus()
