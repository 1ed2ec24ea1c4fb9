"""A dialog that holds a page to read."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from capreview.gui.widgets.dialogs import show_folder
from capreview.gui.widgets.parts import STRETCH, button, column, framed, row
from capreview.gui.widgets.theme import scaled


class PageDialog(QDialog):
    """A dialog with a page to read."""

    def __init__(self, parent: QWidget, title: str, html: str, folder: Path | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName(title)
        self.text.setHtml(html)
        close = button("Close", self.accept, "primary", focus=True)
        close.setDefault(True)
        reveal = (
            [button("Show the folder", lambda: show_folder(folder), focus=True)] if folder else []
        )
        layout = column(framed(column(self.text), "card", (16, 10)), row(*reveal, STRETCH, close))
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        width, page = min(scaled(820), parent.width() - 40), self.text.document().clone(self)
        page.setTextWidth(width - 80)
        height = round(page.size().height()) + scaled(130)
        self.resize(width, min(height, scaled(620), parent.height() - 60))
