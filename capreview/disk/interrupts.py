"""Ctrl+C stops a command only while stopping still leaves everything as it was."""

import signal
import threading
from types import FrameType

_STOPPING = (signal.SIGINT, signal.SIGTERM)


def stop_cleanly_on_signals() -> None:
    """Make a polite kill unwind as Ctrl+C does, so that scratch files are removed."""
    for number in _STOPPING:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)


def past_stopping() -> None:
    """The command's work is about to become final, so let it finish and say what it did."""
    if threading.current_thread() is threading.main_thread():
        for number in _STOPPING:
            if signal.getsignal(number) is _stop:
                signal.signal(number, signal.SIG_IGN)


def _stop(number: int, _: FrameType | None) -> None:
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)
