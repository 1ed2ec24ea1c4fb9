"""What reviewers are told."""

from capreview.core.words import count
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.widgets.parts import STRETCH, button, column, framed, label, row
from capreview.study.parts.status import StudySummary


class GuidelinesPage(LeadPage):
    """What reviewers are told."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._told, run = label(wrap=True), lead.shell.run
        buttons = row(
            button("Edit…", lambda: run("settings"), focus=True),
            button("Choose practice captions", lambda: run("practice_round"), focus=True),
            STRETCH,
        )
        self.setLayout(column(framed(column(self._told, buttons, STRETCH), "card", (18, 14))))

    def state(self, seen: StudySummary) -> StepState:
        if practice := seen.status.practice:
            return StepState(count(practice, "practice caption"), True)
        written = bool(seen.settings.guidelines)
        return StepState("written" if written else "optional", written)

    def read(self, seen: StudySummary) -> None:
        self._told.setText(seen.settings.guidelines or "No guidelines yet.")
