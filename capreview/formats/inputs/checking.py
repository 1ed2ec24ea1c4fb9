"""What some caption files hold, and what is odd about it. Nothing is written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Window, fitted
from capreview.core.model.contradictions import contradictions, speaks_of_the_camera
from capreview.core.model.flags import Flag, flags, gaps
from capreview.core.progress import Progress
from capreview.core.words import count, listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import CaptionFile
from capreview.formats.inputs.gathering import (
    Choices,
    ClipFinder,
    clip_files,
    doubt_folders,
    doubt_units,
    read_sources,
)
from capreview.formats.inputs.spellings import doubt_models
from capreview.formats.registry import BY_NAME
from capreview.media.camera.cache import camerawork

ODDITIES = (*(flag.value for flag in Flag), "gaps", "inferred")
COUNTS = ("captions", "overviews", "windows", *ODDITIES)
Tally = dict[str, int]


@dataclass(frozen=True, slots=True)
class CheckedFile:
    """One file's captions, with the counts for each of its models."""

    source: CaptionFile
    captions: list[Caption]
    """The captions, fitted to their clips' lengths where those are known."""
    models: dict[str, Tally]

    @property
    def understood(self) -> str:
        """How the file was read and what it holds, in words."""
        source, total = self.source, total_of(self.models.values())
        how = [
            BY_NAME[source.kind].words,
            source.encoding,
            total["windows"] and f"times in {source.unit}",
        ]
        roles = source.roles and f" ({source.roles})"
        clips = sorted({caption.clip for caption in self.captions})
        return (
            f"{', '.join(str(part) for part in how if part)}{roles}. "
            f"{count(total['captions'], 'caption')} with {count(total['windows'], 'window')}, of "
            + (f"the clip {quoted(clips[0])}." if len(clips) == 1 else f"{len(clips):,} clips.")
            + (f" Also {count(len(source.failures), 'failure')}." if source.failures else "")
        )


@dataclass(frozen=True, slots=True)
class Hint:
    """A text that the measured camera contradicts. An overview has no times."""

    clip: str
    model: str | None
    start: float | None
    end: float | None
    text: str
    hint: str


@dataclass(slots=True)
class Check:
    """All that `check` found."""

    paths: Sequence[Path] = ()
    files: list[CheckedFile] = field(default_factory=list)
    missing_clips: list[str] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)

    @property
    def models(self) -> dict[str, Tally]:
        """Each model's counts over all the files."""
        found = defaultdict(list)
        for file in self.files:
            for model, tally in file.models.items():
                found[model].append(tally)
        return {model: total_of(found[model]) for model in sorted(found)}

    def record(self) -> dict[str, object]:
        """What `check --json` prints."""
        files = [
            {
                "path": str(file.source.path),
                "kind": file.source.kind,
                "encoding": file.source.encoding,
                "time_unit": file.source.unit,
                "columns": file.source.columns,
                **total_of(file.models.values()),
                "models": file.models,
            }
            for file in self.files
        ]
        return {
            **total_of(self.models.values()),
            "clips": len({caption.clip for file in self.files for caption in file.captions}),
            "models": self.models,
            "files": files,
            "failures": sum(len(file.source.failures) for file in self.files),
            "missing_clips": self.missing_clips,
            "hints": list(map(asdict, self.hints)),
            "warnings": self.findings.all_warnings(),
            "problems": [{"place": at, "cause": cause} for at, cause in self.findings.problems],
        }


def total_of(tallies: Iterable[Tally]) -> Tally:
    """The sum of each count."""
    own = list(tallies)
    return {name: sum(tally[name] for tally in own) for name in COUNTS}


def oddities(tally: Tally) -> str:
    """The model's own mistakes, in words."""
    words = {"overrun": "outside the clip", "overlap": "overlapping"}
    return listed((f"{tally[f]:,} {words.get(f, f)}" for f in Flag if tally[f]), most=9)


def check(
    paths: Sequence[Path],
    choices: Choices,
    clips: Sequence[Path] = (),
    progress: Progress | None = None,
) -> Check:
    """Read and count the files. With `progress`, also measure clips to find contradictions."""
    done, finder = Check(paths), ClipFinder(clip_files(clips))
    findings, sources = done.findings, []
    for path in paths:
        try:
            sources += read_sources([path], choices, findings, finder.edges)
        except Refusal as refusal:
            findings.add_refusal(path, refusal)
    doubt_units(sources, finder.length, findings)
    doubt_folders(sources, findings)
    seen: dict[tuple[str, str | None], tuple[str, str]] = {}
    for source in sources:
        captions, tallies = [], defaultdict[str, Counter[str]](Counter)
        for placed in source.captions:
            own = placed.caption
            earlier, identity = seen.setdefault((own.clip, own.model), (placed.place, own.id))
            if identity != own.id:
                what = f"{quoted(own.clip)} by {quoted(own.model)}"
                cause = f"{earlier} already has another caption of {what}."
                findings.problems.append((placed.place, cause))
            length = finder.length(own.clip) or placed.stated_length
            captions.append(fitted(own, length))
            tally_caption(captions[-1], length, tallies[own.model or ""])
        models = {model: {name: own[name] for name in COUNTS} for model, own in tallies.items()}
        done.files.append(CheckedFile(source, captions, models))
    doubt_models(done.models, findings)
    if clips:
        absent = {clip for clip, _ in seen if finder.path(clip) is None}
        done.missing_clips = sorted(absent | finder.cut_short.keys())
        findings.warnings += finder.cut_short.values()
    if clips and progress:
        every = [caption for file in done.files for caption in file.captions]
        for number, caption in enumerate(every):
            progress(number, len(every))
            done.hints += _hints(caption, finder)
    return done


def _hints(caption: Caption, finder: ClipFinder) -> Iterator[Hint]:
    path, length = finder.path(caption.clip), finder.length(caption.clip)
    whole = Window(0, length or 0, caption.overview or "")
    for window in (whole, *caption.windows) if path and length else ():
        if path and speaks_of_the_camera(window.text):
            start, end = (
                (None, None) if window is whole else (window.start / 1000, window.end / 1000)
            )
            with suppress(Refusal):
                for hint in contradictions(window, camerawork(path)):
                    yield Hint(caption.clip, caption.model, start, end, window.text, hint)


def tally_caption(caption: Caption, length: int | None, tally: Counter[str]) -> None:
    """Add a caption's parts and oddities to the counts."""
    tally.update(flag.value for own in flags(caption.windows, length) for flag in own)
    tally["captions"] += 1
    tally["overviews"] += caption.overview is not None
    tally["windows"] += len(caption.windows)
    tally["gaps"] += len(gaps(caption.windows))
    tally["inferred"] += caption.inferred_ends
