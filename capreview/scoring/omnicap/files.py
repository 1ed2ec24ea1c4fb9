"""The reference file, a prediction file, and the corrected matching that may lie beside it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from capreview.core.disk.whole import write_text
from capreview.core.errors import BadValue, Refusal
from capreview.core.words import count, listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.parsing.json_text import Record, loose_values
from capreview.formats.parsing.text import read_text
from capreview.scoring.omnicap.alignment import Names
from capreview.scoring.omnicap.caption import Structured, structured


@dataclass(frozen=True, slots=True)
class Video:
    """One line of the reference file: a video, its duration bucket and its true caption."""

    path: str
    bucket: str
    truth: Structured


@dataclass(slots=True)
class Predictions:
    """One model's successful captions by video, and any warnings from reading them."""

    file: Path
    captions: dict[str, Structured] = field(default_factory=dict)
    names: dict[str, Names] = field(default_factory=dict)
    """By video, a person's matching of the predicted references with the true ones."""
    warnings: list[str] = field(default_factory=list)


Doubts = Callable[[Path, list[Record]], list[str]]
"""A function that gives the warnings about a reference file's records."""


def read_reference(
    path: Path, warnings: list[str], encoding: str | None = None, doubts: Doubts | None = None
) -> list[Video]:
    """The videos of a reference file. What is passed over or doubted is added to `warnings`."""
    rows = list(_rows(path, warnings, encoding))
    if not any("mtss_caption" in row for row in rows):
        raise Refusal(f'{path}: no line has an "mtss_caption". Name the reference file first.')
    videos = [
        Video(
            str(row.get("video_path", "")),
            str(row.get("duration_bucket", "")),
            structured(row.get("mtss_caption")),
        )
        for row in rows
    ]
    if again := [name for name, n in Counter(video.path for video in videos).items() if n > 1]:
        warnings.append(f"{path}: listed twice, and so scored twice: {listed(again)}.")
    warnings += doubts(path, rows) if doubts else []
    return videos


def read_predictions(
    path: Path, matching: Path | None = None, encoding: str | None = None
) -> Predictions:
    """A prediction file, with the given matching or else the one that lies beside it."""
    found = Predictions(path)
    for video, caption in successful_predictions(path, found.warnings, encoding):
        found.captions[video] = structured(caption)
    if matching or matching_file(path).exists():
        found.names = _matching(matching or matching_file(path))
        what = count(len(found.names), "video")
        found.warnings.append(
            f"{matching or matching_file(path)}: its reference matching is used for {what}."
        )
    return found


def successful_predictions(
    path: Path, warnings: list[str], encoding: str | None = None
) -> Iterator[tuple[str, Any]]:
    """Each video that a model succeeded on, with its caption as it is written."""
    for row in _rows(path, warnings, encoding):
        if row.get("video_path") and row.get("status") == "success":
            yield str(row["video_path"]), row.get("model_prediction")


def matching_file(predictions: Path) -> Path:
    """Where a person's matching of references is kept for this prediction file."""
    return predictions.with_name(f"{predictions.stem}.matching.json")


def save_matching(predictions: Path, video: str, names: Names) -> Path:
    """Save one video's matching beside the predictions, and return that file's path."""
    path = matching_file(predictions)
    every = (_matching(path) if path.exists() else {}) | {video: dict(names)}
    write_text(path, json.dumps(every, indent=1, ensure_ascii=False) + "\n")
    return path


def _matching(path: Path) -> dict[str, Names]:
    try:
        videos = json.loads(read_text(path, Findings())).items()
        return {video: {p.upper(): t.upper() for p, t in own.items()} for video, own in videos}
    except (ValueError, AttributeError, RecursionError):
        example = '{"videos/a.mp4": {"PERSON_3": "PERSON_1"}}'
        raise Refusal(
            f"{path}: this is not a reference matching. Write it like {example}."
        ) from None


def _rows(path: Path, warnings: list[str], encoding: str | None) -> Iterator[Record]:
    findings, bad, good = Findings(), [], 0
    text = read_text(path, findings, encoding)
    warnings += findings.all_warnings()
    if text.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            text = "\n".join(map(json.dumps, json.loads(text))) or text
    elif text.partition("\n")[0].strip() == "{":  # Indented, by someone who has edited it.
        with suppress(BadValue):
            values, rest = loose_values(text)
            text = "\n".join([*map(json.dumps, values), rest])
    for number, line in enumerate(text.split("\n"), 1):
        try:
            row = json.loads(line) if line.strip() else ...
        except (ValueError, RecursionError):
            row = None
        if isinstance(row, dict):
            good += 1
            yield row
        elif row is not ...:
            bad.append(str(number))
    if not good:
        raise Refusal(
            f"{path}, line {bad[0]}: {quoted(text.strip())} is not a JSON object. Write one a line."
        )
    if bad:
        warnings.append(
            f"{path}: passed over {count(len(bad), 'line')} of broken JSON: {listed(bad)}."
        )
