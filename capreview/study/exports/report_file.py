"""Writing a report, or one of its tables or charts, in the form that a file's ending names."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.core.words import listed, quoted
from capreview.report.catalogue import every_chart
from capreview.report.render import as_tables
from capreview.report.render.as_latex import tables_latex
from capreview.report.sections import every_table
from capreview.report.value import Report
from capreview.study.exports.outputs import PNG_MARK, WouldOverwrite, check_replaceable

Found = TypeVar("Found")
TABLE_ENDINGS = (".csv", ".md", ".tex")
CHART_ENDINGS = (".svg", ".png")
ENDINGS = (".html", ".json", ".txt", *TABLE_ENDINGS, *CHART_ENDINGS)
_OTHER_FORMATS = re.compile(
    r"\.(docx?|xlsx?|pptx?|od[tsp]|rtf|tsv|jsonl|xml|jpe?g|gif|webp|eps|zip)"
)
"""Endings that promise what is not written here. Any other, or none, is taken for HTML."""


@dataclass(frozen=True, slots=True)
class Extract:
    """Which table or chart to save, by its key. With neither, the file's ending decides."""

    table: str | None = None
    chart: str | None = None
    to_png: Callable[[str], bytes] | None = None
    """Draws an SVG. It takes Qt, so the caller brings it."""
    unfolded: bool = False
    """Whether the HTML opens with its third part unfolded, so that it is printed too."""


def save_report(report: Report, clips: Mapping[str, Path], target: Path, extract: Extract) -> None:
    """Nothing is written unless the ending suits what was asked for."""
    ending = target.suffix.lower()
    check_replaceable(target, ending if ending in ENDINGS else ".html", clips.values())
    _check_ending(target, ending, extract)
    if ending == ".png" and _is_another_picture(target):
        raise WouldOverwrite(target, "a picture that is no chart of a report")
    if ending in CHART_ENDINGS:
        svg = _chosen(target, "chart", every_chart(report), extract.chart).svg()
        assert ending == ".svg" or extract.to_png
        content = extract.to_png(svg) if extract.to_png and ending == ".png" else svg.encode()
    elif ending in TABLE_ENDINGS:
        content = _tables(report, target, ending, extract.table).encode()
    else:
        content = _whole(report, clips, ending, extract.unfolded).encode()
    with written_whole(target) as scratch:
        scratch.write_bytes(content)


def _is_another_picture(target: Path) -> bool:
    """A picture may be a clip that is not linked yet."""
    if not target.is_file():
        return False
    with target.open("rb") as file:
        start = file.read(256)
    return bool(start) and PNG_MARK.encode() not in start


def _check_ending(target: Path, ending: str, extract: Extract) -> None:
    if extract.table is not None:
        what, endings, fits = "a table", list(TABLE_ENDINGS), ending in TABLE_ENDINGS
    elif extract.chart is not None:
        what, endings, fits = "a chart", list(CHART_ENDINGS), ending in CHART_ENDINGS
    elif ending == ".pdf":
        raise Refusal(
            f"{target}: capreview does not write PDF. Save the report as "
            f"{target.with_suffix('.html').name}, open that in a browser, and print it to PDF "
            "(Ctrl+P). It is laid out for printing."
        )
    else:
        what, endings, fits = "the report", list(ENDINGS), not _OTHER_FORMATS.fullmatch(ending)
    if not fits:
        known = listed(endings, most=12).replace(" and ", " or ")
        raise Refusal(f"{target}: {what} cannot be saved with this ending. Use {known}.")


def _chosen(target: Path, noun: str, found: Mapping[str, Found], key: str | None) -> Found:
    """With no key, the first."""
    if not found:
        raise Refusal(f"{target}: the report has no {noun} yet. Review some captions.")
    if key is not None and key not in found:
        raise Refusal(
            f"{target}: the report has no {noun} {quoted(key)}. It has {listed(found, most=40)}."
        )
    return found[next(iter(found)) if key is None else key]


def _tables(report: Report, target: Path, ending: str, key: str | None) -> str:
    tables = every_table(report)
    if key is None and ending == ".md":
        return as_tables.report_markdown(report, list(tables.values()))
    if ending == ".tex":
        chosen = tables.values() if key is None else [_chosen(target, "table", tables, key)]
        return tables_latex(chosen)
    write = as_tables.table_csv if ending == ".csv" else as_tables.table_markdown
    return write(_chosen(target, "table", tables, key))


def _whole(report: Report, clips: Mapping[str, Path], ending: str, unfolded: bool) -> str:
    if ending == ".json":
        from capreview.report.render.as_json import report_json

        return json.dumps(report_json(report), indent=1, allow_nan=False) + "\n"
    if ending == ".txt":
        from capreview.report.render.as_text import plain_text

        return plain_text(report)
    from capreview.report.render.as_html import report_html

    return report_html(report, clips, unfolded)
