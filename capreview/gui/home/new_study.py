"""Making a study from files, with no terminal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFrame,
    QLabel,
    QLineEdit,
    QListWidget,
    QPushButton,
    QWidget,
)

from capreview.core.disk.names import unused_path
from capreview.core.errors import BadValue
from capreview.formats.inputs.checking import Check, check
from capreview.formats.inputs.sorting import describe, inputs_from, kind_of
from capreview.formats.options import Options
from capreview.gui.home import work
from capreview.gui.home.preview import Preview, in_window_words
from capreview.gui.shell.dropping import accept_files, dropped_files
from capreview.gui.shell.jobs import in_process, on_thread
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.parts import column, scrolling

if TYPE_CHECKING:
    from capreview.study.parts.imports import Imported


class NewStudyForm(Form):
    """Takes files, shows how each will be read, and makes a study of them or adds to one."""

    wants_captions = Signal(object)
    """It was left for the form that gets captions from a model. The clips, if any were given."""

    def __init__(
        self,
        parent: QWidget,
        files: Sequence[Path] = (),
        into: Path | None = None,
        base: str | None = None,
    ) -> None:
        """With `into`, the files are added to that study; with `base`, as its checkpoint."""
        super().__init__(parent, "new_study")
        self.setAcceptDrops(True)
        self.files: list[Path] = []
        self.made = Path()
        self.outcome = ""
        self.warnings: list[str] = []
        self._list, self._path = self.part(QListWidget, "files"), self.part(QLineEdit, "path")
        self.part(QPushButton, "add_files").clicked.connect(self._choose_files)
        self.part(QPushButton, "add_folder").clicked.connect(self._choose_folder)
        self.part(QPushButton, "remove").clicked.connect(self._remove)
        self.part(QPushButton, "browse").clicked.connect(self._choose_path)
        self.part(QPushButton, "get_captions").clicked.connect(self._get_captions)
        self.leading = self.part(QCheckBox, "leading")
        self.leading.toggled.connect(
            lambda on: self.ok.setText("Create" if on else "Create and review")
        )
        if into is not None:
            self.setWindowTitle("Add files")
            self.part(QLabel, "title").setText("Add files to the study")
            self.ok.setText("Add")
            self._path.setText(str(into))
            self._path.setReadOnly(True)
            for part in (self.leading, self.part(QPushButton, "browse")):
                part.hide()
        if base is not None:
            self.setWindowTitle("Add a checkpoint")
            self.part(QLabel, "title").setText(f"Add a checkpoint of {base}")
        self._into, self._base = into, base
        self._options: dict[Path, Options] = {}
        self._references: set[Path] = set()
        self._kinds: dict[Path, str] = {}
        self.preview = Preview()
        self.part(QFrame, "reading").setLayout(column(scrolling(self.preview)))
        self.preview.hide()
        self.preview.changed.connect(self._take_options)
        self.preview.references.clicked.connect(self._keep_references)
        self._list.currentRowChanged.connect(self._show_chosen)
        self.add(files)

    @property
    def study(self) -> Path:
        path = Path(self._path.text().strip()).expanduser()
        return path if path.suffix == ".capreview" else path.with_name(f"{path.name}.capreview")

    @property
    def clips(self) -> Path | None:
        """The first folder or file of clips among those given."""
        return next(iter(inputs_from(self._kinds, False).clips), None)

    def add(self, files: Sequence[Path]) -> None:
        """List these files too, once it is known what each one is."""
        paths, known = list(dict.fromkeys([*self.files, *files])), dict(self._kinds)
        self.files = paths
        self._list.clear()
        self.ok.setEnabled(False)
        query(self, on_thread(_kinds_of, paths, known), self._list_files)

    def _list_files(self, kinds: dict[Path, str]) -> None:
        if list(kinds) != self.files:  # More were dropped meanwhile.
            return
        self._kinds = kinds
        self._list.clear()
        self._list.addItems(
            [f"{path.name}\n{describe(path, kind)}" for path, kind in self._kinds.items()]
        )
        captions = [row for row, kind in enumerate(self._kinds.values()) if kind == "captions"]
        self._list.setCurrentRow(captions[-1] if captions else -1)
        self.preview.setVisible(bool(captions))
        self.ok.setEnabled(bool(self.files))
        if self.files and not self._path.text():
            self._path.setText(
                str(unused_path(self.files[0].parent, self.files[0].stem, ".capreview"))
            )

    def submit(self) -> None:
        if not Path(self._path.text().strip()).name:
            raise BadValue("Say where to save the study.")
        self._take_options()
        inputs = inputs_from(self._kinds, self.part(QCheckBox, "skip_bad").isChecked())
        references = [path for path in inputs.captions if path in self._references]
        inputs = replace(inputs, own_options=self._options, references=references, base=self._base)
        self.made = self._into or self.study

        def imported(done: Imported) -> None:
            self.outcome, self.warnings = (
                done.summary(inputs),
                list(map(in_window_words, done.warnings)),
            )
            self.finish()

        change(
            self,
            in_process(self.made, work.add_files, inputs),
            imported,
            title="Importing",
            refused=lambda refusal: self.complain(in_window_words(str(refusal))),
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.add(dropped_files(event))

    @property
    def _previewed(self) -> Path | None:
        row = self._list.currentRow()
        return self.files[row] if row >= 0 and self._kinds[self.files[row]] == "captions" else None

    def _take_options(self) -> None:
        if (path := self._previewed) and self.preview.options != self._options.get(path, Options()):
            self._options[path] = self.preview.options
            self._show_chosen()

    def _show_chosen(self) -> None:
        path = self._previewed
        self.preview.setVisible(path is not None)
        if path is None:
            return
        options, clips = self._options.get(path, Options()), inputs_from(self._kinds, False).clips

        def show(done: Check) -> None:
            if path == self._previewed:
                self.preview.show_check(done, options, path in self._references)
                self._keep_references(self.preview.references.isChecked())

        query(self, on_thread(check, [path], lambda _: options, clips), show)

    def _keep_references(self, wanted: bool) -> None:
        if path := self._previewed:
            self._references = self._references | {path} if wanted else self._references - {path}

    def _choose_files(self) -> None:
        self.add(
            [
                Path(name)
                for name in QFileDialog.getOpenFileNames(self, "Captions, clips or tags")[0]
            ]
        )

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A folder of clips"):
            self.add([Path(name)])

    def _get_captions(self) -> None:
        self.reject()
        self.wants_captions.emit(self.clips)

    def _remove(self) -> None:
        if self._list.currentRow() >= 0:
            del self.files[self._list.currentRow()]
            self.add([])

    def _choose_path(self) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self, "Save the study", self._path.text(), "Study (*.capreview)"
        )
        self._path.setText(name or self._path.text())


def _kinds_of(paths: list[Path], known: dict[Path, str]) -> dict[Path, str]:
    return {path: known.get(path) or kind_of(path) for path in paths}
