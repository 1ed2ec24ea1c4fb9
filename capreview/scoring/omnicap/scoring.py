"""Scoring structured captions against a reference, with or without a model judge."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from capreview.core.collector import collector_paused
from capreview.core.errors import Refusal
from capreview.core.words import count, quoted
from capreview.scoring.omnicap.alignment import Names
from capreview.scoring.omnicap.files import Doubts, read_predictions, read_reference
from capreview.scoring.omnicap.summary import aligned, require_answers, summary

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
    """Each model's results, under its file's stem. Several are each scored on all the videos."""
    warnings: list[str] = []
    with collector_paused():
        whole = read_reference(reference, warnings, encoding, doubts)
        videos = [each for each in whole if video in (None, each.path)]
        every = [read_predictions(path, matching, encoding) for path in predictions]
    if not videos:
        raise Refusal(f"{reference}: it has no video_path {quoted(video)}.")
    distinct, results = len({path.stem for path in predictions}) == len(predictions), {}
    side_by_side = len(every) > 1
    for said in every:
        # Paths that are written otherwise are the user's to mend, and no failure of the model's.
        if side_by_side and said.captions:
            require_answers(whole, said)
        said.captions = {
            path: own
            for path, own in said.captions.items()
            if video in (None, path)
            and (not side_by_side or own.references or own.events or own.shots)
        }
        if not side_by_side:
            require_answers(videos, said)
    for said in every:
        said.warnings[:0] = warnings
        names: dict[str, Names] = {}
        if judge:
            from capreview.scoring.omnicap.judging import matched_references, semantic_scores

            names, unanswered = matched_references(judge, videos, said)
        with collector_paused():
            scored = aligned(videos, said, names)
            result = summary(videos, said, scored, names, side_by_side)
        if judge:
            missed = [v.truth for v in videos if side_by_side and v.path not in said.captions]
            semantic = result["semantic"] = semantic_scores(judge, [a for _, a in scored], missed)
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
