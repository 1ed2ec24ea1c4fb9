"""Saving what a spot check has found: its notes as a page, or the view as a picture."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFileDialog

from capreview.core.disk.names import safe_name, unused_path
from capreview.core.errors import BadValue
from capreview.core.words import count
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.waiting import query
from capreview.gui.shell.window import Shell
from capreview.gui.spot_check.drawing import write_picture
from capreview.gui.widgets.dialogs import open_dialog
from capreview.review.spot_check import SpotCheck
from capreview.review.spotting.notes import Notebook
from capreview.review.spotting.notes_page import save_page
from capreview.study.exports.outputs import check_replaceable
from capreview.study.worker import tell_progress


def save_notes(
    window: Shell, check: SpotCheck, notebook: Notebook, then: Callable[[], None]
) -> None:
    """Ask where, and write the notes on all of the check's clips."""
    noted = [(page, notes) for page in check.pages if (notes := notebook.on(page))]
    if not noted:
        raise BadValue("There are no notes yet. Click a sentence, or pause, and add one.")
    viewed = check.target.resolve()

    def write(target: Path) -> None:
        def tell(warnings: list[str]) -> None:
            number = count(sum(len(notes) for _, notes in noted), "note")
            window.footer.tell(f"Saved {number} in {target}.", warnings)
            then()

        job = on_thread(save_page, target, viewed.name, noted, tell_progress)
        query(window, job, tell, title="Saving the notes")

    _ask_where(window, check, "Save the notes", f"{safe_name(viewed.stem)} notes", ".html", write)


def save_picture(window: Shell, check: SpotCheck, name: str, picture: QPixmap) -> None:
    """Ask where, and write the picture."""

    def write(target: Path) -> None:
        write_picture(picture, target)
        window.footer.tell(f"Saved the picture in {target}.")

    _ask_where(window, check, "Save the picture", f"{safe_name(name)} captions", ".png", write)


def _ask_where(
    window: Shell,
    check: SpotCheck,
    title: str,
    stem: str,
    ending: str,
    write: Callable[[Path], None],
) -> None:
    def named() -> None:
        target = Path(dialog.selectedFiles()[0])
        clips = (page.path for page in check.pages if page.path)
        check_replaceable(target, ending, [check.target, *check.files, *clips])
        write(target)

    beside = check.target.resolve().parent
    folder = beside if os.access(beside, os.W_OK) else Path.home()
    dialog = QFileDialog(window, title, str(folder), f"{ending[1:].upper()} (*{ending})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(ending[1:])
    dialog.selectFile(unused_path(folder, stem, ending).name)
    open_dialog(dialog, named)
