"""The data card: where a trainer's folder came from, what it holds, and how to train on it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from capreview.core.version import VERSION
from capreview.core.words import count, listed
from capreview.study.exports.trainers import footage
from capreview.study.exports.trainers.cutting import TrainingRow
from capreview.study.exports.trainers.dataset import Dataset
from capreview.study.exports.trainers.rows import WHOLE, TrainingRequest
from capreview.study.exports.trainers.shapes import DataFiles, Trainer

_PARTS = {"overview": "Overviews", "windows": "Windows", WHOLE: "Whole captions"}


def data_card(
    dataset: Dataset, trainer: Trainer, parts: Mapping[str, Sequence[TrainingRow]], files: DataFiles
) -> str:
    """As Markdown."""
    study, wanted, left_out = dataset.selection.file, dataset.wanted, dataset.left_out
    rows = [*dataset.train, *dataset.test]
    examples = [row.example for row in rows]
    command = " \\\n  ".join(trainer.command(files))
    made_up = " **It is a demo: its footage, captions and reviews are made up.**"
    roster = study.contents.roster
    names = roster.pseudonyms if wanted.anonymous else {name: name for name in roster.people}
    reviewer = wanted.reviewer and names[roster.name_of(roster.person_named(wanted.reviewer))]
    sections = [
        f"# Caption {wanted.form} for {trainer.title}",
        f"Written by capreview {VERSION} from the study {_code(study.path.name)} "
        f"(id `{study.study_id}`).{made_up if study.contents.settings.made_up else ''}",
        "## Train",
        "Run this in this folder, since the rows' paths start here. Put in your own model.",
        f"```sh\n{command}\n```",
        _bullets(*trainer.remarks(files)),
        "## Counts",
        "\n".join(_table(parts)),
        _bullets(
            f"Captions by: {_tally(each.caption.model or 'unnamed' for each in examples)}.",
            f"Failure modes: {_tally(mode for each in examples for mode in each.modes)}.",
            f"Severity: {_tally(each.severity.value for each in examples)}.",
            *(f"Left out {count(n, wanted.noun)}: {why}." for why, n in left_out.items()),
        ),
        "## Filters",
        _bullets(*_filters(wanted, reviewer)),
        "## Held-out clips",
        _bullets(*_sides(dataset)),
        "## Who labelled it",
        "A model wrote each caption. These reviewers accepted or corrected it, on this many rows: "
        f"{_tally(names[name] for each in examples for name in each.reviewers)}. A lead's ruling "
        "stands alone. With none, the right answer holds every reviewer's catch.",
        *(
            f"{_code(names[name])} is set aside, since they {why}. "
            + (
                "These rows are theirs, as asked."
                if names[name] == reviewer
                else "None of their work is here."
            )
            for name, why in study.contents.set_aside.items()
        ),
        "## Rows",
        _bullets(*_notes(rows)),
    ]
    return "\n\n".join(sections) + "\n"


def _table(parts: Mapping[str, Sequence[TrainingRow]]) -> Iterator[str]:
    present = {row.example.part for own in parts.values() for row in own}
    kinds = [kind for kind in _PARTS if kind in present]
    yield f"| File | Rows | {' | '.join(_PARTS[kind] for kind in kinds)} | Clips |"
    yield "| --- |" + " ---: |" * (len(kinds) + 2)
    for name, rows in parts.items():
        by_kind = Counter(row.example.part for row in rows)
        clips = {row.example.caption.clip for row in rows}
        numbers = [len(rows), *(by_kind[kind] for kind in kinds), len(clips)]
        yield f"| `{name}` | {' | '.join(f'{number:,}' for number in numbers)} |"


def _filters(wanted: TrainingRequest, reviewer: str | None) -> list[str]:
    recipe = wanted.recipe
    chosen = {
        "model": [wanted.model],
        "reviewer": [reviewer],
        "clip": [wanted.clip],
        "failure mode": recipe.modes,
        "severity": recipe.severities,
        "habit": recipe.habits,
    }
    return [
        f"Only the {what} {' or '.join(_code(value) for value in values if value)}."
        for what, values in chosen.items()
        if any(values)
    ] or ["None: every reviewed caption is used, apart from those for practice."]


def _sides(dataset: Dataset) -> Iterator[str]:
    yield f"The study records this export, with {dataset.split}."
    if dataset.share:
        yield (
            f"The aim was to hold out {dataset.share * 100:.3g}% of the study's clips, with the "
            f"seed {dataset.wanted.recipe.seed}. Clips of one video stay together, and a clip "
            "keeps the side that an earlier export gave it."
        )
    yield (
        "A model that is added to the study later is not judged on the clips in training. "
        "Train on no held-out clip."
    )


def _notes(rows: Sequence[TrainingRow]) -> Iterator[str]:
    yield (
        "A window's row shows only that stretch of the clip, and any other row all of it. "
        "`clip`, `model`, `pass`, `start`, `end`, `modes` and `severity` say where a row came from."
    )
    if any(row.shown.videos for row in rows):
        yield (
            f"`clips/` has H.264 at a steady rate and at most {footage.VIDEO_SIDE} pixels a side, "
            "upright and in true colour, with any sound."
        )
    if any(row.shown.frame_times for row in rows):
        yield (
            f"`frames/` has {footage.FRAMES_A_SECOND} frames a second, and at most "
            f"{footage.MOST_FRAMES} a row, of at most {footage.FRAME_SIDE} pixels a side."
        )
    if any(row.shown.is_picture for row in rows):
        yield f"`pictures/` has the still pictures, at most {footage.PICTURE_SIDE} pixels a side."
    if spaced := sum(row.example.has_placeholder for row in rows):
        yield (
            f"In {count(spaced, 'row')}, the caption holds a tag such as `<video>`. It is written "
            "`<video >`, or the trainer would take it for footage."
        )
    yield "The footage and the captions keep the licences of their sources."


def _tally(names: Iterable[str]) -> str:
    counted = Counter(names)
    ordered = sorted(counted, key=lambda name: (-counted[name], name))
    return listed((f"{_code(name)} ({counted[name]:,})" for name in ordered), 200) or "none"


def _bullets(*lines: str) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _code(text: str) -> str:
    """A user's text as a code span, in which no Markdown or HTML takes effect."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " if "`" in text else ""
    return f"{fence}{space}{' '.join(text.split())}{space}{fence}"
