"""Words typed outside the editor, where their letters would otherwise be commands."""

import re
import time
from collections.abc import Callable
from enum import Enum, auto

from msgspec import Struct

from capreview.core.edits.alignment import Span
from capreview.core.model.drafts.draft import Draft
from capreview.core.model.tasks import Task
from capreview.review.editor_state import EditorState
from capreview.review.spelling import is_rest_of_a_word, script_of

SECONDS_BETWEEN_LETTERS = 1.0
"""Keys that are further apart are separate commands."""
SECONDS_TO_STOP = 2.0
"""After this long without a key, stray typing is over."""
FEWEST_LETTERS = 3
"""Fewer commands in a row, or fewer letters straight after E, may well be what they seem."""
ODDS_OF_A_CAPITAL = 20
"""People start with a capital, so "Four" is likelier than Shift+F and "our", though rarer."""
_LAST_WORD = re.compile(r"[^\W\d_]*\Z")


class KeyPress(Struct, frozen=True):
    """One key, by the character that it would type and the action that it would run."""

    character: str = ""
    action: str = ""
    is_backspace: bool = False


class KeysGoTo(Enum):
    """The part of the desk that a key is pressed in."""

    FIELD = auto()
    """The editor or another text field."""
    TEXT = auto()
    """The caption's text, with the editor closed."""
    ROLE_PAGE = auto()
    """A page that stands in for the text, such as an adjudicator's comparison."""
    QUEUE = auto()


class _Burst(Struct):
    """Characters typed without a pause, from outside any text field, and the desk before them."""

    task: Task
    draft: Draft
    sentence: Span | None
    outside: str = ""
    inside: str = ""
    """The characters that went into a field, which a letter in `outside` opened."""
    last_action: str = ""
    """That of the last character in `outside`."""
    is_prose: bool = False


class StrayTyping:
    """Tells prose from commands. It takes back what the first letters did, and stops the rest.

    Prose is known by a letter that is no command. Where a letter opens a field, as the N of
    "Nothing" does, it is known by what follows being the rest of that word.
    """

    def __init__(self, editor_state: EditorState, restore: Callable[[Span | None], None]) -> None:
        """`restore` closes whatever stray letters opened, and selects the given sentence again."""
        self._editor_state, self._session = editor_state, editor_state.session
        self._restore = restore
        self._burst: _Burst | None = None
        self._last_key = 0.0

    def prose_with(self, key: KeyPress, place: KeysGoTo) -> str | None:
        """The stray words so far, if this key is part of them and must do nothing. Else None."""
        session, character, typing = self._session, key.character, place is KeysGoTo.FIELD
        burst, self._burst = self._unfinished_burst(typing), None
        self._last_key = time.monotonic()
        if burst and burst.is_prose:
            return self._follow_prose(burst, key)
        if typing:
            if burst and character.isalpha() and not character.isupper():
                burst.inside += character
                self._burst = burst
            elif burst and (character or key.action == "confirm") and _began_outside(burst):
                self._take_back(burst)
                return self._follow_prose(burst, key)
            return None
        if not character or place is KeysGoTo.QUEUE or session.finished:
            return None
        if burst is None or burst.inside:
            burst = _Burst(session.task, session.draft, self._editor_state.sentence)
        if character.isalpha() and not self._may_be_meant(key.action, place):
            self._take_back(burst)
            return self._follow_prose(burst, key)
        burst.outside, burst.last_action = burst.outside + character, key.action
        self._burst = burst
        return None

    def _may_be_meant(self, action: str, place: KeysGoTo) -> bool:
        """Whether a letter with this action, or with none, can be taken for a command here."""
        if action == "insert":  # A new window has nothing to do with a selected sentence.
            return self._editor_state.sentence is None
        if action == "withdraw_ruling":  # It is saved at once, so it could not be taken back.
            return place is KeysGoTo.ROLE_PAGE
        return bool(action)

    def _unfinished_burst(self, typing: bool) -> _Burst | None:
        burst = self._burst
        if burst is None or burst.task is not self._session.task or (burst.is_prose and typing):
            return None
        longest = SECONDS_TO_STOP if burst.is_prose else SECONDS_BETWEEN_LETTERS
        return burst if time.monotonic() - self._last_key <= longest else None

    def _take_back(self, burst: _Burst) -> None:
        self._session.edit(burst.draft)
        self._restore(burst.sentence)
        burst.outside, burst.inside, burst.is_prose = burst.outside + burst.inside, "", True

    def _follow_prose(self, burst: _Burst, key: KeyPress) -> str | None:
        """Backspace and Enter count as prose too: they would cut a sentence, or accept the pass."""
        if key.is_backspace:
            burst.outside, self._burst = burst.outside[:-1], burst
        elif key.character:
            burst.outside, self._burst = burst.outside + key.character, burst
        elif key.action != "confirm":
            return None
        return burst.outside


def _began_outside(burst: _Burst) -> bool:
    """Whether the first word in a field is the rest of one whose first letters were commands."""
    start, rest = _LAST_WORD.findall(burst.outside)[0], burst.inside
    if not start or (len(start) < FEWEST_LETTERS and not rest):
        return False
    if len(start) == 1 and burst.last_action == "edit" and len(rest) < FEWEST_LETTERS:
        return False
    known = is_rest_of_a_word(start, rest, ODDS_OF_A_CAPITAL if start[0].isupper() else 1)
    if known is not None or (script := script_of(start[0])) == "LATIN":
        return bool(known)
    # With no dictionary to go by, the caption's own words stand in for one.
    own = re.findall(r"[^\W\d_]+", burst.task.caption.whole_text.casefold())
    if any(script_of(word[0]) == script for word in own):
        return (start + rest).casefold() in own
    # A note may be in any language, but a repair is in the script of its caption.
    return burst.last_action in ("edit", "insert")
