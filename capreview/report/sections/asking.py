"""How each model was asked for its captions, and what a clip took."""

from collections.abc import Iterator
from typing import Any

from capreview.core.figures.numbers import MISSING, price_of_a_thousand, seconds, tokens
from capreview.core.figures.table import Table
from capreview.report.section import Chapter, Section
from capreview.report.value import Report


def price_heading(report: Report) -> str:
    """The heading has the currency, so that a spreadsheet reads the cells as numbers."""
    return f"Price (1,000 clips, {report.currency})" if report.currency else "Price (1,000 clips)"


def _tables(report: Report) -> Iterator[Table]:
    asked = {model: own.costs for model, own in report.models.items() if own.costs.asked}
    yield Table(
        "Running costs",
        ["Model", "Tokens in", "Tokens out", "Latency", price_heading(report)],
        [
            (
                m,
                tokens(own.tokens_in),
                tokens(own.tokens_out),
                seconds(own.latency),
                price_of_a_thousand(own.price),
            )
            for m, own in asked.items()
        ],
        "Tokens and latency are a clip's mean, with failures and replies that were cut off.",
        key="costs",
    )
    yield Table(
        "How each model was asked",
        ["Model", "On the server", "Clips", "Sent", "Temperature", "Prompt"],
        [
            (
                model,
                way["server_model"],
                f"{way['clips']:,}",
                _sent(way),
                MISSING if way["temperature"] is None else f"{way['temperature']:g}",
                way["prompt"],
            )
            for model, own in asked.items()
            for way in own.asked
        ],
        words=True,
        key="asking",
    )


def _sent(way: dict[str, Any]) -> str:
    parts = [
        way["send"],
        way["fps"] and f"{way['fps']:g} a second",
        way["max_frames"] and f"at most {way['max_frames']:,}",
        way["each_window"] and "window by window",
    ]
    return ", ".join(filter(None, parts))


SECTION = Section(Chapter.WHICH_MODEL, tables=[_tables])
