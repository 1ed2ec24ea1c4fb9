"""The captions behind a bar. Choosing one plays its window, with the correction beside it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFrame

from capreview.core.model.caption import joined
from capreview.core.words import count, quoted
from capreview.gui.lead.report.computing import CasesName, case_behind, rows_behind
from capreview.gui.player.player import Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.transport import Transport
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.changes import DiffView, diff_html
from capreview.gui.widgets.parts import ShortLabel, button, column, escaped, row
from capreview.gui.widgets.side_by_side import muted
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import MARKS
from capreview.report.cases import Case

HEADINGS = ("Clip", "Model", "Where", "Repair")


class CasesPanel(QFrame):
    """The captions behind a bar, with the chosen one's clip."""

    def __init__(self, engine: str, reader: StudyReader, back: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        player = self.player = Player(self, engine)
        self._reader = reader
        self._name: CasesName | None = None
        self._labels: Mapping[str, str] = {}
        self.title, self.diff = ShortLabel("title"), DiffView()
        self.table = TableView("Captions behind the bar", text_columns=4, stretch=2)
        self.table.selectionModel().selectionChanged.connect(self._ask_for_chosen)
        self.picture = Screen(player)
        self._transport = Transport(player)
        heading = row(self.title, button("Close", back, "chip", "Close the list (Esc)"))
        heading.setStretch(0, 1)
        layout = column(heading, self.table, self.picture, self._transport, self.diff, spacing=5)
        for part, weight in ((self.table, 5), (self.picture, 6), (self.diff, 3)):
            layout.setStretchFactor(part, weight)
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)
        self.clear({})

    def clear(self, labels: Mapping[str, str]) -> None:
        self._name, self._labels = None, labels
        self._list([], "")

    def show_cases(self, reader: StudyReader, name: CasesName, title: str) -> None:
        """List the cases behind a bar or a fault, which `reader` holds, and play the first."""

        def show(found: tuple[Sequence[Sequence[str]], int]) -> None:
            if name == self._name:
                rows, captions = found
                more = f", {len(rows):,} rows" if len(rows) != captions else ""
                self._list(rows, f"{title} ({count(captions, 'caption')}{more})")
                self.table.selectRow(0)

        self._reader, self._name = reader, name
        self._list([], f"{title}…")
        query(self, reader.job(rows_behind, name, MARKS), show, topic="bar")

    def _list(self, rows: Sequence[Sequence[str]], title: str) -> None:
        self.table.clearSelection()
        self.title.setText(title)
        self.table.show_rows(HEADINGS if rows else (), rows)
        self.table.scrollToTop()
        self._play(None)

    def _ask_for_chosen(self) -> None:
        name, place = self._name, self.table.chosen
        if name is None or place is None:
            self._play(None)
        else:
            query(self, self._reader.job(case_behind, name, place), self._play, topic="case")

    def _play(self, found: tuple[Case, Path | None] | None) -> None:
        case, path = found if found and self.table.chosen is not None else (None, None)
        for part in (self.picture, self._transport):
            part.setVisible(path is not None)
        self.diff.setVisible(case is not None)
        self.player.load(path)
        if case is not None:
            self.player.enter(case.span)
            lost = f"<p>{muted(f'No file is linked for the clip {quoted(case.judged.clip)}.')}</p>"
            self.diff.show_html(self._correction(case) + ("" if path else lost))

    def _correction(self, case: Case) -> str:
        if case.saved is None:
            return f"<b>The model gave no caption.</b> {escaped(case.judged.failed or '')}"
        if case.repair is None:
            return escaped(joined(case.judged.caption.originals(case.which)).text)
        modes = ", ".join(self._labels.get(mode, mode) for mode in case.repair.modes)
        by = case.saved.reviewer
        head = f"<b>{escaped(modes)}</b> {muted(f'{case.place}, by {by}')}"
        return f"{head}<br>{diff_html(case.repair.before, case.repair.after, around=60)}"
