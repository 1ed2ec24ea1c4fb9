"""The panel beside the picture: the text, what changed, what was wrong, and the way on."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QPushButton

from capreview.gui.desk.editor import Editor
from capreview.gui.desk.wording import ask, span_words, stop_title
from capreview.gui.shell.keys import KeyMap
from capreview.gui.widgets.changes import DiffView, Meter, diff_html
from capreview.gui.widgets.parts import (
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
    yielding,
)
from capreview.gui.widgets.theme import scaled
from capreview.model.caption import Pass
from capreview.model.draft import Draft
from capreview.model.editing import Lack, next_stop
from capreview.model.modes import SEGMENTATION, Mode
from capreview.model.repairs import repair_of
from capreview.model.settings import Settings


class Panel(QFrame):
    mode_clicked = Signal(int)

    def __init__(self, settings: Settings, run: Callable[[str], None]) -> None:
        super().__init__()
        self._settings = settings
        self.title, self.span = label(role="title"), ShortLabel("muted")
        self.editor, self.diff, self.meter = Editor(), DiffView(), Meter()
        self.guidance = label(role="small", wrap=True)
        self.guidance.setAccessibleDescription("Guidance")
        self.modes = [self._mode_button(place, mode) for place, mode in enumerate(settings.modes)]
        grid = QGridLayout()
        grid.setSpacing(6)
        for place, each in enumerate(self.modes):
            grid.addWidget(each, *divmod(place, 2))
        self.note = QLineEdit(placeholderText="Why skip it? Enter skips, Esc cancels")
        self.note.setAccessibleName("Note for the lead")
        self.note.hide()
        self.confirm = button("", lambda: run("confirm"), "primary")
        self._revert = button("Revert", lambda: run("revert"), name="Revert to the model’s version")
        self._skip = button("Skip", lambda: run("skip"), name="Skip, with a note for the lead")
        yielding(self.confirm)
        heading, buttons = (
            row(self.title, self.span, spacing=12),
            row(self.confirm, self._revert, self._skip),
        )
        heading.setStretch(1, 1)
        buttons.setStretch(0, 1)
        work = column(
            heading,
            self.editor,
            label("CHANGES", "heading"),
            self.diff,
            self.meter,
            label("WHAT WAS WRONG", "heading"),
            grid,
            spacing=5,
        )
        work.setStretchFactor(self.editor, 5)
        work.setStretchFactor(self.diff, 4)
        layout = column(scrolling(framed(work)), self.guidance, self.note, buttons, spacing=5)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)
        self.meter.setVisible(not settings.hide_severity)

    def show_draft(
        self, draft: Draft, keys: KeyMap, lack: Lack | None, explain: Mode | None
    ) -> None:
        piece = draft.current
        rewrite = draft.rewrite_of(piece)
        self.title.setText(stop_title(draft))
        self.span.setText(span_words(draft))
        self.editor.setMinimumHeight(scaled(56))
        self.diff.setMinimumHeight(scaled(32))
        self.guidance.setMinimumHeight(scaled(30))
        self.editor.show_text(piece.text)
        self.editor.setPlaceholderText(
            "No window covers this stretch. If something matters here, "
            f"press {keys.hint('edit')} and describe it."
            if piece.is_gap
            else "What does the footage show?"
        )
        if rewrite:
            self.diff.show_html(diff_html(rewrite.before, rewrite.after))
        else:
            self.diff.show_remark(
                f"None. If anything is wrong, press {keys.hint('edit')} and rewrite it."
            )
        limits = self._settings.thresholds
        self.meter.show_measure(repair_of(rewrite, limits).measure if rewrite else None, limits)
        self._show_modes(draft, keys, asking=lack is Lack.MODE)
        last = max((n for n, each in enumerate(self.modes, 1) if each.isEnabled()), default=1)
        words = f"{explain.label}: {explain.definition} {explain.example}" if explain else ""
        self.guidance.setText(ask(lack, draft, keys, last) if lack else words)
        set_tone(self.guidance, "ask" if lack else "")
        self._revert.setEnabled(rewrite is not None or bool(piece.modes))
        verb = "Save repair" if rewrite else "Nothing missing" if piece.is_gap else "Accept"
        onward = "" if draft.which is Pass.OVERVIEW or next_stop(draft) else ", end pass"
        text = verb + onward if self.note.isHidden() else "Skip this caption"
        self.confirm.setText(literal(f"{text}    {keys.hint('confirm')}"))

    def _mode_button(self, place: int, mode: Mode) -> QPushButton:
        made = button("", lambda: self.mode_clicked.emit(place), "mode", mode.label)
        made.setCheckable(True)
        made.setToolTip(tip(f"{mode.definition}\n{mode.example}".strip()))
        made.setAccessibleDescription(mode.definition)
        yielding(made)
        return made

    def _show_modes(self, draft: Draft, keys: KeyMap, asking: bool) -> None:
        chosen = {*draft.modes_of(draft.current), *([SEGMENTATION] if draft.segmentation else [])}
        for place, (mode, each) in enumerate(zip(self._settings.modes, self.modes, strict=True)):
            tick = "  ✓" if mode.id in chosen else ""
            each.setText(literal(f"{keys.hint(f'mode_{place + 1}')}   {mode.label}{tick}"))
            each.setChecked(mode.id in chosen)
            each.setEnabled(mode.id != SEGMENTATION or draft.which is Pass.WINDOWS)
            set_tone(each, "ask" if asking and each.isEnabled() else "")
