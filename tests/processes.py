"""capreview as a process of its own, and other users of its files."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

posix_only = pytest.mark.skipif(os.name == "nt", reason="this is about POSIX signals or modes")


def run_apart(*arguments, before=""):
    """Run a command in a new process, after the Python lines in `before`."""
    program = f"{before}\nfrom capreview.cli import main\nmain()"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


@contextmanager
def locked(study, how="IMMEDIATE"):
    """Hold the study as a program does that is writing to it."""
    with closing(sqlite3.connect(study, isolation_level=None)) as connection:
        connection.execute(f"BEGIN {how}")
        yield connection


@contextmanager
def without_root():
    """Permissions do not bind root."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
