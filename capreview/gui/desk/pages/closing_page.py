"""What the panel shows when nothing is left to do."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame

from capreview.core.words import count
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.dialogs import show_folder
from capreview.gui.widgets.parts import (
    button,
    column,
    escaped,
    label,
    literal,
    row,
    set_tone,
    yielding,
)
from capreview.review.queue import ReviewQueue
from capreview.review.tally import Line, tally


class ClosingPage(QFrame):
    """A tally of the work, and the way to send it on."""

    def __init__(self, run: Callable[[str], None]) -> None:
        super().__init__()
        heading = label("✓ All done", "brand")
        set_tone(heading, "good")
        self.summary, self._where = label(wrap=True), label(role="muted", wrap=True)
        self._where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._where.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        yielding(self._where)
        self._export = button("", lambda: run("lead" if self._rulings else "export"), "primary")
        self._reveal = button("Show the file’s folder", lambda: show_folder(self._bundle.parent))
        self._reveal.hide()
        self._bundle = Path()
        self._rulings = False
        self.tally, self._tally_text = DiffView(), ""
        self.tally.setAccessibleName("Your tally")
        self._copy = button("", self._copy_tally)
        again = button("Look back through the queue", lambda: run("queue"))
        layout = column(
            heading,
            self.summary,
            self.tally,
            self._export,
            self._where,
            self._reveal,
            row(self._copy, again),
        )
        layout.setContentsMargins(32, 24, 32, 20)
        self.setLayout(layout)

    def for_rulings(self) -> None:
        self._rulings = True
        self._copy.hide()

    def show_work(self, work: ReviewQueue, keys: KeyMap) -> None:
        if self._rulings:
            self.summary.setText(f"You have settled {count(len(work.tasks), 'difference')}.")
            self._export.setText(literal(f"Back to the study    {keys.hint('lead')}"))
            return
        self.summary.setText("Hand in your work, and send the lead the file that this makes.")
        self._show_tally(work)
        self._export.setText(
            literal(f"Hand in: make the file for my lead    {keys.hint('export')}")
        )

    def _show_tally(self, work: ReviewQueue) -> None:
        done, apart = tally(work)
        self._copy.setText("Copy the tally")
        parts = {f"Done by {work.reviewer}": done, "Not counted above": apart}
        self._tally_text = "\n\n".join(
            "\n".join([title, *map("\t".join, lines)]) for title, lines in parts.items()
        )
        self.tally.show_html("".join(_table(title, lines) for title, lines in parts.items()))

    def _copy_tally(self) -> None:
        QApplication.clipboard().setText(self._tally_text)
        self._copy.setText("✓ Copied")

    def show_bundle(self, path: Path) -> None:
        self._bundle = path
        self._where.setText(path.name)
        self._reveal.show()


def _table(title: str, lines: list[Line]) -> str:
    rows = "".join(f'<tr><td>{what}</td><td align="right">{n}</td></tr>' for what, n in lines)
    heading = f'<tr><th align="left" colspan="2"><br>{escaped(title)}</th></tr>'
    return f'<table width="100%" cellpadding="3">{heading}{rows}</table>'
