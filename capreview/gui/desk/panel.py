"""The panel beside the picture: the text with its changes, the modes, and the way on."""

from collections.abc import Container
from functools import partial

from PySide6.QtCore import QLocale, QPoint, QTimer, Signal
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QWidget

from capreview.core.edits.alignment import Span
from capreview.core.model.caption import Pass
from capreview.core.model.modes import SEGMENTATION
from capreview.core.model.tasks import Task
from capreview.gui.desk.cards import SCROLL_BAR, Card, Cards
from capreview.gui.desk.chips import ModeChips
from capreview.gui.desk.contents import CardContents
from capreview.gui.desk.editor import Editor
from capreview.gui.desk.foot import Foot
from capreview.gui.desk.guidance import RESPELL, Guidance, GuidanceLine, first_tip, guidance_for
from capreview.gui.desk.wording import job
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import button, column, label, row
from capreview.gui.widgets.theme import look
from capreview.review.editor_state import EditorState
from capreview.review.own_fixes import OwnFix, OwnSwap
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
    wants_fix_menu = Signal(int, QPoint)
    wants_text_menu = Signal(object, QPoint)
    wants_window_menu = Signal(QPoint)
    wants_notes_menu = Signal(QPoint)

    def __init__(self, shell: Shell, editor_state: EditorState) -> None:
        super().__init__()
        self._shell, self._editor_state, self._session = shell, editor_state, editor_state.session
        self.with_tips: Container[Task] = ()
        """The passes that carry tips for a newcomer."""
        self.cards, self.modes = Cards(), ModeChips(self._session.work.settings.modes)
        self.job, self.guidance = label(role="job", wrap=True), GuidanceLine(self._take_offer)
        self.field = QLineEdit()
        self.field.setAccessibleName("Find")
        self.field.hide()
        about = "Cut sentence: the one that you have clicked in"
        cut = button("Cut sentence", partial(shell.run, "cut_sentence"), "tool", about)
        about = "Window: retime, split, merge, add or delete"
        self._window = button("Window ▾", self._ask_for_window_menu, "tool", about)
        self.tools = [cut, self._window]
        self.foot = Foot(shell, editor_state, self._on_unsure)
        top = row(self.job, *self.tools, spacing=4)
        top.setStretch(0, 1)
        below = column(self.guidance, self.field, self.modes, self.foot.line, spacing=5)
        for part in (top, below):
            part.setContentsMargins(0, 0, SCROLL_BAR, 0)
        layout = column(top, self.cards, below, spacing=5)
        layout.setStretch(1, 1)
        layout.setContentsMargins(10, 6, 0, 8)
        self.setLayout(layout)
        self._lined_for: tuple[object, ...] = ()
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
        # Earlier fixes are not looked for on a typed key.
        offer = None if session.typed and self.editing else editor_state.own_offer
        contents = CardContents(editor_state, self._misspelt, offer)
        was = self.editor.text if self._stop else ""
        self.cards.show_contents(contents.cards(), contents.more())
        if not session.typed:
            self.job.setText(
                job(session.task.which, session.work.state(session.task), contents.dims)
            )
            self._window.setVisible(session.task.which is Pass.WINDOWS)
        if self._lined_for != (lined_for := (session.task, look())):
            self._lined_for = lined_for
            self.cards.choose_lines()
        if self._stop != (stop := (session.task, session.draft.cursor)):
            self._stop, session.read_through = stop, False
            if not self.editor.hasFocus():
                self.cards.start_reading()
        elif self.editor.text != was and editor_state.caret is not None and self.editing:
            self.select((editor_state.caret, editor_state.caret))
        if editor_state.prompts.kind is None and not self.field.isHidden():
            self.field.hide()
        self._show_guidance(offer)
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
        card.editor.badge_clicked.connect(partial(self._on_badge, card))
        card.editor.wants_menu.connect(self.wants_text_menu)

    def _on_badge(self, card: Card, fix: int, point: QPoint) -> None:
        self._enter(card)
        self.wants_fix_menu.emit(fix, point)

    def _ask_for_window_menu(self) -> None:
        self.wants_window_menu.emit(_under(self._window))

    def _on_unsure(self) -> None:
        if self._editor_state.draft.unsure:
            self.wants_notes_menu.emit(_under(self.foot.unsure))
        else:
            self._shell.run("unsure")

    def _take_offer(self, action: str) -> None:
        if action != RESPELL:
            self._shell.run(action)
            return
        for wrong, guess in self._misspelt_here().items():
            self._editor_state.respell(wrong, guess)
            return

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

    def _show_guidance(self, offer: OwnFix | OwnSwap | None) -> None:
        state, keys, editing = self._editor_state, self._shell.keys, self.editing
        misspelt = self._misspelt_here()
        guidance = guidance_for(state, keys, editing=editing, offer=offer, misspelt=misspelt)
        if guidance is None:
            guidance = first_tip(state) if self._session.task in self.with_tips else Guidance()
        key = keys.hint(guidance.action, self._shell.typing) if guidance.offer else ""
        self.guidance.show_guidance(guidance, key)

    def _misspelt_here(self) -> dict[str, str]:
        """The doubtful words of the current repair, each with a guess or with nothing."""
        repair = self._editor_state.repair
        fixes = repair.fixes if repair and self._misspelt else ()
        added = (word for fix in fixes for word, _ in words_in(fix.added))
        return {word: self._misspelt[word] for word in added if word in self._misspelt}

    def _show_modes(self) -> None:
        """Tick the modes of the fix that a digit would mark, and show any suggested modes."""
        editor_state = self._editor_state
        draft, repair = editor_state.draft, editor_state.repair
        parts = editor_state.marked_by_a_digit(self.editing)
        chosen = set(draft.modes_of(draft.current))
        if repair and parts:
            chosen = set.intersection(*({*repair.modes_of(part)} for part in parts))
        suggested = set(filter(None, editor_state.suggestions(parts)))
        chosen |= {SEGMENTATION} if draft.segmentation else set()
        self.modes.show_modes(chosen, suggested, self._shell.keys, draft.which is Pass.WINDOWS)

    def _show_foot(self) -> None:
        session = self._session
        seen = session.draft.current.seen
        session.read_through = session.read_through or seen or self.cards.read_through
        self.foot.refresh()


def _under(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(QPoint(0, widget.height()))
