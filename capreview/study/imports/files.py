"""Bringing captions, clips, tags and reviews into a study, all or nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from capreview.bulk import uncollected
from capreview.checklists.answering import add_checklists
from capreview.checklists.files import read_checklists
from capreview.disk.folders import data_folder
from capreview.disk.names import safe_name, unused_path
from capreview.errors import BadValue, Refusal
from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.parsing.text import read_text
from capreview.formats.tags import read_tags
from capreview.inputs.caption_file import ReadCaption
from capreview.inputs.checking import oddities
from capreview.inputs.gathering import (
    ClipFinder,
    clip_files,
    doubt_folders,
    doubt_units,
    read_sources,
)
from capreview.model.caption import Caption, fitted
from capreview.model.clip import loose_key
from capreview.model.flags import Flag, flags
from capreview.model.identity import canonical, digest
from capreview.reviewing.spot_check import SpotCheck
from capreview.store.batches import batch_of
from capreview.store.contents import Contents
from capreview.store.file import StudyFile, changing
from capreview.store.kinds import Kind
from capreview.store.links import present_links
from capreview.store.writer import Writer
from capreview.study.imports.clips import link_clips, link_paths
from capreview.study.imports.reviews import import_reviews
from capreview.words import already, count, listed, quoted

_IMPOSSIBLE = (Flag.BACKWARDS, Flag.EMPTY, Flag.OVERRUN)


@dataclass(frozen=True, slots=True)
class Inputs:
    captions: Sequence[Path] = ()
    options: Options = field(default_factory=Options)
    clips: Sequence[Path] = ()
    """Folders of clips, or the files themselves."""
    tags: Path | None = None
    reviews: Sequence[Path] = ()
    skip_bad: bool = False
    references: Sequence[Path] = ()
    prompt: Path | None = None
    checklist: Path | None = None
    own_options: Mapping[Path, Options] = field(default_factory=dict)
    """For the caption files that have their own."""

    def options_for(self, path: Path) -> Options:
        return self.own_options.get(path, self.options)


@dataclass(slots=True)
class Imported:
    captions: int = 0
    known_captions: int = 0
    clips: int = 0
    tags: int = 0
    references: int = 0
    items: int = 0
    passes: int = 0
    known_passes: int = 0
    warnings: list[str] = field(default_factory=list)

    def summary(self, inputs: Inputs) -> str:
        """What was added, of each kind of input that was given."""
        passes = count(self.passes, "pass", "passes")
        parts = [
            (
                inputs.captions,
                f"{count(self.captions, 'caption')} added{already(self.known_captions)}",
            ),
            (inputs.clips, f"{count(self.clips, 'clip')} linked"),
            (inputs.tags, f"{count(self.tags, 'tag')} set"),
            (inputs.references, f"{count(self.references, 'reference')} added"),
            (inputs.checklist, f"{count(self.items, 'checklist item')} set"),
            (inputs.prompt, "the prompt stored"),
            (inputs.reviews, f"{passes} saved{already(self.known_passes)}"),
        ]
        return ", ".join(text for given, text in parts if given) + "."


@uncollected()
def import_into(study: Path, inputs: Inputs) -> Imported:
    findings = Findings()
    files, encoding = clip_files(inputs.clips, findings.warnings), inputs.options.encoding
    finder = ClipFinder(files, _linked(study))
    sources = read_sources(inputs.captions, inputs.options_for, findings, finder.edges)
    placed = [each for source in sources for each in source.captions]
    levels = read_tags(inputs.tags, findings, encoding) if inputs.tags else {}
    plainly = Options(encoding=encoding) if placed else replace(inputs.options, model=None)
    truth = read_sources(inputs.references, lambda _: plainly, findings, finder.edges)
    truths = [each.caption for source in truth for each in source.captions]
    prompt = read_text(inputs.prompt, findings, encoding).strip() if inputs.prompt else None
    lists = read_checklists(inputs.checklist, findings, encoding) if inputs.checklist else None
    findings.settle(inputs.skip_bad)
    given = [*inputs.captions, *inputs.clips, *inputs.reviews, *inputs.references]
    given += filter(None, [inputs.tags, inputs.prompt, inputs.checklist])
    done = Imported()
    with (
        changing(study) as file,
        batch_of(file, f"import of {listed(p.name for p in given)}") as batch,
    ):
        writer = Writer(file, batch)
        done.captions, done.known_captions = _add_captions(writer, placed, findings)
        findings.settle(inputs.skip_bad)
        clips = Contents(file).clips
        if not clips:
            raise Refusal(
                f"{study}: the study would have no captions. Name a file that holds some."
            )
        done.tags = _add_tags(writer, levels, clips, findings) if levels else 0
        done.references = _add_references(writer, truths, clips, findings) if truths else 0
        done.items = add_checklists(writer, lists, clips, findings) if lists else 0
        if prompt is not None:
            _add_prompt(
                writer, prompt, {p.caption.model or "" for p in placed}, inputs.options.model
            )
        done.clips = link_clips(writer, files, findings) if files else 0
        done.passes, done.known_passes = import_reviews(writer, inputs.reviews, findings, encoding)
        findings.settle(inputs.skip_bad)
        length_of = Contents(file).length_of
        doubt_units(sources, length_of, findings)
        doubt_folders(sources, findings)
        _count_mistakes(placed, length_of, findings)
        spellings = Counter(map(loose_key, clips))
        if placed and len(spellings) < len(clips):
            alike = [clip for clip in clips if spellings[loose_key(clip)] > 1]
            findings.warnings.append(
                f"These count as different clips, though nearly alike: {listed(alike)}."
            )
        missing = sorted(set(clips) - present_links(file).keys())
        if missing and (placed or inputs.clips):
            findings.warnings.append(
                f"No file is linked for {count(len(missing), 'clip')}: {listed(missing)}. "
                f"Link clips with: capreview import {study} --clips FOLDER"
            )
    done.warnings = findings.all_warnings()
    return done


def _linked(study: Path) -> dict[str, Path]:
    if not study.exists():
        return {}
    with StudyFile.open(study) as file:
        return present_links(file)


def _count_mistakes(
    placed: list[ReadCaption], length_of: Callable[[str], int | None], findings: Findings
) -> None:
    """Only impossible times. Overlaps and repeats are ordinary, and are left to `check`."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for each in placed:
        length = length_of(each.caption.clip) or each.stated_length
        windows = fitted(each.caption, length).windows
        if not all(0 <= w.start < w.end <= (length or w.end) for w in windows):
            found = (flag for own in flags(windows, length) for flag in own)
            tallies[each.caption.model or ""].update(flag for flag in found if flag in _IMPOSSIBLE)
    findings.warnings += [
        f"Windows by {quoted(model)} are kept as written, and flagged: {oddities(tally)}."
        for model, tally in sorted(tallies.items())
        if tally
    ]


def study_of(check: SpotCheck) -> Path:
    """A new study, in the user's data folder, of the captions that are being spot-checked."""
    stem = safe_name(check.target.resolve().stem)
    study = unused_path(data_folder() / "studies", stem, ".capreview")
    findings = Findings()
    with changing(study) as file:
        writer = Writer(file)
        _add_captions(
            writer,
            [
                ReadCaption(page.clip, c, check.replies.get(c.content))
                for page in check.pages
                for c in page.captions
            ],
            findings,
        )
        findings.settle(skip_bad=False)
        if not Contents(file).clips:
            raise Refusal(
                f"{check.target}: it has no captions to review. Drop a caption file here."
            )
        link_paths(writer, {p.clip: p.path for p in check.pages if p.path and p.captions}, findings)
    return study


def _add_captions(writer: Writer, placed: list[ReadCaption], findings: Findings) -> tuple[int, int]:
    """Returns how many were new, and how many the study had."""
    contents = Contents(writer.file)
    held = {(c.clip, c.model): ("the study", c) for c in contents.captions.values()}
    accepted: list[Caption] = []
    renamed: set[tuple[str | None, str | None]] = set()
    known = 0
    for each in placed:
        place, caption = each.place, each.caption
        with findings.record(place):
            entry = contents.live.get(caption.id)
            if entry and entry.model not in (None, caption.model):
                renamed.add((caption.model, entry.model))
                known += 1
                continue
            where, earlier = held.setdefault((caption.clip, caption.model), (place, caption))
            if earlier is not caption and _same(earlier, caption, contents):
                known += 1
                continue
            if earlier.id != caption.id and where != "the study":
                raise BadValue(
                    f"{quoted(caption.clip)} by {quoted(caption.model)} is given twice, with "
                    f"different text; the first is at {where}. Keep one, or name another model."
                )
            if earlier.id != caption.id:
                raise BadValue(
                    f"{where} already has another caption of {quoted(caption.clip)} by "
                    f"{quoted(caption.model)}, and reviews refer to the original. Import this one "
                    "under another name with --model, or first take the earlier one back with "
                    "`capreview undo` or `capreview amend --withdraw-model`."
                )
            accepted.append(caption)
    writer.add_captions(accepted)
    new = {caption.id for caption in accepted}
    for each in (each for each in placed if each.reply is not None and each.caption.id in new):
        writer.revise(
            Kind.REPLY, (each.caption.id, digest(canonical(each.reply))), {"text": each.reply}
        )
    for caption in accepted:
        if (entry := contents.entries.get(caption.id)) and entry.withdrawn:
            writer.revise(Kind.WITHDRAWAL, (caption.id,), {"withdrawn": False})
            if entry.model not in (None, caption.model):
                writer.revise(Kind.NAME, (caption.id,), {"model": caption.model})
    findings.warnings += [
        f"These captions by {quoted(old)} are already there, renamed to {quoted(new)}."
        for old, new in sorted(renamed)
    ]
    return len(accepted), known


def _same(earlier: Caption, caption: Caption, contents: Contents) -> bool:
    """Also if one is the other as exported, with its times worked out."""
    caption = fitted(caption, contents.length_of(caption.clip))
    return (earlier.overview, earlier.windows) == (caption.overview, caption.windows)


def _as_study_has(clips: list[str]) -> Callable[[str], str | None]:
    """The study's key for a clip that is named a little differently."""
    exact, loose = set(clips), {loose_key(clip): clip for clip in clips}
    return lambda clip: clip if clip in exact else loose.get(loose_key(clip))


def _add_references(
    writer: Writer, truths: list[Caption], clips: list[str], findings: Findings
) -> int:
    own = _as_study_has(clips)
    texts = [(own(caption.clip), caption.summary) for caption in truths]
    if strays := sorted({c.clip for c, (clip, _) in zip(truths, texts, strict=True) if not clip}):
        findings.warnings.append(
            f"Left out the references of {count(len(strays), 'clip')} with no caption: "
            f"{listed(strays)}."
        )
    return sum(
        bool(writer.revise(Kind.REFERENCE, (clip, digest(canonical(text))), {"text": text}))
        for clip, text in texts
        if clip and text.strip()
    )


def _add_prompt(writer: Writer, text: str, models: set[str], named: str | None) -> None:
    """For the models that came with it; else for the one named; else for them all."""
    contents = Contents(writer.file)
    if named and not models:
        contents.require_model(named)
        models = {named}
    others = {""} if models and not contents.prompts else set()
    for model in sorted(models | others or {"", *contents.prompts}):
        writer.revise(Kind.PROMPT, (model,), {"text": text})


def _add_tags(
    writer: Writer, levels: dict[tuple[str, str], str], clips: list[str], findings: Findings
) -> int:
    own = _as_study_has(clips)
    levels = {(own(clip) or clip, tag): level for (clip, tag), level in levels.items()}
    if strays := sorted({clip for clip, _ in levels}.difference(clips)):
        findings.warnings.append(
            f"Kept the tags of {count(len(strays), 'clip')} with no caption: {listed(strays)}."
        )
    return sum(
        bool(writer.revise(Kind.TAG, key, {"level": level})) for key, level in levels.items()
    )
