"""The list of keys, where any of them can be changed."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QWidget

from capreview.gui.preferences import Preferences
from capreview.gui.shell.actions import Action
from capreview.gui.shell.keys import KeyMap, key_name, native_name
from capreview.gui.widgets.parts import (
    STRETCH,
    button,
    column,
    framed,
    label,
    literal,
    row,
    scrolling,
)

COLUMNS = 3
_MODIFIERS = (
    Qt.Key.Key_Shift,
    Qt.Key.Key_Control,
    Qt.Key.Key_Alt,
    Qt.Key.Key_Meta,
    Qt.Key.Key_AltGr,
)


def _advice() -> str:
    control = native_name("Ctrl+A").removesuffix("A").removesuffix("+")
    return (
        "Click a key to change it. "
        f"While you type, only Enter, Esc, Tab, F-keys and keys with {control} act."
    )


class KeyList(QDialog):
    """Shows a window's keys, and saves the ones that are changed."""

    def __init__(self, parent: QWidget, actions: list[Action], preferences: Preferences) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self._actions, self._preferences = actions, preferences
        self._buttons: dict[str, QPushButton] = {}
        self._changing: Action | None = None
        self._advice = label(_advice(), "muted", wrap=True)
        columns = [column(spacing=6) for _ in range(COLUMNS)]
        heights = [0] * COLUMNS
        for name, grouped in groupby(actions, key=lambda action: action.group):
            group, shortest = list(grouped), heights.index(min(heights))
            columns[shortest].addWidget(self._card(name, group))
            heights[shortest] += len(group) + 2
        for each in columns:
            each.addStretch(1)
        close = button("Close", self.accept, "primary")
        foot = row(self._advice, button("Restore all keys", self._restore), close)
        foot.setStretch(0, 1)
        layout = column(scrolling(framed(row(*columns))), foot)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(parent.width() - 60, parent.height() - 30)
        self.setFocus()
        self._show_keys()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._changing is None:
            super().keyPressEvent(event)
        elif event.key() not in _MODIFIERS:
            action, self._changing = self._changing, None
            self.releaseKeyboard()
            if event.key() != Qt.Key.Key_Escape:
                self._bind(action, key_name(event.keyCombination()))
            self._show_keys()

    def _card(self, name: str, actions: list[Action]) -> QWidget:
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.addWidget(label(name.upper(), "heading"), 0, 0)
        for line, action in enumerate(actions, 1):
            change = button(
                "", partial(self._ask, action), "quiet", f"Change: {action.label}", True
            )
            self._buttons[action.name] = change
            grid.addWidget(label(action.label), line, 0)
            grid.addLayout(row(STRETCH, change), line, 1)
        return framed(grid, "card", (12, 8))

    def _ask(self, action: Action) -> None:
        self._show_keys()
        self._changing = action
        self._buttons[action.name].setText("press a key…")
        self.setFocus()

    def _bind(self, action: Action, key: str) -> None:
        keys = KeyMap(self._actions, self._preferences.keys)
        for other in self._actions:
            if other is not action and key in keys.keys_of(other.name):
                taken = f"{native_name(key)} is taken by “{other.label}”."
                self._advice.setText(f"{taken} Change that one first.")
                return
        self._preferences.keys[action.name] = list(
            dict.fromkeys([key, *keys.keys_of(action.name)[1:]])
        )
        self._preferences.save()
        self._advice.setText(_advice())

    def _restore(self) -> None:
        self._preferences.keys.clear()
        self._preferences.save()
        self._show_keys()

    def _show_keys(self) -> None:
        keys = KeyMap(self._actions, self._preferences.keys)
        for name, each in self._buttons.items():
            shown = "  or  ".join(map(native_name, keys.keys_of(name)))
            each.setText(literal(shown or "none"))
