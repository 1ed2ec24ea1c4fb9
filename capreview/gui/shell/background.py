"""Reading a study while its window stays in use."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from capreview.core.errors import BadValue, Refusal
from capreview.gui.widgets.parts import button, label, row
from capreview.gui.widgets.theme import scaled
from capreview.study import worker
from capreview.study.worker import CutOff, Result, Work

POLL_MS = 15
SECONDS_WITHOUT_A_BAR = 0.5
_readers: WeakSet[BackgroundReader] = WeakSet()


@dataclass
class _Request:
    work: Work[Any]
    then: Callable[[Any], object]
    title: str
    since: float = field(default_factory=time.monotonic)
    answer: Future[Any] | None = None


class BackgroundReader(QFrame):
    """Reads a study in a process of its own. While that takes time, it shows a bar and Stop."""

    failed = Signal(str)

    def __init__(self, study: Path) -> None:
        super().__init__()
        self._study = study
        self._worker: worker.StudyWorker | None = None
        self._requests: dict[str, _Request] = {}
        self._released = False
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._collect)
        self._title, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(scaled(70))
        self._bar.setAccessibleName("Progress")
        self.button = button("Stop", self._stop_or_resume, "chip", focus=True)
        layout = row(self._title, self._bar, self.button)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.hide()
        _readers.add(self)

    def ask(
        self, topic: str, work: Work[Result], then: Callable[[Result], object], title: str = ""
    ) -> None:
        """Give `then` the result, unless something newer is asked on that topic meanwhile.

        Long work has a `title`. It is shown, and is cut off by the newer request.
        """
        if self._released:
            return
        earlier = self._requests.pop(topic, None)
        if earlier and earlier.answer and not earlier.answer.cancel() and earlier.title:
            self._halt()
        self._requests[topic] = _Request(work, then, title)
        self.resume()

    @property
    def working(self) -> bool:
        """Whether an answer is on its way."""
        return self._poll.isActive()

    @property
    def reached(self) -> tuple[int, int]:
        """The steps done and in all, of work that tells."""
        return self._worker.reached if self._worker else (0, 0)

    def stop(self) -> None:
        """End the work. What was asked is kept, for `resume`."""
        self._halt()
        self._show()

    def resume(self) -> None:
        """Start on all that is asked and not yet begun."""
        for request in self._requests.values():
            self._worker = self._worker or worker.StudyWorker(self._study)
            request.answer = request.answer or self._worker.submit(request.work)
        self._poll.start()
        self._collect()

    def withdraw(self, topic: str) -> None:
        """Cut off what is asked on that topic, if it is not yet answered."""
        if self._requests.pop(topic, None):
            self._halt()
            self.resume()

    def awaits(self, topic: str) -> bool:
        """Whether something is asked on that topic, and not yet answered."""
        return topic in self._requests

    def release(self) -> None:
        """End the work for good, and let go of the study."""
        self._released = True
        self._requests.clear()
        self._halt()

    def _stop_or_resume(self) -> None:
        (self.stop if self.working else self.resume)()

    def _halt(self) -> None:
        self._poll.stop()
        if self._worker:
            self._worker.kill()
        self._worker = None
        for request in self._requests.values():
            request.answer = None

    def _collect(self) -> None:
        """One answer a turn of the event loop."""
        topic, first = next(iter(self._requests.items()), ("", None))
        answer = first.answer if first and first.answer and first.answer.done() else None
        if answer:
            del self._requests[topic]
        if not self._requests:
            self._poll.stop()
        self._show()
        if first and answer:
            try:
                result = answer.result()
            except (BadValue, Refusal) as cause:
                if isinstance(cause, CutOff):
                    self._requests.clear()
                    self.stop()
                self.failed.emit(str(cause))
            else:
                first.then(result)

    def _show(self) -> None:
        asked = self._requests.values()
        slow = any(time.monotonic() - each.since > SECONDS_WITHOUT_A_BAR for each in asked)
        title = next((each.title for each in asked if each.title), "Reading" if slow else "")
        self._title.setText(f"{title}…" if self.working else "Stopped.")
        self.button.setText("Stop" if self.working else "Start again")
        self._bar.setVisible(self.working)
        show_reached(self._bar, self.reached)
        self.setVisible(bool(title))


def show_reached(bar: QProgressBar, reached: tuple[int, int]) -> None:
    """With no count of the steps, the bar only moves to and fro."""
    done, total = reached
    bar.setMaximum(1000 if total else 0)
    if total:
        bar.setValue(1000 * done // total)


@contextmanager
def readers_set_aside() -> Iterator[None]:
    """SQLite lets nobody finish a write while another reads, so long reading starts again after."""
    working = [reader for reader in _readers if reader._requests and reader.working]
    for reader in working:
        reader.stop()
    try:
        yield
    finally:
        for reader in working:
            if reader._requests:
                reader.resume()
