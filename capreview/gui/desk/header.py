"""The top line of the desk: which caption, which pass, how far, and whether it is saved."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from capreview.core.model.caption import Pass
from capreview.core.model.tasks import Task
from capreview.core.words import time_left
from capreview.gui.desk.wording import window_number
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import (
    STRETCH,
    Folding,
    ShortLabel,
    button,
    demo_badge,
    label,
    row,
    set_tone,
    tip,
    yielding,
)
from capreview.gui.widgets.theme import scaled
from capreview.review.queue import ReviewQueue, State
from capreview.review.session import ReviewSession

ABOUT_PASSES = {
    Pass.OVERVIEW: "This caption’s description of the whole clip",
    Pass.WINDOWS: "This caption’s timed descriptions. They come after all of the clip’s overviews",
}


class Header:
    """The parts of the desk's top line, which takes two rows where one is too short."""

    def __init__(self, shell: Shell, session: ReviewSession, go: Callable[[Task], None]) -> None:
        """`go` opens the pass whose tab is clicked."""
        self._shell, self._session, self._go = shell, session, go
        self.clip, self.place = (
            ShortLabel("title", Qt.TextElideMode.ElideMiddle),
            label(role="muted"),
        )
        self.back = self.button("‹ Back", "previous_caption", "Back to the previous caption")
        self.undo = self.button("↶ Undo", "undo", "Undo")
        self.redo = self.button("↷", "redo", "Redo")
        self.steps = {which: button("", partial(self._turn_to, which), "tab") for which in Pass}
        for which, step in self.steps.items():
            step.setCheckable(True)
            step.setToolTip(tip(ABOUT_PASSES[which]))
        self.count, self.saved = ShortLabel("muted"), label()
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.count.setAccessibleDescription("Captions done")
        yielding(self.count)
        self.discard = self.button(
            "Discard edit", "discard_edit", "Discard edit: keep what is saved"
        )
        self.to_edit = self.button("Go to it", "go_to_edit", "Go to the unsaved edit")
        self.buttons = [
            self.button("Guidelines", "guide", "Guidelines, and the kinds of mistake"),
            self.button("Queue", "queue", "Queue: find and reopen captions"),
        ]
        if not session.work.study.is_pack:
            self.buttons.append(self.button("Lead", "lead", "The lead’s window"))
        demo = [demo_badge()] if session.work.settings.made_up else []
        moves = row(self.back, self.undo, self.redo, spacing=4)
        tabs = row(*self.steps.values(), spacing=2)
        self._right = row(
            self.count, 6, self.saved, self.discard, self.to_edit, *self.buttons, spacing=4
        )
        self._right.setStretch(0, 1)
        self.line = Folding(row(self.clip, self.place, *demo, moves, STRETCH, tabs), self._right)

    def button(self, words: str, action: str, about: str) -> QPushButton:
        """A button of this line's look that runs an action."""
        return button(words, partial(self._shell.run, action), "tool", about)

    def add_button(self, added: QPushButton) -> None:
        """Add a button after the others."""
        self._right.addWidget(added)
        self.buttons.append(added)

    def show_place(self) -> None:
        session = self._session
        task, work = session.task, session.work
        self.clip.setMaximumWidth(scaled(200))
        self.clip.setText(task.caption.clip)
        self.clip.setToolTip(tip(task.caption.clip))
        kind = "practice caption" if task.practice else "caption"
        self.place.setText("" if session.finished else f"{kind} {task.place} of {task.among}")
        siblings = self._siblings()
        for which, step in self.steps.items():
            name = which.value.capitalize()
            if which is task.which:
                tally = " {}/{}".format(*window_number(session.draft))
                step.setText(name + tally if which is Pass.WINDOWS else name)
            elif which in siblings:
                done = work.state(siblings[which]) not in (State.TO_DO, State.SKIPPED)
                done = done and siblings[which].key not in work.edits
                step.setText(f"✓ {name}" if done else name)
            step.setChecked(which is task.which)
            step.setVisible(which in siblings and not session.finished)
        self.back.setEnabled(session.finished or task is not work.tasks[0])
        self.show_steps()
        self._show_progress(work, task.practice and not session.finished)
        self.saved.setMinimumWidth(scaled(62))
        self.line.fit()

    def show_steps(self) -> None:
        """Enable Undo and Redo if each has something to do."""
        self.undo.setEnabled(self._session.can_undo)
        self.redo.setEnabled(self._session.can_redo)

    def show_saved(self, text: str, tone: str) -> None:
        if text != self.saved.text():
            self.saved.setText(text)
            set_tone(self.saved, tone)
            self.line.fit()

    def _siblings(self) -> dict[Pass, Task]:
        task = self._session.task
        return {t.which: t for t in self._session.work.on_clip(task) if t.caption is task.caption}

    def _turn_to(self, which: Pass) -> None:
        self._go(self._siblings()[which])

    def _show_progress(self, work: ReviewQueue, practising: bool) -> None:
        done, total = work.practice_progress if practising else work.progress
        text = brief = f"{'practice: ' if practising else ''}{done:,} of {total:,}"
        if not practising and done < total and (pace := work.pace):
            brief += f" · {time_left(pace[1])}"
            text += f" · {pace[0]:,.0f} an hour · {time_left(pace[1])}"
        self.count.brief = brief
        self.count.setText(text)
        self.count.setMinimumWidth(self.count.fontMetrics().horizontalAdvance(brief) + 2)
