"""One model's caption in words: its overview, over its windows."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QSizePolicy

from capreview.core.edits.alignment import Span
from capreview.core.model.caption import Caption
from capreview.core.words import count
from capreview.gui.player.lanes import Block
from capreview.gui.spot_check.flags import flagged_blocks
from capreview.gui.widgets.markup import Aside, Markup, Style, one_under_another
from capreview.gui.widgets.parts import ShortLabel, column, label, row, set_tone, tip, yielding
from capreview.gui.widgets.theme import look
from capreview.gui.widgets.tracked_text import TrackedText, sentences_of

MOST_WINDOWS = 200
"""A column holds this many at a time: those round the playhead."""
WINDOWS_SHARE = 0.45
"""The height that the windows keep, where they and the overview do not both fit."""


class SentencePlace(NamedTuple):
    """Where a sentence is in a caption."""

    block: int | None
    """The id of its window's block, or None in the overview."""
    span: Span


class ModelText(Struct, frozen=True):
    """What a column shows."""

    caption: Caption
    blocks: Sequence[Block]
    hints: Sequence[str]
    """About the overview."""
    lone: Mapping[str, Sequence[Span]] = {}
    """By text, the words that no other model uses."""
    noted: frozenset[str] = frozenset()
    """The sentences that have a note."""

    def text_of(self, block: int | None) -> str:
        return self.caption.overview or "" if block is None else self.blocks[block].text

    def sentences(self) -> list[SentencePlace]:
        """Every sentence, in the order in which they are read."""
        parts = [None, *(block.id for block in self.blocks if block.tone != "gap")]
        return [SentencePlace(p, span) for p in parts for span in sentences_of(self.text_of(p))]


class _Pane(TrackedText):
    clicked = Signal(int)
    menu_wanted = Signal(int, QPoint)
    resized = Signal()

    def __init__(self) -> None:
        super().__init__("Caption")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.parts: list[tuple[int | None, int, int]] = []
        """For each text, its block, and where its heading and its words start."""

    @property
    def needs(self) -> int:
        """The height at which nothing would scroll."""
        return round(self.document().size().height()) + 2

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.clicked.emit(self.position_of(self.cursorForPosition(event.position().toPoint())))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.textCursor().hasSelection():
            super().contextMenuEvent(event)
        else:
            position = self.position_of(self.cursorForPosition(event.pos()))
            self.menu_wanted.emit(position, event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class ModelColumn(QFrame):
    """The overview and the windows scroll apart, so the window at the playhead stays in view."""

    clicked = Signal(object, object)
    """The id of a block or None, and a `SentencePlace` or None."""
    menu_wanted = Signal(object, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.model, self.flags = ShortLabel("title"), label()
        set_tone(self.flags, "ask")
        self.overview, self.windows = _Pane(), _Pane()
        self._rule = QFrame()
        self._rule.setProperty("role", "rule")
        yielding(self.model)
        heading = row(self.model, self.flags)
        heading.setStretch(0, 1)
        heading.setContentsMargins(0, 0, 6, 0)
        self._box = column(heading, self.overview, self._rule, self.windows, spacing=5)
        self._box.setContentsMargins(9, 7, 3, 6)
        self.setLayout(self._box)
        self._text: ModelText | None = None
        self._marked: int | None = None
        self._chosen: SentencePlace | None = None
        self._shown: tuple[object, ...] = ()
        for pane in (self.overview, self.windows):
            pane.clicked.connect(partial(self._on_clicked, pane))
            pane.menu_wanted.connect(partial(self._on_menu, pane))
            pane.document().documentLayout().documentSizeChanged.connect(self._share_height)
        self.windows.resized.connect(self._reveal_window)

    def show_text(
        self, text: ModelText, marked: int | None, chosen: SentencePlace | None, pixels: int
    ) -> None:
        """Show a caption, with the `marked` block and the `chosen` sentence brought into view."""
        if self._shown == (shown := (text, marked, chosen, pixels, look())):
            return
        newly_chosen = chosen if chosen != self._chosen else None
        self._shown, self._text, self._marked, self._chosen = shown, text, marked, chosen
        name = text.caption.model or "unnamed model"
        self.model.setText(name)
        self.model.setToolTip(tip(name))
        self.setAccessibleName(name)
        self.overview.setAccessibleName(f"Overview by {name}")
        self.windows.setAccessibleName(f"Windows by {name}")
        odd = len(flagged_blocks(text.blocks)) + len(text.hints)
        self.flags.setText(f"⚠ {count(odd, 'flag')}" if odd else "")
        self.overview.setHidden(bool(text.blocks) and not (text.caption.overview or text.hints))
        self.windows.setHidden(not text.blocks)
        self._rule.setHidden(self.overview.isHidden() or self.windows.isHidden())
        self._show_overview(text, pixels)
        self._show_windows(text, pixels)
        self._share_height()
        self._reveal_window()
        if newly_chosen:
            self._reveal_sentence(newly_chosen)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _show_overview(self, text: ModelText, pixels: int) -> None:
        sections = [(f"⚠ {hint}", Markup("")) for hint in text.hints]
        sections += [("", self._markup(text, None))] if text.caption.overview else []
        markup, starts = one_under_another(sections)
        self.overview.parts = [(None, starts[-1], starts[-1])] if text.caption.overview else []
        self._fill(self.overview, markup, pixels)

    def _show_windows(self, text: ModelText, pixels: int) -> None:
        held = self.windows.parts[0][0] if self.windows.parts else 0
        near = self._marked if self._marked is not None else held or 0
        first = near // MOST_WINDOWS * MOST_WINDOWS if near < len(text.blocks) else 0
        blocks = text.blocks[first : first + MOST_WINDOWS]
        sections = [(b.description.partition("\n")[0], self._markup(text, b.id)) for b in blocks]
        if others := len(text.blocks) - len(blocks):
            sections.append((f"And {others:,} more, on the timeline.", Markup("")))
        markup, starts = one_under_another(sections)
        self.windows.parts = [
            (block.id, start, start + len(heading) + bool(block.text))
            for block, start, (heading, _) in zip(blocks, starts, sections, strict=False)
        ]
        self._fill(self.windows, markup, pixels)

    def _fill(self, pane: _Pane, markup: Markup, pixels: int) -> None:
        """A change of marks alone leaves the text where the reader has it."""
        is_changed = markup != pane.markup
        is_same, scrolled = markup.text == pane.text, pane.verticalScrollBar().value()
        pane.show_for_reading(markup, pixels)
        if is_same and is_changed:
            # Laying out again has moved Qt's unseen caret, to which it would scroll when shown.
            pane.moveCursor(QTextCursor.MoveOperation.Start)
        if is_same:
            pane.verticalScrollBar().setValue(scrolled)

    def _markup(self, text: ModelText, block: int | None) -> Markup:
        words = text.text_of(block)
        if block is not None and text.blocks[block].tone == "gap":
            style = Style.SELECTED if block == self._marked else Style.MUTED
            return Markup(words, (((0, len(words)), style),))
        styles = [(span, Style.LONE) for span in text.lone.get(words, ())]
        if block is not None and block == self._marked:
            styles.append(((0, len(words)), Style.SELECTED))
        if self._chosen and self._chosen.block == block:
            styles.append((self._chosen.span, Style.QUOTED))
        noted = (
            [s for s in sentences_of(words) if words[slice(*s)] in text.noted] if text.noted else []
        )
        badges = (Aside(end, "note", Style.BADGE | Style.ASKING) for _, end in noted)
        return Markup(words, tuple(styles), tuple(badges))

    def _share_height(self) -> None:
        over, under = self.overview.needs, self.windows.needs
        room = max(2, self.height() - self.model.sizeHint().height() - 31)
        over = min(over, room - min(under, round(room * WINDOWS_SHARE)))
        self._box.setStretch(1, max(1, over))
        self._box.setStretch(3, max(1, room - over))

    def _reveal_window(self) -> None:
        """A marked window that is not wholly in view goes to the top."""
        pane, bar = self.windows, self.windows.verticalScrollBar()
        for block, heading, start in pane.parts:
            if self._text and block == self._marked and (heading or bar.value()):
                top = pane.place_of(heading).top()
                bottom = pane.place_of(start + len(self._text.text_of(block))).bottom()
                if top < 0 or bottom >= pane.viewport().height():
                    bar.setValue(bar.value() + top)

    def _reveal_sentence(self, place: SentencePlace) -> None:
        pane = self.overview if place.block is None else self.windows
        for block, _, start in pane.parts:
            if block == place.block:
                pane.scroll_to(start + place.span[0], start + place.span[1])

    def _under(self, pane: _Pane, position: int) -> tuple[int | None, SentencePlace | None]:
        reached = [part for part in pane.parts if part[1] <= position]
        if not reached or self._text is None:
            return None, None
        block, _, start = reached[-1]
        if block is not None and self._text.blocks[block].tone == "gap":
            return block, None
        begun = [s for s in sentences_of(self._text.text_of(block)) if start + s[0] <= position]
        return block, SentencePlace(block, begun[-1]) if begun else None

    def _on_clicked(self, pane: _Pane, position: int) -> None:
        self.clicked.emit(*self._under(pane, position))

    def _on_menu(self, pane: _Pane, position: int, point: QPoint) -> None:
        if sentence := self._under(pane, position)[1]:
            self.menu_wanted.emit(sentence, point)
