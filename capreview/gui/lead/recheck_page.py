"""The lead's Recheck page: a model's captions against the corrections of the others."""

from __future__ import annotations

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox

from capreview.core.figures.table import Table
from capreview.core.words import quoted
from capreview.gui.lead.rechecking import Rechecked, rechecked
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.player.player import Player
from capreview.gui.player.screen import Screen
from capreview.gui.player.transport import Transport
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.changes import DiffView, diff_html
from capreview.gui.widgets.parts import STRETCH, ShortLabel, column, escaped, framed, label, row
from capreview.gui.widgets.side_by_side import muted
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.status import StudySummary

HEADINGS = ("Hit", "Words", "Clip", "Where")


class RecheckPage(LeadPage):
    """The estimated rates, every hit, and the chosen hit's frame with the old correction."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        study, engine = lead.study, lead.shell.preferences.player
        self._stale = True
        self.found: Rechecked | None = None
        self._seen: StudySummary | None = None
        self.busy = StudyReader(study)
        self.model, self.baseline = QComboBox(), QComboBox()
        for box, name in ((self.model, "Model to recheck"), (self.baseline, "Compare with")):
            box.setAccessibleName(name)
            box.setMaximumWidth(scaled(240))
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(self._start)
        self.figures = DiffView()
        self.figures.setAccessibleName("Estimated rates")
        self.table = TableView("Hits", text_columns=4, stretch=1)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        player = self.player = Player(self, engine)
        self.title, self.picture, self.detail = ShortLabel("title"), Screen(player), DiffView()
        self._transport = Transport(player)
        self._lay_out()
        self._show_chosen()

    def state(self, seen: StudySummary) -> StepState:
        return StepState(", ".join(seen.trained) or "none yet")

    def show_summary(self, seen: StudySummary) -> None:
        """What was chosen stays so. At first, it is the model with most captions unreviewed."""
        if seen is self._seen:
            if self.found:
                self._show(self.found)
            return
        self._seen = seen
        waiting = {name: own.captions - own.reviewed for name, own in seen.status.models.items()}
        models, baseline = list(seen.status.models), self.baseline.currentData()
        model = self.model.currentData() or max(models, key=waiting.__getitem__, default=None)
        for box, chosen, first in ((self.model, model, []), (self.baseline, baseline, [None])):
            box.clear()
            for name in [*first, *models]:
                box.addItem(name or "no other model", name)
            box.setCurrentIndex(max(0, box.findData(chosen)))
        self._stale = True
        if self.isVisible():
            self._start()

    def release(self) -> None:
        self.busy.release()
        self.player.close()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale and self._seen:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.seek(self.player.time)

    def _lay_out(self) -> None:
        choice = label("Recheck"), self.model, label("and compare it with"), self.baseline
        hint = ShortLabel("muted")
        hint.setText("Estimated from other models' corrections, with no review.")
        left = column(
            framed(column(self.figures), "card", (14, 12)),
            framed(column(self.table), "card", (14, 8)),
            spacing=10,
        )
        right = column(self.title, self.picture, self._transport, self.detail, spacing=6)
        body = row(framed(left), framed(right, "card", (14, 12)), spacing=10)
        layout = column(row(*choice, 8, self.busy, STRETCH, hint), body, spacing=10)
        for box, weights in (
            (left, (1, 1)),
            (right, (0, 3, 0, 2)),
            (body, (4, 3)),
            (layout, (0, 1)),
        ):
            for place, weight in enumerate(weights):
                box.setStretch(place, weight)
        self.setLayout(layout)

    def _start(self) -> None:
        models = [name for box in (self.baseline, self.model) if (name := box.currentData())]
        self._stale = False
        job = self.busy.job(rechecked, models)
        query(self, job, self._show, topic="recheck", title="Computing")

    def _show(self, found: Rechecked) -> None:
        self.found = found
        self.figures.show_html(_figures_html(found))
        self.table.show_rows(HEADINGS, found.hits)
        self.table.selectRow(0)
        self._show_chosen()

    def _show_chosen(self) -> None:
        place = self.table.chosen
        hit = None if place is None or self.found is None else self.found.hits[place]
        path = hit.path if hit else None
        for part in (self.picture, self._transport):
            part.setVisible(path is not None)
        self.player.load(path)
        if hit is None:
            self.title.setText("" if self.found is None else "No hit")
            self.detail.show_remark("A hit is a known error repeated, or a known omission covered.")
            return
        self.player.enter(hit.stretch, play=False)
        self.player.seek(hit.time)
        self.title.setText(f"{hit.kind.capitalize()}: “{hit.words}”")
        lost = f"<p>{muted(f'No file is linked for the clip {quoted(hit.clip)}.')}</p>"
        self.detail.show_html(
            f"<p><b>Now</b> {muted(f'{hit.clip}, {hit.place}')}<br>{escaped(hit.sentence)}</p>"
            f"<p><b>Corrected before</b> {muted(hit.source)}<br>"
            f"{diff_html(hit.before, hit.after)}</p>{'' if path else lost}"
        )


def _figures_html(found: Rechecked) -> str:
    rates, *details = found.tables
    notes = "<br>".join(map(muted, found.cautions))
    gaps = "".join(f"<p>{escaped(line)}</p>" for line in found.gaps)
    return f"{_table_html(rates)}<p>{notes}</p>{''.join(map(_table_html, details))}{gaps}"


def _table_html(table: Table) -> str:
    head = "".join(f"<td>{muted(heading)}</td>" for heading in table.headings)
    rows = ("".join(f"<td>{escaped(cell)}</td>" for cell in cells) for cells in table.rows)
    body = "".join(f"<tr>{cells}</tr>" for cells in (head, *rows))
    return f'<p><b>{escaped(table.title)}</b></p><table width="100%" cellpadding="2">{body}</table>'
