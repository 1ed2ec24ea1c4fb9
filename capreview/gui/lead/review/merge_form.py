"""What a merge would do, shown before it is done."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from capreview.gui.lead import work
from capreview.gui.lead.going_on import STRAYS, asking_if_refused
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.window_words import without_commands
from capreview.study.parts.status import attention_lines

if TYPE_CHECKING:
    from capreview.study.parts.imports import Merged


class MergeForm(Form):
    """Shows what a merge would add, before it is made."""

    def __init__(
        self, parent: QWidget, study: Path, inputs: Sequence[Path], rehearsed: Merged, combine: bool
    ) -> None:
        super().__init__(parent, "merge")
        self._study, self._inputs, self._combine = study, inputs, combine
        lines = [*rehearsed.lines(short=True), *(f"⚠ {text}" for text in rehearsed.warnings)]
        if rehearsed.attention:
            lines += ["", "Needs you:", *attention_lines(rehearsed.attention)]
        lines += ["", rehearsed.decision.text, f"Next: {rehearsed.decision.next.text}"]
        self.part(QPlainTextEdit, "preview").setPlainText("\n".join(map(without_commands, lines)))
        self.ok.setFocus()

    def submit(self) -> None:
        merging = in_process(self._study, work.merge, self._inputs, self._combine)
        change(self, merging, lambda _: self.finish(), title="Merging")


def offer_merge(
    parent: QWidget, study: Path, inputs: Sequence[Path], merged: Callable[[Merged], object]
) -> None:
    """Rehearse a merge, and open the form that shows what it would add.

    Once the merge is made, `merged` is given the rehearsal.
    """

    def show(rehearsed: Merged, combine: bool) -> None:
        open_dialog(MergeForm(parent, study, inputs, rehearsed, combine), lambda: merged(rehearsed))

    asking_if_refused(
        parent,
        STRAYS,
        lambda combine: in_process(study, work.merge, inputs, combine, dry_run=True),
        show,
    )
