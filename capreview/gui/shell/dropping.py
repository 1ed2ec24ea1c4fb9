"""Files dragged on to a window."""

from pathlib import Path

from PySide6.QtGui import QDropEvent


def dropped_files(event: QDropEvent) -> list[Path]:
    """The local files of a drop."""
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def accept_files(event: QDropEvent) -> None:
    """Accept a drag if it holds local files."""
    if dropped_files(event):
        event.acceptProposedAction()
