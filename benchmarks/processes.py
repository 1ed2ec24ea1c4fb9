"""The time and memory of a whole process."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable

RELEASED = os.environ.get("CAPREVIEW_RELEASED")
"""A checkout of the last release, if there is one to measure against."""

# A child's own peak is read in the child: Linux hands a parent's peak down through `exec`.
_PEAK = (
    "import atexit, re, sys\n"
    "atexit.register(lambda: print(re.search(r'VmHWM:\\s*(\\d+)',"
    " open('/proc/self/status').read())[1], file=sys.stderr))\n"
)


def python(code: str, *arguments: object) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    began = time.perf_counter()
    command = [sys.executable, "-c", _PEAK + code, *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - began, int(done.stderr.split()[-1]) * 1024 / 1e6


def capreview(*arguments: object) -> tuple[float, float]:
    return python("from capreview.cli import main; main()", *arguments)


def the_release(*arguments: object) -> tuple[float, float]:
    code = f"sys.path.insert(0, {RELEASED!r}); from capreview.cli import main; main()"
    return python(code, *arguments)


def processor_seconds(process: Callable[..., object], *arguments: object) -> float:
    """What one of the above takes of the processor, on all its threads."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
