"""Measurements kept by the clip's fingerprint, so that each file is measured once."""

import json
from contextlib import suppress
from pathlib import Path

from capreview.core.disk.folders import cache_folder
from capreview.core.disk.whole import write_text
from capreview.core.errors import Refusal
from capreview.core.model.camera import Camerawork, camerawork_of
from capreview.media.files import fingerprint

METHOD = 3
"""The version of the measuring. Raise it when results change, to empty the cache."""


def cached(clip: Path) -> Camerawork | None:
    """The clip's measurements if they are in the cache. Nothing is measured."""
    try:
        return camerawork_of(json.loads(_place(clip).read_text(encoding="utf-8")))
    except (OSError, ValueError, KeyError, TypeError, Refusal):
        return None


def camerawork(clip: Path, threads: int = 0) -> Camerawork:
    """The clip's measurements, from the cache or else made now and kept."""
    if (found := cached(clip)) is None:
        from capreview.media.camera.measuring import measure

        found = measure(clip, threads)
        with suppress(Refusal):
            write_text(_place(clip), json.dumps(found.record()))
    return found


def _place(clip: Path) -> Path:
    return cache_folder() / "camera" / f"{fingerprint(clip)}-{METHOD}.json"
