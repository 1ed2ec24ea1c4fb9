"""Finding missing clips from the desk."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from capreview.gui.shell.jobs import on_thread
from capreview.gui.shell.waiting import change
from capreview.gui.shell.window import Shell
from capreview.review.session import ReviewSession
from capreview.study.study import Study


def link_clips(shell: Shell, session: ReviewSession, show_again: Callable[[], None]) -> None:
    """Ask for the folder of clips, link what is in it, and show the current clip again."""
    work = session.work

    def show_linked(clips: int, warnings: list[str]) -> None:
        session.read_links()
        if any(task.caption.open_times for task in work.tasks):
            shell.wants_review.emit(work.study.path)
        show_again()
        shell.footer.tell(f"Clips found: {clips:,}.", warnings)

    if folder := QFileDialog.getExistingDirectory(shell, "The folder that holds the clips"):
        job = on_thread(_relink, work.study.path, Path(folder))
        change(shell, job, lambda done: show_linked(*done))


def _relink(path: Path, folder: Path) -> tuple[int, list[str]]:
    with Study(path) as study:
        done = study.imports.relink(folder)
    return done.clips, done.warnings
