"""Adding clips that no model has captioned yet, and looking over all of a study's clips."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from capreview.core.disk.names import path_from
from capreview.core.errors import Refusal
from capreview.core.model.clip import clip_key, loose_key
from capreview.core.model.sources import FEWEST_SOURCES
from capreview.core.model.tasks import natural
from capreview.core.packed import Packed
from capreview.core.progress import Progress
from capreview.core.words import count, quoted
from capreview.formats.findings import Findings
from capreview.formats.inputs.gathering import clip_files
from capreview.media.files import candidates, fingerprint, is_clip, is_present
from capreview.store import kinds
from capreview.store.batches import batch_of
from capreview.store.file import StudyFile
from capreview.store.links import clips_with_files, link
from capreview.store.records import FootageRecord
from capreview.store.writer import Writer
from capreview.study.imports.clips import link_clips

_LEFT_OUT = "files left out"


@dataclass(slots=True)
class FoundClips:
    """What some folders hold, set against a study."""

    given: Sequence[Path]
    files: list[Path]
    new: dict[str, tuple[Path, FootageRecord]] = field(default_factory=dict)
    left_out: dict[Path, str] = field(default_factory=dict)
    """The files that cannot be used, with why."""
    warnings: list[str] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        """What was added, in words. The counts add up to the files that were found."""
        known = len(self.files) - len(self.new) - len(self.left_out)
        parts = [f"{count(len(self.new), 'clip')} added"]
        parts += [f"{known:,} already in the study"] if known else []
        parts += [f"{len(self.left_out):,} left out"] if self.left_out else []
        return ", ".join(parts) + "."


@dataclass(frozen=True, slots=True)
class ClipsSurvey:
    """A study's clips, and what is wrong with them."""

    clips: Sequence[tuple[str, str, int | None, str]]
    """Each one's key, file, milliseconds and source. The file and the source may be empty."""
    length: int
    videos: int
    troubles: list[tuple[str, str]]
    """The name of each damaged, missing or duplicate file, with what is the matter."""
    warning: str
    """Why the clips are too few, if they are."""


def find_clips(file: StudyFile | None, given: Sequence[Path], progress: Progress) -> FoundClips:
    """Read each file that the study lacks. Nothing is written."""
    from capreview.media.index import index_clip

    warnings: list[str] = []
    every = list(dict.fromkeys(filter(is_clip, clip_files(given, warnings))))
    if not every:
        raise Refusal(f"{given[0]}: there is no video or picture there.")
    linked = clips_with_files(file, file.contents.clips) if file else {}
    known = {*linked, *(file.contents.clips if file else ())}
    footage = file.contents.footage if file else {}
    fitting = candidates(every)
    # A picture that has a video's name is its thumbnail.
    files = [path for path in every if path in fitting(clip_key(path.name))]
    found, at_home = FoundClips(given, files, warnings=warnings), set(linked.values())
    owners = {path: clip for clip in known for path in fitting(clip)}
    marks = {loose_key(clip): footage[clip].fingerprint for clip in known if clip in footage}
    moved = {footage[c].fingerprint for c in known & footage.keys() if not _has_file(linked, c)}
    for number, path in enumerate(files):
        progress(number, len(files))
        if path.resolve() in at_home:
            continue
        key = owners.get(path, clip_key(path.name))
        try:
            mark = fingerprint(path)
            if marks.get(loose_key(key), mark) != mark:
                found.left_out[path] = f"Another clip is called {quoted(key)}. Rename this one."
            elif not key.isprintable():
                found.left_out[path] = "Its name is not plain text. Rename it."
            elif key in found.new:
                found.left_out[path] = "It is a copy of another file of the same name."
            elif key not in known and mark not in moved:
                found.new[key] = path, FootageRecord(mark, index_clip(path).frames.duration)
                marks[loose_key(key)] = mark
        except Refusal as refusal:
            cause = str(refusal).removeprefix(f"{path}: ")
            found.left_out[path] = cause[:1].upper() + cause[1:]
    return found


def add_clips(file: StudyFile, found: FoundClips) -> None:
    """Add the new clips and link those without a file, as one batch. Call inside a transaction."""
    linked, findings = clips_with_files(file, file.contents.clips), Findings()
    lacking = [c for c in sorted({*linked, *file.contents.clips}) if not _has_file(linked, c)]
    usable = [path for path in found.files if path not in found.left_out]
    with batch_of(file, f"import of {found.given[0].name}") as batch:
        writer = Writer(file, batch)
        if lacking:
            link_clips(writer, usable, findings, only=lacking)
        for clip, (_, footage) in found.new.items():
            writer.revise(kinds.FOOTAGE, (clip,), footage)
        link(file, {clip: path for clip, (path, _) in found.new.items()}, batch)
    looked_at, home = {path.resolve() for path in found.files}, file.path.resolve().parent
    left_out = {path: why for path, why in _left_out(file).items() if path not in looked_at}
    left_out |= {path.resolve(): why for path, why in found.left_out.items()}
    file.set_local(_LEFT_OUT, json.dumps({path_from(home, p): why for p, why in left_out.items()}))
    found.warnings += findings.all_warnings()


def survey_clips(file: StudyFile) -> ClipsSurvey:
    """The clips by name, with no forecast."""
    contents, linked = file.contents, clips_with_files(file, file.contents.clips)
    sources, footage = contents.sources_with(linked, {}), contents.footage
    clips = sorted(sources.of, key=natural)
    present = {clip: path for clip, path in linked.items() if is_present(path)}
    members: dict[str, list[str]] = defaultdict(list)
    for clip in clips:
        members[sources.of[clip]].append(clip)
    shared = {
        c: name.removeprefix("source ") for name, own in members.items() if own[1:] for c in own
    }
    rows = [
        (clip, str(present.get(clip, "")), contents.length_of(clip), shared.get(clip, ""))
        for clip in clips
    ]
    troubles = [(path.name, f"Left out. {why}") for path, why in _left_out(file).items()]
    troubles += _troubles(file, clips, present)
    length = sum(footage[clip].duration for clip in clips if clip in footage)
    warning = _too_few(len(clips), sources.number)
    return ClipsSurvey(Packed(rows), length, sources.number, troubles, warning)


def _has_file(linked: dict[str, Path], clip: str) -> bool:
    return clip in linked and is_present(linked[clip])


def _left_out(file: StudyFile) -> dict[Path, str]:
    """Those of them that are still on the disk."""
    home, kept = file.path.resolve().parent, json.loads(file.local(_LEFT_OUT) or "{}")
    return {(home / path).resolve(): why for path, why in kept.items() if is_present(home / path)}


def _troubles(
    file: StudyFile, clips: list[str], present: dict[str, Path]
) -> Iterator[tuple[str, str]]:
    footage, first = file.contents.footage, dict[str, str]()
    for clip in clips:
        if clip not in present:
            yield clip, "Its file is missing. Add the folder that holds it."
        elif clip not in footage:
            yield present[clip].name, "It cannot be played, and may be damaged."
        elif (original := first.setdefault(footage[clip].fingerprint, clip)) != clip:
            yield present[clip].name, f"A duplicate of {quoted(original)}. They count as one video."


def _too_few(clips: int, videos: int) -> str:
    if 0 < clips < FEWEST_SOURCES:
        return (
            f"Too few to choose a model: under {FEWEST_SOURCES} clips decide nothing. "
            "You can still see how a model fails on these."
        )
    if 0 < videos < FEWEST_SOURCES:
        return (
            f"Too few videos: these clips come from {videos}, and a result that holds for other "
            f"footage takes at least {FEWEST_SOURCES}. Add clips from other videos."
        )
    return ""
