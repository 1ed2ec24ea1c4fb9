"""The report's tables as CSV and Markdown. A user's text stays text in each."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from capreview.core.figures.table import Table
from capreview.core.words import printable
from capreview.formats.sheets import inert
from capreview.report.answer.faults import ModelFault
from capreview.report.model_page import ModelPage, model_pages
from capreview.report.notes import limits, method, notes, summary
from capreview.report.sections import findings
from capreview.report.value import Report

_NUMBER = re.compile(r"[+−]?\d[\d,]*(\.\d+)?%?")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~$&!#]")


def table_csv(table: Table) -> str:
    """A table as CSV, with figures written so that a spreadsheet reads them as numbers."""

    def cell(place: int, text: str) -> str:
        if place and not table.words and _NUMBER.fullmatch(text):
            return text.replace("−", "-").replace(",", "").removeprefix("+")
        return inert(re.sub(r"^\+(?=\d+\.\d \()", "", text) if place and not table.words else text)

    lines = io.StringIO()
    writer = csv.writer(lines)
    writer.writerow(map(inert, table.headings))
    writer.writerows([cell(*each) for each in enumerate(row)] for row in table.rows)
    # The mark tells Excel that it is UTF-8.
    return "\ufeff" + lines.getvalue()


def table_markdown(table: Table) -> str:
    """A table as Markdown: a heading, a pipe table and its note."""

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---" if table.words or not place else "---:" for place in range(len(table.headings))]
    head, *rows = (line(list(map(_markdown, row))) for row in (table.headings, *table.rows))
    note = ["", _markdown(table.note)] if table.note else []
    return "\n".join([f"### {_markdown(table.title)}", "", head, line(rule), *rows, *note, ""])


def report_markdown(report: Report, tables: Sequence[Table]) -> str:
    """The report's sentences and these tables as Markdown, with no chart."""
    answer = report.answer
    about = [answer.extent, answer.description, answer.made_up]
    said = [answer.lead, " ".join(answer.cautions), answer.next and f"Next: {answer.next}"]
    told = [
        f"- **{_markdown(f.headline)}** {_markdown(f.detail)}".strip() for f in findings(report)
    ]
    blocks = [
        f"# {_markdown(report.title)}",
        *map(_markdown, filter(None, about)),
        f"## {_markdown(answer.headline)}",
        *map(_markdown, said),
        table_markdown(answer.table).strip() if answer.table.rows else "",
        f"### {_markdown(answer.faults_heading)}" if answer.faults else "",
        _faults(answer.faults),
        *(block for page in model_pages(report, ()) for block in _model(page)),
        "## Method",
        *map(_markdown, [summary(report), *method(report)]),
        "## Findings",
        "\n".join(told),
        *map(_markdown, notes(report)),
        "## The figures in full",
        *(table_markdown(table).strip() for table in tables),
        "## Limits",
        "\n".join(f"- {_markdown(limit)}" for limit in limits(report)),
        f"Stamp {report.stamp.hash}.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _model(page: ModelPage) -> Iterator[str]:
    yield f"## {_markdown(page.model)}"
    yield _markdown(page.beside)
    for topic in page.topics:
        yield from (f"### {topic.title}", _markdown(topic.text), _faults(topic.faults))


def _faults(faults: Sequence[ModelFault]) -> str:
    return "\n".join(f"- **{_markdown(f.title)}.** {_markdown(f.text)}" for f in faults if f.text)


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(" ".join(text.split())))
