"""The start page: recent studies, and the ways to a new one."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QBoxLayout, QFileDialog, QPushButton

from capreview.core.disk.builds import is_reviewers_build, require_full_build, where_the_rest_is
from capreview.gui.preferences import Preferences
from capreview.gui.shell.dropping import accept_files, dropped_files
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.parts import STRETCH, button, column, framed, label, row
from capreview.gui.widgets.tables import listing
from capreview.media.files import is_clip, is_present

if TYPE_CHECKING:
    from capreview.gui.home.packs import PackList

OPENABLE = (".capreview", ".capbundle")
STUDIES = (
    "How does your captioning model fail?",
    "Watch the clip and rewrite what is wrong. The rewrite is the measurement.",
)
PACKS = ("Your packs", "You carry on from where you stopped. Everything is saved as you go.")


class HomeWindow(Shell):
    """Someone who has only opened packs sees those in place of the recent studies."""

    wants_spot_check = Signal(object)
    wants_open = Signal(object)
    wants_demo = Signal(object)
    wants_new_study = Signal(object)
    """The files to begin it from, if any."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__(preferences)
        self.setWindowTitle("capreview")
        self.setAcceptDrops(True)
        self._studies = [path for path in map(Path, preferences.recent) if is_present(path)]
        self.recent = listing("Recent studies", focus=True)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.addItems([f"{path.stem}\n{path.parent}" for path in self._studies])
        self.recent.setCurrentRow(0)
        self.recent.clicked.connect(lambda: self.run("confirm"))
        none_yet = label("The studies that you open will be listed here.", "muted")
        shown = [self.recent] if self._studies else [none_yet, STRETCH]
        packs = self._packs()
        left = packs or framed(column(label("RECENT STUDIES", "heading"), *shown), "card", (16, 14))
        for_packs = bool(packs) or is_reviewers_build()
        halves = row(left, framed(self._invitation(for_packs), "drop", (40, 20)), spacing=20)
        for half in (0, 1):
            halves.setStretch(half, 1)
        heading, line = PACKS if for_packs else STUDIES
        body = column(label(heading, "brand"), label(line, "muted"), 18, halves)
        body.setStretch(3, 1)
        if is_reviewers_build():
            body.addWidget(label(where_the_rest_is("Making and leading a study"), "small", True))
        self.lay_out([label("capreview", "title"), STRETCH], framed(body, margins=(120, 60)))
        self.offer(
            {"confirm": self._open_recent, "open": self._choose, "new_study": self._new_study}
        )
        key = self.keys.hint
        self.footer.show_hints(
            (key("open"), "open"),
            *([] if is_reviewers_build() else [(key("new_study"), "new study")]),
            (key("guide"), "guide"),
            (key("keys"), "all keys"),
        )
        if packs:
            packs.buttons[0].setFocus()
        elif self._studies:
            self.recent.setFocus()

    def take(self, files: Sequence[Path]) -> None:
        """A study is opened and a lone clip is shown. Anything else begins a new study."""
        if files[0].suffix.lower() in OPENABLE or files[0].name.lower().endswith(".capbundle.zip"):
            self.wants_open.emit(files[0])
        elif len(files) == 1 and is_clip(files[0]):
            self.wants_spot_check.emit(files[0])
        else:
            self._new_study(files)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        files = dropped_files(event)
        # A dialog opened during the drop would freeze the window that the files came from.
        QTimer.singleShot(0, self, lambda: self.attempt(lambda: self.take(files)))

    def _packs(self) -> "PackList | None":
        """None unless packs are all that this person has opened."""
        if not self._studies or {*self.preferences.recent} - {*self.preferences.reviewing}:
            return None
        from capreview.gui.home.packs import PackList
        from capreview.review.packs import packs_among

        packs = packs_among(self._studies)
        only = len(packs) == len(self._studies)
        return PackList(list(packs.values()), self.wants_open.emit) if only else None

    def _invitation(self, for_packs: bool) -> QBoxLayout:
        heading = label("Drop a new pack here" if for_packs else "Drop files here", "title")
        detail = label(
            "It is the .capbundle file that your lead sent you."
            if for_packs
            else "A folder of clips, or their captions, begins a study that compares models. "
            "If you were sent a pack to review, drop that.",
            "muted",
            True,
        )
        for each in (heading, detail):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        spot_check = button(
            "Spot-check a clip…", lambda: self.attempt(self._choose_clip), focus=True
        )
        if for_packs:
            choose = button("Open a pack…", lambda: self.run("open"), focus=True)
            guide = button("Read the guide", lambda: self.run("guide"), focus=True)
            return column(STRETCH, heading, detail, 14, choose, spot_check, guide, STRETCH)
        from_folder = partial(self.attempt, self._choose_folder)
        return column(
            STRETCH,
            heading,
            detail,
            14,
            button("New study from a folder of clips…", from_folder, "primary", focus=True),
            button("New empty study…", lambda: self.run("new_study"), focus=True),
            button("Open a study or pack…", lambda: self.run("open"), focus=True),
            spot_check,
            button("Try the made-up demo", lambda: self.attempt(self._demo), focus=True),
            STRETCH,
        )

    def _open_recent(self) -> None:
        if isinstance(pressed := self.focusWidget(), QPushButton):
            pressed.click()
        elif self._studies:
            self.wants_open.emit(self._studies[self.recent.currentRow()])

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self, "Open", "", "Studies and packs (*.capreview *.capbundle)"
        )[0]:
            self.wants_open.emit(Path(name))

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "The folder that holds the clips"):
            self._new_study([Path(name)])

    def _choose_clip(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "A clip to spot-check")[0]:
            self.wants_spot_check.emit(Path(name))

    def _new_study(self, files: Sequence[Path] = ()) -> None:
        require_full_build("Making a study")
        self.wants_new_study.emit(files)

    def _demo(self) -> None:
        from capreview.gui.shell.jobs import on_thread
        from capreview.gui.shell.waiting import query
        from capreview.study.demo.building import build_demo

        self.footer.say("Drawing the demo’s clips…", "")
        query(self, on_thread(build_demo), self.wants_demo.emit)
