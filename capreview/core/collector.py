"""All tuning of Python's garbage collector.

A large study is millions of objects with few cycles, so the default searches find nothing and cost
seconds. No other module imports `gc`.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

COMMAND_THRESHOLD = 30_000
WORKER_THRESHOLD = 200_000


def collect_seldom(threshold: int = COMMAND_THRESHOLD) -> None:
    """For a whole process: search for cycles only after `threshold` new objects."""
    gc.set_threshold(threshold)


def keep_loaded_objects() -> None:
    """Leave every object that now exists out of later searches, including the one at exit."""
    gc.freeze()


def resume_collector() -> None:
    """Turn the collector on before the end of a `collector_paused` block."""
    gc.enable()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Keep the collector off for a block that builds many objects."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
