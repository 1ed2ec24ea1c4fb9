"""The captions that every reviewer tries first, with the lead's review as the answer."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame

from capreview.core.model.caption import Caption
from capreview.gui.lead import work as lead_work
from capreview.gui.lead.guidelines import work
from capreview.gui.lead.step import LeadContext
from capreview.gui.shell.jobs import Job, in_process
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.parts import STRETCH, button, column, label, row
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled

USUAL_NUMBER = 3


class PracticeCard(QFrame):
    """The practice captions, and the way to have some."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._lead, self._name, self._more = lead, "", 0
        self._captions: list[Caption] = []
        self._about = label(role="muted", wrap=True)
        self.table = TableView("Practice captions", text_columns=2, stretch=1)
        self.table.horizontalHeader().hide()
        self._review = button("Review a few", lambda: lead.shell.run("review"), "chip", focus=True)
        self._pick = button("", self._pick_more, "chip", focus=True)
        self._remove = button("Remove", self._remove_chosen, "chip", focus=True)
        title = label("Practice captions", "title")
        heading = row(title, STRETCH, self._remove, self._review, self._pick)
        layout = column(heading, self._about, self.table, spacing=6)
        layout.setContentsMargins(18, 12, 18, 12)
        self.setLayout(layout)
        self._has_captions = False
        self._show(([], "", 0))

    def read(self, has_captions: bool) -> None:
        """Read the study again."""
        self._has_captions = has_captions
        query(self, self._lead.reader.job(work.practice), self._show, topic="practice")

    def _show(self, found: tuple[list[Caption], str, int]) -> None:
        self._captions, self._name, spare = found
        shown = len(self._captions)
        self._more = min(spare, max(1, USUAL_NUMBER - shown))
        about = "Reviewers try these first, and then see your fixes. The report leaves them out."
        if not (shown or spare):
            first = "Review a few captions" if self._has_captions else "Add a model, and review it"
            about += f" {first} yourself, to have some."
        self._about.setText(about)
        self._pick.setText(f"Add {self._more} of my reviews")
        self._pick.setVisible(bool(spare))
        self._review.setVisible(self._has_captions and not spare)
        for part in (self.table, self._remove):
            part.setVisible(bool(shown))
        self.table.show_rows(("Clip", "Model"), [(c.clip, c.model or "") for c in self._captions])
        self.table.setFixedHeight(scaled(30) * min(shown, USUAL_NUMBER) + 2)
        self.table.selectRow(self.table.chosen or 0)

    def _pick_more(self) -> None:
        job = in_process(self._lead.study, work.pick_practice, self._name, self._more)
        self._save(job, "Reviewers get the practice captions first, in their next packs.")

    def _remove_chosen(self) -> None:
        caption = self._captions[self.table.chosen or 0]
        job = in_process(self._lead.study, lead_work.drop_practice, caption)
        self._save(job, "It counts in the report again.")

    def _save(self, job: Job[None], outcome: str) -> None:
        change(self, job, lambda _: self._lead.shell.footer.tell(outcome), title="Saving")
