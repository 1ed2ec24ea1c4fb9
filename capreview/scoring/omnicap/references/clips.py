"""Finding the clip that a record's `video_path` names, and its length."""

from pathlib import Path

from capreview.core.disk.names import path_from
from capreview.core.errors import Refusal
from capreview.core.model.clip import clip_folder, clip_key
from capreview.core.words import listed, quoted
from capreview.formats.inputs.gathering import clip_files
from capreview.media.files import candidates


class ClipFolder:
    """The clips in a folder and its subfolders, or one clip."""

    def __init__(self, folder: Path, warnings: list[str] | None = None) -> None:
        self._folder = folder
        self.files = clip_files([folder], warnings)
        self._named = candidates(self.files)

    def find(self, video_path: str) -> Path:
        """By name, and among namesakes by folder and ending. Refuses unless exactly one fits."""
        fits = self._named(clip_key(video_path))
        if not fits:
            raise Refusal(f"{self._folder}: it has no clip {quoted(clip_key(video_path))}.")
        likeness = {path: _likeness(path, video_path) for path in fits}
        best = [path for path in fits if likeness[path] == max(likeness.values())]
        if len(best) > 1:
            raise Refusal(f"{quoted(video_path)} could be any of {listed(map(str, best))}.")
        return best[0]


def _likeness(path: Path, video_path: str) -> tuple[int, bool, int]:
    """How many of the innermost folders agree, whether the ending does, and how shallow it is."""
    wanted = clip_folder(video_path).split("/")
    shared = 0
    for own, other in zip(reversed(path.parent.parts), reversed(wanted), strict=False):
        if own != other:
            break
        shared += 1
    return shared, video_path.lower().endswith(path.suffix.lower()), -len(path.parts)


def video_path_of(clip: Path, reference: Path) -> str:
    """What a new record calls a clip: the way to it from the reference file's folder."""
    return path_from(reference.resolve().parent, clip.parent.resolve() / clip.name)


def clip_seconds(path: Path) -> float:
    """How long a clip lasts. Refuses one that cannot be read."""
    from capreview.media.index import index_clip

    return index_clip(path).frames.duration / 1000
