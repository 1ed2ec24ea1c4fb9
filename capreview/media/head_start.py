"""Opening the first clip while its window is built, since FFmpeg can use the other core."""

from __future__ import annotations

import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from capreview.media.index import Opened

_begun: dict[Path, Future[Opened]] = {}


def begin_opening(path: Path) -> None:
    """Start to open a clip on another thread, for `opened` to collect.

    Import PySide6 first. It walks `sys.modules`, and aborts if PyAV adds one meanwhile.
    """
    from capreview.media.index import open_clip

    # Each packet read waits for the GIL, which a busy thread otherwise keeps for 5 ms.
    sys.setswitchinterval(0.0001)
    pool = ThreadPoolExecutor(1)
    _begun.clear()
    _begun[path] = pool.submit(open_clip, path)
    pool.shutdown(wait=False)


def opened(path: Path) -> Opened:
    """The opened clip, from `begin_opening` if that was called for it."""
    from capreview.media.index import open_clip

    begun = _begun.pop(path, None)
    return begun.result() if begun else open_clip(path)
