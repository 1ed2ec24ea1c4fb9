"""Handing over to a dialog, or to the system's file manager."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid


def open_dialog(
    dialog: QDialog,
    accepted: Callable[[], object] | None = None,
    rejected: Callable[[], object] | None = None,
) -> None:
    """Open a dialog over its parent, and call back when it ends. The dialog is then deleted.

    The keys go to it and come back, even with no window manager.
    """

    def finish(result: int) -> None:
        dialog.deleteLater()
        if parent := dialog.parentWidget():
            parent.activateWindow()
            if then := accepted if result == QDialog.DialogCode.Accepted else rejected:
                call_back(parent, then)

    dialog.finished.connect(finish)
    dialog.open()
    dialog.activateWindow()


def call_back(owner: QWidget, then: Callable[[], object]) -> None:
    """Call `then` unless the owner's window has closed. A `Shell` or a `Form` shows any refusal."""
    if isValid(owner) and (window := owner.window()).isVisible():
        window.attempt(then)  # type: ignore[attr-defined]


def show_folder(folder: Path) -> None:
    """Open a folder in the system's file manager."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder.absolute()))
