"""Changes that the reference file lacks so far, kept in the user's own folder against a crash."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import psutil

from capreview.core.disk.folders import data_folder
from capreview.core.disk.whole import written_whole
from capreview.core.model.identity import digest


class UnsavedVideo(msgspec.Struct):
    """A video as it was changed, and as the file had it then."""

    key: tuple[str, int]
    stored: dict[str, Any] | None
    record: dict[str, Any]


class Journal:
    """Each running editor has its own. It takes over those of editors that have ended."""

    def __init__(self, reference: Path) -> None:
        self._stem = digest(json.dumps(str(reference)))
        self.path = data_folder() / "references" / f"{self._stem}-{_process(os.getpid())}.json"
        self._taken: list[Path] = []

    def take_over(self) -> list[UnsavedVideo]:
        """What ended editors left, oldest first. Their journals go once ours is written."""
        found = []
        for path in sorted(self.path.parent.glob(f"{self._stem}-*.json"), key=os.path.getmtime):
            # One that cannot be read is left where it is.
            with suppress(OSError, ValueError, msgspec.ValidationError):
                pid = int(path.stem.split("-")[1])
                if path == self.path or path.stem != f"{self._stem}-{_process(pid)}":
                    found += msgspec.convert(json.loads(path.read_bytes()), list[UnsavedVideo])
                    self._taken.append(path)
        return found

    def write(self, videos: list[UnsavedVideo], hurried: bool) -> None:
        """These are now all that the file lacks. Hurried, it outlasts a kill but no power cut."""
        if videos:
            with written_whole(
                self.path, wait_for_disk=bool(self._taken) or not hurried
            ) as scratch:
                scratch.write_bytes(json.dumps(list(map(msgspec.structs.asdict, videos))).encode())
        for path in {*self._taken, self.path} - ({self.path} if videos else set()):
            with suppress(OSError):
                path.unlink()
        self._taken.clear()


def _process(pid: int) -> str:
    """With its start, since ids are used again."""
    with suppress(psutil.Error):
        if (process := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
            return f"{pid}-{process.create_time():.0f}"
    return ""
