"""Reading a study while its window stays in use."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Concatenate
from weakref import WeakSet

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from capreview.gui.shell.jobs import Arguments, Job
from capreview.gui.widgets.parts import button, label, row
from capreview.gui.widgets.theme import scaled
from capreview.study import worker
from capreview.study.study import Study
from capreview.study.worker import CutOff, Result, Stopped, Work

POLL_MS = 15
SECONDS_WITHOUT_A_BAR = 0.5
readers: WeakSet[StudyReader] = WeakSet()
"""Those of every open window."""


class ReaderJob(Job[Result]):
    """A job for the process that has already read the study. Stopping it kills that process."""

    def __init__(self, reader: StudyReader, work: Work[Result]) -> None:
        self.reader, self.work = reader, work
        self.topic = self.title = ""
        self.since = time.monotonic()
        self.attempt: Future[Result] | None = None
        """The present try. The work is tried again when a stopped reader starts again."""
        self.outcome: Future[Result] = Future()
        self.on_end: Callable[[], object] = lambda: None

    @property
    def reached(self) -> tuple[int, int]:  # type: ignore[override]
        return self.reader.reached

    def start(self) -> Future[Result]:
        self.reader.add(self)
        return self.outcome

    def stop(self) -> None:
        self.reader.remove(self)
        if not self.outcome.done():
            self.outcome.set_exception(Stopped())


class StudyReader(QFrame):
    """A process that keeps a study read. While it is at work, this shows a bar and Stop."""

    study_changed = Signal()
    """A change was made, so what was read is out of date."""

    def __init__(self, study: Path) -> None:
        super().__init__()
        self._study = study
        self._worker: worker.StudyWorker | None = None
        self._jobs: list[ReaderJob[Any]] = []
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
        readers.add(self)

    def job(
        self,
        function: Callable[Concatenate[Study, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> ReaderJob[Result]:
        """A job for this reader's process, to give to `query`. It must not write to the study."""
        return ReaderJob(self, Work(function, args, kwargs))

    @property
    def working(self) -> bool:
        """Whether an answer is on its way."""
        return self._poll.isActive()

    @property
    def reached(self) -> tuple[int, int]:
        """The steps done and in all, of work that tells."""
        return self._worker.reached if self._worker else (0, 0)

    def add(self, job: ReaderJob[Any]) -> None:
        """Queue a job, in place of an earlier one on its topic, which is cut off if it is long."""
        if self not in readers:
            return
        if earlier := self._job_on(job.topic):
            self._drop(earlier, cut_off=bool(earlier.title))
        self._jobs.append(job)
        self.resume()

    def remove(self, job: ReaderJob[Any]) -> None:
        """Cut off a job, if it has not ended."""
        if job in self._jobs:
            working = self.working
            self._drop(job, cut_off=True)
            (self.resume if working else self._show)()

    def withdraw(self, topic: str) -> None:
        """Cut off the job on this topic, if there is one."""
        if job := self._job_on(topic):
            self.remove(job)

    def awaits(self, topic: str) -> bool:
        """Whether a job on this topic has yet to end."""
        return self._job_on(topic) is not None

    def stop(self) -> None:
        """End the process. Its jobs are kept, for `resume`."""
        self._halt()
        self._show()

    def resume(self) -> None:
        """Start on every job that has not begun."""
        for job in self._jobs:
            self._worker = self._worker or worker.StudyWorker(self._study)
            job.attempt = job.attempt or self._worker.submit(job.work)
        if self._jobs:
            self._poll.start()
        self._show()

    def release(self) -> None:
        """End the work for good, and let go of the study."""
        readers.discard(self)
        self._jobs.clear()
        self._halt()

    def _job_on(self, topic: str) -> ReaderJob[Any] | None:
        return next((job for job in self._jobs if topic and job.topic == topic), None)

    def _drop(self, job: ReaderJob[Any], cut_off: bool) -> None:
        self._jobs.remove(job)
        if job.attempt and not job.attempt.cancel() and cut_off and not job.attempt.done():
            self._halt()

    def _stop_or_resume(self) -> None:
        (self.stop if self.working else self.resume)()

    def _halt(self) -> None:
        self._poll.stop()
        if self._worker:
            self._worker.kill()
        self._worker = None
        for job in self._jobs:
            job.attempt = None

    def _collect(self) -> None:
        """One answer a turn of the event loop. If the process has died, every job fails."""
        attempt = self._jobs[0].attempt if self._jobs else None
        ended = []
        if attempt and attempt.done():
            error = attempt.exception()
            if isinstance(error, CutOff):
                ended, self._jobs = self._jobs, []
                self._halt()
            else:
                ended = [self._jobs.pop(0)]
            for job in ended:
                if error:
                    job.outcome.set_exception(error)
                else:
                    job.outcome.set_result(attempt.result())
        if not self._jobs:
            self._poll.stop()
        self._show()
        for job in ended:
            job.on_end()

    def _show(self) -> None:
        slow = any(time.monotonic() - job.since > SECONDS_WITHOUT_A_BAR for job in self._jobs)
        title = next((job.title for job in self._jobs if job.title), "Reading" if slow else "")
        self._title.setText(f"{title}…" if self.working else "Stopped.")
        self.button.setText("Stop" if self.working else "Start again")
        self._bar.setVisible(self.working)
        show_reached(self._bar, self.reached)
        self.setVisible(bool(title))


def tell_pages() -> None:
    """The study has changed, so every page that shows it reads it again."""
    for reader in list(readers):
        reader.study_changed.emit()


def show_reached(bar: QProgressBar, reached: tuple[int, int]) -> None:
    """With no count of the steps, the bar only moves to and fro."""
    done, total = reached
    bar.setMaximum(1000 if total else 0)
    if total:
        bar.setValue(1000 * done // total)
