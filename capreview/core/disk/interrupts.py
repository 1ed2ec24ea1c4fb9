"""Ctrl+C stops a command only while stopping still leaves everything as it was."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_STOPPING = (signal.SIGINT, signal.SIGTERM)


def stop_cleanly_on_signals() -> None:
    """Make a polite kill unwind as Ctrl+C does, so that scratch files are removed."""
    for number in _STOPPING:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)


def past_stopping() -> None:
    """Ignore Ctrl+C from here on: the command's work is about to become final."""
    if threading.current_thread() is threading.main_thread():
        for number in _STOPPING:
            if signal.getsignal(number) is _stop:
                signal.signal(number, signal.SIG_IGN)


@contextmanager
def stopping_by(on_ctrl_c: Callable[[], None], on_kill: Callable[[], None]) -> Iterator[None]:
    """Within the block, Ctrl+C and a polite kill only call the given functions."""

    def told(number: int, _: FrameType | None) -> None:
        (on_ctrl_c if number == signal.SIGINT else on_kill)()

    heeded = [number for number in _STOPPING if signal.getsignal(number) is _stop]
    for number in heeded:
        signal.signal(number, told)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, _stop)


def _stop(number: int, _: FrameType | None) -> None:
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)
