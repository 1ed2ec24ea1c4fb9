"""The study's clips."""

from capreview.core.words import count
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.widgets.parts import STRETCH, button, column, framed, label, row
from capreview.study.parts.status import StudySummary


class ClipsPage(LeadPage):
    """The study's clips."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._told, run = label(wrap=True), lead.shell.run
        buttons = row(
            button("Add clips…", lambda: run("add_files"), focus=True),
            button("Find missing clips…", lambda: run("link_clips"), focus=True),
            STRETCH,
        )
        self.setLayout(column(framed(column(self._told, buttons, STRETCH), "card", (18, 14))))

    def state(self, seen: StudySummary) -> StepState:
        clips, missing = seen.status.clips, len(seen.missing_clips)
        if missing:
            return StepState(f"{missing:,} of {clips:,} not found")
        return StepState(count(clips, "clip") if clips else "none yet", bool(clips))

    def read(self, seen: StudySummary) -> None:
        self._told.setText(f"Clips: {self.state(seen).text}.")
