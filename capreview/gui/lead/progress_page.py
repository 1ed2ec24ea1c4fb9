"""The lead's first page: how far the study has come, and what needs attention."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QListWidgetItem

from capreview.gui.widgets.parts import column, framed, label, listing, row, set_tone
from capreview.gui.widgets.tables import TableView
from capreview.study.status import tables as status_tables
from capreview.study.status.summary import StudySummary
from capreview.words import count, listed

MOST_CONCERNS = 500


class ProgressPage(QFrame):
    """How far each reviewer and model has come, and what needs attention."""

    wants_caption = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[tuple[QLabel, QLabel]] = [
            (label(role="brand"), label(role="muted")) for _ in range(4)
        ]
        tiles = row(
            *(framed(column(*t, spacing=0), "card", (16, 10)) for t in self.tiles), spacing=10
        )
        self.reviewers, self.models = TableView("Reviewers"), TableView("Models")
        self._nobody = label("Nobody yet. Assign the work, or review it yourself.", "muted")
        self._nobody.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._basis = label(status_tables.BASIS, "small", wrap=True)
        self.attention = listing("Needs attention", focus=True)
        self.attention.setWordWrap(True)
        self.attention.setProperty("role", "wrapped")
        self.attention.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.attention.itemActivated.connect(self._open)
        self.attention.itemClicked.connect(self._open)
        cards = [
            framed(column(label(title, "heading"), *parts, spacing=2), "card", (14, 10))
            for title, *parts in (
                ("REVIEWERS", self.reviewers, self._nobody, self._basis),
                ("MODELS", self.models),
                ("NEEDS ATTENTION", self.attention),
            )
        ]
        self._nobody.setSizePolicy(self.reviewers.sizePolicy())
        tables = column(*cards[:2], spacing=10)
        lower = row(tables, cards[2], spacing=10)
        lower.setStretch(0, 5)
        lower.setStretch(1, 2)
        layout = column(tiles, lower, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_summary(self, seen: StudySummary) -> None:
        status = seen.status
        reviewed = sum(model.reviewed for model in status.models.values())
        figures = [
            (f"{status.clips:,}", f"clips, {count(len(status.models), 'model')}"),
            (f"{reviewed:,} of {status.captions - status.practice:,}", "captions reviewed"),
            (f"{status.reviews:,}", f"reviews by {count(len(status.reviewers), 'reviewer')}"),
            (f"{seen.to_settle:,}", "to adjudicate"),
        ]
        for tile, texts in zip(self.tiles, figures, strict=True):
            for part, text in zip(tile, texts, strict=True):
                part.setText(text)
        set_tone(self.tiles[3][0], "ask" if seen.to_settle else "")
        self.reviewers.show_rows(
            status_tables.REVIEWER_HEADINGS, status_tables.reviewer_rows(status)
        )
        self.reviewers.setVisible(bool(status.reviewers))
        self._basis.setVisible(bool(status.reviewers))
        self._nobody.setVisible(not status.reviewers)
        self.models.show_rows(
            status_tables.model_headings(status), status_tables.model_rows(status)
        )
        self._show_attention(seen)

    def _show_attention(self, seen: StudySummary) -> None:
        self.attention.clear()
        if missing := seen.missing_clips:
            self.attention.addItem(
                f"⚠ No file is linked for {count(len(missing), 'clip')}: {listed(missing, most=3)}."
            )
        for concern in seen.attention[:MOST_CONCERNS]:
            item = QListWidgetItem(f"⚠ {concern.text}")
            item.setData(Qt.ItemDataRole.UserRole, concern.caption)
            self.attention.addItem(item)
        if rest := seen.attention[MOST_CONCERNS:]:
            self.attention.addItem(f"And {len(rest):,} more.")
        if not self.attention.count():
            self.attention.addItem("✓ Nothing.")

    def _open(self, item: QListWidgetItem) -> None:
        if caption := item.data(Qt.ItemDataRole.UserRole):
            self.wants_caption.emit(caption)
