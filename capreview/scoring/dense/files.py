"""Reading predictions and references from any caption files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.words import quoted
from capreview.formats.findings import IMPORT_REFERENCES, Findings
from capreview.formats.inputs.caption_file import no_clips
from capreview.formats.inputs.gathering import doubt_units, read_sources
from capreview.formats.inputs.given import Inputs
from capreview.formats.options import Options
from capreview.scoring.dense.windows import Videos, as_written


def read_files(
    references: Sequence[Path], predictions: Sequence[Path], options: Options
) -> tuple[dict[str, Videos], dict[str, Videos], list[str]]:
    """The sets of references, the models under the names that an import gives, and any warnings.

    A reference file that names several annotators or models is a set for each.
    """
    findings, inputs = Findings(), Inputs(predictions, options)
    truths: dict[str, Videos] = {}
    for path in references:
        found = _read([path], inputs.reference_options(path, has_captions=True), findings)
        findings.refuse()
        if not any(windows for videos in found.values() for windows in videos.values()):
            raise Refusal(f"{path}: it has no timed windows, so it cannot be a dense reference.")
        for name, videos in found.items():
            truths[f"{path} ({name})" if len(found) > 1 else str(path)] = videos
    models = _read(predictions, options, findings)
    findings.refuse()
    return (
        truths,
        models,
        [each.removesuffix(IMPORT_REFERENCES) for each in findings.all_warnings()],
    )


def _read(paths: Sequence[Path], options: Options, findings: Findings) -> dict[str, Videos]:
    sources = read_sources(paths, lambda _: replace(options, keeps_spans=True), findings)
    doubt_units(sources, no_clips, findings)
    found: dict[str, Videos] = {}
    places: dict[tuple[str, str], str] = {}
    for read in (each for source in sources for each in source.captions):
        clip, model, windows = read.caption.clip, read.caption.model or "", as_written(read)
        first = places.setdefault((clip, model), read.place)
        if found.setdefault(model, {}).setdefault(clip, windows) != windows:
            cause = (
                f"{quoted(clip)} by {quoted(model)} is given twice, with different windows; the "
                f"first is at {first}. Keep one, or give each model's file its own name."
            )
            findings.problems.append((read.place, cause))
        if read.caption.open_times and not read.stated_length:
            doubt = "some times depend on the video's length, which is not given, so are guessed."
            findings.gather(doubt, read.place)
    for failure in (each for source in sources for each in source.failures):
        found.setdefault(failure.model, {}).setdefault(failure.clip, [])
    return found
