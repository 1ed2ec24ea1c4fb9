"""A run of captions in a small window of its own, so that other work goes on beside it."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QProgressBar

from capreview.core.errors import Refusal, refusing_bad_paths
from capreview.core.words import count, shortened
from capreview.gui.shell.reader import tell_pages
from capreview.gui.widgets.parts import STRETCH, button, column, label, row, set_tone
from capreview.gui.widgets.theme import scaled
from capreview.servers.asking.pipeline import CancelToken
from capreview.servers.asking.tally import RunTally
from capreview.study.parts.captioning import caption_summary
from capreview.study.study import Study

if TYPE_CHECKING:
    from capreview.study.parts.captioning import CaptionPlan

POLL_MS, MOST_WARNINGS = 100, 4


class CaptionRunWindow(QDialog):
    """It starts the run, and closing it ends the run. What has arrived is always kept."""

    wants_study = Signal()

    def __init__(self, study: Path, plan: CaptionPlan) -> None:
        super().__init__()
        self.study, self._tally, self._brake = study, RunTally(len(plan.clips)), CancelToken()
        self.setWindowTitle(f"Getting captions · {study.stem}")
        self._bar = QProgressBar(textVisible=False, maximum=len(plan.clips))
        self._bar.setAccessibleName("Clips done")
        self._state, self._trouble = label(wrap=True), label(wrap=True)
        self._trouble.hide()
        self._stop = button("Stop", self._press_stop, focus=True)
        self._open = button("Open the study", self._open_study, "primary", focus=True)
        for each in (self._stop, self._open):
            each.setAutoDefault(False)
        title = label(f"Captions by {shortened(plan.order.model, 36)}", "title")
        buttons = row(STRETCH, self._stop, self._open)
        layout = column(title, self._bar, self._state, self._trouble, buttons, spacing=12)
        layout.setContentsMargins(22, 20, 22, 18)
        self.setLayout(layout)
        self.setFixedWidth(scaled(460))
        pool = ThreadPoolExecutor(1)
        self._run = pool.submit(self._in_the_background, plan)
        pool.shutdown(wait=False)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._look)
        self._poll.start()
        self._show_progress()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._brake.give_up()
        self.accept()

    def reject(self) -> None:
        """A stray Escape does not end a run."""
        if self._run.done():
            super().reject()

    def _in_the_background(self, seen: CaptionPlan) -> RunTally:
        """The plan is made again under the lock, since another run may have come between."""

        def note(tally: RunTally) -> None:
            self._tally = tally

        try:
            with refusing_bad_paths(), Study(self.study) as study:
                with study.captioning.locked_plan(seen.order) as plan:
                    plan.tried = seen.tried
                    tally = study.captioning.run(plan, self._brake, note)
                tally.warnings[:0] = plan.warnings
                return tally
        except Refusal as refusal:
            return RunTally(len(seen.clips), fatal=str(refusal))

    def _press_stop(self) -> None:
        if self._run.done():
            self.close()
        else:
            self._brake.press()
            self._stop.setText("Stop now")

    def _open_study(self) -> None:
        self.wants_study.emit()
        if self._run.done():
            self.close()

    def _look(self) -> None:
        self._show_progress()
        if self._run.done():
            self._poll.stop()
            self._stop.setText("Close")
            self._show_end(self._run.result())
            tell_pages()

    def _show_progress(self) -> None:
        tally = self._tally
        self._bar.setMaximum(max(1, tally.clips))
        self._bar.setValue(tally.done)
        self._open.setEnabled(tally.added > 0)
        parts = [
            f"{tally.done:,} of {count(tally.clips, 'clip')}",
            count(tally.failures, "failure") if tally.failures else "",
            "waiting for the replies on their way" if self._brake.presses else tally.outlook,
        ]
        self._state.setText(" · ".join(filter(None, parts)))

    def _show_end(self, tally: RunTally) -> None:
        again = " Get captions again to carry on." if tally.left else ""
        self._state.setText(caption_summary(tally) + again)
        lines = [tally.fatal, *(f"⚠ {text}" for text in tally.warnings[:MOST_WARNINGS])]
        if rest := tally.warnings[MOST_WARNINGS:]:
            lines.append(f"And {count(len(rest), 'more warning')}.")
        self._trouble.setText("\n".join(filter(None, lines)))
        set_tone(self._trouble, "error" if tally.fatal else "ask")
        self._trouble.setVisible(any(lines))
        self._open.setDefault(True)
        self.resize(self.width(), self.heightForWidth(self.width()))
