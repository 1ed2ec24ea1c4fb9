"""The lead's first page: how far the study has come, and what needs attention."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QListWidgetItem

from capreview.core.words import count, listed
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.widgets.parts import column, framed, label, row, set_tone
from capreview.gui.widgets.tables import TableView, listing
from capreview.study.parts.status import AttentionItem, StudySummary
from capreview.study.status import tables as status_tables

MOST_CONCERNS = 500


class ReviewPage(LeadPage):
    """How far each reviewer and model has come, and what needs attention."""

    wants_caption = Signal(str)
    wants_evidence = Signal(object)
    """The attention entry about a reviewer whose captions are to be shown."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._concerns: list[AttentionItem] = []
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
        # On some desktops one click gives both signals.
        opening = QTimer(self, singleShot=True, interval=0)
        opening.timeout.connect(self._open)
        self.attention.itemActivated.connect(lambda: opening.start())
        self.attention.itemClicked.connect(lambda: opening.start())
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
        lower.setStretch(0, 3)
        lower.setStretch(1, 1)
        layout = column(tiles, lower, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._nobody.hide()
        self._basis.hide()

    def state(self, seen: StudySummary) -> StepState:
        reviews = seen.status.reviews
        return StepState(
            count(reviews, "review") if reviews else "not begun", seen.decision.decided
        )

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
            status_tables.reviewer_headings(status), status_tables.reviewer_rows(status)
        )
        self.reviewers.setVisible(bool(status.reviewers))
        self._basis.setVisible(bool(status.reviewers))
        self._nobody.setVisible(not status.reviewers)
        self.models.show_rows(
            status_tables.model_headings(status), status_tables.model_rows(status, seen.decision)
        )
        self._show_attention(seen)

    def _show_attention(self, seen: StudySummary) -> None:
        self.attention.clear()
        if missing := seen.missing_clips:
            self.attention.addItem(
                f"⚠ No file is linked for {count(len(missing), 'clip')}: {listed(missing, most=3)}."
            )
        self._concerns = seen.attention[:MOST_CONCERNS]
        for place, concern in enumerate(self._concerns):
            more = f"\nSee the {count(len(concern.captions), 'caption')} ›" * bool(concern.captions)
            item = QListWidgetItem(f"⚠ {concern.text}{more}")
            item.setData(Qt.ItemDataRole.UserRole, place)
            self.attention.addItem(item)
        if rest := seen.attention[MOST_CONCERNS:]:
            self.attention.addItem(f"And {len(rest):,} more.")
        if not self.attention.count():
            self.attention.addItem("✓ Nothing.")

    def _open(self) -> None:
        item = self.attention.currentItem()
        if item is None or (place := item.data(Qt.ItemDataRole.UserRole)) is None:
            return
        concern = self._concerns[place]
        if concern.captions:
            self.wants_evidence.emit(concern)
        elif concern.caption:
            self.wants_caption.emit(concern.caption)
