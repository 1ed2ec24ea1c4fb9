"""One model's caption in words, beside the picture."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidgetItem

from capreview.gui.player.lanes import Block
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.parts import (
    ShortLabel,
    button,
    column,
    escaped,
    label,
    listing,
    row,
    set_tone,
)
from capreview.gui.widgets.theme import scaled
from capreview.model.caption import Caption
from capreview.words import count


class CaptionPanel(QFrame):
    picked = Signal(int)

    def __init__(self, run: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.model, self.verdict = ShortLabel("title"), label()
        self.overview = DiffView()
        self.overview.setAccessibleName("Overview")
        self.windows = listing("Windows")
        self.windows.setWordWrap(True)
        self.windows.setProperty("role", "wrapped")
        self.windows.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.windows.clicked.connect(lambda index: self.picked.emit(index.row()))
        self.review = button("Review these captions", lambda: run("review_these"), "primary")
        heading = row(self.model, self.verdict)
        heading.setStretch(0, 1)
        layout = column(
            heading,
            self.overview,
            label("WINDOWS", "heading"),
            self.windows,
            self.review,
            spacing=6,
        )
        layout.setStretchFactor(self.windows, 1)
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)

    def show_caption(
        self, caption: Caption | None, blocks: Sequence[Block], hints: Sequence[str]
    ) -> None:
        """`hints` are about the overview."""
        self.model.setText((caption.model or "unnamed model") if caption else "No captions")
        odd = sum(bool(block.warning) or block.tone == "gap" for block in blocks) + len(hints)
        self.verdict.setText(f"⚠ {count(odd, 'flag')}" if odd else "✓ no flags" if blocks else "")
        set_tone(self.verdict, "ask" if odd else "good")
        self.overview.setFixedHeight(scaled(84 if caption and caption.overview else 36))
        if caption is None:
            self.overview.show_remark(
                "Drop a caption file on this window to see it against the clip."
            )
        elif caption.overview:
            self.overview.show_html(
                escaped("\n".join([*(f"⚠ {hint}" for hint in hints), caption.overview]))
            )
        else:
            self.overview.show_remark("No overview.")
        self.review.setEnabled(caption is not None)
        self.windows.clear()
        for block in blocks:
            self.windows.addItem(QListWidgetItem(block.description))
