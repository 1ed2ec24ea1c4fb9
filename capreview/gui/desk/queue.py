"""The list of a reviewer's work, to filter, search and reopen."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QButtonGroup, QFrame, QLineEdit

from capreview.edits.tokens import folded
from capreview.gui.widgets.parts import STRETCH, button, column, label, listing, row
from capreview.model.caption import Pass
from capreview.model.tasks import Task
from capreview.reviewing.queue import ReviewQueue, State
from capreview.words import count

FILTERS = (None, State.TO_DO, State.REJECTED, State.SKIPPED)
SIGNS = {State.TO_DO: "○", State.ACCEPTED: "✓", State.REJECTED: "✎", State.SKIPPED: "⊘"}
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class QueuePage(QFrame):
    chosen = Signal(object)

    def __init__(self, work: ReviewQueue) -> None:
        super().__init__()
        self._work = work
        self._shown: list[Task] = []
        self._at: Task | None = None
        self.search = QLineEdit(placeholderText="Search clips, text and notes")
        self.search.setAccessibleName("Search the queue")
        self.search.textChanged.connect(self._fill)
        self.search.installEventFilter(self)
        self._filters = QButtonGroup(self)
        for number, state in enumerate(FILTERS):
            chip = button((state or "all").capitalize(), self._fill, "chip")
            chip.setCheckable(True)
            chip.setChecked(state is None)
            self._filters.addButton(chip, number)
        self.list = listing("Queue")
        self.list.setUniformItemSizes(True)
        self.list.clicked.connect(self.open_current)
        self._count = label(role="muted")
        heading = row(label("Queue", "title"), STRETCH, self._count)
        layout = column(
            heading, self.search, row(*self._filters.buttons(), STRETCH, spacing=6), self.list
        )
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)

    def open_at(self, task: Task) -> None:
        self._at = task
        self._fill()
        self.search.selectAll()
        self.search.setFocus()

    def open_current(self) -> None:
        if self.list.currentRow() >= 0:
            self.chosen.emit(self._shown[self.list.currentRow()])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.list, event)
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            onward = 1 if event.key() == Qt.Key.Key_Tab else -1
            self._filters.button((self._filters.checkedId() + onward) % len(FILTERS)).click()
        else:
            return False
        return True

    def _fill(self) -> None:
        wanted, words = FILTERS[self._filters.checkedId()], folded(self.search.text()).split()
        rows = []
        for task in self._work.tasks:
            if wanted in (None, self._work.state(task)):
                texts = self._texts(task)
                haystack = folded(" ".join([task.caption.clip, *texts])) if words else ""
                if all(word in haystack for word in words):
                    rows.append((task, self._line(task, texts)))
        self._shown = [task for task, _ in rows]
        self.list.clear()
        self.list.addItems([line for _, line in rows])
        self.list.setCurrentRow(self._shown.index(self._at) if self._at in self._shown else 0)
        self._count.setText(count(len(rows), "pass", "passes"))

    def _texts(self, task: Task) -> list[str]:
        """A clip's windows stay out of sight, here too, until its overviews are done."""
        saved = self._work.saved(task)
        if task.which is Pass.WINDOWS and not saved.has_verdict and self._work.overviews_owed(task):
            return [saved.note]
        originals = [window.text for window in task.caption.originals(task.which)]
        return [saved.note, *(change.text or "" for change in saved.changes), *originals]

    def _line(self, task: Task, texts: list[str]) -> str:
        state = self._work.state(task)
        draft = ", draft" if self._work.has_draft(task) and state is not State.SKIPPED else ""
        gist = " ".join(
            next(filter(None, texts), "Hidden until the overviews are done")[:120].split()
        )
        which = f"{task.caption.clip} · {task.which} {task.place}"
        return f"{SIGNS[state]}  {which} · {state}{draft}\n{gist}"
