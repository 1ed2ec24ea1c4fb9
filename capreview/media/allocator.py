"""Keeping decoded frames from fragmenting the heap."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

_M_MMAP_THRESHOLD = -3
OWN_MAPPING_FROM = 2**20
SECONDS_BETWEEN_TRIMS = 3
"""Each contact sheet leaves megabytes of holes, so paging through clips needs it this often."""


@cache
def return_frames_to_the_system() -> None:
    """Make glibc return freed frames. By default it scatters them over each thread's heap.

    Those heaps never shrink, and memory then doubles over a few hundred clips. Smaller buffers
    still leave holes in them, which are handed back now and then.
    """
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            library = ctypes.CDLL(None)
            library.mallopt(_M_MMAP_THRESHOLD, OWN_MAPPING_FROM)
            threading.Thread(target=_keep_trimming, args=[library.malloc_trim], daemon=True).start()


def _keep_trimming(trim: Callable[[int], int]) -> None:
    while True:
        time.sleep(SECONDS_BETWEEN_TRIMS)
        trim(0)
