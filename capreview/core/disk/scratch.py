"""Scratch files. Each names its writer, so that one left by a killed command can be cleared."""

import hashlib
import os
import platform
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

SECONDS_UNTIL_ABANDONED = 3600
"""The age at which another computer's scratch file is cleared, as its writer is unknown."""

_NAME = re.compile(
    r"\..+\.(?:(?P<computer>[0-9a-f]{6})-(?P<process>[0-9]{1,9})-)?[0-9a-f]{8}\.part(?:-journal)?",
    re.DOTALL,
)


def scratch_beside(target: Path) -> Path:
    """A hidden name in the target's folder that nothing else has."""
    writer = f"{_computer()}-{os.getpid()}"
    return target.parent / f".{target.name[:40]}.{writer}-{secrets.token_hex(4)}.part"


def clear_abandoned(folder: Path) -> None:
    """Remove the folder's scratch files and folders whose writers are gone."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if (name := _NAME.fullmatch(entry.name)) and _is_abandoned(Path(entry), name):
                    (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry)


def _is_abandoned(path: Path, name: re.Match[str]) -> bool:
    if name["computer"] != _computer():
        return time.time() - path.stat().st_mtime > SECONDS_UNTIL_ABANDONED
    import psutil

    return not psutil.pid_exists(int(name["process"]))


def _computer() -> str:
    return hashlib.sha256(os.fsencode(platform.node())).hexdigest()[:6]
