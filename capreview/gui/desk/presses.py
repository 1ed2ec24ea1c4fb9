"""A Qt key event as the plain value that `StrayTyping` judges."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from capreview.gui.shell.actions import Action
from capreview.review.stray_typing import KeyPress

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_MODIFIERS = (Key.Key_Shift, Key.Key_CapsLock, Key.Key_Control, Key.Key_Alt, Key.Key_AltGr)


def key_press(event: QKeyEvent, action: Action | None) -> KeyPress | None:
    """What a key would type and what it would do. None for a modifier on its own."""
    key = event.key()
    if key in _MODIFIERS:
        return None
    held, text = event.modifiers(), event.text()
    is_chord = bool(held & Modifier.ControlModifier) and not held & Modifier.AltModifier
    character = text if text.isprintable() and not is_chord else ""
    return KeyPress(character, action.name if action else "", key == Key.Key_Backspace)
