"""The people and hours that the lead has, and what the decision is likely to take."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QLineEdit, QProgressBar

from capreview.core.errors import BadValue
from capreview.core.model.identity import join_names, split_names
from capreview.core.words import count, hours_in_words
from capreview.gui.lead import work
from capreview.gui.lead.step import LeadContext
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.parts import STRETCH, column, label, row
from capreview.gui.widgets.theme import scaled
from capreview.report.deciding.verdict import StepKind
from capreview.study.parts.status import StudySummary, TeamEffort

if TYPE_CHECKING:
    from capreview.study.parts.team import Forecast

MS_AFTER_TYPING = 400
_FORECAST = "forecast of the rounds"
_MID_ROUND = (StepKind.REVIEW, StepKind.TAKE_IN, StepKind.RELEASE)


class PlanCard(QFrame):
    """Two fields, and under them the forecast, which follows what is typed."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._lead = lead
        self._seen: StudySummary | None = None
        self._unkept = False
        self.people = QLineEdit(placeholderText="Names, with commas between")
        self.people.setAccessibleName("Who will review")
        self.hours = QDoubleSpinBox(decimals=1, maximum=99_999, suffix=" h in all")
        self.hours.setSpecialValueText("No limit")
        self.hours.setAccessibleName("The whole team's hours")
        self._bar, self._used = QProgressBar(textVisible=False), label(role="muted")
        self._bar.setAccessibleName("Hours used")
        self.outlook, self.grounds = label(wrap=True), label(role="small", wrap=True)
        self._typing = QTimer(self, singleShot=True, interval=MS_AFTER_TYPING)
        self._typing.timeout.connect(self._settle)
        self.people.textEdited.connect(self._on_typed)
        self.hours.valueChanged.connect(self._on_typed)
        for field in (self.people, self.hours):
            field.editingFinished.connect(self._settle)
        lead.shell.listen_to(self.people)
        fields = column(
            column(label("Who will review?", "small"), self.people, spacing=3),
            row(label("For how long?", "small"), self.hours, STRETCH),
        )
        heading = row(label("People and hours", "step"), STRETCH, self._used)
        layout = column(heading, self._bar, fields, self.outlook, self.grounds, STRETCH)
        layout.setContentsMargins(18, 14, 18, 10)
        self.setLayout(layout)
        self._bar.hide()

    def effort(self, seen: StudySummary) -> TeamEffort:
        """The team as it is typed here. Refuses a name that cannot be one."""
        if self._seen is None:
            return seen.effort
        people = split_names(self.people.text())
        return replace(seen.effort, people=people, budget=self.hours.value() or None)

    def show_summary(self, seen: StudySummary) -> None:
        """What is typed stays, unless packs have since gone to other people."""
        before, self._seen = self._seen, seen
        if before is None or before.effort.people != seen.effort.people:
            self.people.setText(join_names(seen.effort.people, ", "))
            self.people.setCursorPosition(0)
        if before is None:
            self.hours.blockSignals(True)
            self.hours.setValue(seen.effort.budget or 0)
            self.hours.blockSignals(False)
        self.hours.setFixedSize(scaled(120), self.people.sizeHint().height())
        self._foresee()

    def _on_typed(self) -> None:
        self._unkept = True
        self._typing.start()

    def _settle(self) -> None:
        self._typing.stop()
        if self._unkept and (effort := self._foresee()):
            self._unkept = False
            keeping = on_thread(work.keep_plan, self._lead.study, effort.people, effort.budget)
            change(self, keeping, lambda _: None, quietly=True)

    def _foresee(self) -> TeamEffort | None:
        if (seen := self._seen) is None:
            return None
        try:
            effort = self.effort(seen)
        except BadValue as cause:
            self._say(str(cause))
            return None
        self._show_spent(effort)
        self._lead.reader.withdraw(_FORECAST)
        if seen.decision.decided:
            self._say("The study is decided, so no more rounds are needed.")
        elif len(seen.decision.states) < 2:
            self._say("With two models or more, this says how long choosing will take.")
        else:
            job = self._lead.reader.job(work.forecast, len(effort.people), effort.left)
            query(self, job, self._show_forecast, topic=_FORECAST)
        return effort

    def _show_spent(self, effort: TeamEffort) -> None:
        self._bar.setVisible(bool(effort.budget and effort.spent))
        used = hours_in_words(effort.spent)
        if effort.budget:
            self._bar.setValue(min(100, round(100 * effort.spent / effort.budget)))
            used += f" of {effort.budget:,g} h"
        self._used.setText(f"{used} used" if effort.spent else "")

    def _show_forecast(self, ahead: Forecast) -> None:
        more = " more" if ahead.rests_on == "reviews" else ""
        usual, people = ahead.usual, ahead.reviewers or 1
        each = f", or {hours_in_words(usual.hours / people)} each" if people > 1 else ""
        rounds = count(usual.rounds, "round")
        if self._seen and self._seen.decision.next.step in _MID_ROUND and more:
            rounds = (
                "this round" if usual.rounds == 1 else f"this round and {usual.rounds - 1} more"
            )
        told = [
            f"Choosing usually takes {hours_in_words(usual.hours)}{more}{each}, in {rounds}. "
            f"At worst, {hours_in_words(ahead.worst.hours)}."
        ]
        if ahead.budget:
            told.append(f"With {hours_in_words(ahead.budget.hours)}{more}, {ahead.budget.chance}.")
        if ahead.enough_clips is False and ahead.all_clips:
            told.append(
                f"It usually takes {count(usual.clips, 'clip')} in all. With your "
                f"{ahead.clips or 0:,}, {ahead.all_clips.chance}."
            )
        guess = "A guess until the first round is in: it may take half as long, or twice."
        self._say(" ".join(told), "From the reviews so far." if more else guess)

    def _say(self, outlook: str, grounds: str = "") -> None:
        self.outlook.setText(outlook)
        self.grounds.setText(grounds)
