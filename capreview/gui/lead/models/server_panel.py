"""Choosing models from a server's own list, trying one, and setting them all to caption."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QComboBox, QFrame, QLineEdit

from capreview.core.address import HIDDEN
from capreview.core.errors import BadValue, Refusal
from capreview.core.model.identity import tidy_name
from capreview.core.words import count
from capreview.gui.lead.models import work
from capreview.gui.lead.models.asking import AskingFields
from capreview.gui.lead.models.choosing import ChosenModel, ModelChooser
from capreview.gui.lead.models.controls import in_window_words
from capreview.gui.lead.models.trial_view import TrialView
from capreview.gui.lead.step import LeadContext
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.parts import STRETCH, button, column, label, row, set_tone, yielding
from capreview.servers.asking import options
from capreview.servers.asking.asker import models_at
from capreview.servers.asking.captions import CaptionOrder
from capreview.servers.asking.pipeline import CancelToken
from capreview.study.parts.captioning import CaptionPlan, CaptionTrial, background_runs, try_one

POLL_MS = 50
GEMINI = "https://generativelanguage.googleapis.com"
USUAL_SERVERS = {
    "http://localhost:11434/v1": "openai",
    "http://localhost:8080/v1": "openai",
    GEMINI: "gemini",
}
_INVITATION = "Try one clip to see a model’s caption here, and what all of them would cost."


class ServerPanel(QFrame):
    """Nothing is sent until a button asks for it. A typed key is kept nowhere."""

    started = Signal(object)
    """The runs that were begun."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__()
        self._lead, self._preferences = lead, lead.shell.preferences
        self._files: Sequence[Path] = ()
        self._trials: dict[tuple[str, str], CaptionTrial] = {}
        """By a server's address and a model's name."""
        self._listed_from = self._key_went_to = ""
        self._awaited: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._cancel, self._poll = CancelToken(), QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._collect)
        self.server, self.api = QComboBox(editable=True), QComboBox()
        self.server.setAccessibleName("Server")
        self.server.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.server.addItems([*self._known_servers])
        self.address = self.server.lineEdit() or QLineEdit()
        self.address.setPlaceholderText("Its address, such as localhost:11434")
        self.api.setAccessibleName("Kind of server")
        self.api.addItems(["OpenAI-style or Ollama", "Gemini"])
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key.setAccessibleName("Key")
        in_variable = os.environ.get(options.KEY_VARIABLE)
        self.key.setPlaceholderText(
            "Key, if not your usual one" if in_variable else "Key, if it wants one"
        )
        self.key.setToolTip("It goes to this server only, and is not stored")
        self.models, self.asking = ModelChooser(), AskingFields()
        self.trial, self.told = TrialView(self._preferences.player), label(wrap=True)
        self._lay_out()
        self.server.editTextChanged.connect(self._follow_address)
        self.server.setEditText(next(iter(self._preferences.servers), ""))
        self._follow_address()
        self.key.textEdited.connect(self._note_new_key)
        for field in (self.address, self.key):
            field.returnPressed.connect(self._doing(self._list))
        self.models.typed.connect(lambda name: self.models.offer([self._priced(name)], True))
        self.models.changed.connect(self._label_buttons)
        fields = self.key, self.models.search, self.models.currency
        for part in (self.server, *fields, self.asking.prompt):
            lead.shell.listen_to(part)
        self._rest()

    def show_study(self, files: Sequence[Path], currency: str) -> None:
        """The files that would be captioned, and the study's currency, unless another is typed."""
        self._files = files
        if not self.models.currency.isModified():
            self.models.currency.setText(currency)
        clips = count(len(files), "clip")
        told = f"It gets your {clips}, and nobody else does." if files else "Add some clips first."
        self._where.setText(told)

    def ask_for_address(self) -> None:
        """Typing replaces the last server's, and Enter takes it."""
        self.server.setFocus()
        self.address.selectAll()

    def carry_on(self, orders: Sequence[CaptionOrder]) -> None:
        """Fill the fields to ask these models as they were asked, which is all in one way."""
        server = orders[0].server
        self.server.setEditText(server.url)
        self.api.setCurrentIndex(int(server.api == "gemini"))
        self.asking.show_order(orders[0])
        self.models.clear()
        self.models.offer([self._priced(o.server.model, o.model) for o in orders], ticked=True)
        if HIDDEN in server.url:
            self._say(
                "Part of this address was not kept, as it may be secret. Type it again.", "ask"
            )

    def release(self) -> None:
        self._give_up()
        self.trial.release()

    def _lay_out(self) -> None:
        self._show_list = button("Show its models", self._doing(self._list), focus=True)
        self._try = button("", self._doing(self._try_or_stop), focus=True)
        self.start = button("", self._doing(self._start), "primary", focus=True)
        self._where = label(role="small")
        address = row(self.server, self._show_list)
        address.setStretch(0, 1)
        heading = row(
            label("Server", "title"),
            self._where,
            STRETCH,
        )
        left = column(heading, address, row(self.api, self.key), 4, self.models, spacing=6)
        right = column(self.asking, self.trial, spacing=8)
        right.setStretch(0, 2)
        right.setStretch(1, 3)
        halves = row(left, right, spacing=20)
        halves.setStretch(0, 4)
        halves.setStretch(1, 5)
        foot = row(self.told, self._try, self.start)
        foot.setStretch(0, 1)
        for part in (self.server, self.told, self.models, self.asking, self.trial):
            yielding(part)
        layout = column(halves, foot, spacing=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @property
    def _known_servers(self) -> dict[str, str]:
        known = self._preferences.servers
        return known | {url: api for url, api in USUAL_SERVERS.items() if url not in known}

    @property
    def _url(self) -> str:
        """A bare host on this computer gets `http`, and one elsewhere with no port `https`."""
        typed = self.address.text().strip()
        if not typed or "://" in typed:
            return typed
        host, _, port = typed.split("/")[0].partition(":")
        if host in ("localhost", "127.0.0.1"):
            return f"http://{typed}"
        return typed if port else f"https://{typed}"

    @property
    def _origin(self) -> str:
        return "/".join(self._url.split("/")[:3])

    def _follow_address(self) -> None:
        if api := self._known_servers.get(self._url):
            self.api.setCurrentIndex(options.APIS.index(api))
        elif self._origin == GEMINI:
            self.api.setCurrentIndex(int("/openai" not in self._url))

    def _note_new_key(self) -> None:
        self._key_went_to = ""

    def _options(self, model: str = "", price: str = "") -> options.ServerOptions:
        """Refuses to let a key that went to one server follow the address to another."""
        if not self._url:
            self.server.setFocus()
            raise BadValue("Type the server’s address, or choose one from the list.")
        if self.key.text() and self._key_went_to not in ("", self._origin):
            self.key.clear()
            self.key.setFocus()
            raise BadValue("That key was for another server. Type this one’s, if it wants one.")
        self._key_went_to = self._origin
        return options.ServerOptions(
            url=self._url,
            model=model,
            api=options.APIS[self.api.currentIndex()],
            price=options.price_of(price) if price else None,
            key=self.key.text().strip(),
        )

    def _priced(self, model: str, name: str = "") -> ChosenModel:
        price = self._preferences.price_of(self._url, model)
        return ChosenModel(model, "" if name == model else name, price)

    def _list(self) -> None:
        server = self._options()

        def listed(names: list[str]) -> None:
            if self._listed_from not in ("", server.url):
                self.models.clear()
            self._listed_from = server.url
            self._preferences.remember_server(server.url, server.api)
            self.models.offer(map(self._priced, names), ticked=len(names) == 1)
            self.models.table.setFocus()
            found = f"It has {count(len(names), 'model')}. Tick those that you want to compare."
            self._say(found if names else "It lists no model. Type the name of one.", "")

        self._say("Asking the server…", "")
        self._await(partial(models_at, server), listed)

    def _plan(
        self, chosen: Sequence[ChosenModel], then: Callable[[list[CaptionPlan]], None]
    ) -> None:
        if not self._files:
            raise BadValue("There are no clips to send. Add a folder of them under Clips.")
        self._options()
        if not chosen:
            raise BadValue("Tick at least one model.")
        orders = [
            self.asking.order(tidy_name(each.name), self._options(each.model, each.price))
            for each in chosen
        ]
        if len({order.model for order in orders}) < len(orders):
            raise BadValue("Two models have one name. Call each something of its own.")
        prices = {each.model: each.price for each in chosen}
        self._preferences.remember_server(self._url, orders[0].server.api, prices)
        job = self._lead.reader.job(work.plans, [replace(o, clips=self._files) for o in orders])
        self._say("", "")
        self._keep_currency(
            lambda: query(
                self,
                job,
                lambda plans: self._doing(partial(then, plans))(),
                title="Looking at the clips",
                refused=self._refuse,
            )
        )

    def _keep_currency(self, then: Callable[[], None]) -> None:
        field = self.models.currency

        def kept(_: None) -> None:
            field.setModified(False)
            then()

        if field.isModified():
            keeping = on_thread(work.keep_currency, self._lead.study, field.text().strip())
            change(self, keeping, kept, refused=self._refuse)
        else:
            then()

    def _try_or_stop(self) -> None:
        if self._awaited:
            self._give_up()
            self._say("Stopped.", "")
            return
        self.models.finish_typing()
        self._plan([self.models.current] if self.models.current else [], self._begin_trial)

    def _begin_trial(self, plans: list[CaptionPlan]) -> None:
        model, plans[0].currency = plans[0].order.model, self.models.currency.text().strip()

        def tried(trial: CaptionTrial) -> None:
            self._trials[plans[0].order.server.url, model] = trial
            self.trial.show_trial(trial, model)
            self._say(trial.verdict, "good" if trial.is_good else "ask")

        self._await(lambda: try_one(plans[0], self._cancel), tried)
        self.trial.show_remark(f"Waiting for {model}…")

    def _start(self) -> None:
        self.models.finish_typing()
        self._plan(self.models.chosen, self._begin_runs)

    def _begin_runs(self, plans: list[CaptionPlan]) -> None:
        if not any(plan.clips for plan in plans):
            told = ["There is nothing to ask.", plans[0].done_before, *plans[0].warnings[:1]]
            raise BadValue(" ".join(filter(None, told)))
        for plan in plans:
            if trial := self._trials.get((plan.order.server.url, plan.order.model)):
                plan.tried = {trial.clip: trial.paid}
        runs = background_runs.start(self._lead.study, [plan for plan in plans if plan.clips])
        if application := QApplication.instance():
            application.aboutToQuit.connect(background_runs.give_up)
        self._trials.clear()
        self._listed_from = ""
        self.models.clear()
        self._rest()
        self.started.emit(runs)

    def _await(self, ask: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """Ask a server on a thread of its own, since the answer may take minutes or never come."""
        self._give_up()
        self._cancel, thread = CancelToken(), ThreadPoolExecutor(1)
        self._awaited = thread.submit(ask), then
        thread.shutdown(wait=False)
        self._poll.start()
        self._label_buttons()

    def _give_up(self) -> None:
        self._cancel.give_up()
        self._rest()

    def _rest(self) -> None:
        self._poll.stop()
        self._awaited = None
        self.trial.show_remark(_INVITATION)
        self._label_buttons()

    def _collect(self) -> None:
        if self._awaited and self._awaited[0].done():
            outcome, then = self._awaited
            self._rest()
            self._doing(lambda: then(outcome.result()))()

    def _label_buttons(self) -> None:
        models = len(self.models.chosen)
        self.start.setText(
            f"Caption with {count(models, 'model')}" if models else "Caption the clips"
        )
        self.start.setEnabled(self._awaited is None)
        self._try.setText("Stop" if self._awaited else "Try one clip")

    def _doing(self, command: Callable[[], object]) -> Callable[[], None]:
        """The command, with any refusal shown beside the buttons."""

        def attempt() -> None:
            try:
                command()
            except (BadValue, Refusal) as cause:
                self._refuse(cause)

        return attempt

    def _refuse(self, cause: Exception) -> None:
        lines = str(cause).removeprefix(f"{self._lead.study}: ").splitlines()
        self._say("\n".join(lines if len(lines) <= 3 else [*lines[:2], lines[-1]]), "error")

    def _say(self, words: str, tone: str) -> None:
        self.told.setText(
            in_window_words(words[:1].upper() + words[1:] if "://" not in words[:8] else words)
        )
        set_tone(self.told, tone)
