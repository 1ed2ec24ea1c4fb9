"""The captions behind an attention entry about a reviewer, and handing them to someone else."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from capreview.core.words import count
from capreview.gui.lead import work
from capreview.gui.lead.review.assign_form import PacksForm
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.history import history_html
from capreview.gui.widgets.parts import column, framed, row
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.gui.widgets.window_words import without_commands
from capreview.study.parts.status import AttentionItem, StudySummary
from capreview.study.parts.team import HEADINGS, DoubtedCaption

_HISTORY = "doubted history"


def reviewers_in(concern: AttentionItem) -> Sequence[str]:
    """The reviewers whom an attention entry is about."""
    return [concern.reviewer] if concern.reviewer else concern.evidence[0].others


class ReassignForm(PacksForm):
    """Lists the captions in doubt, each with its history, and asks who is to see them again."""

    def __init__(
        self,
        parent: QWidget,
        study: Path,
        seen: StudySummary,
        reader: StudyReader,
        concern: AttentionItem,
        found: tuple[list[DoubtedCaption], list[DoubtedCaption]],
    ) -> None:
        """`found` is what `work.doubted` gives for the first of `reviewers_in(concern)`."""
        named, (doubted, everything) = reviewers_in(concern), found
        name = named[0]
        super().__init__(parent, "reassign", study, "second-opinions")
        self._reader, self._modes = reader, seen.settings.modes
        self._shown: list[DoubtedCaption] = []
        self.setMinimumWidth(min(self.minimumWidth(), parent.width() - 40))
        self.part(QLabel, "why").setText(without_commands(concern.text))
        self.table, self.history = TableView("Captions in doubt", text_columns=5), DiffView()
        self.history.setAccessibleName("History")
        self.table.selectionModel().selectionChanged.connect(self._read_chosen)
        halves = row(
            *(framed(column(part), "card", (12, 8)) for part in (self.table, self.history))
        )
        halves.setStretch(0, 3)
        halves.setStretch(1, 2)
        self.part(QWidget, "evidence").setLayout(halves)
        self.table.setMinimumHeight(min(scaled(270), parent.height() // 3))
        whole = self.part(QCheckBox, "everything")
        whole.setText(f"Take all {len(everything):,} that {name} reviewed".replace("&", "&&"))
        whole.setVisible(bool(concern.reviewer) and len(everything) > len(doubted))
        whole.toggled.connect(lambda on: self._list(everything if on else doubted))
        flagged = {*named, *(each.reviewer for each in seen.attention if each.kind == "reviewer")}
        team = (n for n, own in seen.status.reviewers.items() if own.assigned and not own.left_out)
        # Only a hint, or a second Enter on the entry would hand the captions out.
        if others := [name for name in team if name not in flagged]:
            self.reviewers.setPlaceholderText(f"Such as {', '.join(others)}")
        self.finished.connect(lambda: reader.withdraw(_HISTORY))
        self._list(doubted)
        self.table.setFocus()

    def submit(self) -> None:
        order, captions = self.order(), [each.id for each in self._shown]
        self.write_packs(
            lambda allowed: in_process(self._study, work.reassign, order, captions, allowed)
        )

    def _list(self, captions: list[DoubtedCaption]) -> None:
        self._shown = captions
        self.part(QLabel, "title").setText(f"{count(len(captions), 'caption')} in doubt")
        self.table.clearSelection()
        self.table.show_rows(HEADINGS, [each.cells for each in captions])
        self.table.selectRow(0)

    def _read_chosen(self) -> None:
        if self.table.chosen is None:
            return
        reading = self._reader.job(work.story_of, self._shown[self.table.chosen].id)
        query(self, reading, self._show_story, topic=_HISTORY)

    def _show_story(self, story: work.CaptionStory | None) -> None:
        page = history_html(story.caption, story.history, self._modes) if story else ""
        self.history.show_html(page)
