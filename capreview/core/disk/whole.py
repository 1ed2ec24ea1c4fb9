"""Writing a file, or a folder of them, so that it appears whole or not at all."""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from capreview.core.disk.interrupts import past_stopping
from capreview.core.disk.scratch import clear_abandoned, scratch_beside
from capreview.core.errors import Refusal

_under_way: Counter[Path] = Counter()
"""Counted by folder, so that a batch of files searches a folder for leftovers only once."""
_concluding = ContextVar("concluding", default=False)


@contextmanager
def as_the_outcome() -> Iterator[None]:
    """Treat the block's files as the job's result: once one appears, it is too late to stop."""
    token = _concluding.set(True)
    try:
        yield
    finally:
        _concluding.reset(token)


@contextmanager
def written_whole(target: Path, wait_for_disk: bool = True) -> Iterator[Path]:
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
        if wait_for_disk:
            _push_to_disk(scratch)
        if _concluding.get():
            past_stopping()
        scratch.replace(target)
    except OSError as error:
        raise unwritable(target, error) from error
    finally:
        _under_way[folder] -= 1
        with suppress(OSError):
            scratch.unlink()


def write_text(target: Path, text: str) -> None:
    """Write the text whole, as UTF-8."""
    with written_whole(target) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


@contextmanager
def filled_whole(folder: Path, replacing: Iterable[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder. If the block succeeds, what it holds moves into `folder`.

    It then takes the place of the entries named in `replacing`. The folder itself is never
    replaced, since it may be someone's working directory, a link or a drive.
    """
    scratch, existed = scratch_beside(folder / "new"), folder.exists()
    new, old = scratch / "new", scratch / "old"
    try:
        old.mkdir(parents=True)
        new.mkdir()
        yield new
        past_stopping()
        # Files name what is in the subfolders, so they leave first and arrive last.
        leaving = sorted((folder / name for name in replacing), key=Path.is_dir)
        moves = [(path, old / path.name) for path in leaving]
        moves += [(path, folder / path.name) for path in sorted(new.iterdir(), key=Path.is_file)]
        with ExitStack() as undo:
            for source, place in moves:
                if place.exists():
                    raise Refusal(f"{place}: this appeared meanwhile, and would be overwritten.")
                source.rename(place)
                undo.callback(place.rename, source)
            undo.pop_all()
    except OSError as error:
        raise unwritable(folder, error) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                folder.rmdir()


def unwritable(target: Path, error: OSError) -> Refusal:
    """The refusal for a place that the system would not let us write to."""
    return Refusal(
        f"{target}: cannot be written ({error.strerror or error}). "
        "Check the folder and the free space, or choose another place."
    )


def _push_to_disk(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())
        if sys.platform == "darwin":
            import fcntl

            # There, fsync stops at the drive's cache. Network drives refuse to do more.
            with suppress(OSError):
                fcntl.fcntl(written, fcntl.F_FULLFSYNC)
