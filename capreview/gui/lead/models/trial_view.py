"""A model's reply about one clip, shown as a caption on the clip's timeline."""

from __future__ import annotations

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame

from capreview.core.model.caption import Window
from capreview.gui.lead.models.controls import in_window_words
from capreview.gui.player.lanes import Block, Lane, warnings_of
from capreview.gui.player.player import Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.timeline import Timeline
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.parts import column, escaped, row
from capreview.gui.widgets.side_by_side import muted
from capreview.study.parts.captioning import CaptionTrial

LONGEST_REPLY = 2000


class TrialView(QFrame):
    """The picture, the caption's words, and its windows in time. A click on one plays it."""

    def __init__(self, engine: str) -> None:
        super().__init__()
        self.player = Player(self, engine)
        self.picture, self.text = Screen(self.player), DiffView()
        self.timeline = Timeline(self.player)
        self._windows: tuple[Window, ...] = ()
        self._model = ""
        self.timeline.picked.connect(self._play)
        self.player.opened.connect(self._show_lane)
        upper = row(self.picture, self.text)
        upper.setStretch(0, 2)
        upper.setStretch(1, 3)
        layout = column(upper, self.timeline, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_remark(self, words: str) -> None:
        """In place of a reply."""
        self.player.load(None)
        for part in (self.picture, self.timeline):
            part.hide()
        self.text.show_remark(in_window_words(words))

    def show_trial(self, trial: CaptionTrial, model: str) -> None:
        caption = trial.caption
        self._windows, self._model = caption.windows if caption else (), model
        if caption:
            parts = [escaped(caption.overview)] if caption.overview else []
            parts += [f"{muted(each.span)}&nbsp; {escaped(each.text)}" for each in self._windows]
        else:
            parts = [
                muted("No caption could be read from its reply:"),
                escaped(trial.raw[:LONGEST_REPLY]),
            ]
        self.text.show_html("".join(f'<p style="margin:0 0 5px">{part}</p>' for part in parts))
        self.picture.show()
        self.timeline.setVisible(bool(self._windows))
        self.player.load(trial.path)
        self._show_lane()

    def release(self) -> None:
        self.timeline.release()
        self.player.close()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.seek(self.player.time)

    def _show_lane(self) -> None:
        length = self.player.frames.duration if self.player.frames else None
        found = enumerate(zip(self._windows, warnings_of(self._windows, length), strict=True))
        blocks = tuple(Block(n, w.start, w.end, w.text, warning=odd) for n, (w, odd) in found)
        self.timeline.show_lanes([Lane(self._model, blocks)])

    def _play(self, _: int, block: int) -> None:
        window = self._windows[block]
        self.player.enter((min(window.start, window.end), max(window.start, window.end)))
