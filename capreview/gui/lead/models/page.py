"""The models that are compared."""

from capreview.core.words import count
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.widgets.parts import STRETCH, button, column, framed, label, row
from capreview.study.parts.status import StudySummary


class ModelsPage(LeadPage):
    """The models that are compared."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._told, run = label(wrap=True), lead.shell.run
        buttons = row(
            button("Get captions…", lambda: run("get_captions"), focus=True),
            button("Add caption files…", lambda: run("add_files"), focus=True),
            STRETCH,
        )
        self.setLayout(column(framed(column(self._told, buttons, STRETCH), "card", (18, 14))))

    def state(self, seen: StudySummary) -> StepState:
        models = len(seen.status.models)
        return StepState(count(models, "model") if models else "none yet", bool(models))

    def read(self, seen: StudySummary) -> None:
        self._told.setText("\n".join(seen.status.models) or "No model yet.")
