"""Reading the caption files and folders that a user names, with whatever clips are at hand."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import (
    CAPTION_ENDINGS,
    CaptionFile,
    no_clips,
    read_source,
)
from capreview.formats.inputs.doubts import unit_doubt
from capreview.formats.inputs.languages import drop_languages
from capreview.formats.inputs.namesakes import both_names, rival_folders
from capreview.formats.inputs.timing import FrameEdges
from capreview.formats.options import Options
from capreview.media.files import candidates, files_under
from capreview.media.frames import Frames
from capreview.media.wholeness import CutShort

NOT_CAPTIONS = ("readme", "license", "licence", "prompt", "tags", "reviews", "notes")
_SPREADSHEET_LOCK = "~$"
Choices = Callable[[Path], Options]
"""The options for each file or folder."""


class ClipFinder:
    """The clips' files that are at hand. Each is indexed when it is first asked about."""

    def __init__(self, files: Sequence[Path], linked: Mapping[str, Path] | None = None) -> None:
        self._find, self._linked = candidates(files), linked or {}
        self.frames = cache(self._frames)
        self.cut_short: dict[str, str] = {}
        """What is wrong with each clip that was asked about and found to be cut short."""

    def path(self, clip: str) -> Path | None:
        return next(iter(self._find(clip)), None) or self._linked.get(clip)

    def length(self, clip: str) -> int | None:
        """The clip's milliseconds, if its file is at hand and can be read."""
        frames = self.frames(clip)
        return frames.duration if frames else None

    def edges(self, clip: str) -> Sequence[int] | None:
        """When each frame starts and the last ends, if the clip's file can be read."""
        frames = self.frames(clip)
        return frames.edges if frames else None

    def _frames(self, clip: str) -> Frames | None:
        from capreview.media.index import index_clip

        with suppress(Refusal):
            try:
                return index_clip(path).frames if (path := self.path(clip)) else None
            except CutShort as refusal:
                self.cut_short[clip] = str(refusal)
        return None


def clip_files(given: Sequence[Path], warnings: list[str] | None = None) -> list[Path]:
    """The given files, and those under the given folders."""
    found = ([path] if path.is_file() else files_under(path, warnings) for path in given)
    return [file for files in found for file in files]


def read_sources(
    paths: Sequence[Path], choices: Choices, findings: Findings, edges: FrameEdges = no_clips
) -> list[CaptionFile]:
    """Read the files and folders. An unreadable file in a folder is one more bad record."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(read_source(path, choices(path), findings, edges))
            continue
        inside = list(caption_files(path, findings.warnings))
        if not inside:
            raise Refusal(f"{path}: this folder holds no caption file. Give clips with --clips.")
        for file in inside:
            try:
                found.append(read_source(file, choices(path), findings, edges, path))
            except Refusal as refusal:
                findings.add_refusal(file, refusal)
    drop_languages(found, edges)
    if sum(source.named_by_stem for source in found) > 2:
        findings.warnings.append(
            "Each file's name was taken for both its clip and its model. Give --model, or name "
            "their folder in place of the files."
        )
    return found


def doubt_folders(sources: Sequence[CaptionFile], findings: Findings) -> None:
    """Warn where files name one clip in different folders, as two computers may well do."""
    folders: dict[str, set[str]] = defaultdict(set)
    for source in sources if len(sources) > 1 else ():
        for placed in (each for each in source.captions if each.folders):
            folders[placed.caption.clip].update(f.rpartition("/")[2] for f in placed.folders)
    for clip, own in folders.items():
        if rivals := rival_folders(own):
            doubt = "these are taken for one clip. If they are two, rename one of the files."
            findings.gather(doubt, both_names(clip, rivals))


def caption_files(folder: Path, warnings: list[str] | None = None) -> Iterator[Path]:
    """The files under a folder whose names and endings could be those of captions."""
    for file in files_under(folder, warnings):
        other = file.stem.lower() in NOT_CAPTIONS or file.name.startswith(_SPREADSHEET_LOCK)
        if file.suffix.lower() in CAPTION_ENDINGS and not other:
            yield file


def doubt_units(
    sources: Sequence[CaptionFile], length_of: Callable[[str], int | None], findings: Findings
) -> None:
    """Warn of each file whose times seem to be in another unit."""
    for source in sources:
        if doubt := unit_doubt(source, length_of):
            findings.gather(doubt, str(source.path))
