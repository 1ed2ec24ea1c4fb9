"""How far each reviewer has come, and where their bundles are dropped."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from capreview.gui.lead.step import LeadContext
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import STRETCH, button, column, escaped, framed, label, row
from capreview.gui.widgets.side_by_side import muted
from capreview.gui.widgets.tables import TableView
from capreview.study.parts.status import StudySummary
from capreview.study.status import tables

_SHOWN = ("Reviewer", "Done", "Time a caption", "Checks caught")
"""Of the columns that `status` has."""


class TeamCard(QFrame):
    """A row for each reviewer. The rest of what `status` gives is a click away."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._shell = lead.shell
        self._seen: StudySummary | None = None
        self.table = TableView("Reviewers", text_columns=3)
        self._details = button("All figures", self._show_details, "quiet", focus=True)
        self._nobody = label(
            "Each reviewer gets a pack: one file with clips and captions, and no model’s name. "
            "They fix what is wrong, and send a bundle back. After each round, the models that "
            "cannot be the best drop out.",
            "muted",
            wrap=True,
        )
        self._nobody.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._nobody.setSizePolicy(self.table.sizePolicy())
        choose = button("Choose…", lambda: lead.shell.run("merge_bundles"), "tool", focus=True)
        invitation = row(STRETCH, label("Drop returned bundles here", "muted"), 4, choose, STRETCH)
        heading = row(label("Reviewers", "step"), STRETCH, self._details)
        layout = column(heading, self.table, self._nobody, framed(invitation, "drop", (12, 16)))
        layout.setContentsMargins(18, 12, 18, 14)
        self.setLayout(layout)
        self._show_table(False)

    def show_summary(self, seen: StudySummary) -> None:
        self._seen, status = seen, seen.status
        every = tables.reviewer_headings(status)
        columns = [place for place, heading in enumerate(every) if heading in _SHOWN]
        headings, rows = [every[place] for place in columns], []
        for (name, own), cells in zip(
            status.reviewers.items(), tables.reviewer_rows(status), strict=True
        ):
            who, done, *rest = (cells[place] for place in columns)
            done += f", and {own.skipped:,} skipped" if own.skipped else ""
            done = f"✓ {done}" if own.done + own.skipped >= tables.owed_by(status, own) else done
            rows.append((who, done, _day_of(seen.effort.last_review.get(name)), *rest))
        self.table.show_rows([*headings[:2], "Last review", *headings[2:]], rows)
        self._show_table(bool(rows))

    def _show_table(self, wanted: bool) -> None:
        for part in (self.table, self._details):
            part.setVisible(wanted)
        self._nobody.setVisible(not wanted)

    def _show_details(self) -> None:
        if (seen := self._seen) is None:
            return
        status = seen.status
        page = (
            _table_html(tables.reviewer_headings(status), tables.reviewer_rows(status))
            + f"<p>{muted(tables.BASIS)}</p><br>"
            + _table_html(tables.model_headings(status), tables.model_rows(status, seen.decision))
        )
        open_dialog(PageDialog(self._shell, "Reviewers and models", page))


def _table_html(headings: Sequence[str], rows: tables.Rows) -> str:
    lines = [map(muted, headings), *(map(escaped, cells) for cells in rows)]
    body = "".join(f"<tr>{''.join(f'<td>{c}</td>' for c in cells)}</tr>" for cells in lines)
    return f'<table width="100%" cellpadding="4">{body}</table>'


def _day_of(stamp: str | None) -> str:
    """`today`, `yesterday` or `3 days ago`. Another computer's clock may say anything."""
    try:
        days = (date.today() - datetime.fromisoformat(stamp or "").astimezone().date()).days
    except (ValueError, OverflowError, OSError):
        return "–"
    return "today" if days < 1 else "yesterday" if days == 1 else f"{days:,} days ago"
