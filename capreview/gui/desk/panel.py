"""The panel beside the picture: the text with its changes, the modes, and the way on."""

from functools import partial

from PySide6.QtCore import QLocale, QTimer, Signal
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit

from capreview.core.edits.alignment import Span
from capreview.core.model.caption import Pass
from capreview.core.model.modes import SEGMENTATION
from capreview.core.words import count, quoted
from capreview.gui.desk.cards import Card, Cards
from capreview.gui.desk.chips import ModeChips
from capreview.gui.desk.contents import CardContents
from capreview.gui.desk.editor import Editor
from capreview.gui.desk.wording import ask, figures, own_fix_offer
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import (
    ShortLabel,
    button,
    column,
    label,
    literal,
    row,
    set_tone,
    yielding,
)
from capreview.gui.widgets.theme import scaled
from capreview.review.editor_state import EditorState
from capreview.review.prompts import Prompt
from capreview.review.spelling import Spelling, words_in

MS_BEFORE_SPELLING = 450
"""The pause before spelling is checked, so that a half-typed word is not called wrong."""
PROMPTS = {
    Prompt.FIND: ("Find", "Type a word to replace"),
    Prompt.SKIP: ("Note for the lead", "Why skip it?"),
    Prompt.UNSURE: ("Note for the lead", "What are you unsure of? The lead will see this"),
}


class Panel(QFrame):
    """Shows an `EditorState`, and passes on what is typed."""

    shown = Signal()
    """Emitted when the panel has been drawn anew, or the focus has moved."""

    def __init__(self, shell: Shell, editor_state: EditorState) -> None:
        super().__init__()
        self._shell, self._editor_state, self._session = shell, editor_state, editor_state.session
        self._settings, run = editor_state.session.work.settings, shell.run
        self.cards, self.modes = Cards(), ModeChips(self._settings.modes)
        self.guidance, self.figures = label(role="guidance", wrap=True), ShortLabel("muted")
        self.guidance.setAccessibleDescription("Guidance")
        self.figures.setAccessibleDescription("The repair")
        self.field = QLineEdit()
        self.field.setAccessibleName("Find")
        self.field.setProperty("role", "guidance")
        self.field.hide()
        self.confirm = button("", partial(run, "confirm"), "primary")
        self._revert = button(
            "Revert", partial(run, "revert"), "quiet", "Revert to the model’s version"
        )
        unsure = button("Unsure", partial(run, "unsure"), "quiet", "Mark as unsure, with a note")
        skip = button("Skip", partial(run, "skip"), "quiet", "Skip, with a note for the lead")
        yielding(self.figures)
        foot = row(self.confirm, 8, self.figures, self._revert, unsure, skip, spacing=0)
        foot.setStretchFactor(self.figures, 1)
        layout = column(self.cards, self.guidance, self.field, self.modes, foot, spacing=6)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 10, 3, 8)
        self.setLayout(layout)
        self._stop: tuple[object, ...] = ()
        self._spelling: Spelling | None = None
        self._misspelt: dict[str, str] = {}
        self._pause = QTimer(self, singleShot=True, interval=MS_BEFORE_SPELLING)
        self._pause.timeout.connect(self._check_spelling)
        self.cards.made.connect(self._connect)
        self.cards.viewed.connect(self._show_foot)
        self.field.textEdited.connect(self._on_field)
        shell.listen_to(self.field)

    @property
    def editor(self) -> Editor:
        """The current card's editor."""
        return self.cards.current.editor

    @property
    def title(self) -> QLabel:
        """The current card's title."""
        return self.cards.current.title

    @property
    def editing(self) -> bool:
        return isinstance(self._shell.focusWidget(), Editor)

    @property
    def checking_spelling(self) -> bool:
        return self._pause.isActive()

    def refresh(self) -> None:
        """Show the state as it is now."""
        editor_state, session = self._editor_state, self._session
        contents = CardContents(editor_state, self._shell.keys, self._misspelt, self.editing)
        was = self.editor.text if self._stop else ""
        self.cards.show_contents(contents.cards(), contents.more())
        if self._stop != (stop := (session.task, session.draft.cursor)):
            self._stop, session.read_through = stop, False
            if not self.editor.hasFocus():
                self.cards.start_reading()
        elif self.editor.text != was and editor_state.caret is not None and self.editing:
            self.select((editor_state.caret, editor_state.caret))
        if editor_state.prompts.kind is None and not self.field.isHidden():
            self.field.hide()
        self._show_guidance()
        self._show_modes()
        self._show_foot()
        self.shown.emit()

    def select(self, span: Span) -> None:
        """Open the editor with this stretch selected."""
        self.editor.setFocus()
        self.editor.select(span)
        self.cards.reveal(self.cards.current, span)

    def open_field(self, text: str = "") -> None:
        """Ask for what the prompt wants."""
        assert self._editor_state.prompts.kind is not None
        name, placeholder = PROMPTS[self._editor_state.prompts.kind]
        self.field.setAccessibleName(name)
        self.field.setPlaceholderText(placeholder)
        self.field.setText(text)
        self.field.show()
        self.field.setFocus()

    def reveal_selection(self) -> None:
        """Scroll to the hit, the selected sentence or the fix that is being asked about."""
        editor_state, repair = self._editor_state, self._editor_state.repair
        if editor_state.prompts.hits:
            piece, span = editor_state.prompts.hits[0]
        elif editor_state.sentence:
            piece, span = editor_state.draft.cursor, editor_state.sentence
        elif repair and editor_state.choosing and editor_state.parts and editor_state.parts[0] >= 0:
            fix = repair.fixes[editor_state.parts[0]]
            piece, span = fix.piece, fix.span
        else:
            return
        if card := self.cards.card_of(piece):
            self.cards.reveal(card, span)

    def _connect(self, card: Card) -> None:
        self._shell.listen_to(card.editor)
        card.clicked.connect(partial(self._enter, card))
        card.editor.focus_changed.connect(partial(self._on_focus, card))
        card.editor.typed.connect(self._on_typed)
        card.editor.refused.connect(self._shell.footer.say)
        card.editor.retraced.connect(self._shell.run)
        card.editor.caret_moved.connect(self._on_caret)

    def _enter(self, card: Card) -> None:
        assert card.content is not None
        self._session.touch()
        if card.content.piece != self._session.draft.cursor:
            self._session.select(card.content.piece)

    def _on_focus(self, card: Card, has_it: bool) -> None:
        if has_it:
            self._enter(card)
            self._editor_state.leave()
            self._editor_state.put_caret(card.editor.selection()[1])
        QTimer.singleShot(0, self, self.refresh)

    def _on_typed(self, span: Span, words: str) -> None:
        self._editor_state.type(span, words)
        self._pause.start()

    def _on_caret(self, position: int) -> None:
        moved = position != self._editor_state.caret
        self._editor_state.put_caret(position)
        self.cards.reveal(self.cards.current, (position, position))
        if moved:
            self.refresh()

    def _on_field(self, text: str) -> None:
        if self._editor_state.prompts.kind is Prompt.FIND:
            self._editor_state.prompts.find(text, self._editor_state.position)
            self.refresh()
            self.reveal_selection()
        else:
            self._editor_state.prompts.type_note(text)

    def _check_spelling(self) -> None:
        repair, found = self._editor_state.repair, {}
        self._spelling = self._spelling or Spelling(QLocale.system().name()[:2])
        if not self._spelling.ready:
            self._pause.start()
        elif repair:
            beside = repair.before or (self._session.draft.originals[0].text)
            found = self._spelling.mistakes(beside, (fix.added for fix in repair.fixes))
        if not found.keys() <= self._misspelt.keys():
            self._misspelt |= found
            self.refresh()

    def _show_guidance(self) -> None:
        text, tone = self._guidance()
        self.guidance.setText(text)
        set_tone(self.guidance, tone)
        self.guidance.setMinimumHeight(scaled(24))

    def _guidance(self) -> tuple[str, str]:
        editor_state, keys = self._editor_state, self._shell.keys
        prompts = editor_state.prompts
        if prompts.kind is Prompt.FIND:
            if not self.field.text().strip():
                return "", ""
            if not prompts.hits:
                return "That is not in this pass.", "offer"
            return count(len(prompts.hits), "place"), ""
        if prompts.kind is Prompt.SKIP:
            what = "this window alone" if prompts.skips_one else "the rest of this caption"
            other = f" {keys.hint('next_sentence')} changes that." if prompts.can_skip_one else ""
            return f"{keys.hint('confirm')} skips {what}. Your repairs are kept.{other}", "offer"
        if editor_state.asked:
            return ask(editor_state, keys, self._settings.modes), "offer"
        if self.editing and (repeats := editor_state.repeats):
            change = f"{repeats.replacement.before} → {repeats.replacement.after[:60]}"
            again = f"{keys.hint('change_all', True)} changes them all."
            return f"{change}: {repeats.count:,} more in this pass. {again}", "offer"
        if wrong := self._misspelt_here():
            guess = (
                f" Did you mean {quoted(self._misspelt[wrong])}?" if self._misspelt[wrong] else ""
            )
            return f"Check the spelling of {quoted(wrong)}.{guess}", "ask"
        if not self.editing and (offers := editor_state.own_fixes):
            return own_fix_offer(offers, keys), "offer"
        if mode := editor_state.explained:
            return f"{mode.label}: {mode.definition}", ""
        notes = [doubt.note or doubt.about or "no note" for doubt in editor_state.draft.unsure]
        return (f"? For the lead: {'; '.join(notes)}"[:160], "ask") if notes else ("", "")

    def _misspelt_here(self) -> str:
        repair = self._editor_state.repair
        fixes = repair.fixes if repair and self._misspelt else ()
        added = (word for fix in fixes for word, _ in words_in(fix.added))
        return next((word for word in added if word in self._misspelt), "")

    def _show_modes(self) -> None:
        """Tick the modes of the fix that a digit would mark, and show any suggested modes."""
        editor_state = self._editor_state
        draft, repair = editor_state.draft, editor_state.repair
        parts = editor_state.marked_by_a_digit(self.editing)
        chosen = set(draft.modes_of(draft.current))
        if repair and parts:
            chosen = set.intersection(*({*repair.modes_of(part)} for part in parts))
        suggested = set(filter(None, editor_state.suggestions()))
        chosen |= {SEGMENTATION} if draft.segmentation else set()
        self.modes.show_modes(chosen, suggested, self._shell.keys, draft.which is Pass.WINDOWS)

    def _show_foot(self) -> None:
        session, editor_state = self._session, self._editor_state
        draft, repair = session.draft, editor_state.repair
        session.read_through = session.read_through or draft.current.seen or self.cards.read_through
        self.figures.setText(figures(repair, self._settings) if repair else "")
        self._revert.setVisible(repair is not None or bool(draft.current.modes))
        verb = "Save repair" if repair else "Nothing missing" if draft.current.is_gap else "Accept"
        if kind := editor_state.prompts.kind:
            verb = {Prompt.FIND: "Edit it", Prompt.SKIP: "Skip", Prompt.UNSURE: "Done"}[kind]
        elif not session.read_through:
            verb = "Read on ↓"
        elif draft.which is Pass.WINDOWS and draft.place == len(draft.stops) - 1:
            verb += ", end pass"
        self.confirm.setText(literal(f"{verb}   {self._shell.keys.hint('confirm')}"))
