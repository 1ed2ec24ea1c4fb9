"""How far a reviewer has got with each pack that they have opened."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.review.queue import ReviewQueue
from capreview.study.study import Study


@dataclass(frozen=True, slots=True)
class PackProgress:
    """The work on one pack. `done` and `total` count captions."""

    study: Path
    reviewer: str
    done: int
    total: int
    hours_left: float | None


def packs_among(studies: Iterable[Path]) -> dict[Path, PackProgress]:
    """The progress of each given study that holds work on a pack and can be read just now."""
    found = {}
    for path in studies:
        with suppress(Refusal), Study(path) as study:
            study.wait_at_most(0)
            if study.is_pack and study.last_reviewer:
                work = ReviewQueue(study, study.last_reviewer)
                hours = work.pace[1] if work.pace else None
                found[path] = PackProgress(path, work.reviewer, *work.progress, hours)
    return found
