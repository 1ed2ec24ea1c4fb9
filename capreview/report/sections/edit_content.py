"""What the words that reviewers changed are about."""

from collections.abc import Iterator

from capreview.core.edits.content import Topic
from capreview.core.figures.numbers import percent
from capreview.core.figures.table import Table
from capreview.report.section import Chapter, Section
from capreview.report.value import Report


def _table(report: Report) -> Iterator[Table]:
    yield Table(
        "What the changed words are about (an estimate)",
        ["Model", *(topic.replace("_", " ").capitalize() for topic in Topic)],
        [
            (name, *(percent(share, 0) for share in each.repair_profile.edit_content.values()))
            for name, each in report.ranked.items()
            if any(each.repair_profile.edit_content.values())
        ],
        "Shares of fixes, from English word lists. One fix can be about several.",
        key="edit-content",
    )


SECTION = Section(Chapter.HOW_THEY_FAIL, tables=[_table])
