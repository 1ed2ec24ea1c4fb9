"""The editor's top line, and the questions that it asks before a risky step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from capreview.core.errors import Refusal
from capreview.core.words import listed
from capreview.gui.reference.chooser import RowChooser
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.forms import Question
from capreview.gui.widgets.parts import STRETCH, Item, ShortLabel, button, label, set_tone
from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
from capreview.scoring.omnicap.references.editing.pages import VideoPage


class ReferenceHeader:
    """Which video, who has checked it, and whether it is saved."""

    def __init__(self, shell: Shell, editor: ReferenceEditor) -> None:
        self._shell, self._editor, self._complaint = shell, editor, ""
        self.video, self.place = (
            ShortLabel("title", Qt.TextElideMode.ElideLeft),
            ShortLabel("muted"),
        )
        self.video.setMaximumWidth(380)
        self.standing, self.count, self.saved = label(role="pill"), ShortLabel("muted"), label()
        self.standing.setMaximumWidth(320)
        self.saved.setMinimumWidth(84)
        self.items: list[Item] = [
            self.video,
            self.place,
            self.standing,
            STRETCH,
            self.count,
            6,
            self.saved,
            button("Mark as checked", partial(shell.run, "mark_checked"), "chip"),
            button("Videos", partial(shell.run, "queue"), "quiet", "Find a video"),
        ]

    def show_place(self) -> None:
        page, pages = self._editor.page, self._editor.reference.pages
        self.video.setText(page.name)
        self.place.setText(f"video {pages.index(page) + 1:,} of {len(pages):,}")
        self.standing.setText(page.standing)
        drafted = "moderate" if page.video.is_model_labelled else ""
        set_tone(self.standing, "good" if page.video.checkers else drafted)
        done = sum(bool(each.video.checkers) for each in pages)
        self.count.setText(f"{done:,} of {len(pages):,} checked")

    def show_saved(self, failure: Refusal | None) -> None:
        reference, footer, complaint = self._editor.reference, self._shell.footer, ""
        if failure:
            complaint = (
                f"Not saved; your work is still here. {failure}"
                if reference.unsaved
                else str(failure)
            )
        elif disputed := reference.disputed:
            names = listed(page.name for page in disputed)
            complaint = (
                f"Not saved: someone else has changed {names} too. "
                f"Press {self._shell.keys.hint('save_reference')} to choose a version."
            )
        if complaint:
            text, tone = "⚠ Not saved" if reference.unsaved else "⚠ Unreadable", "error"
            footer.say(complaint, "error", lasting=True)
        elif reference.unsaved:
            text, tone = "Saving…", ""
        else:
            text, tone = "✓ Saved" if any(page.stored for page in reference.pages) else "", "good"
        if self._complaint and not complaint and footer.notice.text() == self._complaint:
            footer.clear()
        self._complaint = complaint
        self.saved.setText(text)
        set_tone(self.saved, tone)


def ask_whose_stays(shell: Shell, page: VideoPage, then: Callable[[bool | None], object]) -> None:
    """Ask whose version of a video the file is to have.

    `then` is given True for ours, False for theirs, and None if the person does not say.
    """
    question = (
        f"Someone else changed {page.name} while you did. Which version is to stay? "
        "The other is kept in a file beside the reference."
    )
    rows = [
        [("Mine", "text"), ("what is on screen", "muted")],
        [("Theirs", "text"), ("what is in the file", "muted")],
    ]
    RowChooser(shell, question, rows, 0).ask(lambda row: then(row == 0), lambda: then(None))


def ask_to_vouch(parent: QWidget, left: str, key: str, agreed: Callable[[], object]) -> None:
    """Ask whether to mark an unfinished video as checked. `key` goes to the next finding."""
    question = (
        f"This video still has {left}. Models would be scored against it as it is.\n\n"
        f"To finish it first, cancel and press {key}."
    )
    _ask(parent, question, "Mark as checked", agreed)


def ask_to_close(
    shell: Shell, failure: Refusal | None, journalled: bool, agreed: Callable[[], object]
) -> None:
    """Ask whether to close with changes that the file lacks."""
    cause = str(failure or "Someone else has changed the same video.")
    fate = (
        "They are kept on this computer, and come back when you next edit this file."
        if journalled
        else "They could not be kept anywhere else either, and will be lost."
    )
    _ask(shell, f"Your latest changes are not in the file. {cause}\n\n{fate}", "Close", agreed)


def _ask(parent: QWidget, question: str, yes: str, agreed: Callable[[], object]) -> None:
    """Ask a question that Enter declines, so that a key pressed by habit agrees to nothing."""
    form = Question(parent, question, yes)
    cancel = form.part(QPushButton, "cancel")
    form.ok.setDefault(False)
    cancel.setDefault(True)
    cancel.setFocus()
    open_dialog(form, agreed)
