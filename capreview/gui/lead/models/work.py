"""What the Models step has done off the window's thread. It loads no Qt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.core.words import count
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.formats.findings import Findings
    from capreview.formats.inputs.given import Inputs
    from capreview.formats.options import Options
    from capreview.servers.asking.captions import CaptionOrder
    from capreview.study.parts.captioning import CaptionPlan, ModelsSurvey
    from capreview.study.parts.imports import Imported

MOST_ROWS = 200


@dataclass(frozen=True, slots=True)
class FileSample:
    """What came of reading a caption file, with only the first of its windows."""

    path: Path
    understood: str
    models: list[str]
    clips: list[str]
    columns: dict[str, str]
    """The column that was taken for each role."""
    rows: list[tuple[str, ...]]
    findings: Findings


def keep_currency(path: Path, currency: str) -> None:
    """Store the currency of the study's prices, on a thread."""
    with Study(path) as study:
        study.team.configure(replace(study.settings, currency=currency))


def survey(study: Study) -> ModelsSurvey:
    """How far each model has come."""
    return study.captioning.survey()


def plans(study: Study, orders: Sequence[CaptionOrder]) -> list[CaptionPlan]:
    """The clips that each model is still to be asked about."""
    return [study.captioning.plan(order) for order in orders]


def kinds_of(
    _: Study, paths: list[Path], known: dict[Path, str]
) -> tuple[dict[Path, str], list[str]]:
    """What each file holds, and that in words. A folder of clips alone is searched for captions."""
    from capreview.formats.inputs.sorting import describe, inputs_from, kind_of

    kinds = {path: known.get(path) or kind_of(path) for path in paths}
    if not known:
        kinds |= dict.fromkeys(inputs_from(kinds, False).captions, "captions")
    return kinds, [describe(path, kind) for path, kind in kinds.items()]


def sample(study: Study, path: Path, options: Options, clips: Sequence[Path]) -> FileSample:
    """Read a file as an import would, with these clips and the study's own at hand."""
    from capreview.core.model.clock import clock
    from capreview.core.model.flags import flags
    from capreview.formats.inputs.checking import check, oddities, total_of
    from capreview.media.files import is_present

    own = filter(is_present, study.clip_paths().values()) if study.path.exists() else ()
    done = check([path], lambda _: options, [*clips, *own])
    captions = [caption for file in done.files for caption in file.captions]
    total = total_of(done.models.values())
    told = f"{count(len(done.files), 'file')}, {count(total['captions'], 'caption')}."
    told = f"Read as {done.files[0].understood}" if len(done.files) == 1 else told
    told += f" The model's own mistakes are kept: {oddities(total)}." if oddities(total) else ""
    rows = (
        (c.clip, c.model or "", *cells)
        for c in captions
        for cells in [
            *([("overview", "", c.overview, "")] if c.overview is not None else []),
            *(
                (clock(w.start), clock(w.end), w.text, ", ".join(odd))
                for w, odd in zip(c.windows, flags(c.windows, None), strict=True)
            ),
        ]
    )
    return FileSample(
        path=path,
        understood=told if captions or (done.files and not done.findings.problems) else "",
        models=list(done.models),
        clips=list(dict.fromkeys(caption.clip for caption in captions)),
        columns=dict(done.files[0].source.columns) if done.files else {},
        rows=list(islice(rows, MOST_ROWS)),
        findings=done.findings,
    )


def add_files(study: Study, inputs: Inputs) -> Imported:
    """Import files."""
    return study.imports.add_files(inputs)
