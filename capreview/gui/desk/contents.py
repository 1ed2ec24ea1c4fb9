"""From the draft and where the reviewer is in it, to what each card shows."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from capreview.core.edits.alignment import Span
from capreview.core.model.caption import Pass, Window
from capreview.core.model.drafts.editing import SaveBlocker
from capreview.core.model.drafts.open_repair import TIMES, OpenRepair
from capreview.core.model.drafts.piece import Piece
from capreview.core.model.modes import Mode
from capreview.gui.desk.cards import MOST_CARDS, CardContent
from capreview.gui.desk.wording import mark_of, span_words, stop_title
from capreview.gui.widgets.changes import tracked
from capreview.gui.widgets.markup import Markup, Style
from capreview.review.editor_state import EditorState
from capreview.review.own_fixes import OwnFix, OwnSwap
from capreview.review.prompts import Prompt
from capreview.review.spelling import words_in

ROOMY = {Pass.OVERVIEW: 1600, Pass.WINDOWS: 900}
"""A pass of more characters than this is shown in slightly smaller letters."""
A_SCREENFUL = 3500
"""Repeats are marked only within this many characters of the caret."""


class CardContents:
    """The cards of the page that holds the current stop."""

    def __init__(
        self, editor_state: EditorState, misspelt: Mapping[str, str], offer: OwnFix | OwnSwap | None
    ) -> None:
        """`offer` is the reviewer's earlier fix, whose place is to be marked."""
        self._editor_state, self._draft = editor_state, editor_state.draft
        self._settings, self._misspelt = editor_state.session.work.settings, misspelt
        self._repeats = editor_state.repeats if editor_state.prompts.kind is None else None
        self._offered: tuple[Span, ...] = ()
        if offer:
            self._offered = (offer.span,) if isinstance(offer, OwnFix) else offer.places
        self.dims = False
        """Whether `cards` has dimmed a sentence."""
        self._first = self._draft.place // MOST_CARDS * MOST_CARDS

    def cards(self) -> list[CardContent]:
        draft, found = self._draft, []
        short = (
            len(draft.originals) <= MOST_CARDS and _length(draft.originals) <= ROOMY[draft.which]
        )
        number = sum([not stop.is_gap or not stop.open_gap for stop in draft.stops[: self._first]])
        for piece in draft.stops[self._first : self._first + MOST_CARDS]:
            number += not piece.open_gap
            here, repair = piece.id == draft.cursor, draft.repair_of(piece)
            about, tone = self._about(piece, repair)
            found.append(
                CardContent(
                    piece=piece.id,
                    title=stop_title(draft, piece, number),
                    about=about,
                    tone=tone,
                    markup=self._markup(piece, repair),
                    placeholder=self._placeholder(piece, repair),
                    is_current=here,
                    times=(piece.start, piece.end),
                    folded=piece.open_gap and not here,
                    pixels=15 if short else 14,
                    headed=draft.which is Pass.WINDOWS,
                )
            )
        return found

    def more(self) -> str:
        """What lies on other pages."""
        total, last = len(self._draft.stops), self._first + MOST_CARDS
        if total <= MOST_CARDS:
            return ""
        return f"These are {self._first + 1:,} to {min(last, total):,} of {total:,}."

    def _placeholder(self, piece: Piece, repair: OpenRepair | None) -> str:
        if piece.text or repair:
            return ""
        if not piece.is_gap:
            return "What does the footage show?"
        return "No window covers this stretch. If something matters here, click and describe it."

    def _about(self, piece: Piece, repair: OpenRepair | None) -> tuple[str, str]:
        draft = self._draft
        words, tone = [span_words(draft, piece), mark_of(draft, piece, self._settings)], ""
        if repair and repair.has_times:
            text, style = self._modes(repair, TIMES)
            if text:  # The kind takes the place of the word, to leave the frames their room.
                words[1] = f"{'▸' if style & Style.SELECTED else words[1][:1]} {text}"
            tone = "ask" if style else ""
        if draft.is_skipped(piece):
            words.append("⊘ skipped")
        return "   ".join(filter(None, words)), tone

    def _markup(self, piece: Piece, repair: OpenRepair | None) -> Markup:
        editor_state = self._editor_state
        if repair is None or (editor_state.shows_final and not piece.deleted):
            markup = Markup(piece.text)
        else:
            markup = tracked(piece, repair, partial(self._badge, repair))
        more = self._dimmed(piece)
        if editor_state.prompts.kind is Prompt.FIND:
            styles = [Style.SELECTED, *[Style.REPEAT] * len(editor_state.prompts.hits)]
            own = zip(editor_state.prompts.hits, styles, strict=False)
            more += [(hit.span, style) for hit, style in own if hit.piece == piece.id]
        elif editor_state.sentence and piece.id == self._draft.cursor:
            more.append((editor_state.sentence, Style.SELECTED))
        elif self._repeats and not self._offered:
            near = (editor_state.caret or 0) if piece.id == self._draft.cursor else 0
            places = self._repeats.places(piece)
            more += [(span, Style.REPEAT) for span in places if abs(span[0] - near) < A_SCREENFUL]
        if piece.id == self._draft.cursor:
            more += [(span, Style.REPEAT) for span in self._offered]
        for (start, end), style in markup.styles if self._misspelt else ():
            added = words_in(piece.text[start:end]) if style & Style.ADDED else ()
            wrong = (span for word, span in added if word in self._misspelt)
            more += [((start + first, start + last), Style.MISSPELT) for first, last in wrong]
        return replace(markup, styles=(*markup.styles, *more)) if more else markup

    def _dimmed(self, piece: Piece) -> list[tuple[Span, int]]:
        spans = self._editor_state.own_sentences.spans_in(self._draft, piece)
        if piece.id == self._draft.cursor:
            spans = [s for s in spans if not any(a < s[1] and s[0] < b for a, b in self._offered)]
        self.dims = self.dims or bool(spans)
        return [(span, Style.MUTED) for span in spans]

    def _badge(self, repair: OpenRepair, part: int) -> tuple[str, int]:
        """The words on a fix's badge, which opens its menu, and the badge's style."""
        text, style = self._modes(repair, part)
        if not text:
            text, style = "What kind?", style | Style.ASKING
        doubts = self._draft.unsure
        if doubts and any(doubt.about == repair.fixes[part].wording for doubt in doubts):
            text += " · unsure"
        return f"{text} ▾", style

    def _modes(self, repair: OpenRepair, part: int) -> tuple[str, int]:
        """A part's modes; or while Enter has stopped for one, the mode that it would take."""
        editor_state, modes = self._editor_state, self._settings.modes
        here = any(piece.id == self._draft.cursor for piece in repair.pieces)
        style = (
            Style.SELECTED if here and editor_state.narrowed and part in editor_state.parts else 0
        )
        text = _named(repair.modes_of(part), modes)
        if not text and here and (editor_state.asked is SaveBlocker.MODE or style):
            text = (_named([repair.suggestion(part) or ""], modes) or "What kind") + "?"
            style |= Style.ASKING
        return text, style


def _named(chosen: Sequence[str], modes: Sequence[Mode]) -> str:
    return ", ".join(mode.label for mode in modes if mode.id in chosen)


def _length(windows: tuple[Window, ...]) -> int:
    return sum(len(window.text) for window in windows)
