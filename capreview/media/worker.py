"""A decoding thread that sleeps until it is given something to do."""

import atexit
import os
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

_running: set["Worker"] = set()


class Worker(ABC):
    """A decoding thread. It starts at once, so a subclass calls `__init__` last."""

    def __init__(self, changed: Callable[[], None] = lambda: None) -> None:
        self._listener = changed
        self._wake = threading.Event()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._live, name=type(self).__name__, daemon=True)
        _running.add(self)
        self._thread.start()

    def close(self, wait: bool = False) -> None:
        self._closed.set()
        self._wake.set()
        if wait:
            self._thread.join()

    @abstractmethod
    def _run(self) -> None: ...

    def _serve(self, work: Callable[[], bool]) -> None:
        """Call `work` until closed, sleeping whenever it says that there is nothing to do."""
        while not self._closed.is_set():
            self._wake.clear()
            if not work() and not self._closed.is_set():
                self._wake.wait()

    def _changed(self) -> None:
        if not self._closed.is_set():
            self._listener()

    def _live(self) -> None:
        try:
            self._run()
        finally:
            _running.discard(self)


def give_way() -> None:
    """Have this thread run only in time that playback and typing leave spare, where it can."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


@atexit.register
def _finish() -> None:
    """End the threads at exit: one still inside FFmpeg then can crash the process."""
    for worker in list(_running):
        worker.close(wait=True)
