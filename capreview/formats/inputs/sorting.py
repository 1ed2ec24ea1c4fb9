"""Telling what each of a heap of dropped files is."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.words import count
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import read_source
from capreview.formats.inputs.gathering import caption_files
from capreview.formats.inputs.given import Inputs
from capreview.formats.options import Options
from capreview.formats.parsing.columns import SURE_TEXT, columns_of, plain
from capreview.formats.parsing.origins import Origin, is_prose, origin_of
from capreview.formats.parsing.text import read_text
from capreview.formats.tags import read_tags
from capreview.media.files import files_under, is_clip


def kind_of(path: Path) -> str:
    """What a file holds: `clips`, `captions`, `tags`, `reviews`, `checklist` or `prompt`."""
    if path.is_dir():
        return "clips" if any(map(is_clip, files_under(path))) else "captions"
    if is_clip(path):
        return "clips"
    if path.stem.lower() == "prompt":
        return "prompt"
    with suppress(Refusal):
        start = read_text(path, Findings())[:100_000]
        # Label Studio names an annotator too.
        if re.search(r'(?i)"(?:reviewer|annotator)"\s*:', start) and '"annotation_id"' not in start:
            return "reviews"
        if re.search(r'_checklist"\s*:', start):
            return "checklist"
    tried, readable = Findings(), False
    with suppress(Refusal):
        readable = bool(read_source(path, Options(), tried).captions)
    roles = columns_of(tried.header).at
    # A tag may well be called `scene` or `time`, which a caption's columns may be too.
    told = any(plain(name) in SURE_TEXT for name in tried.header)
    told = told or any(origin_of(name) in (Origin.MODEL, Origin.CAPTION) for name in tried.header)
    if "start" in roles or told or (readable and not tried.header) or _has_sentences(tried):
        return "captions"
    with suppress(Refusal):
        findings = Findings()
        if read_tags(path, findings) and not findings.problems:
            return "tags"
    return "captions"


def _has_sentences(tried: Findings) -> bool:
    """Whether several fields hold sentences, which makes a file captions whatever their names."""
    return sum(map(is_prose, tried.fields.values())) > 1


def inputs_from(kinds: Mapping[Path, str], skip_bad: bool) -> Inputs:
    """Dropped files as `Inputs`. With no caption file, the clips' folders are searched for some."""

    def of(kind: str) -> list[Path]:
        return [path for path, own in kinds.items() if own == kind]

    inside = (file for folder in of("clips") if folder.is_dir() for file in caption_files(folder))
    captions = of("captions") or [file for file in inside if kind_of(file) == "captions"]
    tags, prompt, checklist = (
        next(iter(of(kind)), None) for kind in ("tags", "prompt", "checklist")
    )
    return Inputs(
        captions,
        Options(),
        of("clips"),
        tags,
        of("reviews"),
        skip_bad,
        prompt=prompt,
        checklist=checklist,
    )


def describe(path: Path, kind: str) -> str:
    """A dropped file's kind, in words."""
    if kind == "clips":
        return count(sum(map(is_clip, files_under(path))) if path.is_dir() else 1, "clip")
    return kind.capitalize()
