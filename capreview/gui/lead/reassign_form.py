"""The captions behind an attention entry about a reviewer, and handing them to someone else."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from capreview.core.model.caption import Caption
from capreview.core.progress import Progress
from capreview.core.words import count
from capreview.gui.lead.assign_form import PacksForm
from capreview.gui.shell.background import BackgroundReader
from capreview.gui.shell.jobs import answer_of
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.history import history_html
from capreview.gui.widgets.parts import column, framed, row
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.captions import HistoryEntry
from capreview.study.parts.status import AttentionItem, StudySummary
from capreview.study.parts.team import HEADINGS, DoubtedCaption
from capreview.study.study import Study

_HISTORY = "doubted history"


class ReassignForm(PacksForm):
    """Lists the captions in doubt, each with its history, and asks who is to see them again."""

    def __init__(
        self,
        parent: QWidget,
        study: Path,
        seen: StudySummary,
        reader: BackgroundReader,
        concern: AttentionItem,
    ) -> None:
        named = [concern.reviewer] if concern.reviewer else concern.evidence[0].others
        name = named[0]
        doubted, everything = answer_of(
            reader,
            "Finding the captions",
            lambda own, _: [own.team.doubted(name, whole).captions for whole in (False, True)],
        )
        super().__init__(parent, "reassign", study, "second-opinions")
        self._reader, self._modes = reader, seen.settings.modes
        self._shown: list[DoubtedCaption] = []
        self.setMinimumWidth(min(self.minimumWidth(), parent.width() - 40))
        self.part(QLabel, "why").setText(concern.text)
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
        team = (n for n, own in seen.status.reviewers.items() if own.assigned and not own.excluded)
        # Only a hint, or a second Enter on the entry would hand the captions out.
        if others := [name for name in team if name not in flagged]:
            self.reviewers.setPlaceholderText(f"Such as {', '.join(others)}")
        self.finished.connect(lambda: reader.withdraw(_HISTORY))
        self._list(doubted)
        self.table.setFocus()

    def submit(self) -> None:
        captions, names, folder = [each.id for each in self._shown], self.names, self.folder
        clips = self.part(QCheckBox, "clips").isChecked()
        self.write_packs(
            lambda study, told, allowed: study.team.reassign(
                captions, names, folder, clips, told, allowed
            )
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
        identity = self._shown[self.table.chosen].id

        def read(study: Study, _: Progress) -> tuple[Caption, list[HistoryEntry]] | None:
            caption = study.captions.get(identity)
            return (caption, study.captions.history(caption)) if caption else None

        self._reader.ask(
            _HISTORY,
            read,
            lambda story: self.history.show_html(
                history_html(*story, self._modes) if story else ""
            ),
        )
