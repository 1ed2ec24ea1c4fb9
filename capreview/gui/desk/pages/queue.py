"""The list of a reviewer's work, to filter, search and reopen."""

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QButtonGroup, QFrame, QHeaderView, QLineEdit, QTableView

from capreview.core.model.tasks import Task
from capreview.core.words import count
from capreview.gui.widgets.parts import STRETCH, button, column, label, row
from capreview.gui.widgets.theme import scaled
from capreview.review.queue import ReviewQueue, State
from capreview.review.searching import QueueSearch

FILTERS = (None, State.TO_DO, State.REPAIRED, State.SKIPPED)
SIGNS = {
    State.TO_DO: "○",
    State.ACCEPTED: "✓",
    State.REPAIRED: "✎",
    State.SKIPPED: "⊘",
    State.CARRIED: "=",
}
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
Index = QModelIndex | QPersistentModelIndex


class QueueLines(QAbstractListModel):
    """The queue's list model. Only the lines in view are ever worded."""

    def __init__(self, work: ReviewQueue, parent: QObject) -> None:
        super().__init__(parent)
        self._work, self.search = work, QueueSearch(work)
        self.tasks: list[Task] = []
        self._sought = ""

    def find(self, sought: str, state: State | None) -> None:
        self.beginResetModel()
        self.tasks, self._sought = self.search.found(sought, state), sought
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.tasks)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self.line(self.tasks[index.row()]) if role == Qt.ItemDataRole.DisplayRole else None

    def line(self, task: Task) -> str:
        work, state = self._work, self._work.state(task)
        draft = ", draft" if work.has_draft(task) and state is not State.SKIPPED else ""
        draft = ", unsaved edit" if task.key in work.edits else draft
        unsure = ", unsure" if work.saved(task).unsure else ""
        which = f"{task.caption.clip} · {task.which} {task.place}"
        gist = self.search.gist(task, self._sought)
        return f"{SIGNS[state]}  {which} · {state}{unsure}{draft}\n{gist}"


class QueuePage(QFrame):
    """A search field, the filters and the passes."""

    chosen = Signal(object, str)
    """A task, and what was searched for."""
    dismissed = Signal()

    def __init__(self, work: ReviewQueue) -> None:
        super().__init__()
        self.lines = QueueLines(work, self)
        self._at: Task | None = None
        self.search = QLineEdit(placeholderText="Search clips, text and notes")
        self.search.setAccessibleName("Search the queue")
        self.search.textChanged.connect(self._fill)
        self._filters = QButtonGroup(self)
        for number, state in enumerate(FILTERS):
            chip = button((state or "all").capitalize(), self._fill, "chip")
            chip.setCheckable(True)
            chip.setChecked(state is None)
            self._filters.addButton(chip, number)
        # A table, because a list view asks its model about every row.
        self.list = QTableView(showGrid=False, wordWrap=False)
        self.list.setAccessibleName("Queue")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.list.setModel(self.lines)
        self.list.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.list.horizontalHeader().hide()
        self.list.verticalHeader().hide()
        self.list.clicked.connect(self.open_current)
        self._count = label(role="muted")
        close = button("Close", self.dismissed.emit, "tool", "Close the queue")
        heading = row(label("Queue", "title"), STRETCH, self._count, close)
        layout = column(
            heading, self.search, row(*self._filters.buttons(), STRETCH, spacing=6), self.list
        )
        layout.setContentsMargins(14, 10, 14, 12)
        self.setLayout(layout)

    def open_at(self, task: Task) -> None:
        self._at = task
        self.lines.search.start()
        self.list.verticalHeader().setDefaultSectionSize(scaled(52))
        self._fill()
        self.search.selectAll()
        self.search.setFocus()

    def open_current(self) -> None:
        if self.lines.tasks:
            self.chosen.emit(self.lines.tasks[self.list.currentIndex().row()], self.search.text())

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
        lines, sought = self.lines, self.search.text()
        lines.find(sought, FILTERS[self._filters.checkedId()])
        here = not sought.strip() and self._at in lines.tasks
        self.list.setCurrentIndex(
            lines.index(lines.tasks.index(self._at) if self._at and here else 0)
        )
        self._count.setText(count(len({task.caption.id for task in lines.tasks}), "caption"))
