"""Jobs that are refused unless the lead, having read why, says to go on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton, QWidget

from capreview.core.errors import Refusal
from capreview.gui.shell.jobs import Job
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.forms import Form
from capreview.study.parts.imports import StrayInputs
from capreview.study.parts.team import NamesInPacks
from capreview.study.worker import Result


@dataclass(frozen=True, slots=True)
class Hazard:
    """A kind of refusal that the lead can overrule, and the words that ask."""

    refusal: type[Refusal]
    job: str
    heading: str
    why: str
    go_on: str
    declined: str
    changes_study: bool


NAMES = Hazard(
    NamesInPacks,
    job="Writing the packs",
    heading="These packs would not be blind",
    why="Reviewers would read these names. Nothing is written yet.",
    go_on="Write them with the names",
    declined="No pack was written. Take the names out, and try again.",
    changes_study=True,
)
STRAYS = Hazard(
    StrayInputs,
    job="Checking",
    heading="This is from another study",
    why="If you combine them, its captions and reviews count in this study's report. This study "
    "keeps its own thresholds, guidelines and title. Nothing is written yet.",
    go_on="Combine the studies",
    declined="Nothing was merged.",
    changes_study=False,
)


class GoOnForm(Form):
    """Lists the places that a refusal names. Enter declines."""

    def __init__(self, parent: QWidget, hazard: Hazard, places: str) -> None:
        super().__init__(parent, "go_on")
        self.part(QLabel, "title").setText(hazard.heading)
        self.part(QLabel, "why").setText(hazard.why)
        self.part(QPlainTextEdit, "places").setPlainText(places)
        self.ok.setText(hazard.go_on)
        cancel = self.part(QPushButton, "cancel")
        cancel.setDefault(True)
        cancel.setFocus()


def asking_if_refused(
    over: QWidget,
    hazard: Hazard,
    job: Callable[[bool], Job[Result]],
    then: Callable[[Result, bool], object],
) -> None:
    """Run a job, or ask and run it again. `job` and `then` are told whether the lead went on."""

    def run(go_on: bool) -> None:
        start = change if hazard.changes_study else query
        start(over, job(go_on), lambda done: then(done, go_on), title=hazard.job, refused=ask)

    def ask(refusal: Refusal) -> None:
        if not isinstance(refusal, hazard.refusal):
            raise refusal
        # Its last line is advice for the command line.
        places = "\n\n".join(str(refusal).splitlines()[:-1])
        open_dialog(GoOnForm(over, hazard, places), partial(run, True), decline)

    def decline() -> None:
        raise Refusal(hazard.declined)

    run(False)
