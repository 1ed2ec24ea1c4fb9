"""The log of errors that nobody foresaw. It stays on this computer."""

import sys
import time
from typing import TextIO

from capreview.core.disk.folders import log_folder
from capreview.core.version import VERSION

MOST_BYTES = 1_000_000


def open_log() -> TextIO:
    """Open the log for writing. A long log is first set aside, replacing the last old log."""
    path = log_folder() / "errors.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size > MOST_BYTES:
        path.replace(path.with_suffix(".old.log"))
    return path.open("a", encoding="utf-8", errors="backslashreplace")


def log_fault(error: BaseException) -> str:
    """Write an unforeseen error to the log. Returns the notice for the user."""
    import traceback

    details = "".join(traceback.format_exception(error))
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')}, capreview {VERSION}, {sys.platform}"
    notice = f"capreview met an unexpected error ({type(error).__name__})."
    try:
        with open_log() as log:
            log.write(f"\n{heading}, Python {sys.version.split()[0]}\n{details}")
    except OSError as failure:
        print(details, file=sys.stderr)
        return f"{notice} No log could be written in {log_folder()} ({failure.strerror})."
    return f"{notice} The details are in {log.name}."
