"""The start page of someone who only reviews: their packs, and how far each has got."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from capreview.core.words import count, time_left
from capreview.gui.widgets.parts import (
    STRETCH,
    ShortLabel,
    button,
    column,
    framed,
    label,
    row,
    scrolling,
    set_tone,
)
from capreview.review.packs import PackProgress


class PackList(QFrame):
    """A card a pack, the latest first."""

    def __init__(self, packs: Sequence[PackProgress], open_study: Callable[[Path], None]) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        cards = [self._card(pack, partial(open_study, pack.study)) for pack in packs]
        self.setLayout(column(scrolling(framed(column(*cards, STRETCH, spacing=10)))))

    def _card(self, pack: PackProgress, open_it: Callable[[], None]) -> QFrame:
        name, finished = ShortLabel("title"), pack.done == pack.total
        name.setText(pack.study.stem)
        bar = QProgressBar(textVisible=False, maximum=max(1, pack.total), value=pack.done)
        bar.setAccessibleName("Captions done")
        words = f"{pack.reviewer} · {pack.done:,} of {count(pack.total, 'caption')}"
        if finished:
            words += " · ✓ all done"
        elif pack.hours_left:
            words += f" · {time_left(pack.hours_left)}"
        about = label(words, "muted", wrap=True)
        set_tone(about, "good" if finished else "")
        verb = "Open" if finished else "Carry on" if pack.done else "Start"
        self.buttons.append(button(verb, open_it, "" if self.buttons else "primary", focus=True))
        line = row(column(name, bar, about), self.buttons[-1], spacing=20)
        line.setStretch(0, 1)
        return framed(line, "card", (16, 14))
