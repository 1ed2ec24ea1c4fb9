"""Judging a caption against its checklist, a key an item."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QListWidget

from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption
from capreview.core.words import quoted
from capreview.gui.player.stage import Stage
from capreview.gui.preferences import Preferences
from capreview.gui.shell.retrying import WAITING, RetriedWrite
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.parts import (
    STRETCH,
    ShortLabel,
    button,
    column,
    escaped,
    framed,
    label,
    literal,
    row,
    set_tone,
)
from capreview.gui.widgets.tables import listing
from capreview.gui.widgets.theme import scaled
from capreview.scoring.capeval.answering import ChecklistSession
from capreview.scoring.capeval.items import Verdict
from capreview.study.study import Study

ANSWERS = {
    Verdict.YES: ("verdict_yes", "✓", "Says so"),
    Verdict.NO: ("verdict_no", "✕", "Contradicts it"),
    Verdict.NOT_MENTIONED: ("verdict_absent", "○", "Not mentioned"),
}


class ChecklistWindow(Shell):
    """A caption, its clip, and one question at a time."""

    def __init__(
        self, study: Study, judging: ChecklistSession, preferences: Preferences, engine: str | None
    ) -> None:
        super().__init__(preferences)
        self.stage = Stage(self, engine)
        self.player, self.picture = self.stage.player, self.stage.picture
        self.timeline = self.stage.timeline
        self.study, self.judging = study, judging
        self.setWindowTitle(f"{study.path.stem} · {judging.reviewer} · capreview")
        self.clip, self.progress = ShortLabel("title"), label(role="muted")
        self._first = self._row = 0
        self._write = RetriedWrite(self, lambda: judging.at)
        self._write.changed.connect(self._show_saved)
        self.text, self.items = DiffView(), listing("Items")
        self.text.setAccessibleName("Caption")
        self.items.setFixedHeight(scaled(96))
        self.items.clicked.connect(lambda index: self._move(index.row() - self._row))
        self.question = label(role="title", wrap=True)
        self.question.setMinimumHeight(scaled(44))
        self._buttons = {
            v: button("", partial(self.run, name)) for v, (name, *_) in ANSWERS.items()
        }
        self._shown: Caption | None = None
        layout = column(
            label("THE CAPTION. JUDGE FROM THIS ALONE", "heading"),
            framed(column(self.text), "side", (10, 8)),
            self.items,
            self.question,
            row(*self._buttons.values()),
        )
        layout.setStretch(1, 1)
        self.stage.set_side(framed(layout, "card", (14, 12)), 50)
        self.lay_out([self.clip, STRETCH, self.progress], self.stage)
        self.offer(
            {
                **{name: partial(self._give, verdict) for verdict, (name, *_) in ANSWERS.items()},
                "previous_window": lambda: self._move(-1),
                "next_window": lambda: self._move(1),
                "previous_caption": lambda: self._move_caption(-1),
                "next_caption": lambda: self._move_caption(1),
                "undo": self._undo,
                "export": self._export,
                "other_desk": lambda: self.wants_other_desk.emit(
                    study.path, judging.reviewer, False
                ),
            }
        )
        if not study.is_pack:
            self.offer({"lead": lambda: self.wants_lead.emit(study.path)})
        self.player.opened.connect(self._hide_what_a_picture_lacks)
        self.restyled.connect(self._show)
        self._show()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._write.stop()
        self.study.close()
        super().closeEvent(event)

    def _give(self, verdict: Verdict) -> None:
        if not self.judging.finished:
            self._write.attempt(partial(self.judging.give, verdict))

    def _show_saved(self) -> None:
        if self._write.waiting:
            self.footer.say(WAITING, lasting=True)
        elif self._write.failure:
            self.footer.say(f"Not saved. {self._write.failure}", "error", lasting=True)
        else:
            self.footer.clear()
        self._show()

    def _move(self, by: int) -> None:
        self.judging.move(by)
        self._show()

    def _move_caption(self, way: int) -> None:
        self.judging.move_caption(way)
        self._show()

    def _undo(self) -> None:
        if self._write.attempt(self.judging.undo) is False:
            raise BadValue("There is nothing to undo.")

    def _export(self) -> None:
        if not any(self.judging.given):
            raise BadValue("There is nothing to export yet: no item is judged.")
        _, told = self.study.exports.own_bundle(self.judging.reviewer)
        self.footer.say(told, "good", lasting=True)

    def _hide_what_a_picture_lacks(self) -> None:
        frames = self.player.frames
        self.stage.show_timeline(bool(frames and frames.duration))

    def _show(self) -> None:
        work, key = self.judging, self.keys.hint
        at = min(work.at, len(work.steps) - 1)
        caption, item = work.steps[at]
        if caption is not self._shown:
            self._enter(caption)
        self._row = at - self._first
        _mark(self.items, work, self._first, self._row)
        done = sum(verdict is not None for verdict in work.given)
        self.progress.setText(f"{done:,} of {len(work.steps):,} judged and saved")
        over = f"✓ Every item is judged. Press {key('export')} to export your bundle."
        self.question.setText(over if work.finished else item.question)
        set_tone(self.question, "good" if work.finished else "")
        for verdict, (name, _, words) in ANSWERS.items():
            self._buttons[verdict].setText(literal(f"{key(name)}   {words}"))
            self._buttons[verdict].setEnabled(not work.finished)
        self.footer.show_hints(
            (f"{key('previous_window')}/{key('next_window')}", "item"),
            (key("undo"), "undo"),
            (key("magnify"), "magnify"),
            (key("export"), "export"),
            (key("other_desk"), "rewrite captions"),
            (key("keys"), "all keys"),
        )

    def _enter(self, caption: Caption) -> None:
        work, self._shown = self.judging, caption
        own = [n for n, (each, _) in enumerate(work.steps) if each is caption]
        self._first, path = own[0], work.paths.get(caption.clip)
        self.items.clear()
        self.items.addItems([""] * len(own))
        self.clip.setText(caption.clip)
        self.text.show_html(escaped(caption.whole_text))
        self.text.verticalScrollBar().setValue(0)
        self.player.load(
            path, "" if path else f"The clip {quoted(caption.clip)} has no file linked."
        )
        self.player.enter(None)


def _mark(items: QListWidget, work: ChecklistSession, first: int, current: int) -> None:
    for place in range(items.count()):
        verdict, item = work.given[first + place], work.steps[first + place][1]
        items.item(place).setText(f"{ANSWERS[verdict][1] if verdict else '·'}   {item.question}")
    items.setCurrentRow(current)
    items.scrollToItem(items.item(current), QListWidget.ScrollHint.PositionAtCenter)
