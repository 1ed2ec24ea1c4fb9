"""The Models step: each model's progress, and adding more from files or a server."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from capreview.core.words import count
from capreview.gui.lead.models import work
from capreview.gui.lead.models.model_card import ModelCard
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.reader import tell_pages
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.parts import STRETCH, button, column, framed, label, row, scrolling
from capreview.study.parts.status import StudySummary

if TYPE_CHECKING:
    from capreview.gui.lead.models.server_panel import ServerPanel
    from capreview.servers.asking.captions import CaptionOrder
    from capreview.study.parts.captioning import BackgroundRun, ModelRow, ModelsSurvey

POLL_MS = 200


class ModelsPage(LeadPage):
    """A row for each model; or in their place, and while there is none, the way to ask a server."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self.cards: dict[str, ModelCard] = {}
        self.panel: ServerPanel | None = None
        self._models: dict[str, ModelRow] = {}
        self._files: Sequence[Path] = ()
        self._currency = ""
        self._going = self._unsurveyed = self._unended()
        self._asking = False
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._follow_runs)
        self._poll.start()
        self._title, self._rows, run = label("Models", "title"), column(STRETCH), lead.shell.run
        self._list = scrolling(framed(self._rows))
        self._back = button("‹  Models", partial(self._turn, False), "bar button", focus=True)
        self._server = button(
            "From a server…", lambda: run("get_captions"), "bar button", focus=True
        )
        files = button("From files…", lambda: run("add_files"), "bar button", focus=True)
        heading = row(self._back, self._title, STRETCH, files, self._server)
        self._body = column(heading, self._list)
        self.setLayout(column(framed(self._body, "card", (18, 12))))
        self._back.hide()
        lead.shell.offer({"get_captions": self._ask_a_server, "add_files": self._choose_files})

    @property
    def under_way(self) -> list[str]:
        """The models that are being asked for captions, or wait to be."""
        return [run.plan.order.model for run in self._going]

    def state(self, seen: StudySummary) -> StepState:
        if self._going:
            return StepState(f"{len(self._going):,} captioning")
        models = [own for name, own in seen.status.models.items() if name not in seen.checkpoints]
        if not models:
            return StepState("none yet")
        if behind := sum(model.captions + model.failures < seen.clips for model in models):
            return StepState(f"{behind:,} of {len(models):,} unfinished")
        return StepState(f"{len(models):,}, all captioned", True)

    def has_in_view(self, action: str) -> bool:
        return action == "get_captions" and self.panel is not None and not self.panel.isHidden()

    def read(self, seen: StudySummary) -> None:
        job = self.lead.reader.job(work.survey)
        query(self, job, partial(self._take, self._unended()), topic="models")

    def release(self) -> None:
        """The runs go on, so that the lead can review meanwhile."""
        self._poll.stop()
        if self.panel:
            self.panel.release()

    def add_files(self, files: Sequence[Path]) -> None:
        """Show how these would be read, and add them."""

        def ask(_: object) -> None:
            from capreview.gui.lead.models.files_form import FilesForm

            def added() -> None:
                self.lead.turn_to("Models")
                self._asking = False
                self.lead.shell.footer.tell(form.outcome, form.warnings)

            form = FilesForm(self.lead.shell, self.lead.study, files)
            open_dialog(form, added)

        # The form's modules are slow to load.
        query(self, on_thread(import_module, "capreview.gui.lead.models.files_form"), ask)

    def _choose_files(self) -> None:
        start = str(self.lead.study.parent)
        if names := QFileDialog.getOpenFileNames(self, "The models’ caption files", start)[0]:
            self.add_files(list(map(Path, names)))

    def _runs(self) -> dict[str, BackgroundRun]:
        """The code for runs is slow to load, and until it is loaded there can be none."""
        runs = getattr(sys.modules.get("capreview.study.parts.captioning"), "background_runs", None)
        return runs.of(self.lead.study) if runs else {}

    def _unended(self) -> list[BackgroundRun]:
        return [run for run in self._runs().values() if not run.has_ended]

    def _take(self, unended: list[BackgroundRun], survey: ModelsSurvey) -> None:
        self._models, self._files = {model.name: model for model in survey.models}, survey.files
        self._unsurveyed, self._currency = unended, survey.currency
        if self.panel:
            self.panel.show_study(self._files, self._currency)
        self._show_rows()
        if self.isVisible():
            self._turn(self._asking)
        else:
            self._unread = True

    def _show_rows(self) -> None:
        runs = self._runs()
        # A model that the study lacks has a row only while there is something left to do for it.
        names = [
            *self._models,
            *(n for n, run in runs.items() if run.tally.left or run in self._unsurveyed),
        ]
        for name in self.cards.keys() - names:
            self.cards.pop(name).deleteLater()
        for name in dict.fromkeys(names):
            if name not in self.cards:
                self.cards[name] = ModelCard(name, partial(self._act_on, name))
                self._rows.insertWidget(self._rows.count() - 1, self.cards[name])
                self.cards[name].show()
            run = runs.get(name)
            if run and (name not in self._models or run in self._unsurveyed):
                self.cards[name].show_run(run)
            else:
                self.cards[name].show_row(self._models[name], self._currency, run)

    def _follow_runs(self) -> None:
        if not self._going:
            return
        ended = [run for run in self._going if run.has_ended]
        self._going = [run for run in self._going if run not in ended]
        self._show_rows()
        if ended:
            tell_pages()
        for run in ended:
            run.raise_any_fault()

    def _on_started(self, runs: list[BackgroundRun]) -> None:
        self._going, self._unsurveyed = [*self._going, *runs], [*self._unsurveyed, *runs]
        self._follow_runs()
        self._turn(False)
        self.lead.shell.take_keys()
        self.state_changed.emit()

    def _turn(self, asking: bool, then: Callable[[ServerPanel], object] | None = None) -> None:
        """Show the rows or the server's panel, which is made when it is first wanted."""
        self._asking, shows_panel = asking, asking or not self.cards
        if shows_panel and self.panel is None:
            loading = on_thread(import_module, "capreview.gui.lead.models.server_panel")
            query(self, loading, lambda _: self._make_panel(asking, then))
            return
        for part in (self._list, self._server):
            part.setVisible(not shows_panel)
        self._back.setVisible(shows_panel and bool(self.cards))
        self._title.setText("Add models" if shows_panel else self._counted())
        if self.panel:
            self.panel.setVisible(shows_panel)
            self.state_changed.emit()
            if then:
                then(self.panel)

    def _counted(self) -> str:
        checkpoints = sum(model.is_checkpoint for model in self._models.values())
        models = count(len(self.cards) - checkpoints, "model")
        return f"{models} and {count(checkpoints, 'checkpoint')}" if checkpoints else models

    def _make_panel(self, asking: bool, then: Callable[[ServerPanel], object] | None) -> None:
        from capreview.gui.lead.models.server_panel import ServerPanel

        if self.panel is None:
            self.panel = ServerPanel(self.lead)
            self.panel.show_study(self._files, self._currency)
            self.panel.started.connect(self._on_started)
            self._body.addWidget(self.panel, 1)
        self._turn(asking or self._asking, then)

    def _ask_a_server(self) -> None:
        self.lead.turn_to("Models")
        self._turn(True, lambda panel: panel.ask_for_address())

    def _act_on(self, name: str) -> None:
        run = self._runs().get(name)
        if run and not run.has_ended:
            run.stop()
        elif order := self._order_of(name):
            others = filter(None, map(self._order_of, self.cards.keys() - {name}))
            alike = sorted((o for o in others if _way(o) == _way(order)), key=lambda o: o.model)
            self._turn(True, lambda panel: panel.carry_on([order, *alike]))
        else:
            self.lead.shell.run("add_files")

    def _order_of(self, name: str) -> CaptionOrder | None:
        """How to ask a model for the clips that it lacks, unless it is being asked already."""
        model, run = self._models.get(name), self._runs().get(name)
        if (run and not run.has_ended) or (model and not model.left):
            return None
        return run.plan.order if run else model.order if model else None


def _way(order: CaptionOrder) -> CaptionOrder:
    """An order without what may differ among the models that are asked together."""
    return replace(order, clips=(), model="", server=replace(order.server, model="", price=None))
