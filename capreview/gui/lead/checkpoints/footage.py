"""Clips at the footage, with the baseline's caption beside the checkpoint's, and their fixes."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame

from capreview.core.model.modes import Mode
from capreview.gui.lead.checkpoints.work import SeenClip
from capreview.gui.shell.window import Shell
from capreview.gui.spot_check.viewer import CaptionViewer
from capreview.gui.widgets.changes import DiffView, diff_html
from capreview.gui.widgets.parts import ShortLabel, button, column, escaped, framed, row
from capreview.gui.widgets.side_by_side import muted, review_html
from capreview.review.spot_check import Page

CONTEXT = 40
"""The characters shown on each side of a fix."""


class ClipsSideBySide(QFrame):
    """The spot check's viewer, with what reviewers changed in each caption beneath it."""

    def __init__(self, shell: Shell, back: Callable[[], None]) -> None:
        super().__init__()
        self.viewer = CaptionViewer(shell, shell.preferences.player)
        self.why, self.fixes = ShortLabel("muted"), (DiffView(), DiffView())
        self._clips: Sequence[SeenClip] = ()
        self._models: Sequence[str] = ()
        self._modes: Sequence[Mode] = ()
        leave = button("‹ Checkpoints", back, "tool", "Back to the checkpoints (Esc)")
        cards = (framed(column(each), "card", (14, 10)) for each in self.fixes)
        layout = column(row(leave, *self.viewer.bar, self.why), self.viewer, row(*cards), spacing=4)
        layout.setStretch(1, 7)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        self.viewer.turned.connect(self._show_fixes)
        shell.restyled.connect(self._show_fixes)

    def show_clips(
        self, clips: Sequence[SeenClip], place: int, models: Sequence[str], modes: Sequence[Mode]
    ) -> None:
        """`models` are the baseline and the checkpoint."""
        self._clips, self._models, self._modes = clips, models, modes
        pages = [Page(c.clip, c.path, tuple(caption for caption, _ in c.sides)) for c in clips]
        self.viewer.show_pages(pages, place)

    def _show_fixes(self) -> None:
        if not self._clips:
            return
        seen = self._clips[self.viewer.number]
        self.why.setText(f"{seen.why}: {seen.figure}{'' if seen.known_fix else ' repaired'}")
        if seen.time is not None and self.viewer.player.time == 0:
            self.viewer.player.seek(seen.time)
        for view, model in zip(self.fixes, self._models, strict=True):
            view.show_html(
                f"<b>What reviewers changed in {escaped(model)}</b>{self._of(seen, model)}"
            )

    def _of(self, seen: SeenClip, model: str) -> str:
        found = next((side for side in seen.sides if side[0].model == model), None)
        if found is None:
            return f"<p>{muted('It gave no caption of this clip.')}</p>"
        caption, reviews = found
        fixes = "".join(
            review_html(caption.originals(which), review, self._modes, CONTEXT)
            for which, review in reviews.items()
        )
        if len(reviews) == len(caption.passes):
            return fixes or f"<p>{muted('Nothing: it was accepted as it is.')}</p>"
        if seen.known_fix and model == self._models[-1]:
            earlier = muted("It is not reviewed. The same error was mended before:")
            return f"{fixes}<p>{earlier}<br>{diff_html(*seen.known_fix, CONTEXT)}</p>"
        return fixes or f"<p>{muted('It is not reviewed.')}</p>"
