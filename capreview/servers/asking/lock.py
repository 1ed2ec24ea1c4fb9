"""Letting one run at a time add to a file, so that nothing is paid for twice."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from portalocker import AlreadyLocked, LockException, TemporaryFileLock

from capreview.core.disk.whole import unwritable
from capreview.core.errors import Refusal
from capreview.core.model.identity import digest
from capreview.core.words import quoted

SECONDS_TO_WAIT = 0.5
"""Long enough for a run that is just ending, or for `refuse_if_running`, to let go."""


@contextmanager
def run_lock(target: Path, model: str | None = None) -> Iterator[None]:
    """Hold the target, or only one model's captions in it. Refuses if another run does.

    The system lets go when the process ends. The lock's file is there only while it is held, or
    from a kill until the next run.
    """
    path = _lock_path(target, model)
    with ExitStack() as stack:
        try:
            for folder in reversed([each for each in path.parents if not each.exists()]):
                folder.mkdir(exist_ok=True)
                stack.callback(_remove_if_empty, folder)
            stack.enter_context(TemporaryFileLock(path, SECONDS_TO_WAIT, fail_when_locked=False))
        except AlreadyLocked:
            work = f"getting captions by {quoted(model)}" if model else "drafting it"
            raise Refusal(
                f"{target}: another run is already {work}, so nothing was sent. "
                "Wait for that run to end, or stop it."
            ) from None
        except LockException as error:
            raise Refusal(
                f"{target}: its drive gives no lock ({error}). Choose another place."
            ) from error
        except OSError as error:
            raise unwritable(target, error) from error
        yield


def refuse_if_running(target: Path, model: str) -> None:
    """Refuse as `run_lock` would, without keeping the lock or making a file."""
    if _lock_path(target, model).exists():
        with run_lock(target, model):
            pass


def _lock_path(target: Path, model: str | None) -> Path:
    """The lock's path: beside the real file, so that every user and every spelling finds it."""
    real = Path(os.path.realpath(target))
    mark = digest(ascii([real.name.casefold(), model]))[:12]
    return real.parent / f".{real.name[:40]}.{mark}.lock"


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
