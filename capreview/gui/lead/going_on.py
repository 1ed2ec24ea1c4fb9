"""Jobs that are refused unless the lead, having read why, says to go on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton, QWidget

from capreview.core.errors import Refusal
from capreview.core.progress import Progress
from capreview.gui.shell.jobs import on_study_with_progress
from capreview.gui.widgets.dialogs import converse
from capreview.gui.widgets.forms import Form
from capreview.study.parts.imports import StrayInputs
from capreview.study.parts.team import NamesInPacks
from capreview.study.study import Study
from capreview.study.worker import Result

DaringWork = Callable[[Study, Progress, bool], Result]
"""A job that is also told whether the lead has said to go on."""


@dataclass(frozen=True, slots=True)
class Hazard:
    """A kind of refusal that the lead can overrule, and the words that ask."""

    refusal: type[Refusal]
    job: str
    heading: str
    why: str
    go_on: str
    declined: str


NAMES = Hazard(
    NamesInPacks,
    job="Writing the packs",
    heading="These packs would not be blind",
    why="Reviewers would read these names. Nothing is written yet.",
    go_on="Write them with the names",
    declined="No pack was written. Take the names out, and try again.",
)
STRAYS = Hazard(
    StrayInputs,
    job="Checking",
    heading="This is from another study",
    why="If you combine them, its captions and reviews count in this study's report. This study "
    "keeps its own thresholds, guidelines and title. Nothing is written yet.",
    go_on="Combine the studies",
    declined="Nothing was merged.",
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
    over: QWidget, study: Path, hazard: Hazard, work: DaringWork[Result]
) -> tuple[Result, bool]:
    """Do the job, or ask and do it again. Returns its result, and whether the lead went on."""
    kind = hazard.refusal

    def carefully(own: Study, told: Progress) -> tuple[Result] | str:
        try:
            return (work(own, told, False),)
        except kind as refusal:
            # Its last line is advice for the command line.
            return "\n\n".join(str(refusal).splitlines()[:-1])

    outcome = on_study_with_progress(over, hazard.job, study, carefully)
    if not isinstance(outcome, str):
        return outcome[0], False
    if not converse(GoOnForm(over, hazard, outcome)):
        raise Refusal(hazard.declined)
    done = on_study_with_progress(over, hazard.job, study, lambda own, told: work(own, told, True))
    return done, True
