"""The spot-check window: the viewer, with notes and ways to keep what is found."""

from functools import partial
from pathlib import Path
from types import MappingProxyType

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent

from capreview.gui.preferences import Preferences
from capreview.gui.shell.dropping import accept_files, dropped_files
from capreview.gui.shell.window import Shell
from capreview.gui.spot_check.notes import NotesPane
from capreview.gui.spot_check.viewer import CaptionViewer
from capreview.gui.widgets.parts import button, framed, row
from capreview.review.spot_check import SpotCheck, doubt_on, study_of, with_files
from capreview.review.spotting.notes import Notebook

DRAWN_PERCENTS = (42, 56, 66)
"""The texts' share of a drawing's width: for one caption, for two, and for more."""


class SpotWindow(Shell):
    """The window of `capreview view`."""

    labels = MappingProxyType(
        {
            "leave": "Leave the note, the sentence or the list",
            "undo": "Bring back the deleted note",
            "next_sentence": "Choose the next sentence",
            "previous_sentence": "Choose the previous one",
        }
    )

    def __init__(
        self, check: SpotCheck, preferences: Preferences, engine: str | None = None
    ) -> None:
        super().__init__(preferences)
        viewer = self.viewer = CaptionViewer(self, engine)
        self.stage, self.panel, self.clip = viewer.stage, viewer.panel, viewer.clip
        self.player, self.picture = self.stage.player, self.stage.picture
        self.timeline, self.camera = self.stage.timeline, self.stage.camera
        self.setAcceptDrops(True)
        self.panel.when_empty = "Drop a caption file on this window to see it against the clip."
        self.notes = NotesPane(self, viewer, Notebook(check.target))
        self.panel.add_below(self.notes)
        self._may_drop_notes = False
        self.review = button("Review these captions", partial(self.run, "review_these"), "tool")
        more = button("Add captions…", partial(self.run, "add_captions"), "tool")
        keep = button("Save picture…", partial(self.run, "save_picture"), "tool")
        self._tools = framed(row(more, keep, self.review, spacing=4))
        self.lay_out([*viewer.bar, self._tools], viewer)
        self.offer(
            {
                "add_note": self.notes.add,
                "next_note": self.notes.go_to_next,
                "undo": self.notes.undo,
                "leave": lambda: None if self.notes.leave() else viewer.leave(),
                "save_notes": self._save_notes,
                "save_picture": self._save_picture,
                "add_captions": self._choose_captions,
                "review_these": self._review,
            }
        )
        self.check = check
        viewer.turned.connect(self._show_hints)
        self.restyled.connect(self._show_hints)
        self.player.opened.connect(self._doubt_the_unit)
        self.notes.changed.connect(partial(self._let_notes_go, False))
        self.show_check(check)

    def show_check(self, check: SpotCheck) -> None:
        """With more captions for the same clips, the clip that is shown stays."""
        same = self.viewer.pages and check.target == self.check.target
        names = [page.clip for page in check.pages] if same else []
        shown = self.viewer.page.clip if same else ""
        self.check, self.notes.notebook.place = check, check.target
        self.setWindowTitle(f"{check.target.resolve().name} · spot-check · capreview")
        self.viewer.show_pages(check.pages, names.index(shown) if shown in names else 0)
        self.review.setEnabled(any(page.captions for page in check.pages))
        self._doubt_the_unit()
        if check.warnings:
            self.footer.say(check.warnings[0], lasting=True)

    def suit_a_drawing(self) -> None:
        """Leave out the notes and what can only be clicked, and give the texts more width."""
        self.viewer.show_noted({})
        self.stage.share_width(DRAWN_PERCENTS[max(1, min(len(self.viewer.texts), 3)) - 1])
        for part in (self.notes, self._tools, *self.viewer.paging):
            part.hide()

    def keep_work(self) -> Path | None:
        self.notes.saver.flush()
        return None

    def focusNextPrevChild(self, onward: bool) -> bool:
        return False  # Tab is for sentences.

    def showEvent(self, event: QShowEvent) -> None:
        self._show_hints()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.notes.saver.flush()
        if (failure := self.notes.saver.failure) and not self._may_drop_notes:
            self._may_drop_notes = True
            advice = "Use “Save notes…” to keep your notes, or close again to lose the latest."
            self.footer.say(f"{failure}\n{advice}", "error", lasting=True)
            event.ignore()
            return
        self.notes.saver.stop()
        super().closeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.attempt(lambda: self._add(dropped_files(event)))

    def _let_notes_go(self, allowed: bool) -> None:
        """Whether the window may close on notes that could not be stored."""
        self._may_drop_notes = allowed

    def _choose_captions(self) -> None:
        from PySide6.QtWidgets import QFileDialog

        start = str(self.check.target.absolute().parent)
        if names := QFileDialog.getOpenFileNames(self, "Caption files", start)[0]:
            self._add(list(map(Path, names)))

    def _add(self, files: list[Path]) -> None:
        self.footer.clear()
        self.show_check(with_files(self.check, files))

    def _doubt_the_unit(self) -> None:
        check, frames = self.check, self.player.frames
        if frames and not check.warnings and (doubt := doubt_on(check, frames.duration)):
            self.footer.say(doubt, lasting=True)

    def _show_hints(self) -> None:
        if not self.isVisible():
            return  # The viewer has not lent its keys yet.
        key = self.keys.hint
        hints = [
            (key("play"), "play"),
            (f"{key('previous_window')}/{key('next_window')}", "window"),
            (f"Click or {key('next_sentence')}", "sentence"),
            (key("add_note"), "note"),
        ]
        if len(self.viewer.page.captions) > 1:
            hints.append((key("next_model"), "next model"))
        if len(self.check.pages) > 1:
            hints += [(key("next_clip"), "next clip"), (key("next_flagged"), "next flagged")]
            hints.append((key("clips"), "search"))
        self.footer.show_hints(*hints, (key("keys"), "all keys"))

    def _save_notes(self) -> None:
        from capreview.gui.spot_check.saving import save_notes

        save_notes(self, self.check, self.notes.notebook, partial(self._let_notes_go, True))

    def _save_picture(self) -> None:
        from capreview.gui.spot_check.saving import save_picture

        area = self.rect()
        area.setBottom(self.footer.y())
        save_picture(self, self.check, self.viewer.page.clip, self.grab(area))

    def _review(self) -> None:
        self.wants_review.emit(self.check.target if self.check.is_study else study_of(self.check))
