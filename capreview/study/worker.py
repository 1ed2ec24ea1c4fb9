"""Work on a study in another process.

A thread would not do. Collecting or freeing a large study's objects, sorting them and loading SciPy
each hold the interpreter, and so a window, for up to seconds. Nor can a thread be stopped.
"""

import _thread
import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Generic, TypeVar

from capreview.core.collector import WORKER_THRESHOLD, collect_seldom, keep_loaded_objects
from capreview.core.disk.interrupts import past_stopping, stop_cleanly_on_signals
from capreview.core.errors import BadValue, Refusal, refusing_bad_paths
from capreview.core.progress import Progress, no_progress
from capreview.study.study import Study

Result = TypeVar("Result")
SECONDS_BETWEEN_REPORTS = 0.05
KILLED = -9
"""The exit code of a process that the system has killed, as it does when memory runs out."""
listener: ContextVar[Progress] = ContextVar("listener", default=no_progress)
"""Who is told the progress of the job that runs on this thread."""


def tell_progress(done: int, total: int) -> None:
    """The `Progress` that a job passes on, to reach the window that waits for it."""
    listener.get()(done, total)


@dataclass(frozen=True)
class Work(Generic[Result]):
    """A module's function of a study, with its other arguments. They and the result are pickled."""

    function: Callable[..., Result]
    args: tuple[object, ...] = ()
    kwargs: dict[str, object] = field(default_factory=dict)


class Stopped(BadValue):
    """The user stopped a job, and all is as it was before."""

    def __init__(self, message: str = "Stopped. Nothing was changed.") -> None:
        super().__init__(message)


class CutOff(Refusal):
    """A worker's process ended before its job did."""


class StudyWorker:
    """A process that keeps a study open, and what it has read of it. It does one job at a time."""

    def __init__(self, path: Path) -> None:
        self.reached = 0, 0
        """The steps done and in all, of a job that tells."""
        self._path, self._stopped = path, False
        # Without this, a new Python imports from the working folder before its own library.
        os.environ["PYTHONSAFEPATH"] = "1"
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        brake, self._brake = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(path, theirs, brake), daemon=True)

        def start() -> None:
            with theirs, brake:
                self._process.start()

        # Whoever starts a process waits for the system to run it, which a window must not.
        self._queue = ThreadPoolExecutor(1)
        self._queue.submit(start)

    def submit(self, work: Work[Result]) -> Future[Result]:
        """Do this after any earlier work."""
        return self._queue.submit(self._exchange, pickle.dumps(work))

    def stop(self) -> None:
        """End the job as Ctrl+C ends a command: it is undone, unless it is already final."""
        self._stopped = True
        self._brake.close()

    def kill(self) -> None:
        """End the process at once. Only for one that is not writing."""
        self.stop()
        if self._process.pid:  # One that is still starting finds its brake closed.
            self._process.kill()
        self._queue.shutdown(wait=False, cancel_futures=True)

    def _exchange(self, work: bytes) -> Any:
        try:
            self._pipe.send_bytes(work)
            while (message := self._pipe.recv())[0] == "reached":
                self.reached = message[1]
        except (EOFError, OSError):
            if self._stopped:
                raise Stopped from None
            raise CutOff(f"{self._path}: the work on it was cut off, {self._why_ended()}") from None
        return result_of(message)

    def _why_ended(self) -> str:
        if self._process.pid:
            self._process.join(1)
        if (code := self._process.exitcode) == KILLED:
            return "perhaps for want of memory. Close other programs, and try again."
        ended = f" with code {code}" if code else ""
        return f"as its process ended{ended}. Try again, or run `capreview doctor`."


def _serve(path: Path, pipe: Connection, brake: Connection) -> None:
    """The other process. The brake closes when it is to stop, and also if its window is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            brake.recv_bytes()
        _thread.interrupt_main(signal.SIGTERM)

    collect_seldom(WORKER_THRESHOLD)
    with suppress(SystemExit, KeyboardInterrupt, EOFError, OSError), Study(path) as study:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        stop_cleanly_on_signals()
        # Ctrl+C in a terminal is the window's to answer.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=watch, daemon=True).start()
        listener.set(_telling(pipe))
        while True:
            pipe.send_bytes(outcome_of(pipe.recv_bytes(), study))
    past_stopping()
    # Looking through all that was read, only to leave, takes seconds.
    keep_loaded_objects()


def outcome_of(pickled: bytes, study: Study) -> bytes:
    """Do the work, and pickle what it returned, or the kind and the words of what it raised."""
    try:
        work = pickle.loads(pickled)
        with refusing_bad_paths():
            return pickle.dumps(("returned", work.function(study, *work.args, **work.kwargs)))
    except (BadValue, Refusal) as cause:
        return pickle.dumps(("raised", type(cause), str(cause)))
    except Exception:
        return pickle.dumps(("raised", RuntimeError, traceback.format_exc()))


def result_of(outcome: tuple[Any, ...]) -> Any:
    """Return or raise what `outcome_of` has recorded."""
    if outcome[0] == "returned":
        return outcome[1]
    _, kind, words = outcome
    # A refusal's own constructor may want more than its words.
    raise kind.__new__(kind, words)


def _telling(pipe: Connection) -> Progress:
    last = 0.0

    def tell(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            pipe.send(("reached", (done, total)))

    return tell
