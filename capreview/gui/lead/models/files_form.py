"""Adding captions from files, with a preview of how each will be read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFrame,
    QLabel,
    QListWidget,
    QPushButton,
    QWidget,
)

from capreview.formats.inputs.sorting import inputs_from
from capreview.formats.options import Options
from capreview.gui.lead.models import work
from capreview.gui.lead.models.controls import in_window_words
from capreview.gui.lead.models.preview import Preview
from capreview.gui.shell.dropping import accept_files, dropped_files
from capreview.gui.shell.jobs import in_process
from capreview.gui.shell.reader import StudyReader
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.forms import Form
from capreview.gui.widgets.parts import column, scrolling

if TYPE_CHECKING:
    from capreview.study.parts.imports import Imported


_READING = "Reading the file"


class FilesForm(Form):
    """Takes files, shows how each will be read, and adds them. A long reading can be stopped."""

    def __init__(
        self, parent: QWidget, study: Path, files: Sequence[Path] = (), base: str | None = None
    ) -> None:
        """A study that does not exist is made. With `base`, the files are its checkpoint."""
        super().__init__(parent, "add_files")
        self.setAcceptDrops(True)
        self.files: list[Path] = []
        self.outcome = ""
        self.warnings: list[str] = []
        self._study, self._base = study, base
        self._reader = StudyReader(study)
        self.finished.connect(self._reader.release)
        self._list = self.part(QListWidget, "files")
        self.part(QPushButton, "add_files").clicked.connect(self._choose_files)
        self.part(QPushButton, "add_folder").clicked.connect(self._choose_folder)
        self.part(QPushButton, "remove").clicked.connect(self._remove)
        if base is not None:
            self.setWindowTitle("Add a checkpoint")
            self.part(QLabel, "title").setText(f"Add a checkpoint of {base}")
        elif not study.exists():
            self.part(QLabel, "title").setText(f"A new study, {study.name}, beside these files")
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

    def add(self, files: Sequence[Path]) -> None:
        """List these files too, once it is known what each one is."""
        self._list_files(list(dict.fromkeys([*self.files, *files])))

    def _list_files(self, paths: list[Path]) -> None:
        def show(found: tuple[dict[Path, str], list[str]]) -> None:
            self._list.clear()
            self._kinds, described = found
            self.files = list(self._kinds)
            self._list.addItems(
                [f"{p.name}\n{d}" for p, d in zip(self.files, described, strict=True)]
            )
            captions = [row for row, kind in enumerate(self._kinds.values()) if kind == "captions"]
            self.ok.setEnabled(bool(self.files))
            self._list.setCurrentRow(captions[-1] if captions else -1)

        self.ok.setEnabled(bool(self.files))
        if paths or self.files:
            query(self, self._reader.job(work.kinds_of, paths, self._kinds), show, title=_READING)

    def submit(self) -> None:
        self._store_options()
        inputs = inputs_from(self._kinds, self.part(QCheckBox, "skip_bad").isChecked())
        references = [path for path in inputs.captions if path in self._references]
        inputs = replace(inputs, own_options=self._options, references=references, base=self._base)

        def imported(done: Imported) -> None:
            self.outcome = done.summary(inputs)
            self.warnings = done.warnings
            self.finish()

        change(
            self,
            in_process(self._study, work.add_files, inputs),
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

    def _store_options(self) -> bool:
        """Returns whether they have changed. After a stopped reading they are another file's."""
        path, chosen = self._previewed, self.preview.options
        if (
            path is None
            or path != self.preview.path
            or chosen == self._options.get(path, Options())
        ):
            return False
        self._options[path] = chosen
        return True

    def _take_options(self) -> None:
        if self._store_options():
            self._show_chosen()

    def _show_chosen(self) -> None:
        path = self._previewed
        if path is None:
            self.preview.hide()
            return
        options = self._options.get(path, Options())
        clips = [each for each, kind in self._kinds.items() if kind == "clips"]

        def show(sample: work.FileSample) -> None:
            if path == self._previewed:
                self.preview.show()
                self.preview.show_sample(sample, options, path in self._references)
                self._keep_references(self.preview.references.isChecked())

        self.complain("")
        self.preview.setVisible(path == self.preview.path)
        query(self, self._reader.job(work.sample, path, options, clips), show, title=_READING)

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
        if name := QFileDialog.getExistingDirectory(self, "A folder of captions or clips"):
            self.add([Path(name)])

    def _remove(self) -> None:
        if (row := self._list.currentRow()) >= 0:
            self._list_files([path for path in self.files if path != self.files[row]])
