"""What someone who reviews in rounds sees between them: go on, or enough. It names no model."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.waiting import query
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import STRETCH, button, column, label, literal, set_tone
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.study.parts.status import OwnRound


class RoundPage(QFrame):
    """It takes the closing page's place, and asks the study whether another round is needed."""

    def __init__(self, window: Shell, study: Path, reviewer: str) -> None:
        super().__init__(window)
        self._window, self._study, self._reviewer = window, study, reviewer
        self._asked = False
        self._heading, self._text = label(role="brand", wrap=True), label(wrap=True)
        set_tone(self._heading, "good")
        onward = literal(f"Start the next round    {window.keys.hint('confirm')}")
        self._onward = button(onward, self.go_on, "primary")
        self._result = button("See the result", lambda: window.wants_result.emit(study), "primary")
        again = button("Look back through the queue", lambda: window.run("queue"))
        parts = self._heading, self._text, 10, self._onward, self._result, again
        layout = column(STRETCH, *parts, STRETCH)
        layout.setContentsMargins(32, 10, 32, 12)
        self.setLayout(layout)

    def follow(self, finished: bool) -> None:
        """Ask again each time that the work comes to be finished."""
        if finished and not self._asked:
            self._heading.setText("✓ This round is done")
            self._text.setText("Working out whether that is enough…")
            self._onward.hide()
            self._result.hide()
            QTimer.singleShot(0, self, self._ask)
        self._asked = finished

    def go_on(self) -> None:
        """Open the desk on the next round, if there is one."""
        if not self._onward.isHidden():
            self._window.wants_review.emit(self._study)

    def _ask(self) -> None:
        query(self._window, on_thread(_own_round, self._study, self._reviewer), self._show)

    def _show(self, found: OwnRound) -> None:
        self._heading.setText(f"✓ {found.heading}")
        self._text.setText(found.text)
        self._onward.setVisible(bool(found.captions))
        self._result.setVisible(not found.captions)


def _own_round(path: Path, reviewer: str) -> OwnRound:
    with Study.open(path) as study:
        return study.status.own_round(reviewer)
