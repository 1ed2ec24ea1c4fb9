"""The failure modes, as a row of buttons that wraps."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton

from capreview.core.model.modes import SEGMENTATION, Mode
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.parts import button, literal, set_tone, tip
from capreview.gui.widgets.theme import look, scaled

SPACE = 4


class ModeChips(QFrame):
    """A button for each failure mode. A chosen mode has a tick in place of its key."""

    clicked = Signal(int)

    def __init__(self, modes: Sequence[Mode]) -> None:
        super().__init__()
        self._modes = modes
        self.buttons = [self._button(place, mode) for place, mode in enumerate(modes)]
        self._shown: tuple[object, ...] = ()

    def show_modes(
        self, chosen: Collection[str], suggested: Collection[str], keys: KeyMap, windows: bool
    ) -> None:
        """Mark the chosen and suggested modes. Segmentation needs `windows`, the window pass."""
        if self._shown == (shown := (chosen, suggested, keys, windows, look())):
            return
        self._shown = shown
        for place, (mode, each) in enumerate(zip(self._modes, self.buttons, strict=True)):
            sign = "✓" if mode.id in chosen else keys.hint(f"mode_{place + 1}")
            each.setText(literal(f"{sign} {mode.label}"))
            each.setChecked(mode.id in chosen)
            each.setEnabled(mode.id != SEGMENTATION or windows)
            set_tone(each, "ask" if mode.id in suggested else "")
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _button(self, place: int, mode: Mode) -> QPushButton:
        made = button("", partial(self._on_clicked, place), "mode chip", mode.label)
        made.setParent(self)
        made.setCheckable(True)
        made.setToolTip(tip(f"{mode.definition}\n{mode.example}".strip()))
        made.setAccessibleDescription(mode.definition)
        return made

    def _on_clicked(self, place: int) -> None:
        self._shown = ()
        self.clicked.emit(place)

    def _lay_out(self) -> None:
        """Place the buttons. Widths go by the labels alone, so that a tick moves nothing."""
        left, top, height = 0, 0, scaled(26)
        for mode, each in zip(self._modes, self.buttons, strict=True):
            each.ensurePolished()
            width = each.fontMetrics().horizontalAdvance(f"✓ {mode.label}") + scaled(11)
            if left and left + width > self.width():
                left, top = 0, top + height + SPACE
            each.setGeometry(left, top, min(width, self.width()), height)
            left += width + SPACE
        self.setFixedHeight(top + height)
