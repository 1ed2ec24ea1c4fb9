"""Every caption of the study at its footage, beside the other models', with its history."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from capreview.core.words import count
from capreview.gui.lead.browse import work
from capreview.gui.lead.step import LeadContext, LeadPage
from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.waiting import query
from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.history import history_html
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import ShortLabel, button, column, escaped, framed, label, row
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import scaled
from capreview.study.parts.captions import CaptionSearch, Listed
from capreview.study.parts.status import StudySummary

if TYPE_CHECKING:
    from capreview.gui.spot_check.viewer import CaptionViewer

HEADINGS = ("Clip", "Model", "State")
NEARBY_ROWS = 40
MS_AT_REST = 120
"""A clip is opened once the list has been still for this long, so that paging stays smooth."""
_VIEWER = "capreview.gui.spot_check.viewer"
_KEY = Qt.Key
_LIST_KEYS = (_KEY.Key_Up, _KEY.Key_Down, _KEY.Key_PageUp, _KEY.Key_PageDown, _KEY.Key_Tab)


class CaptionsPage(LeadPage):
    """The list is in the reader's process. The player is made when the page is first shown."""

    lent_keys = Signal()
    """The player is in view, and so its keys work."""

    def __init__(self, lead: LeadContext) -> None:
        super().__init__(lead)
        self._shown: Sequence[Listed] = ()
        self._wanted: str | None = None
        self._found: work.CaptionInPlace | None = None
        self.chosen: Listed | None = None
        self.viewer: CaptionViewer | None = None
        self.search = QLineEdit(placeholderText="Search")
        self.search.setAccessibleName("Search the captions")
        self.search.textChanged.connect(self._find)
        lead.shell.listen_to(self.search)
        self.tally = label(role="small")
        self.table = TableView("Captions", text_columns=len(HEADINGS))
        self.table.selectionModel().selectionChanged.connect(self._on_selected)
        self.search.returnPressed.connect(self.table.setFocus)
        self.table.doubleClicked.connect(self._play)
        self.table.installEventFilter(self)
        header = self.table.horizontalHeader()
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._find)
        self.title, self.history = ShortLabel("step"), DiffView()
        self.history.setAccessibleName("History")
        self._resting = QTimer(self, singleShot=True, interval=MS_AT_REST)
        self._resting.timeout.connect(self._show_footage)
        self._lay_out()
        self._offer_for(None)

    def read(self, seen: StudySummary) -> None:
        self._side.setFixedWidth(min(scaled(380), self.lead.shell.width() // 3))
        self._find()

    def choose(self, caption: str) -> None:
        """List all the captions, and select the one with this id."""
        self._wanted = caption
        self.search.clear()
        self._find()
        self.table.setFocus()

    def leave(self) -> bool:
        """Step back from the full screen or a sentence. Returns whether there was one."""
        viewer = self.viewer
        if not (viewer and viewer.isVisible() and (viewer.chosen or viewer.stage.filling_screen)):
            return False
        viewer.leave()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the list the arrows choose a caption, and other keys are the window's."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        return not (plain and event.key() in _LIST_KEYS) and self.lead.shell.route(event)

    def _lay_out(self) -> None:
        run = self.lead.shell.run
        self._practice = button("", partial(run, "practise"), "tool", focus=True)
        self._rule = button(
            "Correct it myself", partial(run, "rule"), "tool", "Have the last word", focus=True
        )
        self._reply = button("Reply…", self._show_replies, "tool", "What the model sent", True)
        reviews = column(self.title, self.history, row(self._practice, self._rule, self._reply))
        side = column(
            framed(column(row(self.search, self.tally), self.table), "card", (10, 10)),
            framed(reviews, "card", (12, 10)),
            spacing=10,
        )
        for half in (0, 1):
            side.setStretch(half, 1)
        self._side, self._nothing = framed(side), label(role="muted")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._footage = column(self._nothing)
        layout = row(self._side, self._footage, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _find(self) -> None:
        header, chosen = self.table.horizontalHeader(), self.chosen
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        search = CaptionSearch(self.search.text(), header.sortIndicatorSection(), descending)
        wanted = self._wanted or (chosen.id if chosen else None)
        finding = self.lead.reader.job(work.find_captions, search, wanted)
        query(self, finding, self._fill, topic="captions")

    def _fill(self, found: tuple[Sequence[Listed], int]) -> None:
        self.table.clearSelection()
        (self._shown, place), self._wanted = found, None
        self.table.show_rows(HEADINGS, self._shown, fit=False)
        self.table.verticalHeader().setDefaultSectionSize(scaled(28))
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        for section, width in ((1, 124), (2, 142)):
            header.resizeSection(section, min(scaled(width), self._side.width() * width // 380))
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tally.setText(count(len(self._shown), "caption"))
        self.table.selectRow(place)
        if not self._shown:
            self._offer_for(None)
            self._show(None)

    def _on_selected(self) -> None:
        place = self.table.chosen
        if place is not None and place < len(self._shown):
            self._offer_for(self._shown[place])
            self._look_up(self._shown[place].id)

    def _offer_for(self, chosen: Listed | None) -> None:
        self.chosen = chosen
        practice = chosen is not None and chosen.state == "practice"
        self._practice.setEnabled(chosen is not None)
        self._practice.setText("Take out of practice" if practice else "Use for practice")
        self._rule.setEnabled(chosen is not None and not practice)
        self._reply.hide()

    def _look_up(self, identity: str) -> None:
        reading = self.lead.reader.job(work.caption_in_place, identity)
        query(self, reading, self._show, topic="history")

    def _show(self, found: work.CaptionInPlace | None) -> None:
        found = self._found = found if self._shown else None
        self._nothing.setVisible(found is None)
        if self.viewer:
            self.viewer.setVisible(found is not None)
        if found is None or self.seen is None:
            self._nothing.setText("No caption fits." if self.search.text() else "No captions yet.")
            self.title.setText("Reviews")
            self.history.show_html("")
            return
        story = found.story
        self._offer_for(found.row)
        self._reply.setVisible(bool(story.replies))
        self.title.setText(f"Reviews of {found.row.model} on {found.row.clip}")
        modes = self.seen.settings.modes
        self.history.show_html(history_html(story.caption, story.history, modes, texts=False))
        if self.viewer:
            self._resting.start()
        else:  # The player's modules are slow to load.
            query(self, on_thread(import_module, _VIEWER), lambda _: self._make_viewer())

    def _make_viewer(self) -> None:
        from capreview.gui.spot_check.viewer import CaptionViewer

        if self.viewer is None:
            viewer = self.viewer = CaptionViewer(
                self.lead.shell, self.lead.shell.preferences.player
            )
            viewer.page_with(partial(self._step_clip, -1), partial(self._step_clip, 1), self._seek)
            viewer.chose.connect(lambda: QTimer.singleShot(0, self, self._follow_lane))
            viewer.hide()
            self._footage.addWidget(viewer)
        QTimer.singleShot(0, self, self._show_footage)

    def _show_footage(self) -> None:
        from capreview.review.spot_check import Page

        viewer, found = self.viewer, self._found
        if viewer is None or found is None or not self.lead.shell.isVisible():
            return
        page = Page(found.row.clip, found.path, found.beside)
        lane = [caption.id for caption in found.beside].index(found.row.id)
        if list(viewer.pages) != [page]:
            viewer.lane = lane
            viewer.show_pages([page])
        elif viewer.lane != lane:
            viewer.choose(lane, None)
        viewer.show()
        self.lent_keys.emit()

    def _follow_lane(self) -> None:
        """A click on another model's text makes that the chosen caption."""
        viewer, found = self.viewer, self._found
        if (
            not (viewer and viewer.pages and found and self.chosen == found.row)
            or self._resting.isActive()
        ):
            return
        identity = viewer.page.captions[viewer.lane].id
        if identity == found.row.id:
            return
        here = self.table.chosen or 0
        near = range(max(0, here - NEARBY_ROWS), min(len(self._shown), here + NEARBY_ROWS))
        place = next((place for place in near if self._shown[place].id == identity), None)
        if place is None:
            self.table.clearSelection()
            self._look_up(identity)
        else:
            self.table.selectRow(place)

    def _step_clip(self, way: int) -> None:
        here, clip = self.table.chosen or 0, self.chosen and self.chosen.clip
        rows = range(here + way, len(self._shown) if way > 0 else -1, way)
        if (place := next((n for n in rows if self._shown[n].clip != clip), None)) is not None:
            self.table.selectRow(place)

    def _seek(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _play(self) -> None:
        if self.viewer:
            self.viewer.player.toggle()

    def _show_replies(self) -> None:
        replies = self._found.story.replies if self._found else []
        page = "<hr>".join(f"<p>{escaped(reply)}</p>" for reply in replies)
        open_dialog(PageDialog(self.lead.shell, "What the model sent", page))
