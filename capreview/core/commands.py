"""Commands that a message offers, quoted so that they can be pasted."""

import os
import shlex


def command_line(*words: str) -> str:
    """The words as this system's shell wants them. Windows' `cmd` knows only double quotes."""
    if os.name != "nt":
        return shlex.join(words)
    from subprocess import list2cmdline

    return list2cmdline(words)
