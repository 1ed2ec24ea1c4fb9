"""`study.clips`: adding clips, with or without captions, and looking them over."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from capreview.core.model.sources import FEWEST_SOURCES
from capreview.core.progress import Progress, no_progress
from capreview.store.links import clips_with_files
from capreview.study.handle import StudyPart
from capreview.study.imports.folders import (
    ClipsSurvey,
    FoundClips,
    add_clips,
    find_clips,
    survey_clips,
)

__all__ = ["ClipsPart", "ClipsSurvey", "FoundClips"]

_BEGIN = "Models that are far apart need only 25, so begin with these."


class ClipsPart(StudyPart):
    """Add clips, and look them over."""

    def add(self, given: Sequence[Path], progress: Progress = no_progress) -> FoundClips:
        """Add these files and folders. The study is locked only once all of them are read."""
        found = find_clips(self._file if self._handle.path.exists() else None, given, progress)
        with self._handle.changing() as file:
            add_clips(file, found)
        return found

    @property
    def are_captioned(self) -> bool:
        """Whether any clip has a caption, or a model's failure."""
        return bool(self._contents.clips)

    def survey(self) -> ClipsSurvey:
        """Each clip, and the files that are damaged, missing or duplicates."""
        return survey_clips(self._file)

    def outlook(self) -> tuple[str, bool]:
        """How many clips a choice usually takes, in words, and whether the study has so many.

        It takes two models until there are more. Empty if the forecast has nothing to add.
        """
        from capreview.study.rounds.forecast import ForecastRequest, forecast, forecast_basis

        contents = self._contents
        sources = contents.sources_with(clips_with_files(self._file, contents.clips), {})
        if len(sources.of) < FEWEST_SOURCES or sources.too_few:
            return "", False
        models = max(2, len(contents.lineage.candidates))
        ahead = forecast(ForecastRequest(models=models), forecast_basis(contents))
        if ahead.decided:
            return "", True
        takes = (
            f"choosing {'between' if models == 2 else 'among'} {models} models usually takes about "
            f"{ahead.usual.clips:,} clips, and at worst {ahead.worst.clips:,}."
        )
        if len(sources.of) >= ahead.usual.clips:
            return f"Probably enough: {takes}", True
        return f"Perhaps too few: {takes} {_BEGIN}", False
