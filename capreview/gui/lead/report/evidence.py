"""The captions behind a bar. Choosing one plays its window, with the correction beside it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFrame

from capreview.gui.player.player import Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.transport import Transport
from capreview.gui.shell.window import Commands
from capreview.gui.widgets.changes import DiffView, diff_html
from capreview.gui.widgets.parts import ShortLabel, button, column, escaped, row
from capreview.gui.widgets.side_by_side import muted
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import MARKS
from capreview.model.caption import joined
from capreview.report.cases import Case, cases
from capreview.report.chart import Bar
from capreview.words import count, quoted

HEADINGS = ("Clip", "Model", "Where", "Repair")


class Evidence(QFrame):
    """The captions behind a bar, with the chosen one's clip."""

    def __init__(self, engine: str, back: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        player = self.player = Player(self, engine)
        commands: Commands = {
            "play": player.toggle,
            "replay": player.replay,
            "loop": player.toggle_loop,
            "mute": player.toggle_mute,
            "slower": lambda: player.change_speed(-1),
            "faster": lambda: player.change_speed(1),
        }
        self._cases: list[Case] = []
        self._paths: Mapping[str, Path] = {}
        self._labels: Mapping[str, str] = {}
        self.title, self.diff = ShortLabel("title"), DiffView()
        self.table = TableView("Captions behind the bar", text_columns=4, stretch=2)
        self.table.selectionModel().selectionChanged.connect(self._play_chosen)
        self.picture = Screen(player)
        self._transport = Transport(player, lambda name: commands[name]())
        heading = row(self.title, button("Findings", back, "chip", "Back to the findings"))
        heading.setStretch(0, 1)
        layout = column(heading, self.table, self.picture, self._transport, self.diff, spacing=5)
        for part, weight in ((self.table, 5), (self.picture, 6), (self.diff, 3)):
            layout.setStretchFactor(part, weight)
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)
        self.clear({}, {})

    def clear(self, paths: Mapping[str, Path], labels: Mapping[str, str]) -> None:
        self._paths, self._labels = paths, labels
        self._list([], "")

    def show_bar(self, bar: Bar) -> None:
        found, tally = cases(bar.captions, bar.focus), count(len(bar.captions), "caption")
        tally += f", {len(found):,} rows" if len(found) != len(bar.captions) else ""
        self._list(found, f"{bar.title} ({tally})")

    def _list(self, found: list[Case], title: str) -> None:
        self.table.clearSelection()
        self._cases = found
        self.title.setText(title)
        self.table.show_rows(HEADINGS if found else (), list(map(_cells, found)))
        self.table.scrollToTop()
        self._play_chosen()

    def _play_chosen(self) -> None:
        place = self.table.chosen
        path = None if place is None else self._paths.get(self._cases[place].judged.clip)
        for part in (self.picture, self._transport):
            part.setVisible(path is not None)
        self.diff.setVisible(place is not None)
        self.player.load(path)
        if place is not None:
            case = self._cases[place]
            self.player.enter(case.span)
            lost = f"<p>{muted(f'No file is linked for the clip {quoted(case.judged.clip)}.')}</p>"
            self.diff.show_html(self._correction(case) + ("" if path else lost))

    def _correction(self, case: Case) -> str:
        if case.saved is None:
            return f"<b>The model gave no caption.</b> {escaped(case.judged.failed or '')}"
        if case.rewrite is None:
            return escaped(joined(case.judged.caption.originals(case.which)).text)
        modes = ", ".join(self._labels.get(mode, mode) for mode in case.rewrite.modes)
        by = case.saved.reviewer
        head = f"<b>{escaped(modes)}</b> {muted(f'{case.place}, by {by}')}"
        return f"{head}<br>{diff_html(case.rewrite.before, case.rewrite.after)}"


def _cells(case: Case) -> tuple[str, ...]:
    if case.repair is None:
        outcome = case.saved.review.outcome.value if case.saved else "failed"
    else:
        weight = case.repair.measure.severity
        outcome = f"{MARKS[weight]} {weight}"
    return case.judged.clip, case.judged.model, case.place, outcome
