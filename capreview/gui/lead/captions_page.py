"""Every caption of the study, each with its history."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLineEdit

from capreview.edits.tokens import folded
from capreview.errors import Refusal
from capreview.gui.shell.jobs import on_study
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.history import history_html
from capreview.gui.widgets.parts import ShortLabel, button, column, escaped, framed, row
from capreview.gui.widgets.tables import TableView
from capreview.model.caption import Caption
from capreview.study.status.summary import Listed, StudySummary
from capreview.study.study import Study

LONGEST_REPLY = 50_000


class CaptionsPage(QFrame):
    """The study's captions, with the history of the chosen one."""

    def __init__(self, study: Path, run: Callable[[str], None]) -> None:
        super().__init__()
        self._study = study
        self._all: list[Listed] = []
        self._shown: list[Listed] = []
        self.search = QLineEdit(placeholderText="Search clips, models, states, reviewers and text")
        self.search.setAccessibleName("Search the captions")
        self.search.textChanged.connect(self._fill)
        self.table = TableView("Captions", text_columns=4, stretch=3)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        self.title, self.history = ShortLabel("title"), DiffView()
        self.history.setAccessibleName("History")
        self._practice = button("", lambda: run("practise"), focus=True)
        self._rule = button("Rule on this caption", lambda: run("rule"), focus=True)
        layout = row(
            framed(column(self.search, self.table), "card", (14, 12)),
            framed(
                column(self.title, self.history, row(self._practice, self._rule)), "card", (14, 12)
            ),
            spacing=10,
        )
        for half in (0, 1):
            layout.setStretch(half, 1)
        self.setLayout(layout)

    @property
    def chosen(self) -> Listed | None:
        place = self.table.chosen
        return self._shown[place] if place is not None and place < len(self._shown) else None

    def show_summary(self, seen: StudySummary) -> None:
        self._all = seen.captions
        self._fill()

    def choose(self, caption: str) -> None:
        self.search.clear()
        for place, each in enumerate(self._shown):
            if each.caption.id == caption:
                self.table.selectRow(place)
        self.table.setFocus()

    def _fill(self) -> None:
        words = folded(self.search.text()).split()
        self._shown = [each for each in self._all if not words or _holds(each, words)]
        self.table.show_rows(
            ("Clip", "Model", "State", "Reviewers"), list(map(_cells, self._shown))
        )
        if self.table.chosen is None:
            self.table.selectRow(0)
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self.chosen
        self._practice.setEnabled(chosen is not None)
        practice = chosen is not None and chosen.state == "practice"
        self._practice.setText("Take out of practice" if practice else "Use for practice")
        self._rule.setEnabled(chosen is not None and not practice)
        if chosen is None:
            self.title.setText("No caption")
            self.history.show_html("")
            return
        self.title.setText(" by ".join(_cells(chosen)[:2]))
        try:
            page = on_study(self._study, lambda study: _history_page(study, chosen.caption))
        except Refusal as refusal:
            page = escaped(str(refusal))
        self.history.show_html(page)


def _history_page(study: Study, caption: Caption) -> str:
    replies = (escaped(reply[:LONGEST_REPLY]) for reply in study.replies(caption))
    raw = "".join(f"<h3>The raw reply</h3><p>{reply}</p>" for reply in replies)
    return history_html(study, caption) + raw


def _cells(each: Listed) -> tuple[str, ...]:
    return each.caption.clip, each.caption.model or "unnamed", each.state, ", ".join(each.reviewers)


def _holds(each: Listed, words: list[str]) -> bool:
    texts = [*_cells(each), each.caption.overview or "", *(w.text for w in each.caption.windows)]
    haystack = folded(" ".join(texts))
    return all(word in haystack for word in words)
