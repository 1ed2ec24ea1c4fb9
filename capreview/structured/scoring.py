"""Scoring structured captions against a reference, with or without a model judge."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from capreview.bulk import uncollected
from capreview.errors import Refusal
from capreview.structured.alignment import Names
from capreview.structured.files import Doubts, read_predictions, read_reference
from capreview.structured.summary import aligned, summary
from capreview.words import count, quoted

if TYPE_CHECKING:
    from capreview.servers.judge import Judge


def score_structured(
    reference: Path,
    predictions: Sequence[Path],
    matching: Path | None,
    video: str | None,
    judge: Judge | None,
    encoding: str | None = None,
    doubts: Doubts | None = None,
) -> dict[str, dict[str, Any]]:
    """By model, which is its file's stem."""
    warnings: list[str] = []
    with uncollected():
        videos = [
            each
            for each in read_reference(reference, warnings, encoding, doubts)
            if video in (None, each.path)
        ]
        every = [read_predictions(path, matching, encoding) for path in predictions]
    if not videos:
        raise Refusal(f"{reference}: it has no video_path {quoted(video)}.")
    distinct, results = len({path.stem for path in predictions}) == len(predictions), {}
    for said in every:
        said.captions = {path: own for path, own in said.captions.items() if video in (None, path)}
        said.warnings[:0] = warnings
        names: dict[str, Names] = {}
        if judge:
            from capreview.structured.judging import matched_references, semantic_scores

            names, unanswered = matched_references(judge, videos, said)
        with uncollected():
            scored = aligned(videos, said, names)
            result = summary(videos, said, scored, names)
        if judge:
            semantic = result["semantic"] = semantic_scores(judge, [a for _, a in scored])
            unjudged = sum(
                own["unjudged"] for metric, own in semantic.items() if "f1" not in metric
            )
            result["unjudged"] = {"reference_lists": unanswered, "items": unjudged}
            if unanswered or unjudged:
                result["warnings"].append(
                    f"{said.file}: the judge gave no readable answer for "
                    f"{count(unjudged, 'item')}, left unjudged, "
                    f"and {count(unanswered, 'list')} of references, left unmatched. "
                    f"The last time, {judge.trouble}."
                )
        results[said.file.stem if distinct else str(said.file)] = result
    return results
