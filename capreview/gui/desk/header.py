"""The top line of the desk: which caption, which pass, how far, and whether it is saved."""

from functools import partial

from PySide6.QtWidgets import QProgressBar, QPushButton

from capreview.core.model.caption import Pass
from capreview.core.words import time_left
from capreview.gui.desk.wording import window_number
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import (
    STRETCH,
    Item,
    ShortLabel,
    button,
    demo_badge,
    label,
    set_tone,
)
from capreview.review.queue import ReviewQueue, State
from capreview.review.session import ReviewSession


class Header:
    """The parts of the desk's top line."""

    def __init__(self, shell: Shell, made_up: bool, packed: bool) -> None:
        self.clip, self.place = ShortLabel("title"), ShortLabel("muted")
        self.clip.setMaximumWidth(320)
        self.steps = {which: label(role="step") for which in Pass}
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(70)
        self._bar.setAccessibleName("Captions done")
        self.count, self.saved = ShortLabel("muted"), label()
        self.saved.setMinimumWidth(84)
        about = "Go back to the review as it was saved"
        self.discard = button("Discard edit", partial(shell.run, "discard_edit"), "quiet", about)
        about = "Open the pass with the unsaved edit"
        self.to_edit = button("Go to it", partial(shell.run, "go_to_edit"), "quiet", about)
        self.buttons = [
            *(
                []
                if packed
                else [button("Lead", partial(shell.run, "lead"), "quiet", "The lead's window")]
            ),
            button("Queue", partial(shell.run, "queue"), "quiet", "Find and reopen captions"),
        ]
        self.items: list[Item] = [
            self.clip,
            self.place,
            *([demo_badge()] if made_up else []),
            STRETCH,
            *self.steps.values(),
            STRETCH,
            self._bar,
            self.count,
            6,
            self.saved,
            self.discard,
            self.to_edit,
            *self.buttons,
        ]

    def add_button(self, added: QPushButton) -> None:
        """Add a button before the other buttons. Call this before the line is laid out."""
        self.items.insert(len(self.items) - len(self.buttons), added)
        self.buttons.insert(0, added)

    def show_place(self, session: ReviewSession) -> None:
        task, work = session.task, session.work
        self.clip.setText(task.caption.clip)
        kind = "practice caption" if task.practice else "caption"
        place = f"{kind} {task.place} of {task.among} on this clip"
        state = work.state(task)
        again = {State.TO_DO: "", State.CARRIED: f" · {state}"}.get(state, f" · {state} earlier")
        self.place.setText("" if session.finished else place + again)
        siblings = {t.which: t for t in work.on_clip(task) if t.caption is task.caption}
        for which, step in self.steps.items():
            name = which.value.capitalize()
            if which is task.which:
                tally = " {}/{}".format(*window_number(session.draft))
                step.setText(name + tally if which is Pass.WINDOWS else name)
                set_tone(step, "current")
            elif which in siblings:
                done = work.state(siblings[which]) not in (State.TO_DO, State.SKIPPED)
                done = done and siblings[which].key not in work.edits
                step.setText(f"✓ {name}" if done else name)
                set_tone(step, "good" if done else "")
            step.setVisible(which in siblings and not session.finished)
        self._show_progress(work, task.practice and not session.finished)

    def show_saved(self, text: str, tone: str) -> None:
        self.saved.setText(text)
        set_tone(self.saved, tone)

    def _show_progress(self, work: ReviewQueue, practising: bool) -> None:
        done, total = work.practice_progress if practising else work.progress
        self._bar.setUpdatesEnabled(False)  # Or it paints the window at once, half changed.
        self._bar.setRange(0, max(1, total))
        self._bar.setValue(done)
        self._bar.setUpdatesEnabled(True)
        text = f"{'practice: ' if practising else ''}{done:,} of {total:,}"
        if not practising and done < total and (pace := work.pace):
            text += f" · {pace[0]:,.0f} an hour · {time_left(pace[1])}"
        self.count.setText(text)
