"""The list of clips, with a picture of each, and its search."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QImage, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from capreview.core.errors import Refusal
from capreview.core.words import count
from capreview.gui.spot_check.background import Errands
from capreview.gui.widgets.parts import STRETCH, column, label, row, tip
from capreview.gui.widgets.theme import colour, scaled
from capreview.media.index import index_clip
from capreview.media.stills import jpegs
from capreview.review.spot_check import Page
from capreview.review.spotting.clip_search import ClipSearch

WIDTH = 270
PICTURE, PICTURE_ROOM = QSize(88, 54), (176, 108)
MOST_PICTURES, MOST_WAITING = 400, 48
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


def _middle_frame(clip: Path) -> QImage:
    """An empty image if the clip cannot be read: the player says why, when it is opened."""
    try:
        index = index_clip(clip)
        (picture,) = jpegs(index, [index.frames.last // 2], PICTURE_ROOM)
    except Refusal:
        return QImage()
    return QImage.fromData(picture)


class _ClipRows(QAbstractListModel):
    """A picture is decoded only once its row is painted."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pages: Sequence[Page] = ()
        self.search = ClipSearch((), lambda _: [])
        self.numbers: list[int] = []
        self.sought = ""
        self._pictures: dict[Path, QImage] = {}
        self.errands = Errands(self, MOST_WAITING)
        self.errands.done.connect(self._keep)

    def show_rows(self, sought: str, noted_only: bool) -> None:
        self.beginResetModel()
        self.sought, self.numbers = sought, self.search.found(sought, noted_only)
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.numbers)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        number = self.numbers[index.row()]
        page = self.pages[number]
        if role == Role.DisplayRole:
            lines = page.clip, self.search.summary(number), self.search.gist(number, self.sought)
            return "\n".join(lines)
        if role == Role.ToolTipRole:
            return tip(page.clip)
        if role == Role.DecorationRole and page.path:
            if page.path not in self._pictures:
                self.errands.ask(page.path, partial(_middle_frame, page.path))
            return self._pictures.get(page.path)
        return None

    def _keep(self, clip: Path, picture: QImage | None) -> None:
        self._pictures[clip] = QImage() if picture is None else picture
        if len(self._pictures) > MOST_PICTURES:
            del self._pictures[next(iter(self._pictures))]
        self.dataChanged.emit(self.index(0), self.index(len(self.numbers) - 1))


class _ClipRowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(PICTURE.width(), max(PICTURE.height(), 3 * scaled(18)) + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.setPen(Qt.PenStyle.NoPen)
        selected = option.state & QStyle.StateFlag.State_Selected
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(colour("accent_soft" if selected else "raised"))
            painter.drawRoundedRect(option.rect, 6, 6)
        inside = option.rect.adjusted(6, 6, -6, -6)
        slot = QRect(inside.topLeft(), QSize(PICTURE.width(), inside.height()))
        picture = index.data(Role.DecorationRole)
        if picture is None or picture.isNull():
            painter.fillRect(slot, colour("raised"))
        else:
            area = QRect()
            area.setSize(picture.size().scaled(slot.size(), Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(slot.center())
            painter.drawImage(area, picture)
        line = inside.adjusted(slot.width() + 8, 0, 0, 0)
        line.setHeight(inside.height() // 3)
        font = painter.font()
        for number, words in enumerate(index.data().rsplit("\n", 2)):
            font.setBold(number == 0)
            font.setPixelSize(scaled(12 if number else 13))
            painter.setFont(font)
            painter.setPen(colour("muted" if number else "text"))
            elide = Qt.TextElideMode.ElideRight if number else Qt.TextElideMode.ElideMiddle
            short = painter.fontMetrics().elidedText(words, elide, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, short)
            line.translate(0, line.height())
        painter.restore()


class _ClipSearchField(QLineEdit):
    stepped = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.stepped.emit(0)
        else:
            super().keyPressEvent(event)


class ClipList(QFrame):
    """A click shows a clip, as do the arrow keys and Enter in the search field."""

    picked = Signal(int)
    """A page's number."""
    finished = Signal()
    """The search field is done with the keys."""

    def __init__(self, notes_on: Callable[[Page], list[str]] | None) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._notes_on, self._current = notes_on, 0
        self.field = _ClipSearchField()
        self.field.setPlaceholderText("Search names and words")
        self.field.setAccessibleName("Search the clips")
        self.field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._rows = _ClipRows(self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Clips")
        self.list.setModel(self._rows)
        self.list.setItemDelegate(_ClipRowPainter(self))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setMouseTracking(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._count, self._noted = label(role="small"), QCheckBox("With notes")
        self._noted.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = column(self.field, row(self._count, STRETCH, self._noted), self.list, spacing=6)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        self._noted.setHidden(notes_on is None)
        self.field.textChanged.connect(self._search)
        self._noted.toggled.connect(self._search)
        self.field.stepped.connect(self._step)
        self.list.clicked.connect(self._on_clicked)
        self.restyle()

    def restyle(self) -> None:
        self.setFixedWidth(PICTURE.width() + scaled(WIDTH - PICTURE.width()))
        self.list.doItemsLayout()

    def show_pages(self, pages: Sequence[Page]) -> None:
        self._rows.pages = pages
        self._rows.search = ClipSearch(pages, self._notes_on or (lambda _: []))
        self._search()

    def point_to(self, number: int) -> None:
        """Mark the page that is being shown."""
        self._current, numbers = number, self._rows.numbers
        self.list.setCurrentIndex(
            self._rows.index(numbers.index(number) if number in numbers else -1)
        )

    def read_notes_again(self) -> None:
        """Take in a change to the notes of the page that is being shown."""
        self._rows.search.forget(self._current)
        self.list.viewport().update()

    def stop(self) -> None:
        self._rows.errands.stop()

    def _search(self) -> None:
        self._rows.show_rows(self.field.text(), self._noted.isChecked())
        found, every = len(self._rows.numbers), count(len(self._rows.pages), "clip")
        self._count.setText(every if found == len(self._rows.pages) else f"{found:,} of {every}")
        self.point_to(self._current)

    def _step(self, way: int) -> None:
        """With a `way` of 0, the search ends: at the marked clip, or else at the first found."""
        if numbers := self._rows.numbers:
            now = self.list.currentIndex().row()
            self.picked.emit(numbers[max(0, min(len(numbers) - 1, now + way))])
        if not way:
            self.finished.emit()

    def _on_clicked(self, index: QModelIndex) -> None:
        self.picked.emit(self._rows.numbers[index.row()])
        self.finished.emit()
