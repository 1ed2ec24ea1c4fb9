"""The checkpoints in order, a row each: its repair, its screen, its verdict and its next step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton

from capreview.core.figures.numbers import percent
from capreview.core.words import shortened
from capreview.gui.lead.checkpoints.chart import RepairAxis, RepairLine
from capreview.gui.lead.checkpoints.work import SeenScreen
from capreview.gui.widgets.parts import button, label, literal, set_tone
from capreview.gui.widgets.theme import scaled
from capreview.report.deciding.change import ChangeVerdict
from capreview.study.parts.checkpoints import CheckpointsSummary, CheckpointStanding

LONGEST_NAME = 26
VERDICTS = {
    ChangeVerdict.BETTER: ("▼ Better", "good", "good"),
    ChangeVerdict.WORSE: ("▲ Worse", "error", "critical"),
    ChangeVerdict.NO_WORSE: ("● No worse", "", "accent"),
    ChangeVerdict.UNKNOWN: ("Not known yet", "", "muted"),
}
"""Each verdict's words, their tone, and the colour of its line."""
_SCREENS = {
    True: ("✓ Looks fine", "good"),
    False: ("✕ Fails", "error"),
    None: ("Nothing to try", ""),
}


class CheckpointRows(QFrame):
    """The table is made anew for each summary."""

    chosen = Signal(str)

    def __init__(self, found: CheckpointsSummary, take_step: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "plain")
        self.names: dict[str, QPushButton] = {}
        self.screens: dict[str, QLabel] = {}
        self.verdicts: dict[str, QLabel] = {}
        self.steps: dict[str, QPushButton] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setHorizontalSpacing(scaled(18))
        grid.setVerticalSpacing(0)
        for place, heading in enumerate(["Checkpoint", "", "Repaired", "Screen", "Verdict"]):
            grid.addWidget(label(heading, "small") if heading else RepairAxis(), 0, place)
        for line, each in enumerate(found.checkpoints, 1):
            model, (words, tone, ink) = each.model, VERDICTS[each.verdict]
            choose = partial(self.chosen.emit, model)
            name = button(shortened(model, LONGEST_NAME), choose, "mode", model, focus=True)
            name.setCheckable(True)
            self.names[model], self.screens[model] = name, label("…", "muted")
            self.verdicts[model] = label("● No change" if each.identical else words)
            set_tone(self.verdicts[model], tone)
            self.steps[model] = button("", partial(take_step, model), focus=True)
            chart = RepairLine(each.repair, found.margin, ink)
            chart.setAccessibleName(f"{model}: {_repaired(each)} repaired")
            cells = name, chart, label(_repaired(each)), self.screens[model], self.verdicts[model]
            for place, cell in enumerate([*cells, self.steps[model]]):
                grid.addWidget(cell, line, place)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(0, scaled(120))
        grid.setRowStretch(len(found.checkpoints) + 1, 1)

    def point_to(self, model: str) -> None:
        """Mark the row whose details are shown."""
        for name, own in self.names.items():
            own.setChecked(name == model)

    def show_screen(self, model: str, screen: SeenScreen) -> None:
        words, tone = _SCREENS[screen.passed]
        self.screens[model].setText(words)
        self.screens[model].setProperty("role", "" if tone else "muted")
        set_tone(self.screens[model], tone)

    def show_step(self, model: str, words: str, is_urgent: bool) -> None:
        """Word a row's button, and make it stand out or not."""
        own = self.steps[model]
        own.setText(literal(words))
        own.setProperty("role", "primary" if is_urgent else "")
        own.style().polish(own)


def _repaired(each: CheckpointStanding) -> str:
    gap = each.repair
    return f"{percent(gap.baseline)} → {percent(gap.checkpoint)}" if gap else "–"
