"""Clips with their captions, for looking at with no study."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from msgspec import Struct

from capreview.core.disk.folders import data_folder
from capreview.core.disk.names import safe_name, unused_path
from capreview.core.errors import Refusal, missing, refuse_all
from capreview.core.model.caption import Caption, renamed
from capreview.core.model.clip import clip_key, loose_key
from capreview.core.model.tasks import natural
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import (
    CAPTION_ENDINGS,
    CaptionFile,
    ReadCaption,
    read_source,
)
from capreview.formats.inputs.doubts import unit_doubt
from capreview.formats.inputs.gathering import ClipFinder, clip_files, doubt_units, read_sources
from capreview.formats.inputs.languages import without_language
from capreview.formats.options import Options
from capreview.media.files import candidates, files_under, fingerprint, is_clip

STUDY_ENDING = ".capreview"
LARGEST_UNASKED = 4 * 2**20
"""A larger file is not searched for a clip's captions unless it is named."""


class Page(Struct, frozen=True):
    """One clip with its captions."""

    clip: str
    path: Path | None
    captions: tuple[Caption, ...]


@dataclass(frozen=True, slots=True)
class SpotCheck:
    """The clips, files or study that the user named, and the pages that they gave."""

    target: Path
    files: tuple[Path, ...]
    pages: list[Page]
    warnings: list[str]
    options: Options
    sources: Sequence[CaptionFile] = ()
    left_out: Sequence[tuple[str, str]] = ()
    """The records that could not be read, as (place, cause)."""

    @property
    def replies(self) -> dict[str, str | None]:
        """Each model's raw reply, by the content of its caption."""
        return {p.caption.content: p.reply for source in self.sources for p in source.captions}

    @property
    def is_study(self) -> bool:
        return self.target.suffix.lower() == STUDY_ENDING


def spot_check(
    target: Path, files: Sequence[Path] = (), options: Options | None = None
) -> SpotCheck:
    """Gather clips and captions to look at.

    `target` is a clip, a folder of clips or a study. With no files, captions are looked for.
    """
    findings, options = Findings(), options or Options()
    reading, finder = replace(options, model=None), cache(lambda: _finder(target))

    def edges(clip: str) -> Sequence[int] | None:
        return finder().edges(clip_key(target.name) if is_clip(target) else clip)

    sources = read_sources(files, lambda _: reading, findings, edges)
    captions = [placed.caption for source in sources for placed in source.captions]
    own_fault = is_clip(target) and any(
        quoted(clip_key(target.name)) in cause for _, cause in findings.problems
    )
    left_out = list(findings.problems) if target.is_dir() else []
    findings.settle(skip_bad=bool(captions) and not own_fault)
    if target.suffix.lower() == STUDY_ENDING:
        pages = _of_study(target, captions)
    elif target.is_dir():
        inside = files_under(target)
        pages = _of_folder(target, inside, captions if files else _readable(inside), findings)
    elif target.is_file():
        pages = [_of_clip(target, files, captions, findings)]
    else:
        raise missing(target, "clip, folder or study")
    pages = _by_model(target, pages, options.model) if options.model else pages
    doubt_units([s for s in sources if s.unit != "percent"], lambda _: None, findings)
    return SpotCheck(
        target, tuple(files), pages, findings.all_warnings(), reading, sources, left_out
    )


def doubt_on(check: SpotCheck, length: int) -> str | None:
    """Any doubt about the captions' unit of time, once a lone clip's length is known."""
    doubts = (unit_doubt(s, lambda _: length) for s in check.sources if len(s.captions) == 1)
    doubt = next(filter(None, doubts), None) if len(check.pages) == 1 else None
    return doubt and f"In the caption file, {doubt}"


def _finder(target: Path) -> ClipFinder:
    if target.suffix.lower() != STUDY_ENDING:
        return ClipFinder(clip_files([target]))
    return ClipFinder([], {page.clip: page.path for page in _of_study(target, []) if page.path})


def with_files(check: SpotCheck, dropped: Sequence[Path]) -> SpotCheck:
    """The check after a drop: a clip, folder or study replaces it, and caption files join it."""
    targets = [p for p in dropped if p.is_dir() or is_clip(p) or p.suffix.lower() == STUDY_ENDING]
    files = [path for path in dropped if path not in targets]
    if not targets:
        return spot_check(check.target, list(dict.fromkeys([*check.files, *files])), check.options)
    if not files and check.files:
        with suppress(Refusal):
            if not (with_the_same := spot_check(targets[0], check.files, check.options)).warnings:
                return with_the_same
    return spot_check(targets[0], files)


def study_of(check: SpotCheck) -> Path:
    """A new study, in the user's data folder, of the captions that are being spot-checked."""
    from capreview.study.study import Study

    if check.left_out:
        advice = "Mend the file, or use `capreview import` with --skip-bad."
        raise refuse_all(
            list(check.left_out), f"No study was made, since it would lack captions. {advice}"
        )
    if check.target.is_dir():
        _refuse_namesakes(check)
    replies = check.replies
    captions = [
        ReadCaption(page.clip, caption, replies.get(caption.content))
        for page in check.pages
        for caption in page.captions
    ]
    if not captions:
        raise Refusal(f"{check.target}: it has no captions to review. Drop a caption file here.")
    stem = safe_name(check.target.resolve().stem)
    with Study(unused_path(data_folder() / "studies", stem, STUDY_ENDING)) as study:
        study.imports.add_captions(
            captions, {p.clip: p.path for p in check.pages if p.path and p.captions}
        )
    return study.path


def _refuse_namesakes(check: SpotCheck) -> None:
    """Refuse to make a study where two files could be one clip. A guess only does for a look."""
    fitting = candidates(list(filter(is_clip, files_under(check.target))))
    for page in check.pages:
        fits = fitting(page.clip) if page.captions else []
        if len(fits) > 1 and len(set(map(fingerprint, fits))) > 1:
            raise Refusal(
                f"{check.target}: the clip {quoted(page.clip)} could be {listed(map(str, fits))}, "
                "so no study was made. Keep one of them in the folder."
            )


def _of_clip(clip: Path, files: Sequence[Path], given: list[Caption], findings: Findings) -> Page:
    key = clip_key(clip.name) if is_clip(clip) else clip.stem

    def own(captions: Iterable[Caption]) -> list[Caption]:
        return [caption for caption in captions if loose_key(caption.clip) == loose_key(key)]

    # A file that names no clip, such as alpha.srt, is about whichever one it is shown with.
    stems = {clip_key(path.stem) for path in files}
    if not files:
        namesakes = _readable(sorted(clip.parent.glob(f"{glob.escape(clip.stem)}.*")))
        found = (
            own(namesakes) or _about_one(namesakes) or own(_readable(clip.parent.glob("*.json*")))
        )
    elif not (found := [c for c in given if own([c]) or (c.clip in stems and c.model == c.clip)]):
        others = sorted({caption.clip for caption in given})
        if not (found := _about_one(given)):
            raise Refusal(
                f"{listed(map(str, files))}: there is no caption of the clip {quoted(key)} here. "
                f"The clips named are {listed(others) or 'none'}."
            )
        findings.warnings.append(
            f"These captions name the clip {quoted(others[0])}, not {quoted(key)}."
        )
    key = next((caption.clip for caption in own(found)), key)
    return Page(key, clip, tuple({renamed(c, key, c.model or ""): None for c in found}))


def _about_one(captions: list[Caption]) -> list[Caption]:
    return captions if len({caption.clip for caption in captions}) == 1 else []


def _of_folder(
    folder: Path, inside: list[Path], captions: list[Caption], findings: Findings
) -> list[Page]:
    by_clip = _by_clip(captions)
    fitting = candidates(inside)
    paths = {
        clip: fits[0]
        for clip in by_clip
        if (fits := fitting(clip) or fitting(without_language(clip) or clip))
    }
    for clip, path in paths.items():
        if any(other.parent != path.parent for other in fitting(clip)):
            findings.gather("another folder has a clip of this name. This one is shown.", str(path))
    pages = [Page(clip, path, by_clip[clip]) for clip, path in paths.items()]
    pages = pages or [Page(clip_key(path.name), path, ()) for path in inside if is_clip(path)]
    if not pages:
        raise Refusal(f"{folder}: there are no clips in this folder.")
    return sorted(pages, key=lambda page: natural(page.clip))


def _of_study(study: Path, extra: list[Caption]) -> list[Page]:
    from capreview.study.study import Study

    with Study.open(study) as opened:
        by_clip, paths = _by_clip([*opened.captions.all(), *extra]), opened.clip_paths()
    if not by_clip:
        raise Refusal(f"{study}: it has no captions.")
    return [Page(clip, paths.get(clip), by_clip[clip]) for clip in sorted(by_clip, key=natural)]


def _by_clip(captions: Iterable[Caption]) -> dict[str, tuple[Caption, ...]]:
    found: dict[str, dict[str, Caption]] = defaultdict(dict)
    for caption in captions:
        found[caption.clip][caption.id] = caption
    return {clip: tuple(each.values()) for clip, each in found.items()}


def _by_model(target: Path, pages: list[Page], model: str) -> list[Page]:
    """Pick the model out of several, or give its name to the only one."""
    models = sorted({caption.model or "" for page in pages for caption in page.captions})
    if model not in models and len(models) > 1:
        raise Refusal(
            f"{target}: it has captions by {listed(models)}, and none by {quoted(model)}."
        )
    return [
        Page(
            page.clip,
            page.path,
            tuple(
                renamed(c, c.clip, model)
                for c in page.captions
                if c.model == model or model not in models
            ),
        )
        for page in pages
    ]


def _readable(files: Iterable[Path]) -> list[Caption]:
    """The captions in whichever of these files hold any. Other files are ignored in silence."""
    found: list[Caption] = []
    for path in sorted(files):
        with suppress(Refusal, OSError):
            if path.suffix.lower() in CAPTION_ENDINGS and path.stat().st_size <= LARGEST_UNASKED:
                found += [
                    each.caption for each in read_source(path, Options(), Findings()).captions
                ]
    return found
