"""A caption file as captions, each with its clip, its model and its times."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, field

from capreview.core.errors import BadValue, Refusal
from capreview.core.model.caption import Caption, Failure
from capreview.core.model.clip import clip_key
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.inputs.namesakes import fused_clips
from capreview.formats.inputs.timing import FrameEdges, require_ends, stated_length, timed_caption
from capreview.formats.options import Options
from capreview.formats.parsed import ParsedCaption, Span
from capreview.formats.parsing.values import clip_of, name_of
from capreview.formats.reading import read_any
from capreview.formats.registry import ENDINGS

CAPTION_ENDINGS = ENDINGS
_ROLE_ORDER = ("clip", "model", "windows", "start", "end", "time", "text", "overview", "reply")


class ReadCaption(Struct, frozen=True):
    """A caption, with where it was read and what else its file said of it."""

    place: str
    caption: Caption
    reply: str | None = None
    stated_length: int | None = None
    """The length of the caption's clip, if the file gives it."""
    folders: tuple[str, ...] = ()
    """The folders in the clip's name, as the file wrote it."""
    spans: Sequence[Span] = ()
    """The windows as written, if `Options.keeps_spans` is set and the times are in seconds."""


class CaptionFile(Struct):
    """One file, and what was understood of it."""

    path: Path
    kind: str = ""
    encoding: str | None = None
    unit: str = "seconds"
    unit_given: bool = False
    columns: dict[str, str] = field(default_factory=dict)
    captions: list[ReadCaption] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    whole_minutes: bool = False
    """Whether all the file's times look like `01:04:00`."""
    named_by_stem: bool = False

    @property
    def roles(self) -> str:
        """Which field played which role, in words. Empty if the format has no fields."""
        return ", ".join(f"{role} = {quoted(name, 200)}" for role, name in self.columns.items())


def no_clips(clip: str) -> None:
    """The `FrameEdges` to pass when no clip's file is at hand."""
    return


def read_source(
    path: Path,
    options: Options,
    findings: Findings,
    edges: FrameEdges = no_clips,
    folder: Path | None = None,
) -> CaptionFile:
    """Read one caption file. `folder` is the named folder that the file was found in, if any."""
    source, known = CaptionFile(path), len(findings.problems)
    try:
        reading, source.kind, source.encoding = read_any(path, options, findings)
    except BadValue as cause:
        raise Refusal(f"{path}: {cause}") from None
    parsed = reading.captions
    order = sorted(reading.columns, key=lambda role: (*_ROLE_ORDER, role).index(role))
    source.columns = {role: reading.columns[role] for role in order}
    if not parsed and len(findings.problems) == known:
        raise Refusal(f"{path}: it holds no captions.")
    if not options.time_unit and any(w.fps for w in parsed) and not any(w.unit for w in parsed):
        from capreview.formats.inputs.frames import counts_frames

        for each in parsed if counts_frames(str(path), parsed, findings) else ():
            each.unit = "frames"
    source.unit = options.time_unit or next((w.unit for w in parsed if w.unit), "seconds")
    source.unit_given = options.time_unit is not None or any(w.unit for w in parsed)
    source.whole_minutes = _whole_minutes(parsed)
    has_ends = any(each.has_ends for each in parsed)
    named = list(_named(source, parsed, options, findings, folder))
    fused = fused_clips((each for each, _, _ in named), findings)
    for each, clip, model in (row for row in named if row[0].clip not in fused):
        if each.failed:
            source.failures.append(Failure(clip, model, each.failed))
            continue
        try:
            if has_ends:
                require_ends(each)
            if caption := timed_caption(each, clip, model, options, edges, findings):
                in_seconds = (options.time_unit or each.unit or "seconds") == "seconds"
                spans = each.spans if options.keeps_spans and in_seconds else ()
                placed = ReadCaption(
                    each.place, caption, each.reply, stated_length(each), each.folders, spans
                )
                source.captions.append(placed)
        except BadValue as cause:
            findings.problems.append((each.place, str(cause)))
    return source


def _named(
    source: CaptionFile,
    parsed: list[ParsedCaption],
    options: Options,
    findings: Findings,
    folder: Path | None,
) -> Iterator[tuple[ParsedCaption, str, str]]:
    """Apply `--clip` and `--model`, which pick from a file of several, or else give a name."""
    path = source.path
    clips, models = {w.clip for w in parsed} - {None}, {w.model for w in parsed} - {None}
    for option, value, named in (("clip", options.clip, clips), ("model", options.model, models)):
        if value is not None and len(named) > 1 and value not in named:
            raise Refusal(
                f"{path}: it holds the {option}s {listed(sorted(map(str, named)))}, and "
                f"not {quoted(value)}. Leave out --{option}, or name one of them."
            )
    for each in parsed:
        if (options.clip in clips and each.clip != options.clip) or (
            options.model in models and each.model not in (None, options.model)
        ):
            continue
        if each.clip and each.model:
            yield each, options.clip or each.clip, options.model or each.model
            continue
        with findings.record(each.place):
            if each.clip is None and len(parsed) > 1 and (clips or len(models) < len(parsed)):
                raise BadValue("the clip is missing. Name it with --column clip=NAME.")
            clip = options.clip or each.clip or clip_of(path.stem)
            by_folder = folder and (
                path.parent != folder or each.clip in (None, clip_key(path.stem))
            )
            from_path = path.resolve().parent.name if by_folder else path.stem
            source.named_by_stem = not (options.model or each.model or each.clip or folder)
            yield each, clip, options.model or each.model or name_of(from_path, "model")


def _whole_minutes(parsed: list[ParsedCaption]) -> bool:
    times = set()
    for time in (t for each in parsed for span in each.spans for t in span[:2] if t is not None):
        if not (str(time).count(":") == 2 and str(time).strip().endswith(":00")):
            return False
        times.add(str(time))
    return len(times) > 1
