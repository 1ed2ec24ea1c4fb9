"""Whether a window can open here, found out before Qt would abort the process over it."""

import ctypes
import os
import sys

_X11_LIBRARIES = (
    "libxcb-cursor.so.0",
    "libxkbcommon-x11.so.0",
    "libxcb-icccm.so.4",
    "libxcb-keysyms.so.1",
)
_ADVICE = "Install it. `capreview doctor` names the packages."


def why_no_window() -> str | None:
    """What keeps a window from opening here, if anything does."""
    if sys.platform != "linux":
        return None
    chosen, display = os.environ.get("QT_QPA_PLATFORM", ""), os.environ.get("DISPLAY", "")
    if chosen in ("", "xcb") and not (os.environ.get("WAYLAND_DISPLAY") and not chosen):
        if not display:
            return "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)."
        if display.startswith(":") and not _answers(display[1:].partition(".")[0]):
            return f"the display {display} does not answer."
        for library in _X11_LIBRARIES:
            try:
                ctypes.CDLL(library)
            except OSError:
                return f"the system library {library} is missing. {_ADVICE}"
    return why_no_qt()


def why_no_qt() -> str | None:
    """What keeps Qt from loading here, if anything does."""
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return f"Qt lacks a system library ({error}). {_ADVICE}"
    return None


def _answers(number: str) -> bool:
    """An X server on this computer listens on a file, or on an abstract socket of the same name."""
    path = f"/tmp/.X11-unix/X{number}"
    if os.path.exists(path):  # noqa: PTH110
        return True
    import socket

    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(f"\0{path}") == 0
