"""A function with its arguments, and where it is to run. `waiting` starts these."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Concatenate, Generic, ParamSpec

from capreview.core.collector import collector_paused
from capreview.study import worker
from capreview.study.study import Study
from capreview.study.worker import Result, Stopped, Work

Arguments = ParamSpec("Arguments")
_thread = ThreadPoolExecutor(1)
"""One thread, so that small writes reach a study in the order in which they were made."""


class Job(Generic[Result]):
    """Work that runs outside the windows' thread."""

    needs_the_file = False
    """Whether the pages must stop reading the study meanwhile."""
    reached = 0, 0
    """The steps done and in all, of work that calls `tell_progress`."""

    def start(self) -> Future[Result]:
        raise NotImplementedError

    def stop(self) -> None:
        """End the work early. Its future raises `Stopped`, unless it was too late."""
        raise NotImplementedError

    def release(self) -> None:
        """Let go of whatever ran the work, which has ended."""


class _ThreadJob(Job[Result]):
    def __init__(self, work: Callable[[], Result]) -> None:
        self._work, self._stopped = work, False

    def start(self) -> Future[Result]:
        return _thread.submit(self._run)

    def stop(self) -> None:
        self._stopped = True

    def _run(self) -> Result:
        worker.listener.set(self._note)
        # A collection on this thread would hold the windows' thread too.
        with collector_paused():
            return self._work()

    def _note(self, done: int, total: int) -> None:
        self.reached = done, total
        if self._stopped:
            raise Stopped


class _ProcessJob(Job[Result]):
    needs_the_file = True

    def __init__(self, study: Path, work: Work[Result]) -> None:
        self._study, self._work = study, work

    @property
    def reached(self) -> tuple[int, int]:  # type: ignore[override]
        return self._worker.reached

    def start(self) -> Future[Result]:
        self._worker = worker.StudyWorker(self._study)
        return self._worker.submit(self._work)

    def stop(self) -> None:
        self._worker.stop()

    def release(self) -> None:
        self._worker.kill()


def on_thread(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Job[Result]:
    """A small job. It can be stopped only where it calls `tell_progress`."""
    return _ThreadJob(partial(function, *args, **kwargs))


def in_process(
    study: Path,
    function: Callable[Concatenate[Study, Arguments], Result],
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Job[Result]:
    """A job of any size on a study, in a process of its own. Stopping it undoes it."""
    return _ProcessJob(study, Work(function, args, kwargs))
