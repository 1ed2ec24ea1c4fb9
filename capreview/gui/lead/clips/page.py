"""The Clips step: adding a folder, and seeing what is in it and whether that is enough."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFrame

from capreview.core.words import count
from capreview.gui.lead.clips import work
from capreview.gui.lead.clips.grid import ClipGrid, length_in_words
from capreview.gui.lead.step import LeadContext, LeadPage, StepState
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.parts import STRETCH, button, column, framed, label, row, set_tone
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.status import StudySummary

if TYPE_CHECKING:
    from capreview.study.parts.clips import ClipsSurvey

TROUBLES_IN_VIEW = 3


class ClipsPage(LeadPage):
    """The study's clips, with those that are damaged, missing or duplicates named."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self.total, self.enough = label(role="title"), label(wrap=True)
        self.grid = ClipGrid()
        self.troubles = TableView("Files to look at", text_columns=2, stretch=1)
        self.troubles.horizontalHeader().hide()
        self._trouble_count = label(role="title")
        self._trouble_card = framed(column(self._trouble_count, self.troubles), "card", (18, 12))
        add = button("Add a folder…", lambda: lead.shell.run("add_clips"), "bar button", focus=True)
        top = column(row(self.total, STRETCH, add), self.enough, self.grid)
        self._card, self._invitation = framed(top, "card", (18, 12)), self._invite()
        layout = column(self._invitation, self._card, self._trouble_card, spacing=10)
        for part in (self._invitation, self._card):
            layout.setStretchFactor(part, 1)
        self.setLayout(layout)
        for part in (self._invitation, self._trouble_card, self.enough):
            part.hide()
        lead.shell.offer({"add_clips": self._choose})
        lead.shell.listen_to(self.grid)

    def state(self, seen: StudySummary) -> StepState:
        clips, missing = seen.clips, len(seen.missing_clips)
        if missing:
            return StepState(f"{missing:,} of {clips:,} not found")
        return StepState(count(clips, "clip") if clips else "none yet", bool(clips))

    def read(self, seen: StudySummary) -> None:
        query(self, self.lead.reader.job(work.survey), self._show, topic="clips")

    def release(self) -> None:
        self.grid.release()

    def add(self, paths: Sequence[Path]) -> None:
        """Add these clips and folders."""

        def added(done: tuple[str, list[str]]) -> None:
            self.lead.turn_to("Clips")
            self.lead.shell.footer.tell(*done)

        change(self, in_process(self.lead.study, work.add, paths), added, title="Reading the clips")

    def _choose(self) -> None:
        start = str(self.lead.study.parent)
        if name := QFileDialog.getExistingDirectory(self, "A folder of clips", start):
            self.add([Path(name)])

    def _invite(self) -> QFrame:
        heading = label("Drop a folder of clips here", "title")
        advice = (
            "Videos like those that you need captioned, from as many different sources as you can."
            "\nThey stay where they are."
        )
        detail = label(advice, "muted", wrap=True)
        for each in (heading, detail):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("Choose a folder…", lambda: self.lead.shell.run("add_clips"), focus=True)
        layout = column(STRETCH, heading, detail, 8, row(STRETCH, choose, STRETCH), STRETCH)
        return framed(layout, "drop", (40, 20))

    def _show(self, survey: ClipsSurvey) -> None:
        clips = len(survey.clips)
        self._invitation.setVisible(not clips)
        self._card.setVisible(bool(clips))
        total = f"{count(clips, 'clip')} from {count(survey.videos, 'video')}"
        self.total.setText(
            total + (f" · {length_in_words(survey.length)} in all" if survey.length else "")
        )
        self.grid.show_clips(survey.clips)
        self._trouble_card.setVisible(bool(survey.troubles))
        self._trouble_count.setText(f"{count(len(survey.troubles), 'file')} to look at")
        self.troubles.show_rows(("File", "What is the matter"), survey.troubles)
        self.troubles.setFixedHeight(scaled(30) * min(len(survey.troubles), TROUBLES_IN_VIEW) + 2)
        self._say_if_enough((survey.warning, False))
        if clips and not survey.warning:
            job = self.lead.reader.job(work.outlook)
            query(self, job, self._say_if_enough, topic="enough clips")

    def _say_if_enough(self, outlook: tuple[str, bool]) -> None:
        words, enough = outlook
        self.enough.setText(words)
        self.enough.setVisible(bool(words))
        set_tone(self.enough, "good" if enough else "ask")
