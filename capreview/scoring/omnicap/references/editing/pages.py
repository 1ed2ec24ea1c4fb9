"""The videos that an editor has open: those in the file, and those that could be added to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.clip import VIDEO_ENDINGS
from capreview.core.words import count, listed
from capreview.formats.captions.structured import TRACKS, tracks_of
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.files import successful_predictions
from capreview.scoring.omnicap.references.checking import lacks_events
from capreview.scoring.omnicap.references.clips import ClipFolder, clip_seconds, video_path_of
from capreview.scoring.omnicap.references.editing.items import text_in
from capreview.scoring.omnicap.references.record import (
    CAPTION,
    LABELLING,
    MODEL_LABELLED,
    WRITTEN_BY,
    checkers,
    is_model_labelled,
    new_video,
)

VideoKey = tuple[str, int]
"""Its `video_path`, and how many records above it have the same."""


@dataclass(eq=False)
class VideoPage:
    """One video. Its records are never changed, only replaced, so they can be kept for undo."""

    key: VideoKey
    record: Record
    stored: Record | None = None
    """What the file had when we last agreed with it."""
    start: Record | None = None
    """What it began as, if it was not in the file. It joins the file once it differs from this."""
    rival: Record | None = None
    """Someone else's version, written while ours had changes."""
    seconds: float | None = None
    """The length of its clip, once that has been opened."""

    @property
    def name(self) -> str:
        return self.key[0]

    @property
    def wanted(self) -> Record | None:
        """What the file should have."""
        return None if self.record is self.start else self.record

    @property
    def unsaved(self) -> bool:
        return self.wanted is not self.stored

    @property
    def standing(self) -> str:
        """How far it has come, in words."""
        if people := checkers(self.record):
            return f"✓ checked by {listed(people)}"
        if is_model_labelled(self.record):
            return "model-labelled" + ", with its sound left out" * lacks_events(self.record)
        return "not started" if self.wanted is None else "not checked yet"

    def measure(self, clip: Path) -> None:
        """Find the clip's length, once. A video that is not in the file takes it at once."""
        if self.seconds is None:
            self.seconds = clip_seconds(clip)
            if self.wanted is None:
                self.record = self.start = self.with_length()

    def with_length(self) -> Record:
        """Its record, with the clip's length and bucket where it has none."""
        measured = new_video(self.name, self.seconds) if self.seconds else {}
        given = {key: value for key, value in self.record.items() if value or key not in measured}
        return measured | given


def keyed(videos: Iterable[Record]) -> Iterator[tuple[VideoKey, Record]]:
    """Each record under a key that finds it again after other records have changed."""
    seen: Counter[str] = Counter()
    for video in videos:
        name = text_in(video.get("video_path"))
        yield (name, seen[name]), video
        seen[name] += 1


def pages_to_start(
    given: Iterable[str],
    finder: ClipFolder,
    reference: Path,
    prediction: Path | None,
    warnings: list[str],
) -> list[VideoPage]:
    """A page for each clip that no `given` name leads to: the prediction for it, or else blank."""

    def clip_of(name: str) -> Path | None:
        try:
            return finder.find(name)
        except Refusal:
            return None

    taken, starts, lost = set(map(clip_of, given)), [], []
    predicted = _predicted(prediction, warnings) if prediction else {}
    for name, start in predicted.items():
        if (clip := clip_of(name)) is None:
            lost.append(name)
        elif clip not in taken:
            taken.add(clip)
            starts.append(start)
    if lost and len(lost) == len(predicted):
        raise Refusal(f"{prediction}: none of its clips is in the folder: {listed(lost)}.")
    if lost:
        warnings.append(f"{prediction}: no clip for {count(len(lost), 'video')}: {listed(lost)}.")
    if predicted and not starts:
        warnings.append(f"{prediction}: not used, since the reference has its videos already.")
    for clip in finder.files:
        if clip.suffix[1:].lower() in VIDEO_ENDINGS and clip not in taken:
            starts.append(_blank(video_path_of(clip, reference)))
    return [VideoPage(key, start, start=start) for key, start in keyed(starts)]


def _blank(name: str) -> Record:
    return {"video_path": name, CAPTION: {track: [] for track in TRACKS}}


def _predicted(path: Path, warnings: list[str]) -> dict[str, Record]:
    origin = {LABELLING: MODEL_LABELLED, WRITTEN_BY: dict.fromkeys(TRACKS, path.stem)}
    found = {
        name: _blank(name) | {CAPTION: tracks} | origin
        for name, caption in successful_predictions(path, warnings)
        if (tracks := tracks_of(caption))
    }
    if not found:
        raise Refusal(
            f'{path}: no line has "status": "success" and an object as its "model_prediction". '
            "Name a file that `score structured` takes as a prediction."
        )
    return found
