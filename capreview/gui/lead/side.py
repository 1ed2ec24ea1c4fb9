"""The steps of a study, down the side of the lead's window."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QPushButton

from capreview.gui.lead.step import StepState
from capreview.gui.widgets.parts import STRETCH, ShortLabel, column, label, row, set_tone
from capreview.gui.widgets.theme import scaled


class StepButton(QPushButton):
    """A step's name, under it its state, and a mark: done, next or still to come."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setProperty("role", "step")
        self.setAccessibleName(title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.mark, self.line = label("○"), ShortLabel("small")
        self.mark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._layout = row(self.mark, column(label(title, "step"), self.line, spacing=2))
        self._layout.setStretch(1, 1)
        self._layout.setContentsMargins(12, 10, 8, 10)
        self.setLayout(self._layout)

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    def show_state(self, state: StepState, is_next: bool) -> None:
        self.mark.setText("●" if is_next else "✓" if state.done else "○")
        self.mark.setFixedWidth(scaled(14))
        set_tone(self.mark, "next" if is_next else "good" if state.done else "")
        self.line.setText(state.text)
        self.setAccessibleDescription(state.text)


class StepList(QFrame):
    """A button for each step, in order."""

    def __init__(self, titles: Iterable[str], turn_to: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.buttons = {title: StepButton(title) for title in titles}
        for title, each in self.buttons.items():
            each.clicked.connect(partial(lambda title, _=False: turn_to(title), title))
        layout = column(*self.buttons.values(), STRETCH, spacing=2)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def show_current(self, title: str) -> None:
        for name, each in self.buttons.items():
            each.setChecked(name == title)
