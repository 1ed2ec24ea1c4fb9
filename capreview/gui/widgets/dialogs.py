"""Handing over to a dialog, or to the system's file manager."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog


def converse(dialog: QDialog) -> bool:
    """Run a dialog. The keys go to it and come back, even with no window manager."""
    dialog.setModal(True)
    dialog.show()
    dialog.activateWindow()
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    if parent := dialog.parentWidget():
        parent.activateWindow()
    dialog.deleteLater()
    return accepted


def show_folder(folder: Path) -> None:
    """Open a folder in the system's file manager."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder.absolute()))
