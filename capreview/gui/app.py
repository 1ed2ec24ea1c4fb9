"""The running application: it opens each window, and leads from one to the next."""

from __future__ import annotations

import builtins
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from capreview.core.collector import keep_loaded_objects, resume_collector
from capreview.core.disk.builds import is_reviewers_build, require_full_build
from capreview.core.disk.folders import shipped
from capreview.gui.display import reaching_fcitx
from capreview.gui.faults import watch_for_faults
from capreview.gui.preferences import Preferences
from capreview.gui.shell.retrying import SECONDS_TO_BLOCK
from capreview.gui.widgets.theme import apply_theme
from capreview.media.allocator import return_frames_to_the_system
from capreview.media.files import is_present
from capreview.media.head_start import begin_opening

if TYPE_CHECKING:
    from capreview.gui.player.stage import Stage
    from capreview.gui.shell.window import Shell
    from capreview.review.spot_check import SpotCheck
    from capreview.scoring.omnicap.pairing import Pairing
    from capreview.scoring.omnicap.references.editing.editor import ReferenceEditor
    from capreview.study.study import Study

MakeWindow = Callable[[], "Shell"]
BUSY_POLL_MS = 30
_QUIET = "qt.multimedia*=false"


def _import_plainly() -> None:
    """PySide reads the source of every module imported after it, for an option we do not use."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


class App:
    """Each window's modules are loaded only when it opens, to start quickly.

    So is the name `Qt`, which takes 30 ms to import: by then the first clip is being opened.
    """

    def __init__(self, engine: str | None = None, headless: bool = False) -> None:
        return_frames_to_the_system()
        _import_plainly()
        os.environ.setdefault("QT_LOGGING_RULES", _QUIET)
        if headless:
            # The offscreen platform remarks on each thing that only a real window can do.
            qInstallMessageHandler(lambda *_: None)
        arguments = [
            "capreview",
            "-style",
            "Fusion",
            *(["-platform", "offscreen"] if headless else []),
        ]
        with reaching_fcitx():
            self._qt = QApplication.instance() or QApplication(arguments)
        QApplication.setDesktopFileName("capreview")
        QApplication.setWindowIcon(QIcon(str(shipped("resources/icons/capreview.svg"))))
        self.preferences = Preferences.load()
        self.window: Shell | None = None
        self._engine = engine
        apply_theme(self.preferences.theme, self.preferences.text_percent)

    def run(self) -> None:
        if self.window is None:
            return
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: QTimer.singleShot(0, QApplication.closeAllWindows))
        # Python sees a signal only when it next runs.
        pulse = QTimer(interval=250)
        pulse.timeout.connect(lambda: None)
        pulse.start()
        QTimer.singleShot(500, resume_collector)
        watch_for_faults(self._after_fault)
        # Searching all that is loaded so far for cycles would hold a window for 40 ms at a time.
        keep_loaded_objects()
        self._qt.exec()

    def _after_fault(self, notice: str) -> None:
        """The window stays open, and the notice takes no focus."""
        if self.window is None:
            return
        with suppress(Exception):
            copy = self.window.keep_work()
            notice += f" Your latest words are in {copy}." if copy else " Your work is kept."
        self.window.footer.say(notice, "error", lasting=True)

    def take(self, path: Path) -> None:
        """Open a file that the desktop hands over. A refusal is shown in the window."""
        self._later(self.open)(path)

    def home(self) -> None:
        from capreview.gui.home.window import HomeWindow
        from capreview.review.spot_check import spot_check

        window = HomeWindow(self.preferences)
        window.wants_spot_check.connect(self._later(lambda clip: self.spot_check(spot_check(clip))))
        window.wants_open.connect(self._later(self.open))
        window.wants_demo.connect(self._later(self.demo))
        window.wants_new_study.connect(self._later(self.new_study))
        self._switch_to(window)

    def new_study(self, files: Sequence[Path] = ()) -> None:
        """Make a study of these files, or an empty one, and lead it."""
        from capreview.gui.lead.beginning import begin_empty, begin_from

        assert self.window is not None
        if files:
            begin_from(self.window, files, self._later(self._begin))
        else:
            begin_empty(self.window, self._later(self._begin))

    def _begin(self, study: Path, outcome: str, warnings: list[str]) -> None:
        self.lead(study)
        if self.window is not None:
            self.window.footer.tell(f"{outcome} The study is {study}".strip(), warnings, True)

    def open(self, path: Path) -> None:
        """A pack is reviewed, a bundle merged or restored, and a study opens where it last was."""
        from capreview.core.disk.databases import is_bundle
        from capreview.gui.shell.jobs import on_thread
        from capreview.gui.shell.waiting import query
        from capreview.study.study import Study
        from capreview.study.team.packs import home_of
        from capreview.study.worker import tell_progress

        if not is_bundle(path):
            self._open_study(path)
        elif home := home_of(path, map(Path, self.preferences.recent)):
            self.lead(home, merging=path)
        else:
            assert self.window is not None
            unpacking = on_thread(Study.unbundle, path, tell_progress)
            query(self.window, unpacking, self._open_study, title="Unpacking")

    def _open_study(self, path: Path) -> None:
        at_desk = str(path.resolve()) in self.preferences.reviewing or is_reviewers_build()
        (self.review if at_desk else self.lead)(path)

    def review(
        self,
        study: Path,
        reviewer: str | None = None,
        checklists: bool = True,
        in_rounds: bool | None = None,
    ) -> None:
        """Checklists come first, if this reviewer has any, and has no unsaved edit.

        Without `in_rounds`, the study is reviewed as it last was.
        """

        def news(opened: Study, name: str, work: bool) -> MakeWindow | None:
            inbox = opened.inbox(name)
            if inbox is None or (work and not inbox.news):
                return None
            from capreview.gui.inbox.window import InboxWindow

            return partial(InboxWindow, opened, inbox, self.preferences, work)

        def desk(opened: Study, name: str) -> MakeWindow:
            from capreview.review.queue import NothingToReview, ReviewQueue, has_unsaved_edit
            from capreview.review.session import ReviewSession

            if in_rounds is not None:
                opened.review_in_rounds(in_rounds)
            if checklists and opened.has_checklists and not has_unsaved_edit(opened, name):
                from capreview.gui.checklist.window import ChecklistWindow

                if (judging := opened.checklists.session(name)).steps:
                    return news(opened, name, work=True) or partial(
                        ChecklistWindow, opened, judging, self.preferences, self._engine
                    )
            try:
                session = ReviewSession(ReviewQueue(opened, name))
            except NothingToReview:
                if window := news(opened, name, work=False):
                    return window
                raise
            if (clip := session.work.paths.get(session.task.caption.clip)) and is_present(clip):
                begin_opening(clip)
            from capreview.gui.desk.reviewer import Reviewer
            from capreview.gui.desk.window import Desk

            return partial(Desk, session, Reviewer, self.preferences, self._engine)

        self._sit(study, reviewer, desk)

    def adjudicate(self, study: Path, lead: str | None = None, at: str | None = None) -> None:
        def adjudication(opened: Study, name: str) -> MakeWindow:
            from capreview.gui.adjudication.adjudicator import Adjudicator
            from capreview.gui.desk.window import Desk
            from capreview.review.adjudication import AdjudicationQueue
            from capreview.review.session import ReviewSession

            disputes = AdjudicationQueue(opened, name, [at] if at else [])
            session = ReviewSession(disputes)
            for task in [task for task in disputes.tasks if task.caption.id == at][:1]:
                session.go(task)
            role = partial(Adjudicator, disputes)
            return partial(Desk, session, role, self.preferences, self._engine)

        self._sit(study, lead, adjudication, leading=True)

    def lead(self, study: Path, merging: Path | None = None, step: str = "") -> None:
        """The work on a pack has no lead's window: it opens at the desk."""
        from capreview.study.study import Study

        with Study.open(study) as opened:
            packed = opened.is_pack
        if packed:
            self.review(study)
            return
        require_full_build("The lead's window")
        from capreview.gui.lead.window import LeadWindow

        window = LeadWindow(study, self.preferences)
        if step:
            window.turn_to(step)
        window.wants_ruling.connect(self._later(self.adjudicate))
        window.wants_own_desk.connect(
            self._later(lambda path, in_rounds: self.review(path, in_rounds=in_rounds))
        )
        window.wants_open.connect(self._later(self.open))
        window.wants_new.connect(self._later(self.new_study))
        self._switch_to(window)
        self.preferences.remember(study, at_desk=False)
        if merging:
            window.attempt(partial(window.take, [merging]))

    def demo(self, study: Path) -> None:
        from capreview.study.demo.history import VISITOR

        self.review(study, VISITOR)

    def spot_check(self, check: SpotCheck, at: int = 0, picture: Path | None = None) -> None:
        """With `picture`, the view is drawn to that file and no window stays open."""
        if clip := check.pages[0].path:
            begin_opening(clip)
        from capreview.gui.spot_check.window import SpotWindow

        window = SpotWindow(check, self.preferences, self._engine)
        if picture is not None:
            window.suit_a_drawing()
        self._look(window, window.stage, at, picture, lambda: window.viewer.is_whole)

    def against_reference(self, pairing: Pairing, at: int = 0, picture: Path | None = None) -> None:
        from capreview.gui.structured.window import StructuredWindow

        window = StructuredWindow(pairing, self.preferences, self._engine)
        self._look(window, window.stage, at, picture)

    def edit_reference(self, editor: ReferenceEditor) -> None:
        from capreview.gui.reference.window import ReferenceWindow

        self._switch_to(ReferenceWindow(editor, self.preferences, self._engine))

    def _look(
        self,
        window: Shell,
        stage: Stage,
        at: int,
        picture: Path | None,
        is_whole: Callable[[], bool] = lambda: True,
    ) -> None:
        stage.player.seek(at)
        if picture is None:
            self._switch_to(window)
        else:
            from capreview.gui.spot_check.drawing import draw

            draw(window, stage, picture, is_whole)

    def _sit(
        self,
        study: Path,
        name: str | None,
        read: Callable[[Study, str], MakeWindow],
        leading: bool = False,
    ) -> None:
        """Open a window that owns the study's file, asking for a name if the study has none.

        `read` makes no widget, so a window that `reads_aside` has it done on a thread.
        """
        from capreview.study.study import Study

        def prepare() -> tuple[Study, MakeWindow] | None:
            with ExitStack() as unless_read:
                opened = unless_read.enter_context(Study.open(study))
                opened.check_writable()
                if not (known := name or (leading and opened.last_lead) or opened.last_reviewer):
                    return None
                make = read(opened, known)
                unless_read.pop_all()
            return opened, make

        def sit(prepared: tuple[Study, MakeWindow] | None) -> None:
            if prepared is None:
                self._ask_name(lambda given: self._sit(study, given, read, leading))
                return
            opened, make = prepared
            with ExitStack() as unless_made:
                unless_made.enter_context(opened)
                window = make()
                opened.wait_at_most(SECONDS_TO_BLOCK)
                unless_made.pop_all()
            self._switch_to(window)
            if not leading:
                self.preferences.remember(study, at_desk=True)

        def unless_stopped() -> tuple[Study, MakeWindow] | None:
            from capreview.study.worker import tell_progress

            with ExitStack() as stopping:
                if prepared := prepare():
                    stopping.enter_context(prepared[0])
                tell_progress(1, 1)
                stopping.pop_all()
            return prepared

        if self.window is not None and self.window.reads_aside and self.window.isVisible():
            from capreview.gui.shell.jobs import on_thread
            from capreview.gui.shell.waiting import change

            opening = on_thread(unless_stopped)
            change(self.window, opening, sit, title="Opening the desk", quietly=True)
        else:
            sit(prepare())

    def _ask_name(self, then: Callable[[str], None]) -> None:
        from capreview.gui.home.naming import NameForm
        from capreview.gui.widgets.dialogs import open_dialog

        def named() -> None:
            self.preferences.reviewer = form.name
            self.preferences.save()
            then(form.name)

        form = NameForm(self.window, self.preferences.reviewer)
        if self.window is not None:
            open_dialog(form, named)
            return
        # A command asks before any event loop runs, and tells in the terminal of a refusal.
        form.show()
        form.activateWindow()
        if form.exec():
            named()

    def _switch_to(self, window: Shell) -> None:
        from PySide6.QtCore import Qt

        window.wants_home.connect(self._later(self.home))
        window.wants_review.connect(self._later(self.review))
        window.wants_other_desk.connect(self._later(self.review))
        window.wants_lead.connect(self._later(self.lead))
        window.wants_result.connect(self._later(partial(self.lead, step="Decide")))
        old = self.window
        if old is not None:
            window.setGeometry(old.geometry())
            window.setWindowState(old.windowState() & Qt.WindowState.WindowMaximized)
        window.show()
        if old is not None and not old.close():
            window.close()
            return
        self.window = window
        window.activateWindow()
        if old is not None:
            old.deleteLater()

    def _later(self, move: Callable[..., None]) -> Callable[..., None]:
        """Make a move once the window that asked for it has finished what it is doing.

        A move deletes that window, and with it any dialog or job that it still has open.
        """

        def attempt(asker: Shell | None, arguments: tuple[object, ...]) -> None:
            if self.window is None or self.window is not asker:
                return
            if self.window.busy:
                QTimer.singleShot(BUSY_POLL_MS, self.window, lambda: attempt(asker, arguments))
            else:
                self.window.attempt(lambda: move(*arguments))

        return lambda *arguments: QTimer.singleShot(0, partial(attempt, self.window, arguments))
