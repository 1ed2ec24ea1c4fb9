"""The videos that an editor has open: those in the file, and those that could be added to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.clip import VIDEO_ENDINGS
from capreview.core.words import count, listed
from capreview.formats.captions.structured import tracks_of
from capreview.scoring.omnicap.files import successful_predictions
from capreview.scoring.omnicap.references.clips import ClipFolder, clip_seconds, video_path_of
from capreview.scoring.omnicap.references.editing.video import EditedVideo

VideoKey = tuple[str, int]
"""Its `video_path`, and how many records above it have the same."""


@dataclass(eq=False)
class VideoPage:
    """One video: the version on screen, and the other versions that saving must know of."""

    key: VideoKey
    video: EditedVideo
    stored: EditedVideo | None = None
    """What the file had when we last agreed with it."""
    start: EditedVideo | None = None
    """What it began as, if it was not in the file. It joins the file once it differs from this."""
    rival: EditedVideo | None = None
    """Someone else's version, written while ours had changes."""
    seconds: float | None = None
    """The length of its clip, once that has been opened."""

    @property
    def name(self) -> str:
        return self.key[0]

    @property
    def wanted(self) -> EditedVideo | None:
        """What the file should have."""
        return None if self.video is self.start else self.video

    @property
    def unsaved(self) -> bool:
        return self.wanted is not self.stored

    @property
    def standing(self) -> str:
        """How far it has come, in words."""
        if people := self.video.checkers:
            return f"✓ checked by {listed(people)}"
        if self.video.is_model_labelled:
            soundless = ", with its sound left out" if self.video.lacks_events else ""
            return f"model-labelled{soundless}"
        return "not started" if self.wanted is None else "not checked yet"

    def measure(self, clip: Path) -> None:
        """Find the clip's length, once. A video that is not in the file takes it at once."""
        if self.seconds is None:
            self.seconds = clip_seconds(clip)
            if self.wanted is None:
                self.video = self.start = self.video.with_length(self.seconds)


def keyed(videos: Iterable[EditedVideo]) -> Iterator[tuple[VideoKey, EditedVideo]]:
    """Each video under a key that finds it again after other videos have changed."""
    seen: Counter[str] = Counter()
    for video in videos:
        yield (video.name, seen[video.name]), video
        seen[video.name] += 1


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
            starts.append(EditedVideo.blank(video_path_of(clip, reference)))
    return [VideoPage(key, start, start=start) for key, start in keyed(starts)]


def _predicted(path: Path, warnings: list[str]) -> dict[str, EditedVideo]:
    found = {
        name: EditedVideo.predicted(name, tracks, model=path.stem)
        for name, caption in successful_predictions(path, warnings)
        if (tracks := tracks_of(caption))
    }
    if not found:
        raise Refusal(
            f'{path}: no line has "status": "success" and an object as its "model_prediction". '
            "Name a file that `score structured` takes as a prediction."
        )
    return found
