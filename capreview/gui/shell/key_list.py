"""The list of keys, where any of them can be changed."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from capreview.gui.preferences import Preferences
from capreview.gui.shell.actions import Action
from capreview.gui.shell.keys import KeyMap, key_name, native_name
from capreview.gui.widgets.parts import (
    button,
    column,
    framed,
    label,
    literal,
    row,
    scrolling,
)
from capreview.gui.widgets.theme import scaled

MOST_COLUMNS, NARROWEST_COLUMN = 3, 370
_SCROLLING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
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
        size = parent.size().shrunkBy(QMargins(30, 15, 30, 15))
        fitting = max(1, min(MOST_COLUMNS, size.width() // scaled(NARROWEST_COLUMN)))
        columns = [column(spacing=6) for _ in range(fitting)]
        heights = [0] * fitting
        for name, grouped in groupby(actions, key=lambda action: action.group):
            group, shortest = list(grouped), heights.index(min(heights))
            columns[shortest].addWidget(self._card(name, group))
            heights[shortest] += len(group) + 2
        for each in columns:
            each.addStretch(1)
        close = button("Close", self.accept, "primary", focus=True)
        foot = row(self._advice, button("Restore all keys", self._restore, focus=True), close)
        foot.setStretch(0, 1)
        cards = row()
        for each in columns:
            cards.addLayout(each, 1)
        self._area = scrolling(framed(cards))
        self._area.setAccessibleName("Keys")
        layout = column(self._area, foot)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(size)
        self.setFocus()
        self._show_keys()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._changing is None and event.key() in _SCROLLING:
            self._area.keyPressEvent(event)
        elif self._changing is None:
            super().keyPressEvent(event)
        elif event.key() not in _MODIFIERS:
            action, self._changing = self._changing, None
            self.releaseKeyboard()
            if event.key() != Qt.Key.Key_Escape:
                self._bind(action, key_name(event))
            self._show_keys()

    def _card(self, name: str, actions: list[Action]) -> QWidget:
        lines = column(label(name.upper(), "heading"), spacing=1)
        for action in actions:
            change = button(
                "", partial(self._ask, action), "quiet", f"Change: {action.label}", True
            )
            self._buttons[action.name] = change
            words = row(label(action.label, wrap=True), change)
            words.setStretch(0, 1)
            lines.addLayout(words)
        return framed(lines, "card", (12, 8))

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
            each.setText(literal(shown or "no key"))
            each.setAccessibleName(f"{keys.actions[name].label}: {shown or 'no key'}. Change")
