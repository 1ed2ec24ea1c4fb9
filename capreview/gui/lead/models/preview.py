"""What was understood of one caption file, with the means to say otherwise."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from capreview.core.errors import BadValue
from capreview.formats.findings import Findings
from capreview.formats.options import TIME_UNITS, Options, frame_rate_of
from capreview.gui.lead.models.controls import COLUMN_TITLES, in_window_words
from capreview.gui.lead.models.work import FileSample
from capreview.gui.widgets.parts import column, label, set_tone, tip, yielding
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled

MOST_REMARKS, MOST_LINES, IN_A_ROW = 3, 7, 4


class Preview(QFrame):
    """One file's first captions, under the choices of how to read it."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._options = Options()
        self.path: Path | None = None
        """The file that is shown."""
        self.model, self.clip, self.fps = QLineEdit(), QLineEdit(), QLineEdit()
        self.fps.setPlaceholderText("As the clip has it")
        self.unit = QComboBox()
        self.unit.addItem("As the file says")
        for unit in TIME_UNITS:
            self.unit.addItem(unit, unit)
        self.columns = {role: QComboBox() for role in COLUMN_TITLES}
        parts: dict[str, QWidget] = {
            "Model": self.model,
            "Clip": self.clip,
            "Time unit": self.unit,
            "Frame rate": self.fps,
            **{COLUMN_TITLES[role]: box for role, box in self.columns.items()},
        }
        grid, self._column_parts = QGridLayout(), list[QWidget]()
        for number, (name, part) in enumerate(parts.items()):
            line, place = divmod(number, IN_A_ROW)
            part.setAccessibleName(name)
            yielding(part)
            grid.addWidget(title := label(name.upper(), "heading"), 2 * line, place)
            grid.addWidget(part, 2 * line + 1, place)
            grid.setColumnStretch(place, 1)
            self._column_parts += [title, part] if line else []
        grid.setVerticalSpacing(3)
        self.understood = label(role="small", wrap=True)
        self.remarks = label(role="small", wrap=True)
        self.references = QCheckBox("Keep the file's ground truth as references")
        self.table = TableView("The first windows", text_columns=6, stretch=4)
        self.fields = TableView("The file's columns", text_columns=2, stretch=1)
        tables = (self.table, self.fields)
        layout = column(grid, self.understood, self.remarks, self.references, *tables, spacing=6)
        for table in tables:
            layout.setStretchFactor(table, 1)
            table.setMinimumHeight(scaled(100))
            table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setLayout(layout)
        for field in (self.model, self.clip, self.fps):
            field.editingFinished.connect(self._tell)
        for box in (self.unit, *self.columns.values()):
            box.activated.connect(self._tell)

    @property
    def options(self) -> Options:
        """The choices as they stand."""
        fps = None
        with suppress(BadValue):
            fps = frame_rate_of(self.fps.text())
        return replace(
            self._options,
            model=" ".join(self.model.text().split()) or None,
            clip=self.clip.text().strip() or None,
            time_unit=self.unit.currentData(),
            fps=fps,
            columns={
                role: name for role, box in self.columns.items() if (name := box.currentData())
            },
        )

    def show_sample(self, sample: FileSample, options: Options, references: bool) -> None:
        """Show what came of reading a file with these options, and whether its truth is kept."""
        self._options, self.path = options, sample.path
        for field, value, found in (
            (self.model, options.model, sample.models),
            (self.clip, options.clip, sample.clips),
        ):
            field.setText(value or "")
            several = f"{len(found):,} in the file" if found else "As the file says"
            field.setPlaceholderText(found[0] if len(found) == 1 else several)
        self.unit.setCurrentIndex(max(0, self.unit.findData(options.time_unit)))
        self.fps.setText(f"{options.fps:.10g}" if options.fps else "")
        self.references.setChecked(references and sample.findings.has_references)
        self.references.setVisible(sample.findings.has_references)
        self._offer_columns(sample)
        self._describe(sample)
        self.table.show_rows(("Clip", "Model", "Start", "End", "Text", "Odd"), sample.rows)
        # With no caption to show, what each column holds is what the user has to go by.
        samples = [(name, " ".join(text.split())) for name, text in sample.findings.fields.items()]
        self.fields.show_rows(("Column", "Holds"), samples)
        self.fields.setVisible(bool(samples) and not sample.clips)
        self.table.setVisible(bool(sample.clips) or not samples)

    def _offer_columns(self, sample: FileSample) -> None:
        taken, chosen = sample.columns, self._options.columns
        fields = sample.findings.fields | {
            n: "" for n in chosen.values() if n not in sample.findings.fields
        }
        for role, box in self.columns.items():
            box.clear()
            found = f"Found: {taken[role]}" if role in taken else "None found"
            box.addItem("As the file says" if role in chosen else found)
            for name, holds in fields.items():
                box.addItem(name, name)
                box.setItemData(box.count() - 1, tip(holds), Qt.ItemDataRole.ToolTipRole)
            box.setCurrentIndex(max(0, box.findData(chosen.get(role, ""))))
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
        for part in self._column_parts:
            part.setVisible(bool(fields))

    def _describe(self, sample: FileSample) -> None:
        problems = sample.findings.problems
        self.understood.setText(sample.understood)
        self.understood.setVisible(bool(sample.understood))
        by_cause = Findings()
        for place, cause in problems:
            by_cause.gather(cause, place)
        remarks = by_cause.all_warnings() + sample.findings.all_warnings()
        more = [f"And {len(remarks) - MOST_REMARKS:,} more."] if remarks[MOST_REMARKS:] else []
        remarks = [text.replace(str(sample.path), sample.path.name) for text in remarks]
        lines = "\n".join(f"⚠ {in_window_words(text)[:900]}" for text in remarks[:MOST_REMARKS])
        self.remarks.setText("\n".join([*lines.split("\n")[:MOST_LINES], *more]))
        self.remarks.setVisible(bool(remarks))
        set_tone(self.remarks, "error" if problems else "ask")

    def _tell(self) -> None:
        if self.options != self._options:
            self.changed.emit()
