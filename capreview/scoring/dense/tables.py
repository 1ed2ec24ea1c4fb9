"""The dense scores as tables, out of 100 as papers give them."""

from collections.abc import Iterator

from capreview.core.figures.numbers import chance, decimal
from capreview.core.figures.rates import Interval, Unavailable
from capreview.core.figures.table import Table
from capreview.core.words import count
from capreview.scoring.dense.metrics import METRICS
from capreview.scoring.dense.summary import DenseResults


def dense_tables(results: DenseResults) -> Iterator[Table]:
    """The means, the same by threshold, and the gaps between models."""
    models = results.models.items()
    yield Table(
        f"Mean over {count(results.videos, 'video')} and four thresholds, × 100 (95% interval)",
        ["Model", *METRICS],
        [[name, *(_cell(own.mean[m], own.interval[m]) for m in METRICS)] for name, own in models],
    )
    yield Table(
        "By threshold of overlap",
        ["Model", "tIoU", *METRICS],
        [
            [name, f"{tiou}", *(_cell(own.by_tiou[metric][place]) for metric in METRICS)]
            for name, own in models
            for place, tiou in enumerate(results.tious)
        ],
    )
    if results.pairs:
        yield Table(
            "Paired over the same videos, with p corrected for the number of tests",
            ["Models", "Metric", "Difference", "p", "Higher"],
            [
                [
                    f"{gap.a} − {gap.b}",
                    gap.metric,
                    _cell(gap.difference, gap.interval),
                    chance(gap.p_holm),
                    (gap.a if gap.difference > 0 else gap.b) if gap.significant else "not shown",
                ]
                for gap in results.pairs
            ],
        )


def _cell(value: float, interval: Interval | Unavailable | None = None) -> str:
    return decimal(
        100 * value, Interval(100 * interval.low, 100 * interval.high) if interval else None
    )
