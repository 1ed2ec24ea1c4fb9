"""What is settled before Qt starts: whether a window can open here, and with which input method."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
    display = os.environ.get("DISPLAY", "")
    if _is_x11():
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


@contextmanager
def reaching_fcitx() -> Iterator[None]:
    """Start Qt in this block. Its wheel has no plug-in for fcitx, which also answers as IBus.

    The variables are put back afterwards, for the programs that this one starts.
    """
    chosen = os.environ.get("QT_IM_MODULE", "")
    if not (chosen.startswith("fcitx") and _is_x11()) or _has_fcitx_plugin():
        yield
        return
    import shutil

    # Qt gives up on IBus where its daemon is not installed, unless told to go by the portal.
    portal = "IBUS_USE_PORTAL" not in os.environ and not shutil.which("ibus-daemon")
    os.environ.update({"QT_IM_MODULE": "ibus"} | ({"IBUS_USE_PORTAL": "1"} if portal else {}))
    try:
        yield
    finally:
        os.environ["QT_IM_MODULE"] = chosen
        if portal:
            del os.environ["IBUS_USE_PORTAL"]


def _has_fcitx_plugin() -> bool:
    from PySide6.QtCore import QLibraryInfo

    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    return any(plugins.glob("platforminputcontexts/*fcitx*"))


def _is_x11() -> bool:
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    by_default = not chosen and not os.environ.get("WAYLAND_DISPLAY")
    return sys.platform == "linux" and (chosen == "xcb" or by_default)


def _answers(number: str) -> bool:
    """An X server on this computer listens on a file, or on an abstract socket of the same name."""
    path = f"/tmp/.X11-unix/X{number}"
    if os.path.exists(path):  # noqa: PTH110
        return True
    import socket

    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(f"\0{path}") == 0
