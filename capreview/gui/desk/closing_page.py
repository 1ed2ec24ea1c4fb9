"""What the panel shows when nothing is left to do."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from capreview.core.words import count
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.dialogs import show_folder
from capreview.gui.widgets.parts import STRETCH, button, column, label, literal, set_tone, yielding
from capreview.review.queue import ReviewQueue, State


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
        self._reveal = button("Show the bundle’s folder", lambda: show_folder(self._bundle.parent))
        self._reveal.hide()
        self._bundle = Path()
        self._rulings = False
        again = button("Look back through the queue", lambda: run("queue"))
        layout = column(
            STRETCH,
            heading,
            self.summary,
            10,
            self._export,
            self._where,
            self._reveal,
            again,
            STRETCH,
        )
        layout.setContentsMargins(32, 10, 32, 12)
        self.setLayout(layout)

    def for_rulings(self) -> None:
        self._rulings = True

    def show_work(self, work: ReviewQueue, keys: KeyMap) -> None:
        states = Counter(map(work.state, work.tasks))
        if self._rulings:
            self.summary.setText(f"Every dispute is settled: {count(len(work.tasks), 'ruling')}.")
            self._export.setText(literal(f"Back to the study    {keys.hint('lead')}"))
            return
        carried = states[State.CARRIED]
        rest = f" Carried over from identical ones: {carried:,}." if carried else ""
        self.summary.setText(
            f"Of {count(len(work.tasks), 'pass', 'passes')}, you accepted "
            f"{states[State.ACCEPTED]:,}, repaired {states[State.REPAIRED]:,} and skipped "
            f"{states[State.SKIPPED]:,}.{rest} Export your bundle and send it to the lead."
        )
        self._export.setText(literal(f"Export my bundle    {keys.hint('export')}"))

    def show_bundle(self, path: Path) -> None:
        self._bundle = path
        self._where.setText(path.name)
        self._reveal.show()
