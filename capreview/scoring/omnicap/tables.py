"""OmniCapBench's metrics as tables, out of 100."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from capreview.core.figures.table import Table
from capreview.scoring.omnicap.metrics import HEADLINES, STRUCTURAL


def structured_tables(
    results: Mapping[str, Mapping[str, Any]], with_pairs: bool
) -> Iterator[Table]:
    """The models' results side by side and, if `with_pairs`, what was matched."""
    overall = {model: own["overall"] for model, own in results.items()}
    counts = [
        "Videos scored",
        *(f"{own['num_evaluated']:,} of {own['num_gt_total']:,}" for own in results.values()),
    ]
    rows = [counts, *_rows(overall, (*HEADLINES, *STRUCTURAL))]
    unanswered = [own["num_unanswered"] for own in results.values()]
    if len(results) > 1 and any(unanswered):
        rows.insert(1, ["No answer, scored 0", *(f"{number:,}" for number in unanswered)])
    yield Table("Overall", ["Metric", *results], rows)
    buckets = [
        [
            bucket or "none",
            model,
            f"{own['num_evaluated']:,}",
            *(_cell(own["overall"][m]) for m in HEADLINES),
        ]
        for model, result in results.items()
        for bucket, own in result["per_bucket"].items()
    ]
    if len(buckets) > len(results):
        yield Table("By duration", ["Bucket", "Model", "Videos", *HEADLINES], sorted(buckets))
    judged = {
        m: {k: v["value"] for k, v in own.get("semantic", {}).items()} for m, own in results.items()
    }
    if names := sorted({name for own in judged.values() for name in own}):
        yield Table("By the judge", ["Metric", *results], _rows(judged, names))
    if with_pairs:
        pairs = [
            [model, what.partition("_")[0], said, true]
            for model, result in results.items()
            for own in result["alignment"].values()
            for what, matched in own.items()
            for said, true in matched.items()
        ]
        yield Table("What was matched", ["Model", "Among", "Predicted", "True"], pairs)


def _rows(
    values: Mapping[str, Mapping[str, float | None]], names: Sequence[str]
) -> list[list[str]]:
    return [[name, *(_cell(own.get(name)) for own in values.values())] for name in names]


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.2f}"
