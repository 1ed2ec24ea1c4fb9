"""What a merge would do, shown before it is done."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from capreview.gui.shell.jobs import on_study_with_progress
from capreview.gui.widgets.forms import Form
from capreview.study.status.attention import attention_lines


class MergeForm(Form):
    """Shows what a merge would add, before it is made."""

    def __init__(self, parent: QWidget, study: Path, inputs: Sequence[Path]) -> None:
        rehearsed = on_study_with_progress(
            parent, "Checking", study, lambda own, told: own.merge(inputs, told, dry_run=True)
        )
        super().__init__(parent, "merge")
        self._study, self._inputs = study, inputs
        lines = [*rehearsed.lines(short=True), *(f"⚠ {text}" for text in rehearsed.warnings)]
        if rehearsed.attention:
            lines += ["", "Needs attention:", *attention_lines(rehearsed.attention)]
        self.part(QPlainTextEdit, "preview").setPlainText("\n".join(lines))
        self.ok.setFocus()

    def submit(self) -> None:
        inputs = self._inputs
        on_study_with_progress(
            self, "Merging", self._study, lambda study, told: study.merge(inputs, told)
        )
