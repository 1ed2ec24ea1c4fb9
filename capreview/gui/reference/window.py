"""The reference editor's window. It shows a `ReferenceEditor`, and moves about in it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent

from capreview.gui.player.stage import Stage
from capreview.gui.preferences import Preferences
from capreview.gui.reference.autosave import ReferenceAutosave
from capreview.gui.reference.commands import LABELS, ItemCommands
from capreview.gui.reference.form import ItemForm
from capreview.gui.reference.hints import reference_hints, show_reference_guide
from capreview.gui.reference.lanes import reference_lanes
from capreview.gui.reference.moving import Moving
from capreview.gui.reference.panel import ReferencePanel
from capreview.gui.reference.status import ReferenceHeader, ask_to_close, ask_whose_stays
from capreview.gui.shell.window import Shell
from capreview.scoring.omnicap.references.editing import timing
from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
from capreview.scoring.omnicap.references.editing.items import ItemTrack
from capreview.scoring.omnicap.references.editing.outline import OutlineRow, outline_of
from capreview.scoring.omnicap.references.editing.pages import VideoPage

REDRAW_MS, REDRAW_MS_AN_ITEM = 120, 3
"""How far the lanes, the list and the findings lag behind typing: further in a long video."""
_WITHOUT_THE_FIELD = ("leave", "undo", "redo", "confirm", "next_sentence", "previous_sentence")
"""These deal with a half-typed time, type or id themselves."""


class ReferenceWindow(Shell):
    """The stage with a lane for each track, and the panel beside it."""

    labels = LABELS

    def __init__(
        self, editor: ReferenceEditor, preferences: Preferences, engine: str | None
    ) -> None:
        super().__init__(preferences)
        self._leaves_unsaved = False
        self.editor = editor
        self.rows: list[OutlineRow] = []
        self.setWindowTitle(f"{editor.reference.path.name} · reference · capreview")
        stage = self.stage = Stage(self, engine)
        self.player, self.picture, self.timeline = stage.player, stage.picture, stage.timeline
        self.autosave = ReferenceAutosave(self, editor.reference)
        self.top = ReferenceHeader(self, editor)
        self.form = ItemForm(self, editor, self.player.edge)
        self.panel = ReferencePanel(self, editor, self.form)
        self.moving = Moving(editor, self.player, self.form, self.footer, self._key_of)
        changes = ItemCommands(
            editor,
            stage,
            self.form,
            footer=self.footer,
            preferences=preferences,
            key_of=self._key_of,
        )
        self._redraw = QTimer(self, singleShot=True)
        stage.set_side(self.panel, 50)
        self.lay_out(self.top.items, stage, keeps_focus=True)
        self.offer(
            {
                **changes.commands(),
                **self.moving.commands(),
                "confirm": self._confirm,
                "edit": self.form.begin_typing,
                "leave": self._leave,
                "next_sentence": partial(self._tab, 1),
                "previous_sentence": partial(self._tab, -1),
                "undo": partial(self._retrace, editor.undo),
                "redo": partial(self._retrace, editor.redo),
                "save_reference": self._save,
                "guide": partial(show_reference_guide, self),
            }
        )
        self._connect()
        stage.camera.want(True)
        self._on_changed()
        if warnings := editor.reference.warnings:
            self.footer.tell(f"Opened {editor.reference.path.name}.", warnings)

    def run(self, name: str) -> None:
        if name in _WITHOUT_THE_FIELD:
            super().run(name)
        else:
            self.act(self.command(name))

    def act(self, command: Callable[[], object]) -> None:
        """Run a command once what is typed has been taken."""

        def both() -> None:
            self.form.commit()
            if self._redraw.isActive():
                self.refresh()
            command()

        self.attempt(both)

    def focusNextPrevChild(self, onward: bool) -> bool:
        return False  # Tab is for fields and lanes.

    def keep_work(self) -> Path | None:
        self.autosave.flush()
        return self.autosave.keep_journal()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.player.closed:
            self.attempt(self.form.commit)
            copy = self.keep_work()
            if self.editor.reference.unsaved and not self._leaves_unsaved:
                ask_to_close(self, self.autosave.failure, bool(copy), self._close_unsaved)
                event.ignore()
                return
        self.autosave.stop()
        self._redraw.stop()
        self.editor.listeners.clear()
        super().closeEvent(event)

    def _close_unsaved(self) -> None:
        self._leaves_unsaved = True
        self.close()

    def refresh(self) -> None:
        """Show everything as it is now."""
        self._redraw.stop()
        self.rows = self.editor.outline
        self.moving.follow()
        self.top.show_place()
        self.panel.show_items(self.rows)
        self.form.refresh()
        self._show_lanes()
        self._show_hints()
        self._show_overlay()

    def _key_of(self, action: str) -> str:
        return self.keys.hint(action)

    def _connect(self) -> None:
        self.editor.listeners.append(self._on_changed)
        for signal in (self.restyled, self._redraw.timeout):
            signal.connect(self.refresh)
        self.player.opened.connect(self._show_lanes)
        self.player.changed.connect(self._show_overlay)
        self.stage.camera.changed.connect(self._show_lanes)
        self.autosave.changed.connect(lambda: self.top.show_saved(self.autosave.failure))
        self.autosave.noticed.connect(self._on_noticed)
        self.form.needed.connect(lambda: self.stage.fill_screen(False))
        self.form.focus_moved.connect(self._show_hints)
        self.panel.outline.picked.connect(lambda row: self.act(partial(self.moving.pick, row)))
        self.panel.findings.picked.connect(
            lambda number: self.act(partial(self.moving.go_to_finding, number))
        )
        self.timeline.picked.connect(lambda _, row: self.act(partial(self.moving.pick, row)))
        self.timeline.dragged.connect(self._preview)
        self.timeline.dropped.connect(self._drop)

    def _on_changed(self) -> None:
        if not self.editor.typing:
            self.refresh()
        elif not self._redraw.isActive():
            self._redraw.start(max(REDRAW_MS, REDRAW_MS_AN_ITEM * len(self.rows)))
        self.autosave.soon()

    def _on_noticed(self, notices: list[str]) -> None:
        self.editor.select(self.editor.spot)
        self.footer.say(" ".join(notices), lasting=True)

    def _show_lanes(self, rows: list[OutlineRow] | None = None) -> None:
        editor, work = self.editor, self.stage.camera.work
        cuts = work.cuts if work else ()
        self.timeline.show_lanes(
            reference_lanes(rows or self.rows, editor.remarks, editor.spot, cuts)
        )
        self.stage.reveal_selected()

    def _show_hints(self) -> None:
        field = self.form.current
        self.footer.show_hints(
            *reference_hints(self.keys, self.editor.spot, field.slot if field else None)
        )

    def _show_overlay(self) -> None:
        """The words of the selected subshot or event, while it lasts."""
        spot, time = self.editor.spot, self.player.time
        shown = (
            row.text
            for row in self.rows
            if row.spot == spot and spot.track in (ItemTrack.SUBSHOT, ItemTrack.EVENT)
            if row.times and row.times[0] <= time < row.times[1]
        )
        self.picture.show_text(next(shown, ""))

    def _preview(self, start: int, end: int, together: bool) -> None:
        tracks = self.editor.page.video.tracks_to_change()
        if item := tracks.at(self.editor.spot):
            item.times = start, end
            self._show_lanes(outline_of(tracks))

    def _drop(self, start: int, end: int, together: bool) -> None:
        retime = partial(timing.retime, start=start, end=end, together=together)
        self.act(partial(self.editor.change_item, retime))
        self._show_lanes()

    def _confirm(self) -> None:
        if self.form.current is None:
            self.moving.step(1)
        elif not self.form.take_suggestion():
            self.form.finish()

    def _tab(self, way: int) -> None:
        if self.form.current is None:
            self.moving.change_lane(way)
        elif way < 0 or not self.form.take_suggestion():
            self.form.commit()
            self.form.step(way)

    def _leave(self) -> None:
        if self.form.suggestions.chosen or self.form.suggestions.new_name:
            self.form.suggestions.hide()
            self.footer.clear()
            return
        self.form.abandon()
        self.stage.fill_screen(False)
        self.footer.clear()
        self.top.show_saved(self.autosave.failure)

    def _retrace(self, step: Callable[[], None]) -> None:
        field = self.form.current
        if field and field.document().isModified():
            self.form.abandon()
        else:
            step()

    def _save(self) -> None:
        reference = self.editor.reference
        self.autosave.flush()
        told = (
            f"Saved in {reference.path.name}."
            if reference.path.exists()
            else "Nothing to save yet."
        )
        self._settle(list(reference.disputed), told, lasting=bool(reference.disputed))

    def _settle(self, disputed: list[VideoPage], told: str, lasting: bool) -> None:
        """Ask about each video that someone else has changed too, and then say what was saved."""
        reference = self.editor.reference
        if not disputed:
            if not (reference.unsaved or self.autosave.failure):
                self.footer.say(told, "good", lasting=lasting)
            return
        page, *rest = disputed

        def keep(ours: bool | None) -> None:
            where = ""
            if ours is not None and page.rival is not None:
                other = reference.settle(page, ours)
                where = f" The other version of {page.name} is in {other.name}."
                self.editor.select(self.editor.spot)
                self.autosave.flush()
            self._settle(rest, told + where, lasting)

        self.editor.go(page, self.editor.spot if page is self.editor.page else None)
        ask_whose_stays(self, page, keep)
