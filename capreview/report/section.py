"""What a section of the report is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from capreview.core.figures.table import Table
from capreview.report.chart import Chart
from capreview.report.value import Figure, Report


class Chapter(StrEnum):
    """A heading of the HTML, under which a section's charts stand."""

    WHICH_MODEL = "Which model"
    CORRECT_RATE = "The article's correct rate"
    HOW_THEY_FAIL = "How they fail"
    SCENES_AND_METRICS = "Scenes and metrics"


@dataclass(frozen=True, slots=True)
class Finding:
    """A result in words. It claims a difference only where a corrected test supports it."""

    topic: str
    headline: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """One subject of the report: what it measures, and the functions that show it."""

    chapter: Chapter
    figures: Sequence[Figure[object]] = ()
    """The values that it measures, each of which is a key of the JSON."""
    findings: Sequence[Callable[[Report], Iterable[Finding]]] = ()
    """Functions that make sentences for the terminal, the JSON, the HTML and the app."""
    charts: Sequence[Callable[[Report], Iterable[Chart]]] = ()
    """Functions that make charts for the HTML and the app."""
    tables: Sequence[Callable[[Report], Iterable[Table]]] = ()
    """Functions that make tables for the end of the HTML."""
    needs_reviews: bool = True
    """Whether its findings wait until some caption is reviewed."""
