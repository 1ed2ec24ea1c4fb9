"""Words typed outside the editor, where their letters would otherwise be commands."""

import re
import time
from typing import TYPE_CHECKING

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from capreview.core.edits.alignment import Span
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.tasks import Task
from capreview.core.words import quoted
from capreview.gui.shell.actions import Action
from capreview.review.spelling import is_rest_of_a_word

if TYPE_CHECKING:
    from capreview.gui.desk.window import Desk

SECONDS_BETWEEN_LETTERS = 1.0
"""Keys that are further apart are separate commands."""
SECONDS_TO_STOP = 2.0
"""After this long without a key, stray typing is over."""
FEWEST_LETTERS = 3
"""Fewer commands in a row, or fewer letters straight after E, may well be what they seem."""
ODDS_OF_A_CAPITAL = 20
"""People start with a capital, so "Four" is likelier than Shift+F and "our", though rarer."""
_LAST_WORD = re.compile(r"[^\W\d_]*\Z")
Key = Qt.Key
_MODIFIERS = (Key.Key_Shift, Key.Key_CapsLock, Key.Key_Control, Key.Key_Alt, Key.Key_AltGr)


class _Burst(Struct):
    """Characters typed without a pause, from outside any text field, and the desk before them."""

    task: Task
    draft: Draft
    sentence: Span | None
    outside: str = ""
    inside: str = ""
    """Those that went into a field, which one of the others opened."""
    is_prose: bool = False


class StrayTyping:
    """Tells prose from commands. It takes back what the first letters did, and stops the rest.

    Prose is known by a letter that is no command. Where a letter opens a field, as the N of
    "Nothing" does, it is known by what follows being the rest of that word.
    """

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self._burst: _Burst | None = None
        self._last_key = 0.0

    def holds_back(self, event: QKeyEvent, action: Action | None) -> bool:
        """Whether this key is part of stray typing, and so is to do nothing."""
        if event.key() in _MODIFIERS:
            return False
        desk, character, name = self._desk, _character(event), action.name if action else ""
        burst, self._burst = self._going_on(), None
        self._last_key = time.monotonic()
        if burst and burst.is_prose:
            return self._follow_prose(burst, event, name)
        if desk.typing:
            if burst and character.islower():
                burst.inside += character
                self._burst = burst
            elif burst and (character or name == "confirm") and _began_outside(burst):
                self._take_back(burst)
                return self._follow_prose(burst, event, name)
            return False
        if not character or desk.in_queue or desk.session.finished:
            return False
        if burst is None or burst.inside:
            burst = _Burst(desk.session.task, desk.session.draft, desk.editor_state.sentence)
        if character.isalpha() and not self._may_be_meant(name):
            self._take_back(burst)
            return self._follow_prose(burst, event, name)
        burst.outside += character
        self._burst = burst
        return False

    def _may_be_meant(self, action: str) -> bool:
        """Whether a letter with this action, or with none, can be taken for a command here."""
        desk = self._desk
        if action == "insert":  # A new window has nothing to do with a selected sentence.
            return desk.editor_state.sentence is None
        if action == "withdraw_ruling":  # It is saved at once, so it could not be taken back.
            return desk.pages.currentWidget() is not desk.panel
        return bool(action)

    def _going_on(self) -> _Burst | None:
        burst, desk = self._burst, self._desk
        if burst is None or burst.task is not desk.session.task or (burst.is_prose and desk.typing):
            return None
        longest = SECONDS_TO_STOP if burst.is_prose else SECONDS_BETWEEN_LETTERS
        return burst if time.monotonic() - self._last_key <= longest else None

    def _take_back(self, burst: _Burst) -> None:
        desk = self._desk
        desk.session.edit(burst.draft)
        desk.leave()
        desk.editor_state.sentence = burst.sentence
        desk.panel.refresh()
        burst.outside, burst.inside, burst.is_prose = burst.outside + burst.inside, "", True

    def _follow_prose(self, burst: _Burst, event: QKeyEvent, action: str) -> bool:
        """Its Backspace would cut a sentence, and its closing Enter would accept the caption."""
        if event.key() == Key.Key_Backspace:
            burst.outside, self._burst = burst.outside[:-1], burst
        elif character := _character(event):
            burst.outside, self._burst = burst.outside + character, burst
        elif action != "confirm":
            return False
        key = self._desk.keys.hint
        self._desk.footer.say(
            f"{quoted(burst.outside, most=120)} was typed outside the editor, and changed nothing. "
            f"To edit, press {key('edit', typing=True) or key('edit')} first."
        )
        return True


def _character(event: QKeyEvent) -> str:
    """What the key would type in a text field."""
    held = event.modifiers()
    control, alt = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
    is_chord = bool(held & control) and not held & alt
    return event.text() if event.text().isprintable() and not is_chord else ""


def _began_outside(burst: _Burst) -> bool:
    """Whether the first word in a field is the rest of one whose first letters were commands."""
    start, rest = _LAST_WORD.findall(burst.outside)[0], burst.inside
    if not start or (len(start) < FEWEST_LETTERS and not rest):
        return False
    if start == "e" and len(rest) < FEWEST_LETTERS:
        return False
    return is_rest_of_a_word(start, rest, ODDS_OF_A_CAPITAL if start[0].isupper() else 1)
