"""Linking a study's clips to their files, and finding them again after a move."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.clip import Footage
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.inputs.languages import without_language
from capreview.media.files import candidates, fingerprint, is_clip, is_stripped_copy
from capreview.media.wholeness import CutShort, lacks_bytes
from capreview.store import kinds
from capreview.store.bundle.merge import remeasure_open_times
from capreview.store.links import link
from capreview.store.records import FootageRecord
from capreview.store.writer import Writer


def link_clips(
    writer: Writer,
    files: Sequence[Path],
    findings: Findings,
    replaces_footage: bool = False,
    captioned: Collection[str] = (),
    only: Sequence[str] | None = None,
) -> int:
    """Link each clip to the file that it had, under any name; else to the one that fits its key.

    A clip that had another file keeps it, unless `replaces_footage`. If it is among `captioned`,
    the clips that are getting new captions, that is refused: they may be of the other footage.
    `only` names the clips to link, if not all that have captions. Returns how many were linked.
    """
    contents = writer.file.contents

    @cache
    def mark_of(path: Path) -> str | None:
        try:
            return fingerprint(path)
        except Refusal:
            return None

    found, clips = {}, [path for path in files if is_clip(path)]
    fitting = candidates(clips)
    for clip in contents.clips if only is None else only:
        fits, known = fitting(clip), contents.footage.get(clip)
        if not fits and (bare := without_language(clip)):
            fits = fitting(bare)
        if known and (same := _with_mark(known.fingerprint, fits, clips, mark_of)):
            found[clip] = same
        elif len(fits) > 1 and len(set(map(mark_of, fits))) > 1:
            findings.warnings.append(
                f"The clip {quoted(clip)} could be {listed(map(str, fits))}, so it was not "
                "linked. Keep one of them in the folder."
            )
        elif fits and known and not replaces_footage:
            cause = f"{fits[0]}: this is not the file that the study has as {quoted(clip)}"
            way = f"To go on with it, run: capreview relink {writer.file.path} {fits[0].parent}"
            if clip in captioned:
                raise Refusal(
                    f"{cause}, so nothing was imported. If it is another clip, rename it, in the "
                    f"captions too. To keep the study's file, leave it out of --clips. {way}"
                )
            findings.warnings.append(f"{cause}, so it was not linked. {way}")
        elif fits:
            found[clip] = fits[0]
    return link_paths(writer, found, findings)


def link_paths(writer: Writer, paths: Mapping[str, Path], findings: Findings) -> int:
    """Link each clip to its file, and record which footage that is. Returns how many were whole."""
    known = writer.file.contents.footage
    whole = {
        clip: path
        for clip, path in paths.items()
        if _record_footage(writer, clip, path, known.get(clip), findings)
    }
    link(writer.file, whole, writer.batch)
    remeasure_open_times(writer.file)
    return len(whole)


def _with_mark(
    mark: str, likely: list[Path], others: list[Path], mark_of: Callable[[Path], str | None]
) -> Path | None:
    """An original goes before a pack's copy of it that fits as well."""
    for group in (likely, others):
        copy = None
        for path in (path for path in group if mark_of(path) == mark):
            if not is_stripped_copy(path):
                return path
            copy = copy or path
        if copy:
            return copy
    return None


def _record_footage(
    writer: Writer, clip: str, path: Path, known: Footage | None, findings: Findings
) -> bool:
    """Returns whether the file may be linked. One that only PyAV cannot decode may play in VLC."""
    from capreview.media.index import index_clip

    try:
        mark = fingerprint(path)
        if known is not None and known.fingerprint == mark:
            if lacks_bytes(path):
                index_clip(path)
            return True
        footage = Footage(mark, index_clip(path).frames.duration)
    except CutShort as refusal:
        findings.warnings.append(f"{refusal} It was not linked.")
        return False
    except Refusal as refusal:
        findings.warnings.append(str(refusal))
        return True
    if known:
        findings.warnings.append(f"{path}: this is not the file that the study had before.")
    # Which cut of a clip a study is about is the lead's to say, not a pack's reviewer's.
    if not (known and writer.file.pack_reviewer):
        writer.revise(kinds.FOOTAGE, (clip,), FootageRecord(footage.fingerprint, footage.duration))
    return True
