"""The server, the model, and a trial on one clip."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from capreview.core.disk.names import unused_path
from capreview.core.errors import BadValue, Refusal
from capreview.core.model.identity import tidy_name
from capreview.gui.captioning.run_window import POLL_MS
from capreview.gui.preferences import Preferences
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.parts import set_tone
from capreview.servers.asking import options
from capreview.servers.asking.asker import key_for
from capreview.servers.asking.captions import CaptionOrder
from capreview.servers.asking.pipeline import CancelToken
from capreview.servers.keys import ServerKey
from capreview.study.parts.captioning import CaptionPlan, CaptionTrial, try_one
from capreview.study.study import Study

_SENDS = (None, *options.WAYS_TO_SEND)
_STRUCTURED, _EACH_WINDOW = 1, 2
"""Places in the list of forms."""


class GetCaptionsForm(Form):
    """Once accepted, `plan` is ready to be run on `study`. The key is kept nowhere."""

    def __init__(
        self,
        parent: QWidget,
        preferences: Preferences,
        clips: Path | None = None,
        into: Path | None = None,
    ) -> None:
        """Without `into`, a study is made."""
        super().__init__(parent, "get_captions")
        self.plan: CaptionPlan | None = None
        self._preferences = preferences
        self._trial: CaptionTrial | None = None
        self._tried_key: dict[str | None, str] = {}
        self._accepted: dict[str | None, str] = {}
        """The server that a typed key is being tried on, and the one that has accepted each."""
        self._trying: Future[CaptionTrial] | None = None
        self._brake, self._poll = CancelToken(), QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_trial)
        self._try, self._verdict = self.part(QPushButton, "trial"), self.part(QLabel, "verdict")
        self._try.clicked.connect(lambda: self.attempt(self._start_or_stop_trial))
        self.part(QPushButton, "choose_clips").clicked.connect(self._choose_clips)
        self.finished.connect(self._stop_trial)
        self._field("clips").setText(str(clips or ""))
        self._field("clips").editingFinished.connect(self._suggest_path)
        self._field("server").setText(preferences.server)
        self.part(QComboBox, "api").setCurrentIndex(int(preferences.server_api == "gemini"))
        self.part(QSpinBox, "jobs").setValue(options.USUAL_JOBS)
        if os.environ.get(options.KEY_VARIABLE):
            self._field("key").setPlaceholderText(f"{options.KEY_VARIABLE}, if it is this server's")
        self._field("path").setText(str(into or ""))
        self._field("path").setReadOnly(into is not None)
        self._into = into
        self._suggest_path()
        empty = (name for name in ("clips", "server") if not self._typed(name))
        self._field(next(empty, "model")).setFocus()

    @property
    def study(self) -> Path:
        """Where the captions go."""
        path = Path(self._typed("path")).expanduser()
        if not path.name:
            raise BadValue("Say where to save the study.")
        named = path if path.suffix == ".capreview" else path.with_name(f"{path.name}.capreview")
        return self._into or named

    def submit(self) -> None:
        self._make_plan(self._finish_with)

    def _finish_with(self, plan: CaptionPlan) -> None:
        self.plan = plan
        if not self.plan.clips:
            told = ["There is nothing to ask.", self.plan.done_before, *self.plan.warnings]
            raise BadValue("\n".join(filter(None, told)))
        if self._trial:
            self.plan.tried = {self._trial.clip: self._trial.paid}
        self.finish()

    def _field(self, name: str) -> QLineEdit:
        return self.part(QLineEdit, name)

    def _typed(self, name: str) -> str:
        return self._field(name).text().strip()

    def _make_plan(self, then: Callable[[CaptionPlan], None]) -> None:
        order, study = self._order(), self.study

        def with_key(key: ServerKey) -> None:
            self._check_owner(order.server.key, key.origin)
            query(self, on_thread(_plan_for, study, order), planned)

        def planned(plan: CaptionPlan) -> None:
            self._preferences.remember_server(order.server.url, order.server.api)
            then(plan)

        query(self, on_thread(key_for, order.server), with_key)

    def _check_owner(self, typed: str | None, origin: str) -> None:
        """Refuse a typed key that another server has accepted."""
        if (owner := self._accepted.get(typed, origin)) != origin:
            del self._accepted[typed]
            self._field("key").clear()
            self._field("key").setFocus()
            raise BadValue(f"That key was for {owner}. Type this server's, if it wants one.")
        self._tried_key = {typed: origin} if typed else {}

    def _order(self) -> CaptionOrder:
        needed = {"clips": "folder of clips", "server": "server's address", "model": "model's name"}
        for name, words in needed.items():
            if not self._typed(name):
                self._field(name).setFocus()
                raise BadValue(f"Give the {words}.")
        self._suggest_path()
        temperature = self._typed("temperature")
        server = options.ServerOptions(
            url=self._typed("server"),
            model=tidy_name(self._typed("model")),
            api=options.APIS[self.part(QComboBox, "api").currentIndex()],
            send=_SENDS[self.part(QComboBox, "send").currentIndex()],
            max_frames=self.part(QSpinBox, "max_frames").value() or None,
            jobs=self.part(QSpinBox, "jobs").value(),
            price=options.price_of(self._typed("price")) if self._typed("price") else None,
            key=self._typed("key"),
            temperature=options.temperature_of(temperature) if temperature else None,
        )
        form = self.part(QComboBox, "form").currentIndex()
        return CaptionOrder(
            clips=[Path(self._typed("clips")).expanduser()],
            model=tidy_name(self._typed("name") or server.model),
            server=server,
            prompt=self.part(QPlainTextEdit, "prompt").toPlainText().strip() or None,
            structured=form == _STRUCTURED,
            each_window=form == _EACH_WINDOW,
        )

    def _start_or_stop_trial(self) -> None:
        if self._trying:
            self._stop_trial()
        else:
            self._make_plan(self._start_trial)

    def _start_trial(self, plan: CaptionPlan) -> None:
        self.complain("")
        self._brake, pool = CancelToken(), ThreadPoolExecutor(1)
        self._trying = pool.submit(try_one, plan, self._brake)
        pool.shutdown(wait=False)
        self._show("", "Waiting for the model…", "")
        self._poll.start()

    def _stop_trial(self) -> None:
        self._brake.give_up()

    def _show_trial(self) -> None:
        if not (self._trying and self._trying.done()):
            return
        self._poll.stop()
        done, self._trying = self._trying, None
        self._show("", "", "")
        try:
            self._trial = trial = done.result()
        except Refusal as refusal:
            self.complain(str(refusal))
        else:
            self._accepted |= self._tried_key
            self._show(trial.raw, trial.verdict, "good" if trial.is_good else "ask")

    def _show(self, reply: str, verdict: str, tone: str) -> None:
        self.part(QPlainTextEdit, "reply").setPlainText(reply)
        self._verdict.setText(verdict)
        set_tone(self._verdict, tone)
        self._try.setText("Stop the trial" if self._trying else "Try one clip")
        self.ok.setEnabled(self._trying is None)

    def _choose_clips(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self, "A folder of clips", self._typed("clips")
        ):
            self._field("clips").setText(name)
            self._suggest_path()

    def _suggest_path(self) -> None:
        clips = Path(self._typed("clips")).expanduser()
        if clips.name and not self._typed("path"):
            self._field("path").setText(str(unused_path(clips.parent, clips.stem, ".capreview")))


def _plan_for(path: Path, order: CaptionOrder) -> CaptionPlan:
    with Study(path) as study:
        return study.captioning.plan(order)


def folder_of_clips(path: Path) -> Path | None:
    """The outermost of the folders of a study's clips, if it holds them all."""
    with Study(path) as study:
        files = study.clip_paths().values()
    folders = {file.parent for file in files}
    outermost = min(folders, key=lambda folder: len(folder.parts), default=Path())
    return outermost if folders and all(f.is_relative_to(outermost) for f in folders) else None
