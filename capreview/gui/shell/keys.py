"""From a key press to an action, by two maps: one for reviewing and one for typing."""

import re
import sys
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from capreview.gui.shell.actions import Action

Modifier = Qt.KeyboardModifier
PLATFORM: str = sys.platform
MAC = PLATFORM == "darwin"
_WHILE_TYPING = re.compile(r"Enter|Esc|(Shift\+)?Tab|F\d+|Ctrl\+(?!Alt\+).+")
_SAME_KEYS = {Qt.Key.Key_Return: Qt.Key.Key_Enter, Qt.Key.Key_Backtab: Qt.Key.Key_Tab}
_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 44: "ZXCVBNM,./"}
_BY_SCAN_CODE = {first + n: key for first, row in _ROWS.items() for n, key in enumerate(row)}
"""A US keyboard, by the scan codes of Windows. Those of X11 and Wayland are 8 higher."""
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465=97-80]OU[IP LJ'K;\\,/NM."))
"""The same by the virtual key codes of macOS, which stand for positions."""


class KeyMap:
    """The actions of one window, by the portable names of their keys."""

    def __init__(
        self,
        actions: Iterable[Action],
        changed: Mapping[str, Sequence[str]],
        yielding: Container[str] = (),
    ) -> None:
        """The `yielding` actions give up any key that another action has too."""
        self.actions = {action.name: action for action in actions}
        self._keys = {n: tuple(changed.get(n, a.keys)) for n, a in self.actions.items()}
        # A key that the user chose comes last, so that it wins over another action's default.
        names = sorted(self._keys, key=lambda name: (name in changed, name not in yielding))
        self._reviewing = {key: self.actions[name] for name in names for key in self._keys[name]}
        self._typing = {k: a for k, a in self._reviewing.items() if _WHILE_TYPING.fullmatch(k)}

    def action_for(self, event: QKeyEvent, typing: bool) -> Action | None:
        keys = self._typing if typing else self._reviewing
        return next((keys[name] for name in _names(event) if name in keys), None)

    def keys_of(self, name: str) -> tuple[str, ...]:
        return self._keys.get(name, ())

    def hint(self, name: str, typing: bool = False) -> str:
        """The action's first key that works in this mode, as this system writes it."""
        keys = self._typing if typing else self._reviewing
        working = [key for key in self.keys_of(name) if key in keys]
        if MAC:
            # A Mac laptop has no Del.
            working.sort(key=lambda key: key == "Del")
        return native_name(working[0]) if working else ""


def native_name(key: str) -> str:
    """A key's portable name as this system writes it: on a Mac, Ctrl+Z is ⌘Z."""
    # A Mac's symbol for Enter is that of the keypad's key.
    sequence = QKeySequence.fromString(key.replace("Enter", "Return") if MAC else key)
    return sequence.toString(QKeySequence.SequenceFormat.NativeText) or key


def latin_key(event: QKeyEvent) -> Qt.Key | None:
    """For a letter of another script, such as Я, the key that a US keyboard has in its place.

    A Latin layout such as AZERTY or Dvorak gets None, and so keeps the letters that it types.
    """
    letter = chr(event.key()) if 0x7F < event.key() <= sys.maxunicode else " "
    if unicodedata.category(letter)[0] not in "LM" or "LATIN" in unicodedata.name(letter, ""):
        return None
    if PLATFORM == "darwin":
        key = _BY_MAC_CODE.get(event.nativeVirtualKey(), "").strip()
    else:
        key = _BY_SCAN_CODE.get(event.nativeScanCode() - (0 if PLATFORM == "win32" else 8), "")
    return Qt.Key(ord(key)) if key else None


def latin_shortcut(event: QKeyEvent) -> QKeyEvent | None:
    """A press such as Ctrl+С as the Ctrl+C that Qt's text fields know. None for any other."""
    held = event.modifiers()
    if not held & Modifier.ControlModifier or held & Modifier.AltModifier:
        return None
    key = latin_key(event)
    return QKeyEvent(event.type(), key, held, "", event.isAutoRepeat()) if key else None


def key_name(event: QKeyEvent) -> str:
    """The portable name of a press, which the action table and the preferences use."""
    combination = event.keyCombination()
    held = combination.keyboardModifiers() & ~Modifier.KeypadModifier
    key = latin_key(event) or _SAME_KEYS.get(combination.key(), combination.key())
    if combination.key() == Qt.Key.Key_Backtab:
        held |= Modifier.ShiftModifier
    return QKeySequence(QKeyCombination(held, key)).toString()


def _names(event: QKeyEvent) -> list[str]:
    """What a press may be called, since layouts put digits and signs behind modifiers."""
    held, text = event.modifiers(), event.text()
    control, alt = bool(held & Modifier.ControlModifier), bool(held & Modifier.AltModifier)
    sign = [text] if len(text) == 1 and text.isprintable() and not text.isalpha() else []
    # Windows reports AltGr as Ctrl+Alt. Either way it types a character, and is no shortcut.
    if held & Modifier.GroupSwitchModifier or (control and alt):
        return sign
    name = key_name(event)
    if control and name[-2:-1] == "+" and not name[-1].isalpha():
        return [name, f"Ctrl+{name[-1]}"]
    if latin_key(event):
        # An earlier release saved a changed key under the letter itself.
        return [QKeySequence(event.keyCombination()).toString(), name]
    # A Mac's Option key is reported as Alt, and types characters as AltGr does.
    return [name] if control or (alt and not MAC) else [name, *sign]
