"""Bringing captions, clips, tags and reviews into a study, all or nothing."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from capreview.core.errors import Refusal
from capreview.core.model.caption import Failure, renamed
from capreview.core.model.clip import clip_key, loose_key
from capreview.core.words import already, count, listed
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import CaptionFile, ReadCaption
from capreview.formats.inputs.gathering import (
    ClipFinder,
    clip_files,
    doubt_folders,
    doubt_units,
    read_sources,
)
from capreview.formats.inputs.given import Inputs
from capreview.formats.inputs.languages import without_language
from capreview.formats.inputs.spellings import doubt_models
from capreview.formats.parsing.text import read_text
from capreview.formats.registry import BY_NAME
from capreview.formats.tags import read_tags
from capreview.scoring.capeval.adding import add_checklists
from capreview.scoring.capeval.files import read_checklists
from capreview.scoring.capeval.items import Item
from capreview.store.batches import batch_of
from capreview.store.file import StudyFile
from capreview.store.links import links, present_links, uncaptioned_links
from capreview.store.writer import Writer
from capreview.study.imports.captions import add_captions, count_mistakes
from capreview.study.imports.checkpoints import mark_checkpoint
from capreview.study.imports.clips import link_clips
from capreview.study.imports.context import add_prompt, add_references, add_tags
from capreview.study.imports.failures import add_failures
from capreview.study.imports.reviews import import_reviews


@dataclass(slots=True)
class Imported:
    """How much an import added, and how much the study already had."""

    captions: int = 0
    known_captions: int = 0
    failures: int = 0
    known_failures: int = 0
    clips: int = 0
    tags: int = 0
    references: int = 0
    items: int = 0
    passes: int = 0
    known_passes: int = 0
    checkpoints: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    readings: list[str] = field(default_factory=list)
    """What each file was read as, and which of its fields played which role."""

    def summary(self, inputs: Inputs) -> str:
        """What was added, of each kind of input that was given."""
        passes = count(self.passes, "pass", "passes")
        parts = [
            (
                inputs.captions,
                f"{count(self.captions, 'caption')} added{already(self.known_captions)}",
            ),
            (
                self.failures or self.known_failures,
                f"{count(self.failures, 'failure')} recorded{already(self.known_failures)}",
            ),
            (inputs.clips, f"{count(self.clips, 'clip')} linked"),
            (inputs.tags, f"{count(self.tags, 'tag')} set"),
            (inputs.references, f"{count(self.references, 'reference')} added"),
            (inputs.checklist, f"{count(self.items, 'checklist item')} set"),
            (inputs.prompt, "the prompt stored"),
            (inputs.reviews, f"{passes} saved{already(self.known_passes)}"),
            (self.checkpoints, f"{listed(self.checkpoints)} tracked from {inputs.base}"),
        ]
        return ", ".join(text for given, text in parts if given) + "."


@dataclass(frozen=True, slots=True)
class ReadInputs:
    """The inputs as read. Reading comes first, so that the study is held only for the writing."""

    inputs: Inputs
    findings: Findings
    clip_files: list[Path]
    sources: list[CaptionFile]
    tags: dict[tuple[str, str], str]
    references: list[CaptionFile]
    prompt: str | None
    checklists: dict[str, list[Item]] | None


def read_inputs(inputs: Inputs, linked: Mapping[str, Path], waiting: Sequence[Path]) -> ReadInputs:
    """Read all but the reviews, which need the study.

    `linked` is the clips that it has, and `waiting` the files of those with no captions yet.
    """
    findings, encoding = Findings(), inputs.options.encoding
    files = clip_files(inputs.clips, findings.warnings)
    finder = ClipFinder([*files, *waiting], linked)
    sources = read_sources(inputs.captions, inputs.options_for, findings, finder.edges)
    tags = read_tags(inputs.tags, findings, encoding) if inputs.tags else {}
    has_captions = any(source.captions for source in sources)
    choices = partial(inputs.reference_options, has_captions=has_captions)
    of_truth = Findings(problems=findings.problems, warnings=findings.warnings)
    references = read_sources(inputs.references, choices, of_truth, finder.edges)
    findings.absorb(of_truth, [str(source.path) for source in references])
    prompt = read_text(inputs.prompt, findings, encoding).strip() if inputs.prompt else None
    lists = read_checklists(inputs.checklist, findings, encoding) if inputs.checklist else None
    findings.settle(inputs.skip_bad)
    return ReadInputs(inputs, findings, files, sources, tags, references, prompt, lists)


def add_inputs(file: StudyFile, read: ReadInputs) -> Imported:
    """Add what was read as one batch, which `undo` takes back. Call inside a transaction."""
    inputs, findings, done = read.inputs, read.findings, Imported()
    held = file.contents.live
    placed = [_as_held(each, source, held) for source in read.sources for each in source.captions]
    captioned = {each.caption.clip for each in placed if each.caption.id not in held}
    with batch_of(file, f"import of {listed(path.name for path in inputs.paths)}") as batch:
        writer = Writer(file, batch)
        done.captions, done.known_captions = add_captions(writer, placed, findings)
        findings.settle(inputs.skip_bad)
        failed = [failure for source in read.sources for failure in source.failures]
        done.failures, done.known_failures = add_failures(writer, failed, findings)
        clips = file.contents.clips
        if not clips:
            raise Refusal(
                f"{file.path}: the study would have no captions. Name a file that holds some."
            )
        if inputs.base and inputs.captions:
            done.checkpoints = _mark_checkpoints(writer, placed, failed, inputs.base)
        if read.tags:
            done.tags = add_tags(writer, read.tags, clips, findings)
        if truths := [each.caption for source in read.references for each in source.captions]:
            done.references = add_references(writer, truths, clips, findings)
        if read.checklists:
            done.items = add_checklists(writer, read.checklists, clips, findings)
        if read.prompt is not None:
            models = {each.caption.model or "" for each in placed}
            add_prompt(writer, read.prompt, models, inputs.options.model)
        if read.clip_files:
            done.clips = link_clips(
                writer, read.clip_files, findings, inputs.replaces_footage, captioned
            )
        if placed or failed:
            _link_waiting(writer, findings)
        done.passes, done.known_passes = import_reviews(
            writer, inputs.reviews, findings, inputs.options.encoding
        )
        findings.settle(inputs.skip_bad)
    length_of = file.contents.length_of
    doubt_units(read.sources, length_of, findings)
    doubt_folders(read.sources, findings)
    count_mistakes(placed, length_of, findings)
    if placed:
        _doubt_spellings(clips, findings)
        doubt_models(file.contents.models, findings)
    missing = sorted(set(clips) - present_links(file).keys())
    if missing and (placed or inputs.clips):
        findings.warnings.append(
            f"No file is linked for {count(len(missing), 'clip')}: {listed(missing)}. "
            f"Link clips with: capreview import {file.path} --clips FOLDER"
        )
    done.warnings = findings.all_warnings()
    done.readings = [*_readings(read.sources, ""), *_readings(read.references, " for references")]
    return done


def _link_waiting(writer: Writer, findings: Findings) -> None:
    """Give a clip with no file one that was added before its captions, under a like name."""
    clips = writer.file.contents.clips
    if waiting := uncaptioned_links(writer.file, set(clips)):
        unlinked = sorted(set(clips) - links(writer.file).keys())
        link_clips(writer, list(waiting.values()), findings, only=unlinked)


def _mark_checkpoints(
    writer: Writer, placed: list[ReadCaption], failed: list[Failure], base: str
) -> list[str]:
    """Every model in the files but the base itself, under the name that the study has for it."""
    contents = writer.file.contents
    named = [contents.live.get(each.caption.id, each.caption).model for each in placed]
    named += [each.model for each in failed if each.model in contents.models]
    models = [model for model in dict.fromkeys(named) if model and model != base]
    for model in models or [base]:
        mark_checkpoint(writer, model, base)
    return models


def _as_held(read: ReadCaption, source: CaptionFile, held: Container[str]) -> ReadCaption:
    """`NAME.en.srt` that was imported with no clip at hand stays the caption of `NAME.en`."""
    if source.kind != "subtitles" or without_language(source.path.stem) != read.caption.clip:
        return read
    earlier = renamed(read.caption, clip_key(source.path.stem), read.caption.model or "")
    return replace(read, caption=earlier) if earlier.id in held else read


def _readings(sources: list[CaptionFile], purpose: str) -> list[str]:
    """Files that were read alike share a line."""
    alike: dict[tuple[str, str], list[Path]] = {}
    for source in sources:
        alike.setdefault((source.kind, source.roles), []).append(source.path)
    return [
        f"Read {listed(map(str, paths), 3)}{purpose} as {BY_NAME[kind].words}"
        + (f": {roles}." if roles else ".")
        for (kind, roles), paths in alike.items()
    ]


def _doubt_spellings(clips: list[str], findings: Findings) -> None:
    spellings = Counter(map(loose_key, clips))
    if len(spellings) < len(clips):
        alike = [clip for clip in clips if spellings[loose_key(clip)] > 1]
        findings.warnings.append(
            f"These count as different clips, though nearly alike: {listed(alike)}."
        )
