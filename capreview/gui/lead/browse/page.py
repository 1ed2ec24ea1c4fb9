"""Every caption of the study, each with its history."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from capreview.core.model.modes import Mode
from capreview.core.words import count
from capreview.gui.lead import work
from capreview.gui.lead.step import LeadContext, LeadPage
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.history import history_html
from capreview.gui.widgets.parts import ShortLabel, button, column, escaped, framed, label, row
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.captions import CaptionSearch, Listed
from capreview.study.parts.status import StudySummary

HEADINGS = ("Clip", "Model", "State", "Reviewers")


class CaptionsPage(LeadPage):
    """The study's captions, with the history of the chosen one. The reader's process has them."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._reader, run = lead.reader, lead.shell.run
        self._shown: Sequence[Listed] = ()
        self._modes: Sequence[Mode] = ()
        self._wanted: str | None = None
        self.search = QLineEdit(placeholderText="Search clips, models, states, reviewers and text")
        self.search.setAccessibleName("Search the captions")
        self.search.textChanged.connect(self._find)
        self.tally = label(role="muted")
        self.table = TableView("Captions", text_columns=4, stretch=3)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        header = self.table.horizontalHeader()
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._find)
        self.title, self.history = ShortLabel("title"), DiffView()
        self.history.setAccessibleName("History")
        self._practice = button("", lambda: run("practise"), focus=True)
        self._rule = button("Rule on this caption", lambda: run("rule"), focus=True)
        layout = row(
            framed(column(row(self.search, self.tally), self.table), "card", (14, 12)),
            framed(
                column(self.title, self.history, row(self._practice, self._rule)), "card", (14, 12)
            ),
            spacing=10,
        )
        for half in (0, 1):
            layout.setStretch(half, 1)
        self.setLayout(layout)
        self._show_chosen()

    @property
    def chosen(self) -> Listed | None:
        place = self.table.chosen
        return self._shown[place] if place is not None and place < len(self._shown) else None

    def show_summary(self, seen: StudySummary) -> None:
        self._modes = seen.settings.modes
        self._find()

    def choose(self, caption: str) -> None:
        """List all the captions, and select the one with this id."""
        self._wanted = caption
        self.search.clear()
        self._find()
        self.table.setFocus()

    def _find(self) -> None:
        header, chosen = self.table.horizontalHeader(), self.chosen
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        search = CaptionSearch(self.search.text(), header.sortIndicatorSection(), descending)
        wanted = self._wanted or (chosen.id if chosen else None)
        finding = self._reader.job(work.find_captions, search, wanted)
        query(self, finding, self._fill, topic="captions")

    def _fill(self, found: tuple[Sequence[Listed], int]) -> None:
        """The columns are fitted to the whole list, and stay so during a search."""
        self.table.clearSelection()
        (self._shown, place), self._wanted = found, None
        fit = not self.search.text() or not self.table.words.headings
        self.table.show_rows(HEADINGS, self._shown, fit)
        self.table.setColumnWidth(2, max(self.table.columnWidth(2), scaled(140)))
        self.tally.setText(count(len(self._shown), "caption"))
        self.table.selectRow(place)
        if not self._shown:
            self.title.setText("No caption")
            self.history.show_html("")

    def _show_chosen(self) -> None:
        chosen = self.chosen
        self._practice.setEnabled(chosen is not None)
        practice = chosen is not None and chosen.state == "practice"
        self._practice.setText("Take out of practice" if practice else "Use for practice")
        self._rule.setEnabled(chosen is not None and not practice)
        if chosen is None:
            return
        title = f"{chosen.clip} by {chosen.model}"
        reading = self._reader.job(work.story_of, chosen.id)
        query(self, reading, lambda story: self._tell(title, story), topic="history")

    def _tell(self, title: str, story: work.CaptionStory | None) -> None:
        if self.chosen is None:
            return
        self.title.setText(title)
        if story is None:
            self.history.show_remark("This caption is no longer in the study.")
            return
        raw = "".join(f"<h3>The raw reply</h3><p>{escaped(reply)}</p>" for reply in story.replies)
        self.history.show_html(history_html(story.caption, story.history, self._modes) + raw)
