"""What a page of the lead's window is given, and what the window asks of it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.window import Shell
from capreview.study.parts.status import StudySummary


class LeadContext(NamedTuple):
    """The study and the window that a page belongs to."""

    study: Path
    shell: Shell
    """For `run`, `offer`, `attempt`, the footer and the preferences."""
    reader: StudyReader
    """The process that has already read the study."""
    turn_to: Callable[[str], None]
    """Shows the page with this title."""


class StepState(NamedTuple):
    """A step's line at the side of the window."""

    text: str
    done: bool = False


class LeadPage(QFrame):
    """One page. To add a step, derive from this and give it a row in `window.STEPS`."""

    state_changed = Signal()
    """For a page whose `state` rests on more than the summary."""
    has_own_steps = False
    """Whether the page says what to do next, so that the window's card would be in the way."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__()
        self.lead = lead
        self.seen: StudySummary | None = None
        self._unread = False

    def state(self, seen: StudySummary) -> StepState:
        """A few words on how this step stands."""
        return StepState("")

    def has_in_view(self, action: str) -> bool:
        """Whether the page already shows all that this action would bring up."""
        return False

    def show_summary(self, seen: StudySummary) -> None:
        """Called after any change to the study, and with the same summary after a new theme."""
        self.seen, self._unread = seen, True
        if self.isVisible():
            self._catch_up()

    def read(self, seen: StudySummary) -> None:
        """Fill the page, with any `query` of its own. This waits until the page is in view."""

    def release(self) -> None:
        """The window is closing: let go of any clip or process."""

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self._unread and self.seen:
            self._unread = False
            self.read(self.seen)
