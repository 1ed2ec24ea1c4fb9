"""One model's row: how far it is captioned, its failures, its price, and the way to carry on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QGridLayout, QProgressBar

from capreview.core.address import public_address
from capreview.core.figures.numbers import money
from capreview.core.words import count
from capreview.gui.lead.models.controls import in_window_words
from capreview.gui.widgets.parts import ShortLabel, button, column, label, set_tone, tip
from capreview.gui.widgets.theme import scaled

if TYPE_CHECKING:
    from capreview.study.parts.captioning import BackgroundRun, ModelRow

MOST_WARNINGS = 3


class ModelCard(QFrame):
    """It shows the study's own counts, or while a run goes on, the run's."""

    def __init__(self, name: str, act: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "item")
        title, self._origin = ShortLabel("title"), ShortLabel("small")
        title.setText(name)
        title.setToolTip(tip(name))
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(f"Clips that {name} has done")
        self.progress, self.failures, self.price = ShortLabel(), ShortLabel(), label()
        self._reasons, self._whole_price = ShortLabel("small"), label(role="small")
        self.trouble = label(role="small", wrap=True)
        self.action = button("", act, "bar button", focus=True)
        self.action.setFixedWidth(scaled(130))
        policy = self.action.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.action.setSizePolicy(policy)
        parts = [
            (5, title, self._origin),
            (7, self.progress, self._bar),
            (4, self.failures, self._reasons),
            (3, self.price, self._whole_price),
        ]
        line = QGridLayout()
        line.setHorizontalSpacing(18)
        line.setVerticalSpacing(4)
        for place, (share, *own) in enumerate(parts):
            line.setColumnStretch(place, share)
            for level, part in enumerate(own):
                line.addWidget(part, level, place)
                part.setSizePolicy(policy.Policy.Ignored, part.sizePolicy().verticalPolicy())
        line.addWidget(self.action, 0, len(parts), 2, 1)
        layout = column(line, self.trouble, spacing=6)
        layout.setContentsMargins(14, 10, 12, 10)
        self.setLayout(layout)

    def show_row(self, model: ModelRow, currency: str, last_run: BackgroundRun | None) -> None:
        """As the study has it, with anything that went wrong in its last run."""
        failed = sum(model.failures.values())
        self._show_counts(model.captions, failed, model.left, "")
        reasons = ", ".join(f"{why} ({number:,})" for why, number in model.failures.items())
        self._reasons.setText(reasons)
        self._reasons.setToolTip(tip(reasons))
        origin = public_address(model.order.server.url) if model.order else "from files"
        self._origin.setText(f"checkpoint · {origin}" if model.is_checkpoint else origin)
        self.price.setText(
            "No price" if model.price is None else f"{money(model.price, currency)} a caption"
        )
        whole = (model.price or 0) * (model.captions + failed)
        self._whole_price.setText(f"{money(whole, currency)} in all" if whole else "")
        self._offer(("Carry on…" if model.order else "Add the rest…") if model.left else "")
        self._show_trouble(last_run)

    def show_run(self, run: BackgroundRun) -> None:
        """While the model is being asked; or afterwards, if the study has nothing of it."""
        plan, tally = run.plan, run.tally
        if run.has_ended:
            doing, action = "", "Carry on…"
        elif run.cancel.presses:
            doing, action = "stopping", "Stop now"
        else:
            doing, action = "waits its turn" if run.is_waiting else tally.outlook, "Stop"
        left = tally.clips - tally.added - tally.failures
        self._show_counts(plan.captioned + tally.added, plan.failed + tally.failures, left, doing)
        self._origin.setText(public_address(plan.order.server.url))
        self._offer(action)
        self._show_trouble(run if run.has_ended else None)

    def _show_counts(self, captions: int, failures: int, left: int, doing: str) -> None:
        done, clips = captions + failures, captions + failures + left
        self._bar.setMaximum(max(1, clips))
        self._bar.setValue(done)
        words = f"{done:,} of {count(clips, 'clip')}" if left else f"✓ All {count(clips, 'clip')}"
        self.progress.setText(" · ".join(filter(None, [words, doing])))
        self.failures.setText(count(failures, "failure") if failures else "No failures")
        set_tone(self.failures, "ask" if failures else "")

    def _offer(self, action: str) -> None:
        self.action.setText(action)
        self.action.setVisible(bool(action))

    def _show_trouble(self, run: BackgroundRun | None) -> None:
        told = [run.tally.fatal, *run.tally.warnings] if run else []
        lines = [f"⚠ {in_window_words(line)}" for line in told if line]
        if rest := lines[MOST_WARNINGS:]:
            lines[MOST_WARNINGS:] = [f"And {len(rest):,} more, shown when you point here."]
        self.trouble.setText("\n".join(lines))
        self.trouble.setToolTip(tip("\n".join(rest)))
        self.trouble.setVisible(bool(lines))
        set_tone(self.trouble, "ask")
