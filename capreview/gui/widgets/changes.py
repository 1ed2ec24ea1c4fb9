"""What an edit did: the word diff, and how much of the wording it kept."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QTextBrowser, QWidget

from capreview.edits.diff import Fate, word_diff
from capreview.edits.measure import Measure, RepairType, Severity, Thresholds
from capreview.gui.widgets.parts import STRETCH, column, escaped, label, row, set_tone
from capreview.gui.widgets.theme import MARKS, colour, hex_of


def diff_html(before: str, after: str) -> str:
    """Removed words are struck through and inserted ones underlined, as well as coloured."""
    styles = {
        Fate.REMOVED: f'<s style="color:{hex_of("critical")}">{{}}</s>',
        Fate.INSERTED: f'<u style="background:{hex_of("good_soft")}">{{}}</u>',
        Fate.KEPT: "{}",
    }
    stretches = word_diff(before, after)
    parts = []
    for place, stretch in enumerate(stretches):
        part = styles[stretch.fate].format(escaped(stretch.text))
        if stretch.fate is Fate.REMOVED:
            following = stretches[place + 1].text[0] if place + 1 < len(stretches) else ""
            part = f" {part} " if following.isalnum() else f" {part}"
        parts.append(part)
    return "".join(parts).strip()


class DiffView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Changes")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.document().setDocumentMargin(0)
        self._html = ""

    def show_html(self, html: str) -> None:
        if html != self._html:
            self._html, place = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(place)

    def show_remark(self, text: str) -> None:
        self.show_html(f'<span style="color:{hex_of("muted")}">{escaped(text)}</span>')


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.share, self.threshold, self.role = 1.0, 0.0, "line"
        self.setFixedHeight(14)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for role, share in (("line", 1.0), (self.role, self.share)):
                painter.setBrush(colour(role))
                painter.drawRoundedRect(QRectF(0, 4, self.width() * share, 6), 3, 3)
            painter.fillRect(
                QRectF(round(self.width() * self.threshold), 0, 2, 14), colour("muted")
            )


class Meter(QFrame):
    """Retention against the critical threshold, with the severity and the repair type."""

    def __init__(self) -> None:
        super().__init__()
        self._bar = _Bar()
        self.kept, self.severity, self.repair = label(), label(role="pill"), label(role="pill")
        for name, part in (("Severity", self.severity), ("Repair type", self.repair)):
            part.setAccessibleDescription(name)
        self.setLayout(
            column(self._bar, row(self.kept, STRETCH, self.severity, self.repair), spacing=2)
        )

    def show_measure(self, figures: Measure | None, limits: Thresholds) -> None:
        weight = figures.severity if figures else Severity.NONE
        share = figures.retention if figures else 1.0
        self._bar.share, self._bar.threshold = share, limits.critical
        self._bar.role = "line" if weight is Severity.NONE else weight.value
        self._bar.update()
        # Rounded down, so that a critical edit never shows the threshold's own figure.
        self.kept.setText(f"{int(share * 100 + 1e-9)}% of the wording kept")
        self.severity.setText("no edit" if weight is Severity.NONE else f"{MARKS[weight]} {weight}")
        set_tone(self.severity, weight.value)
        self.repair.setVisible(figures is not None)
        if figures:
            self.repair.setText(
                "same words" if figures.repair is RepairType.NONE else figures.repair
            )
