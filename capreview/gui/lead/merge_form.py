"""What a merge would do, shown before it is done."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from capreview.gui.lead.going_on import STRAYS, asking_if_refused
from capreview.gui.shell.jobs import on_study_with_progress
from capreview.gui.widgets.forms import Form
from capreview.study.parts.status import attention_lines


class MergeForm(Form):
    """Shows what a merge would add, before it is made."""

    def __init__(self, parent: QWidget, study: Path, inputs: Sequence[Path]) -> None:
        rehearsed, combine = asking_if_refused(
            parent,
            study,
            STRAYS,
            lambda own, told, both: own.imports.merge(inputs, told, dry_run=True, combine=both),
        )
        super().__init__(parent, "merge")
        self._study, self._inputs, self._combine = study, inputs, combine
        lines = [*rehearsed.lines(short=True), *(f"⚠ {text}" for text in rehearsed.warnings)]
        if rehearsed.attention:
            lines += ["", "Needs attention:", *attention_lines(rehearsed.attention)]
        self.part(QPlainTextEdit, "preview").setPlainText("\n".join(lines))
        self.ok.setFocus()

    def submit(self) -> None:
        inputs, combine = self._inputs, self._combine
        on_study_with_progress(
            self,
            "Merging",
            self._study,
            lambda study, told: study.imports.merge(inputs, told, combine=combine),
        )
