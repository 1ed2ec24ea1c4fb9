"""What was understood of one caption file, with the means to say otherwise."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QLineEdit, QWidget

from capreview.formats.options import TIME_UNITS, Options
from capreview.gui.widgets.parts import column, label, set_tone
from capreview.gui.widgets.tables import TableView
from capreview.inputs.checking import Check, oddities, total_of
from capreview.model.clock import clock
from capreview.model.flags import flags
from capreview.words import count

MOST_ROWS, MOST_REMARKS = 200, 3
COLUMN_ROLES = ("clip", "start", "end", "text")


class Preview(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._options = Options()
        self.model, self.clip, self.unit = QLineEdit(), QLineEdit(), QComboBox()
        self.unit.addItem("As the file says")
        for unit in TIME_UNITS:
            self.unit.addItem(unit, unit)
        self.columns = {role: QComboBox() for role in COLUMN_ROLES}
        grid, self._column_parts = QGridLayout(), list[QWidget]()
        fields: list[dict[str, QWidget]] = [
            {"Model": self.model, "Clip": self.clip, "Time unit": self.unit}
        ]
        fields.append({f"{role.capitalize()} column": box for role, box in self.columns.items()})
        for line, parts in enumerate(fields):
            for place, (name, part) in enumerate(parts.items()):
                part.setAccessibleName(name)
                grid.addWidget(title := label(name.upper(), "heading"), 2 * line, place)
                grid.addWidget(part, 2 * line + 1, place)
                grid.setColumnStretch(place, 1)
                self._column_parts += [title, part] if line else []
        grid.setVerticalSpacing(3)
        self.understood, self.remarks = (
            label(role="small", wrap=True),
            label(role="small", wrap=True),
        )
        self.table = TableView("The first windows", text_columns=6, stretch=4)
        layout = column(grid, self.understood, self.remarks, self.table, spacing=6)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)
        for field in (self.model, self.clip):
            field.editingFinished.connect(self._tell)
        for box in (self.unit, *self.columns.values()):
            box.activated.connect(self._tell)

    @property
    def options(self) -> Options:
        return replace(
            self._options,
            model=" ".join(self.model.text().split()) or None,
            clip=self.clip.text().strip() or None,
            time_unit=self.unit.currentData(),
            columns={
                role: box.currentText()
                for role, box in self.columns.items()
                if box.currentIndex() > 0
            },
        )

    def show_check(self, check: Check, options: Options) -> None:
        self._options = options
        captions = [caption for file in check.files for caption in file.captions]
        for field, value, found in (
            (self.model, options.model, list(check.models)),
            (self.clip, options.clip, list(dict.fromkeys(caption.clip for caption in captions))),
        ):
            field.setText(value or "")
            field.setPlaceholderText(found[0] if len(found) == 1 else f"{len(found):,} in the file")
        self.unit.setCurrentIndex(max(0, self.unit.findData(options.time_unit)))
        taken = check.files[0].source.columns if check.files else {}
        for role, box in self.columns.items():
            box.clear()
            box.addItems(
                [
                    f"Found: {taken[role]}" if role in taken else "None found",
                    *filter(None, check.findings.header),
                ]
            )
            box.setCurrentIndex(max(0, box.findText(options.columns.get(role, ""))))
        for part in self._column_parts:
            part.setVisible(bool(check.findings.header))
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

    def _describe(self, check: Check) -> None:
        total, problems = total_of(check.models.values()), check.findings.problems
        told = f"{count(len(check.files), 'file')}, {count(total['captions'], 'caption')}."
        told = f"Read as {check.files[0].understood}" if len(check.files) == 1 else told
        odd = f" The model's own mistakes are kept: {oddities(total)}." if oddities(total) else ""
        self.understood.setText(told + odd if check.files else "")
        remarks = [f"{place}: {cause}" for place, cause in problems] + check.findings.all_warnings()
        more = [f"And {len(remarks) - MOST_REMARKS:,} more."] if remarks[MOST_REMARKS:] else []
        for file in check.files[:1]:
            remarks = [
                text.replace(str(file.source.path), file.source.path.name) for text in remarks
            ]
        self.remarks.setText("\n".join([*(f"⚠ {text}" for text in remarks[:MOST_REMARKS]), *more]))
        self.remarks.setVisible(bool(remarks))
        set_tone(self.remarks, "error" if problems else "ask")

    def _tell(self) -> None:
        if self.options != self._options:
            self.changed.emit()
