"""What the Clips step has done in another process, which loads no Qt."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.words import count
from capreview.media.files import files_under, is_clip
from capreview.study.study import Study
from capreview.study.worker import tell_progress

if TYPE_CHECKING:
    from capreview.study.parts.clips import ClipsSurvey


def are_clips(paths: Sequence[Path]) -> bool:
    """Whether each is a clip, or a folder that holds some."""
    return all(any(map(is_clip, files_under(p) if p.is_dir() else [p])) for p in paths)


def add(study: Study, paths: Sequence[Path]) -> tuple[str, list[str]]:
    """Add the clips. Returns what was done, in words, and any warnings."""
    from capreview.formats.inputs.gathering import caption_files

    found = study.clips.add(paths, tell_progress)
    told = found.outcome
    if others := sum(1 for path in paths if path.is_dir() for _ in caption_files(path)):
        told += (
            f" The folder also has {count(others, 'text file')}. Any captions in it can be added "
            "under Models."
        )
    return told, found.warnings


def survey(study: Study) -> ClipsSurvey:
    """The clips, and what is wrong with them."""
    return study.clips.survey()


def outlook(study: Study) -> tuple[str, bool]:
    """How many clips a choice takes, in words, and whether there are so many."""
    return study.clips.outlook()
