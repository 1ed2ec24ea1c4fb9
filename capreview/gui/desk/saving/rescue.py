"""The last resort, when the study cannot be written."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from capreview.core.disk.folders import data_folder
from capreview.core.disk.whole import write_text
from capreview.core.errors import Refusal
from capreview.review.queue import ReviewQueue


def rescue(work: ReviewQueue) -> Path | None:
    """Put the unsaved words in a text file, on any disk that takes it."""
    from PySide6.QtCore import QDir

    if words := _words(work):
        name = f"capreview-unsaved-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.txt"
        for folder in (data_folder(), Path(QDir.tempPath())):
            with suppress(Refusal):
                write_text(folder / name, words)
                return folder / name
    return None


def ask_to_close_unsaved(
    parent: QWidget, work: ReviewQueue, failure: str, copy: Path | None, close: Callable[[], None]
) -> None:
    """Ask whether to close with words that are not in the study, and call `close` if so."""
    from PySide6.QtWidgets import QMessageBox

    from capreview.gui.widgets.dialogs import open_dialog

    def answered() -> None:
        if box.clickedButton() is leave:
            QApplication.clipboard().setText(_words(work))
            close()

    box = QMessageBox(parent)
    box.setWindowTitle("Not saved")
    box.setTextFormat(Qt.TextFormat.PlainText)
    where = f"\n\nA copy of your words is in {copy}." if copy else ""
    box.setText(f"Your latest changes are not in the study.\n\n{failure}{where}")
    stay = box.addButton("Stay open", QMessageBox.ButtonRole.RejectRole)
    leave = box.addButton("Copy my words and close", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(stay)
    open_dialog(box, answered, answered)


def _words(work: ReviewQueue) -> str:
    return "".join(
        f"{task.caption.clip}, {task.which.value}: {text}\n" for task, text in work.unsaved_words()
    )
