"""The bottom line: the keys that matter now, and notices, which never take the focus."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from capreview.gui.widgets.parts import column, escaped, label, set_tone, tip, yielding
from capreview.gui.widgets.theme import hex_of

NOTICE_MS = 8000
MOST_WARNINGS = 5
BETWEEN_HINTS = "\u00a0" * 5


class Footer(QFrame):
    """It shows the hints, or in their place a notice."""

    def __init__(self, action_of: Callable[[str], str], run: Callable[[str], None]) -> None:
        """`action_of` gives the action of a hint's key, if it has one. A click runs that."""
        super().__init__()
        self._action_of = action_of
        self.reword: Callable[[str], str] = str
        """What is done to each notice before it is shown."""
        self._hints: tuple[tuple[str, str], ...] = ()
        self.hints = label(role="muted")
        self.hints.setTextFormat(Qt.TextFormat.RichText)
        self.hints.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.hints.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hints.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.hints.linkActivated.connect(run)
        yielding(self.hints)
        self.notice = label(wrap=True)
        self.notice.setAccessibleDescription("Notice")
        self.notice.hide()
        layout = column(self.hints, self.notice, spacing=0)
        layout.setContentsMargins(16, 0, 16, 7)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.clear)

    def show_hints(self, *hints: tuple[str, str]) -> None:
        """Show each key with what it does. Where room is short, the last but one give way."""
        if hints != self._hints:
            self._hints = hints
            self.restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def restyle(self) -> None:
        """Write the hints again, for the width, the theme and the size of text."""
        shown, width = (
            [hint for hint in self._hints if hint[0]],
            self.hints.fontMetrics().horizontalAdvance,
        )
        room = self.width() - 36 if self.isVisible() else float("inf")
        while len(shown) > 1 and width(BETWEEN_HINTS.join(map(" ".join, shown))) > room:
            del shown[-2]
        self.hints.setText(BETWEEN_HINTS.join(self._link(*hint) for hint in shown))

    def showEvent(self, event: QShowEvent) -> None:
        self.restyle()

    def _link(self, key: str, what: str) -> str:
        words = f'<span style="color:{hex_of("text")}">{escaped(key)}</span> {escaped(what)}'
        if action := self._action_of(key):
            style = f"color:{hex_of('muted')};text-decoration:none"
            return f'<a href="{action}" style="{style}">{words}</a>'
        return words

    def say(self, text: str, tone: str = "ask", lasting: bool = False) -> None:
        self.notice.setText(self.reword(text))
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
        self.notice.setToolTip(tip("\n".join(map(self.reword, rest))))

    def clear(self) -> None:
        self.notice.clear()
        self.notice.hide()
        self.hints.show()
