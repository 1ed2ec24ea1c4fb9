"""Starting capreview as another process."""

import sys
from pathlib import Path


def own_command() -> list[str]:
    """The arguments that start capreview's command line.

    In the frozen app, the command line is a program beside the one with windows.
    """
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem("capreview"))]
    return [sys.executable, "-P", "-m", "capreview"]
