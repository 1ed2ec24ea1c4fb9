"""The side of the editor: every item in a list, the selected one's fields, and the findings."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from capreview.core.model.clock import clock
from capreview.core.words import count
from capreview.gui.reference.form import ItemForm
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import (
    STRETCH,
    ShortLabel,
    button,
    column,
    framed,
    label,
    literal,
    row,
    scrolling,
    set_tone,
    tip,
)
from capreview.gui.widgets.theme import colour, scaled
from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
from capreview.scoring.omnicap.references.editing.findings import FindingLevel
from capreview.scoring.omnicap.references.editing.items import EditedEntity, ItemTrack
from capreview.scoring.omnicap.references.editing.outline import OutlineRow
from capreview.scoring.omnicap.references.values import ENTITY_TYPES, EVENT_TYPES

ADDABLE = ("shot", "subshot", *EVENT_TYPES, *ENTITY_TYPES)
FINDINGS_IN_VIEW = 3
_COLOURS = {ItemTrack.SHOT: "text", ItemTrack.EVENT: "minor", ItemTrack.ENTITY: "good"}
_MARKS = {
    FindingLevel.ERROR: ("✕", "critical"),
    FindingLevel.WARNING: ("⚠", "moderate"),
    FindingLevel.TO_FILL_IN: ("○", "muted"),
}
Cell = tuple[str, str]
"""A text, and its colour in the theme."""


class LineList(QTreeWidget):
    """Rows of a line each, which leave the keys where they are."""

    picked = Signal(int)

    def __init__(self, name: str, widths: Sequence[int]) -> None:
        """`widths` are those of all columns but the last."""
        super().__init__(columnCount=len(widths) + 1)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self._widths = widths
        self._shown: list[tuple[object, ...]] = []
        self.setProperty("role", "lines")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.clicked.connect(lambda index: self.picked.emit(index.row()))

    def show_rows(self, rows: Sequence[Sequence[Cell]], chosen: int | None) -> None:
        """Only the rows that differ are touched, so the list stays where it is scrolled to."""
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(self.topLevelItemCount() - 1)
        shown = [(*cells, colour("text").name()) for cells in rows]
        for number, cells in enumerate(rows):
            line = self.topLevelItem(number) or QTreeWidgetItem(self)
            if self._shown[number : number + 1] != shown[number : number + 1]:
                for place, (text, tone) in enumerate(cells):
                    line.setText(place, text[:300])
                    line.setToolTip(place, tip(text[:1000]))
                    line.setForeground(place, colour(tone))
        self._shown = list(shown)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, scaled(width))
        self.setCurrentIndex(self.model().index(-1 if chosen is None else chosen, 0))


class ReferencePanel(QFrame):
    """It shows a `ReferenceEditor`."""

    def __init__(self, shell: Shell, editor: ReferenceEditor, form: ItemForm) -> None:
        super().__init__()
        self._shell, self._editor = shell, editor
        self.setProperty("role", "card")
        self.adders = {
            kind: button("", partial(shell.run, f"add_{kind}"), "adder", f"Add: {kind}")
            for kind in ADDABLE
        }
        self.outline = LineList("Items", (160, 134, 22))
        self.welcome = label(role="muted", wrap=True)
        self.welcome.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title, self.about = ShortLabel("title"), ShortLabel("small")
        self.form = form
        self._form_area = scrolling(self.form)
        self.form.installEventFilter(self)
        self.form.focus_moved.connect(self._reveal_field)
        self.tally = label(role="heading")
        self.findings = LineList("Findings", (150,))
        self._item = framed(
            column(row(self.title, self.about, STRETCH), self._form_area, spacing=4),
            "item",
            (10, 8),
        )
        timed, lasting = list(self.adders.values())[:-4], list(self.adders.values())[-4:]
        first = row(label("ADD", "heading"), 4, *timed, spacing=2)
        self._adding = row(first, row(*lasting, STRETCH, spacing=2), spacing=2)
        self._adding.setAlignment(first, Qt.AlignmentFlag.AlignLeft)
        adders = framed(self._adding)
        adders.setMinimumWidth(1)
        layout = column(
            adders, self.outline, self.welcome, self._item, self.tally, self.findings, spacing=6
        )
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        layout.setContentsMargins(12, 8, 12, 8)
        self.setLayout(layout)

    def show_items(self, rows: Sequence[OutlineRow]) -> None:
        """Show all but the form."""
        editor, key = self._editor, self._shell.keys.hint
        for kind, each in self.adders.items():
            each.setText(
                literal(f"{key(f'add_{kind}')} {kind.replace('sfx', 'sound').capitalize()}")
            )
        self._fit_adders()
        faulty = {each.spot for each in editor.remarks if each.is_fault}
        chosen = next((n for n, each in enumerate(rows) if each.spot == editor.spot), None)
        self.outline.show_rows([_cells(each, each.spot in faulty) for each in rows], chosen)
        self.welcome.setText(
            f"Nothing is described yet.\n\nPress {key('cut_into_shots')} for a shot at each cut, "
            f"or {key('add_shot')} for one shot.\nThen describe each subshot, and type [ to name "
            "who or what is in it."
        )
        self.welcome.setVisible(not rows)
        for part in (self.outline, self._item):
            part.setVisible(bool(rows))
        if chosen is not None and (item := editor.item):
            self.title.setText(rows[chosen].title)
            self.about.setText(item.kind if isinstance(item, EditedEntity) else "")
        self._show_findings()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit_form()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_form()
        self._fit_adders()

    def _fit_adders(self) -> None:
        """On two lines, if one is too short."""
        wanted = sum(each.sizeHint().width() + 2 for each in self.adders.values()) + scaled(60)
        ways = QBoxLayout.Direction
        self._adding.setDirection(ways.LeftToRight if wanted < self.width() else ways.TopToBottom)

    def _fit_form(self) -> None:
        self._form_area.setFixedHeight(min(self.form.sizeHint().height(), self.height() // 2))

    def _reveal_field(self) -> None:
        if field := self.form.current:
            self._form_area.ensureWidgetVisible(field, 0, scaled(20))

    def _show_findings(self) -> None:
        remarks, finding = self._editor.remarks, self._editor.finding
        found = Counter(each.severity for each in remarks)
        counts = {
            FindingLevel.ERROR: count(found[FindingLevel.ERROR], "error"),
            FindingLevel.WARNING: count(found[FindingLevel.WARNING], "warning"),
            FindingLevel.TO_FILL_IN: f"{found[FindingLevel.TO_FILL_IN]:,} to fill in",
        }
        tally = ", ".join(words for severity, words in counts.items() if found[severity])
        lead = f"{tally.upper()}   ·   {self._shell.keys.hint('next_finding')} goes to the next"
        self.tally.setText(lead if remarks else "✓ THE RULES FIND NOTHING")
        tone = (
            "error" if found[FindingLevel.ERROR] else "ask" if found[FindingLevel.WARNING] else ""
        )
        set_tone(self.tally, tone if remarks else "good")
        lines = []
        for each in remarks:
            mark, shade = _MARKS[each.severity]
            lines.append([(f"{mark} {each.where}", shade), (f"{each.cause} {each.advice}", "text")])
        self.findings.show_rows(lines, remarks.index(finding) if finding in remarks else None)
        # Always as tall, so that a field does not move while it is typed in.
        self.findings.setFixedHeight(FINDINGS_IN_VIEW * (self.fontMetrics().height() + 7))


def _cells(line: OutlineRow, faulty: bool) -> list[Cell]:
    track = line.spot.track
    title = (
        ("    " + line.title, "muted")
        if track is ItemTrack.SUBSHOT
        else (line.title, _COLOURS[track])
    )
    times = " – ".join(map(clock, line.times)) if line.times else ""
    return [title, (times, "muted"), ("⚠" if faulty else "", "moderate"), (line.text, "text")]
