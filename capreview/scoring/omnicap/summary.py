"""One model's metrics over all the videos, with whatever the rules pass over in silence."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from typing import Any

from capreview.core.errors import Refusal
from capreview.core.words import count, listed
from capreview.scoring.omnicap.alignment import Alignment, Names, align
from capreview.scoring.omnicap.files import Predictions, Video
from capreview.scoring.omnicap.metrics import HEADLINES, Metrics, metrics_of, metrics_of_no_answer

BY_ID = (
    "References were matched by id alone, which is not comparable with the published leaderboard."
)


def aligned(
    videos: Sequence[Video], said: Predictions, judged: Mapping[str, Names]
) -> list[tuple[Video, Alignment]]:
    """Align each predicted video. References match as a person said, else the judge, else by id."""
    names = {**judged, **said.names}
    return [
        (v, align(v.truth, said.captions[v.path], names.get(v.path)))
        for v in videos
        if v.path in said.captions
    ]


def require_answers(videos: Sequence[Video], said: Predictions) -> None:
    """Refuse a file that has a prediction for none of these videos."""
    if not said.captions:
        raise Refusal(
            f'{said.file}: no line has "status": "success" and a "video_path", so there is nothing '
            "to score."
        )
    if not any(video.path in said.captions for video in videos):
        raise Refusal(
            f'{said.file}: no line has a "video_path" that the reference has, so there is nothing '
            f"to score. It has {listed(list(said.captions))}, and the reference has "
            f"{listed([v.path for v in videos]) or 'none'}. They must be written alike."
        )


def summary(
    videos: Sequence[Video],
    said: Predictions,
    scored: list[tuple[Video, Alignment]],
    judged: Mapping[str, Names],
    side_by_side: bool = False,
) -> dict[str, Any]:
    """One model's results as JSON: overall, by duration and by video, with warnings.

    A video with no answer is left out, as the authors do, or else `side_by_side` scores 0.
    """
    alignments = iter(alignment for _, alignment in scored)
    rows = [
        (v, metrics_of(next(alignments)) if answered else metrics_of_no_answer(v.truth))
        for v in videos
        if (answered := v.path in said.captions) or side_by_side
    ]
    buckets: dict[str, list[Metrics]] = defaultdict(list)
    for video, own in rows:
        buckets[video.bucket].append(own)
    spread = _aggregated([own for _, own in rows])
    overall = {name: each["mean"] for name, each in spread.items()}
    unanswered = [video.path for video in videos if video.path not in said.captions]
    skipped = [] if side_by_side else unanswered
    return {
        "num_gt_total": len(videos),
        "num_evaluated": len(rows),
        "num_skipped": len(skipped),
        "skipped": skipped,
        "num_unanswered": len(unanswered),
        "unanswered": unanswered,
        "overall": overall,
        "main_table": {name: overall[name] for name in HEADLINES},
        "aggregated": spread,
        "per_bucket": {
            bucket: {
                "num_evaluated": len(own),
                "overall": {k: v["mean"] for k, v in _aggregated(own).items()},
            }
            for bucket, own in buckets.items()
        },
        "per_video": {video.path: own for video, own in rows},
        "alignment": {video.path: _pairs(alignment) for video, alignment in scored},
        "warnings": said.warnings
        + _remarks(videos, said, scored, unanswered, judged, side_by_side),
    }


def _aggregated(rows: Sequence[Metrics]) -> dict[str, dict[str, float | None]]:
    def spread(values: list[float]) -> dict[str, float | None]:
        if not values:
            return {**dict.fromkeys(("mean", "std", "median", "min", "max")), "count": 0}
        mean = fsum(values) / len(values)
        std = sqrt(fsum([(value - mean) ** 2 for value in values]) / len(values))
        middle = statistics.median(values)
        return {
            "mean": mean,
            "std": std,
            "median": middle,
            "min": min(values),
            "max": max(values),
            "count": len(values),
        }

    return {name: spread([v for row in rows if (v := row[name]) is not None]) for name in rows[0]}


def _pairs(a: Alignment) -> dict[str, Any]:
    return {
        "reference_map": dict(a.names),
        "shots_pred_to_gt": {said.id: true.id for said, true in a.shots},
        "events_pred_to_gt": {said.id: true.id for said, true in a.events},
    }


def _remarks(
    videos: Sequence[Video],
    said: Predictions,
    scored: list[tuple[Video, Alignment]],
    unanswered: list[str],
    judged: Mapping[str, Names],
    side_by_side: bool,
) -> list[str]:
    fate = "scored 0" if side_by_side else "left out and not scored 0"
    strays = sorted(said.captions.keys() - {video.path for video in videos})
    shapeless = [video.path for video, a in scored if not a.prediction.valid]
    told = [
        f"{said.file}: {count(len(paths), 'video')} {what}: {listed(paths)}."
        for paths, what in (
            (unanswered, f"with no successful prediction, {fate}"),
            (strays, "that the reference lacks, ignored"),
            (shapeless, "without the three lists, scored as far as they go"),
        )
        if paths
    ]
    wrong = (
        sum(a.prediction.invalid_ranges for _, a in scored),
        sum(a.truth.invalid_ranges for _, a in scored),
    )
    if any(wrong):
        told.append(
            f"{said.file}: {count(wrong[0], 'time range')} invalid, "
            f"and {wrong[1]:,} in the reference. They match nothing, and count in the totals."
        )
    by_id = any(video.path not in judged and video.path not in said.names for video, _ in scored)
    return [*told, BY_ID] if by_id else told
