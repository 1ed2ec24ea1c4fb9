"""Finding one clip's reference and prediction, to be looked at side by side."""

from dataclasses import dataclass
from pathlib import Path

from capreview.core.errors import Refusal, missing
from capreview.core.model.clip import clip_key, loose_key
from capreview.core.words import listed, quoted
from capreview.scoring.omnicap.alignment import Names
from capreview.scoring.omnicap.caption import Structured
from capreview.scoring.omnicap.files import read_predictions, read_reference


@dataclass(frozen=True, slots=True)
class Pairing:
    """One clip with its true and predicted captions, and the file of predictions."""

    clip: Path
    video: str
    truth: Structured
    prediction: Structured
    names: Names | None
    file: Path


def pairing(clip: Path, reference: Path, prediction: Path, key: str | None) -> Pairing:
    """Find a clip in both files, by `key` or else by its name. Refuses if either lacks it."""
    if not clip.is_file():
        raise missing(clip, "clip", "Name one clip to compare on.")
    videos, said = read_reference(reference, []), read_predictions(prediction)
    wanted = key or clip_key(clip.name)
    own = [video for video in videos if loose_key(clip_key(video.path)) == loose_key(wanted)]
    own = [video for video in own if clip.as_posix().endswith(video.path)] or own
    if len({video.path for video in own}) != 1:
        raise Refusal(
            f"{reference}: it has no one video {quoted(wanted)}. It has "
            f"{listed(video.path for video in own or videos)}; choose with --clip."
        )
    video = own[-1]
    if video.path not in said.captions:
        raise Refusal(f"{prediction}: it has no successful prediction for {quoted(video.path)}.")
    return Pairing(
        clip,
        video.path,
        video.truth,
        said.captions[video.path],
        said.names.get(video.path),
        prediction,
    )
