"""One model's metrics over all the videos, with whatever the rules pass over in silence."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from typing import Any

from capreview.errors import Refusal
from capreview.structured.alignment import Alignment, Names, align
from capreview.structured.files import Predictions, Video
from capreview.structured.metrics import HEADLINES, Metrics, metrics_of
from capreview.words import count, listed

BY_ID = (
    "References were matched by id alone, which is not comparable with the published leaderboard."
)


def aligned(
    videos: Sequence[Video], said: Predictions, judged: Mapping[str, Names]
) -> list[tuple[Video, Alignment]]:
    """Align each predicted video. References match as a person said, else the judge, else by id."""
    names = {**judged, **said.names}
    found = [
        (v, align(v.truth, said.captions[v.path], names.get(v.path)))
        for v in videos
        if v.path in said.captions
    ]
    if not said.captions:
        raise Refusal(
            f'{said.file}: no line has "status": "success" and a "video_path", so there is nothing '
            "to score."
        )
    if not found:
        raise Refusal(
            f'{said.file}: no line has a "video_path" that the reference has, so there is nothing '
            f"to score. It has {listed(list(said.captions))}, and the reference has "
            f"{listed([v.path for v in videos]) or 'none'}. They must be written alike."
        )
    return found


def summary(
    videos: Sequence[Video],
    said: Predictions,
    scored: list[tuple[Video, Alignment]],
    judged: Mapping[str, Names],
) -> dict[str, Any]:
    """One model's results as JSON: overall, by duration and by video, with warnings."""
    rows = [(video, metrics_of(alignment)) for video, alignment in scored]
    buckets: dict[str, list[Metrics]] = defaultdict(list)
    for video, own in rows:
        buckets[video.bucket].append(own)
    spread = _aggregated([own for _, own in rows])
    overall = {name: each["mean"] for name, each in spread.items()}
    skipped = [video.path for video in videos if video.path not in said.captions]
    return {
        "num_gt_total": len(videos),
        "num_evaluated": len(rows),
        "num_skipped": len(skipped),
        "skipped": skipped,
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
        "warnings": said.warnings + _remarks(videos, said, scored, skipped, judged),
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
    skipped: list[str],
    judged: Mapping[str, Names],
) -> list[str]:
    strays = sorted(said.captions.keys() - {video.path for video in videos})
    shapeless = [video.path for video, a in scored if not a.prediction.valid]
    told = [
        f"{said.file}: {count(len(paths), 'video')} {what}: {listed(paths)}."
        for paths, what in (
            (skipped, "with no successful prediction, left out and not scored 0"),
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
