"""What an edit did: as HTML for a page, or as tracked changes for a `TrackedText`."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser

from capreview.core.edits.alignment import Span
from capreview.core.edits.diff import Fate, word_diff
from capreview.core.model.drafts.open_repair import OpenRepair
from capreview.core.model.drafts.piece import Piece
from capreview.gui.widgets.markup import Aside, Markup, Style, struck
from capreview.gui.widgets.parts import escaped
from capreview.gui.widgets.theme import hex_of

Badge = Callable[[int], tuple[str, int]]
"""From a fix's number to its badge's text, if it has one, and style."""


def tracked(piece: Piece, repair: OpenRepair | None, badge: Badge) -> Markup:
    """A piece's text, with what was removed set back in and a badge after each fix."""
    if repair is None:
        return Markup(piece.text)
    styles: list[tuple[Span, int]] = []
    asides: list[Aside] = []
    if piece.deleted:
        text, style = badge(0) if repair.fixes and not repair.results else ("", 0)
        asides += [Aside(len(piece.text), text, Style.BADGE | style)] if text else []
        return Markup(piece.text, (((0, len(piece.text)), Style.STRUCK),), tuple(asides))
    number, shown_to = -1, 0
    for change in repair.changes:
        number += change.is_fix
        if change.piece != piece.id:
            continue
        text, style = badge(number) if change.is_fix else ("", 0)
        start, end = max(shown_to, change.span[0]), max(shown_to, change.span[1])
        selected, shown_to = style & Style.SELECTED, end
        end = start + len(piece.text[start:end].rstrip())
        own = [Aside(end, text, Style.BADGE | style, number)] if text else []
        if change.removed.strip():
            words, *space = struck(start, change.removed, piece.text[start : start + 1], selected)
            own = [words, *space, *own] if start < end else [words, *own, *space]
        styles += [((start, end), Style.ADDED | selected)] if start < end else []
        asides += own
    return Markup(piece.text, tuple(styles), tuple(asides))


def marked(fate: Fate, text: str) -> str:
    """A run of text as HTML that shows whether it was removed, inserted or kept."""
    styles = {
        Fate.REMOVED: f'<s style="color:{hex_of("critical")}">{{}}</s>',
        Fate.INSERTED: f'<u style="background:{hex_of("good_soft")}">{{}}</u>',
        Fate.KEPT: "{}",
    }
    return styles[fate].format(escaped(text))


def diff_html(before: str, after: str, around: int | None = None) -> str:
    """Removed words are struck through and inserted ones underlined, as well as coloured.

    With `around`, only about that many characters are shown on each side of a change.
    """
    stretches = word_diff(before, after)
    parts = []
    for place, stretch in enumerate(stretches):
        text = stretch.text
        if around and stretch.fate is Fate.KEPT and len(text) > 3 * around and len(stretches) > 1:
            head = text[:around].rsplit(" ", 1)[0] if place else ""
            tail = text[-around:].split(" ", 1)[-1] if place + 1 < len(stretches) else ""
            text = f"{head} … {tail}"
        part = marked(stretch.fate, text)
        if stretch.fate is Fate.REMOVED:
            following = stretches[place + 1].text[0] if place + 1 < len(stretches) else ""
            part = f" {part} " if following.isalnum() else f" {part}"
        parts.append(part)
    return "".join(parts).strip()


class DiffView(QTextBrowser):
    """A page of HTML that keeps its scroll position."""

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
