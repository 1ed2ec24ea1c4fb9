"""Finding the next clip with something flagged, in its times or in what it says of the camera."""

import json
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from capreview.core.disk.builds import is_reviewers_build
from capreview.core.disk.program import own_command
from capreview.core.errors import Refusal
from capreview.core.model.camera import Camerawork, camerawork_of
from capreview.core.model.caption import Window, fitted
from capreview.core.model.contradictions import contradictions, speaks_of_the_camera
from capreview.core.model.flags import flags, uncovered
from capreview.core.progress import Progress, no_progress
from capreview.media.camera.cache import cached
from capreview.media.index import index_clip
from capreview.review.spot_check import Page

SECONDS_BETWEEN_LOOKS = 0.1


def next_flagged(
    pages: Sequence[Page], after: int, progress: Progress = no_progress
) -> tuple[int, int] | None:
    """The places of the next flagged page, going round, and of its first flagged caption."""
    numbers = [*range(after + 1, len(pages)), *range(after)]
    for done, number in enumerate(numbers):
        progress(done, len(numbers))
        place = flagged_caption(pages[number], partial(progress, done, len(numbers)))
        if place is not None:
            return number, place
    return None


def flagged_caption(page: Page, waiting: Callable[[], None] = lambda: None) -> int | None:
    """The place of a caption with a flag or a gap, or else of one that the camera contradicts.

    The clip is measured only if a caption speaks of the camera. `waiting` is called meanwhile.
    """
    duration = None
    with suppress(Refusal):
        duration = index_clip(page.path).frames.duration if page.path else None
    captions = [fitted(each, duration) for each in page.captions]
    for place, caption in enumerate(captions):
        if any(flags(caption.windows, duration)) or uncovered(caption.windows, duration):
            return place
    if page.path is None or not duration or is_reviewers_build():
        return None
    measured = cache(partial(_measured, page.path, waiting))
    for place, caption in enumerate(captions):
        for window in (Window(0, duration, caption.overview or ""), *caption.windows):
            work = measured() if speaks_of_the_camera(window.text) else None
            if work and contradictions(window, work):
                return place
    return None


def _measured(clip: Path, waiting: Callable[[], None]) -> Camerawork | None:
    """Measured in a process of its own, which ends at once if `waiting` raises."""
    if known := cached(clip):
        return known
    with subprocess.Popen(
        [*own_command(), "footage", "--json", str(clip.absolute())],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            while True:
                try:
                    printed = process.communicate(timeout=SECONDS_BETWEEN_LOOKS)[0]
                except subprocess.TimeoutExpired:
                    waiting()
                else:
                    return camerawork_of(json.loads(printed)) if process.returncode == 0 else None
        finally:
            process.kill()
