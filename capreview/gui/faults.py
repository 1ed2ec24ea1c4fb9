"""Errors that nobody foresaw, while a window is open."""

import faulthandler
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QCoreApplication, QTimer

from capreview.core.disk.log import log_fault, open_log


def watch_for_faults(tell: Callable[[str], None]) -> None:
    """Each is logged, and `tell` gets the notice on the windows' thread."""
    notices: dict[tuple[type, str], str] = {}

    def handle(error: BaseException | None) -> None:
        application = QCoreApplication.instance()
        if error is None or application is None:
            return
        # An error in painting or in a timer comes again many times a second.
        kind = type(error), str(error)
        if kind not in notices:
            notices[kind] = log_fault(error)
            print(notices[kind], file=sys.stderr)
        QTimer.singleShot(0, application, lambda: tell(notices[kind]))

    sys.excepthook = lambda _kind, error, _trace: handle(error)
    threading.excepthook = lambda failed: handle(failed.exc_value)
    with suppress(OSError):
        # A crash inside Qt or FFmpeg ends the process, but leaves its stack in the log.
        faulthandler.enable(open_log())
