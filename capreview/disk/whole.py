"""Writing a file so that it appears whole or not at all."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from capreview.disk.scratch import clear_abandoned, scratch_beside
from capreview.errors import Refusal

_under_way: Counter[Path] = Counter()
"""By folder, so that thousands of files written together search it for leftovers only once."""


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yield a scratch path beside `target`, which replaces it only if the block succeeds."""
    scratch, folder = scratch_beside(target), target.parent
    if not _under_way[folder]:
        clear_abandoned(folder)
    _under_way[folder] += 1
    try:
        if target.exists() and not target.is_file():
            raise Refusal(f"{target}: this is a folder or a device. Name a file to write.")
        folder.mkdir(parents=True, exist_ok=True)
        yield scratch
        _push_to_disk(scratch)
        scratch.replace(target)
    except OSError as error:
        raise Refusal(
            f"{target}: cannot be written ({error.strerror or error}). "
            "Check the folder and the free space, or choose another place."
        ) from error
    finally:
        _under_way[folder] -= 1
        with suppress(OSError):
            scratch.unlink()


def write_text(target: Path, text: str) -> None:
    """Write the text whole, as UTF-8."""
    with written_whole(target) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def _push_to_disk(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())
        if sys.platform == "darwin":
            import fcntl

            # There, fsync stops at the drive's cache. Network drives refuse to do more.
            with suppress(OSError):
                fcntl.fcntl(written, fcntl.F_FULLFSYNC)
