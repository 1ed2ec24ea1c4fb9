"""The kinds of scene on which one model falls further than the others."""

from collections.abc import Iterator

from capreview.core.figures.numbers import chance, percent, with_p
from capreview.core.figures.table import Table
from capreview.core.words import count
from capreview.report.chart import WHOLE, Bar, Chart, Row
from capreview.report.section import Chapter, Finding, Section
from capreview.report.value import Report


def _findings(report: Report) -> Iterator[Finding]:
    for spot in report.weak_spots:
        yield Finding(
            "weak_spots",
            f"{spot.model} is weak where {spot.tag} is “{spot.level}”.",
            f"On those {count(spot.clips, 'clip')}, {percent(spot.own, 0)} of its passes are "
            f"accepted, against {percent(spot.own_elsewhere, 0)} elsewhere. For the others it is "
            f"{percent(spot.others, 0)} against {percent(spot.others_elsewhere, 0)}; "
            f"corrected {with_p(spot.p_corrected)}.",
        )


def _chart(report: Report) -> Iterator[Chart]:
    rows = []
    for spot in report.weak_spots:
        title = f"{spot.model}, where {spot.tag} is {spot.level}"
        faulty = [j for j in spot.captions if not j.clean]
        bar = Bar(0, 1 - spot.own, "critical", title, faulty, text=percent(1 - spot.own, 0))
        elsewhere = f"{percent(1 - spot.own_elsewhere, 0)} elsewhere"
        rows.append(Row(f"{spot.model}: {spot.level}", [bar], elsewhere))
    note = "Passes rejected on the scenes where a model falls further than the others do."
    yield Chart("weak-spots", "Weak spots", note, rows, WHOLE)


def _table(report: Report) -> Iterator[Table]:
    yield Table(
        "Weak spots",
        [
            "Model",
            "Scene",
            "Clips",
            "There",
            "Elsewhere",
            "Others there",
            "Others elsewhere",
            "Corrected p",
        ],
        [
            (
                s.model,
                f"{s.tag}: {s.level}",
                f"{s.clips:,}",
                *map(percent, (s.own, s.own_elsewhere, s.others, s.others_elsewhere)),
                chance(s.p_corrected),
            )
            for s in report.weak_spots
        ],
        "Shares of passes accepted, on the same clips for the model and the others.",
        key="weak-spots",
    )


SECTION = Section(Chapter.WHICH_MODEL, findings=[_findings], charts=[_chart], tables=[_table])
