"""Beginning a study: an empty one, or one of the files that were dropped."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from capreview.core.disk.names import unused_path
from capreview.core.errors import Refusal
from capreview.gui.lead.clips import work
from capreview.gui.shell.jobs import in_process, on_thread
from capreview.gui.shell.waiting import change, query
from capreview.gui.widgets.dialogs import open_dialog
from capreview.study.study import Study

ENDING = ".capreview"
Made = Callable[[Path, str, list[str]], object]
"""It is given the study, what went into it, and any warnings."""


def begin_empty(over: QWidget, made: Made) -> None:
    """Ask where to keep a new study, and make it."""
    start = str(unused_path(Path.home(), "New study", ENDING))
    keep = QFileDialog.Option.DontConfirmOverwrite
    name, _ = QFileDialog.getSaveFileName(over, "New study", start, f"Study (*{ENDING})", "", keep)
    if not name:
        return
    study = Path(name.removesuffix(ENDING) + ENDING)
    if study.exists():
        raise Refusal(f"{study}: there is a study of that name. Open it, or give another name.")
    change(over, on_thread(_begin, study), lambda _: made(study, "", []))


def begin_from(over: QWidget, files: Sequence[Path], made: Made) -> None:
    """Make a study beside the files. Nothing is written unless they go into it."""
    study = unused_path(files[0].parent, files[0].stem, ENDING)

    def preview(_: object) -> None:
        from capreview.gui.lead.models.files_form import FilesForm

        form = FilesForm(over, study, files)
        open_dialog(form, lambda: made(study, form.outcome, form.warnings))

    def add(only_clips: bool) -> None:
        if only_clips:
            job = in_process(study, work.add, files)
            change(over, job, lambda added: made(study, *added), title="Reading the clips")
        else:
            query(over, on_thread(import_module, "capreview.gui.lead.models.files_form"), preview)

    query(over, on_thread(work.are_clips, files), add)


def _begin(path: Path) -> None:
    with Study(path) as study:
        study.imports.begin()
