"""What was understood of one caption file, with the means to say otherwise."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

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
from capreview.core.model.clock import clock
from capreview.core.model.flags import flags
from capreview.core.words import count
from capreview.formats.findings import Findings
from capreview.formats.inputs.checking import Check, oddities, total_of
from capreview.formats.options import TIME_UNITS, Options, frame_rate_of
from capreview.gui.widgets.parts import column, label, set_tone, tip, yielding
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled

MOST_ROWS, MOST_REMARKS, MOST_LINES, IN_A_ROW = 200, 3, 7, 4
COLUMN_TITLES = {
    "text": "Text column",
    "overview": "Overview column",
    "reply": "Raw reply column",
    "clip": "Clip column",
    "start": "Start column",
    "end": "End column",
    "time": "Time range column",
    "model": "Model column",
}
_CONTROLS = {
    "import the same file with --references": "tick the box below to keep it",
    "--time-unit": "the time unit",
    "--fps": "the frame rate",
    "--clips": "the clips",
    "with --clip": "in the Clip box",
    "--model": "the Model box",
    "--column": "the columns",
}
"""What stands for each option of the command line here."""


def in_window_words(remark: str) -> str:
    """A message that names options of the command line, with this window's controls instead."""

    def control(option: re.Match[str]) -> str:
        role, name = option[1] or option[3], option[2] or option[4]
        title = COLUMN_TITLES.get(role, role).lower()
        return f"the {title} above" if name == "NAME" else f"“{name}” as the {title}"

    remark = re.sub(r'--column (?:"(\w+)=([^"]*)"|(\w+)=(\S*[^\s.,]))', control, remark)
    remark = re.sub(r"(?m)^  (“.*) for \"", r'  •  \1: "', remark).replace("column “", "column, “")
    remark = re.sub(r" Link clips with: capreview .*", "", remark)
    for option, words in _CONTROLS.items():
        remark = re.sub(rf"{option}\b", words, remark)
    return remark


class Preview(QFrame):
    """One file's first captions, under the choices of how to read it."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._options = Options()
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

    def show_check(self, check: Check, options: Options, references: bool) -> None:
        """Show what came of reading a file with these options, and whether its truth is kept."""
        self._options = options
        captions = [caption for file in check.files for caption in file.captions]
        for field, value, found in (
            (self.model, options.model, list(check.models)),
            (self.clip, options.clip, list(dict.fromkeys(caption.clip for caption in captions))),
        ):
            field.setText(value or "")
            several = f"{len(found):,} in the file" if found else "As the file says"
            field.setPlaceholderText(found[0] if len(found) == 1 else several)
        self.unit.setCurrentIndex(max(0, self.unit.findData(options.time_unit)))
        self.fps.setText(f"{options.fps:.10g}" if options.fps else "")
        self.references.setChecked(references and check.findings.has_references)
        self.references.setVisible(check.findings.has_references)
        self._offer_columns(check)
        self._describe(check)
        rows = (
            (c.clip, c.model or "", *cells)
            for c in captions
            for cells in [
                *([("overview", "", c.overview, "")] if c.overview is not None else []),
                *(
                    (clock(w.start), clock(w.end), w.text, ", ".join(odd))
                    for w, odd in zip(c.windows, flags(c.windows, None), strict=True)
                ),
            ]
        )
        self.table.show_rows(
            ("Clip", "Model", "Start", "End", "Text", "Odd"), list(islice(rows, MOST_ROWS))
        )
        # With no caption to show, what each column holds is what the user has to go by.
        samples = [(name, " ".join(text.split())) for name, text in check.findings.fields.items()]
        self.fields.show_rows(("Column", "Holds"), samples)
        self.fields.setVisible(bool(samples) and not captions)
        self.table.setVisible(bool(captions) or not samples)

    def _offer_columns(self, check: Check) -> None:
        taken, chosen = check.files[0].source.columns if check.files else {}, self._options.columns
        fields = check.findings.fields | {
            n: "" for n in chosen.values() if n not in check.findings.fields
        }
        for role, box in self.columns.items():
            box.clear()
            found = f"Found: {taken[role]}" if role in taken else "None found"
            box.addItem("As the file says" if role in chosen else found)
            for name, sample in fields.items():
                box.addItem(name, name)
                box.setItemData(box.count() - 1, tip(sample), Qt.ItemDataRole.ToolTipRole)
            box.setCurrentIndex(max(0, box.findData(chosen.get(role, ""))))
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
        for part in self._column_parts:
            part.setVisible(bool(fields))

    def _describe(self, check: Check) -> None:
        total, problems = total_of(check.models.values()), check.findings.problems
        told = f"{count(len(check.files), 'file')}, {count(total['captions'], 'caption')}."
        told = f"Read as {check.files[0].understood}" if len(check.files) == 1 else told
        odd = f" The model's own mistakes are kept: {oddities(total)}." if oddities(total) else ""
        self.understood.setText(told + odd)
        self.understood.setVisible(bool(total["captions"]) or (bool(check.files) and not problems))
        by_cause = Findings()
        for place, cause in problems:
            by_cause.gather(cause, place)
        remarks = by_cause.all_warnings() + check.findings.all_warnings()
        more = [f"And {len(remarks) - MOST_REMARKS:,} more."] if remarks[MOST_REMARKS:] else []
        for path in check.paths[:1]:
            remarks = [text.replace(str(path), path.name) for text in remarks]
        lines = "\n".join(f"⚠ {in_window_words(text)[:900]}" for text in remarks[:MOST_REMARKS])
        self.remarks.setText("\n".join([*lines.split("\n")[:MOST_LINES], *more]))
        self.remarks.setVisible(bool(remarks))
        set_tone(self.remarks, "error" if problems else "ask")

    def _tell(self) -> None:
        if self.options != self._options:
            self.changed.emit()
