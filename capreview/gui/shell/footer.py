"""The bottom line: the keys that matter now, and notices, which never take the focus."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from capreview.gui.widgets.parts import ShortLabel, column, label, set_tone, tip

NOTICE_MS = 8000
MOST_WARNINGS = 5


class Footer(QFrame):
    """It shows the hints, or in their place a notice."""

    def __init__(self) -> None:
        super().__init__()
        self.hints = ShortLabel("muted")
        self.notice = label(wrap=True)
        self.notice.setAccessibleName("Notice")
        self.notice.hide()
        layout = column(self.hints, self.notice, spacing=0)
        layout.setContentsMargins(16, 0, 16, 7)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.clear)

    def show_hints(self, *hints: tuple[str, str]) -> None:
        self.hints.setText("     ".join(f"{key} {what}" for key, what in hints if key))

    def say(self, text: str, tone: str = "ask", lasting: bool = False) -> None:
        self.notice.setText(text)
        self.notice.setToolTip("")
        set_tone(self.notice, tone)
        self.hints.hide()
        self.notice.show()
        self._timer.stop()
        if not lasting:
            self._timer.start(NOTICE_MS)

    def tell(self, outcome: str, warnings: Sequence[str] = (), lasting: bool = False) -> None:
        """Say how something went. With warnings, the notice stays until the next one."""
        lines = [outcome, *(f"⚠ {text}" for text in warnings[:MOST_WARNINGS])]
        if rest := warnings[MOST_WARNINGS:]:
            lines.append(f"And {len(rest):,} more, shown when you point here.")
        self.say("\n".join(lines), "ask" if warnings else "good", lasting=lasting or bool(warnings))
        self.notice.setToolTip(tip("\n".join(rest)))

    def clear(self) -> None:
        self.notice.clear()
        self.notice.hide()
        self.hints.show()
