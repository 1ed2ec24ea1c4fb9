"""Working a window as a person does: by keys and the mouse, and by looking."""

import time
from contextlib import contextmanager

from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
)
from shiboken6 import isValid

from capreview.gui.shell.reader import readers
from capreview.gui.shell.waiting import JobDialog, waits
from capreview.gui.widgets.tables import TableView
from capreview.gui.widgets.theme import colour
from tests.clips import number_in

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_UNDERLINES = {"SingleUnderline": "{+%s+}", "DotLine": "~%s~", "WaveUnderline": "{?%s?}"}
_TEXT = {"Enter": "\r", "Space": " "}
awaited_dialogs = []
_hurries = []


def wait_for_work():
    """Until no job is running, and no dialog that `in_dialog` is to work is left waiting."""
    deadline = time.monotonic() + 60
    while not _hurries and (
        waits or any(each.working for each in readers) or (awaited_dialogs and _new_dialog())
    ):
        assert time.monotonic() < deadline, "The window is still at work."
        QApplication.processEvents()
        time.sleep(0.002)


@contextmanager
def in_a_hurry():
    """Keys and clicks in this block do not wait for the work that they begin."""
    _hurries.append(True)
    try:
        yield
    finally:
        _hurries.pop()


def _new_dialog():
    dialog = QApplication.activeModalWidget()
    taken = dialog is None or isinstance(dialog, JobDialog) or dialog.property("in hand")
    return None if taken else dialog


def send(window, key, modifiers=PLAIN, text="", held=False):
    event = QKeyEvent(QKeyEvent.Type.KeyPress, key, modifiers, text, held)
    QApplication.sendEvent(window.focusWidget() or window, event)
    wait_for_work()


def press(window, keys, held=False):
    """`keys` is like `"Shift+S 6 Enter"`."""
    for name in keys.split():
        combination = QKeySequence(name.replace("Enter", "Return"))[0]
        text = name.lower() if len(name) == 1 else _TEXT.get(name, "")
        text = name[-1] if name[:-1] == "Shift+" else text
        send(window, combination.key(), combination.keyboardModifiers(), text, held)


def write(window, text):
    for character in text:
        shift = Qt.KeyboardModifier.ShiftModifier if character.isupper() else PLAIN
        send(window, ord(character.upper()[0]), shift, character)


def rewrite(window, text):
    press(window, "E Ctrl+A")
    write(window, text)


def words_on(window):
    """All the text that a window holds, hidden or not."""
    found = [window.windowTitle()]
    found += [
        part.text() for kind in (QLabel, QAbstractButton) for part in window.findChildren(kind)
    ]
    found += [
        p.toPlainText() for kind in (QTextEdit, QPlainTextEdit) for p in window.findChildren(kind)
    ]
    found += [p.item(n).text() for p in window.findChildren(QListWidget) for n in range(p.count())]
    found += [cell for p in window.findChildren(TableView) for row in cells_of(p) for cell in row]
    found += lines_of(window.queue.list) if hasattr(window, "queue") else []
    if hasattr(window, "timeline"):
        found += [block.text for lane in window.timeline.lanes for block in lane.blocks]
        found += [window.picture.overlay, *(lane.title for lane in window.timeline.lanes)]
    return "\n".join(found)


def cells_of(table):
    return [tuple(row[: len(table.words.headings)]) for row in table.words.rows]


def lines_of(view):
    model = view.model()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def marked(text):
    """What a tracked text shows: `[-struck-]`, `{+underlined+}`, `~dotted~`, `«selected»`.

    The lines of a text that has no line break of its own are joined again.
    """
    blocks = []
    block = text.document().firstBlock()
    while block.isValid():
        signs = []
        for piece in (each.fragment() for each in block.begin()):
            look, words = piece.charFormat(), piece.text().replace("\ufffc", "")
            if look.fontStrikeOut():
                words = f"[-{words}-]"
            words = _UNDERLINES.get(look.underlineStyle().name, "%s") % words
            if look.background().color() == colour("selected"):
                words = f"«{words}»"
            signs.append(words)
        blocks.append("".join(signs))
        block = block.next()
    return ("\n" if "\n" in text.text else " " if " " in text.text else "").join(blocks)


def dimmed(text):
    """The stretches of a tracked text that are shown in the muted colour."""
    document = text.document()
    blocks = map(document.findBlockByNumber, range(document.blockCount()))
    pieces = [each.fragment() for block in blocks for each in block.begin()]
    return [p.text() for p in pieces if p.charFormat().foreground().color() == colour("muted")]


def choose(*entries):
    """Click an entry of the open menu by some of its words, and then one of its submenu."""
    menu = QApplication.activePopupWidget()
    for words in entries:
        (entry,) = [each for each in menu.actions() if words in each.text()]
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())
        if words != entries[-1]:
            (menu,) = [m for m in menu.findChildren(QMenu) if m.title() == entry.text()]
            while not menu.isVisible():
                QTest.qWait(10)
    QApplication.processEvents()


def click(window, text):
    (found,) = [
        b for b in window.findChildren(QAbstractButton) if text in b.text() and b.isVisible()
    ]
    QTest.mouseClick(found, LEFT)
    wait_for_work()


def turn_to(lead, step):
    """Click a step at the side of the lead's window."""
    QTest.mouseClick(lead.side.buttons[step], LEFT)
    wait_for_work()


def frame_on(screen, afresh=True):
    """The number that is painted on the screen; or without `afresh`, that was last painted."""
    image, area = screen.grab().toImage() if afresh else None, screen.picture_area()
    if image is None:
        window = screen.window()
        image = window.screen().grabWindow(window.winId()).toImage()
        area.translate(screen.mapTo(window, QPointF()))

    def colour_at(across, down):
        x, y = area.left() + across * area.width(), area.top() + down * area.height()
        return image.pixelColor(int(x), int(y)).getRgb()

    return number_in(colour_at)


def on_timeline(window, lane, ms):
    QApplication.processEvents()
    timeline = window.timeline
    area = timeline.places.frames if lane is None else timeline.places.lanes[lane][1]
    return QPoint(round(timeline.scale.x(ms)), round(area.top() + 8))


def click_timeline(window, lane, ms):
    QTest.mouseClick(window.timeline, LEFT, PLAIN, on_timeline(window, lane, ms))


def drag(window, from_ms, to_ms, modifiers=PLAIN):
    start, end = on_timeline(window, 1, from_ms), on_timeline(window, 1, to_ms)
    QTest.mousePress(window.timeline, LEFT, modifiers, start)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(window.timeline, point)
    QTest.mouseRelease(window.timeline, LEFT, modifiers, end)


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path.absolute()) for path in paths])
    copy = Qt.DropAction.CopyAction
    # Qt 6.12 deprecates the only form that earlier versions have.
    point = QPointF(9, 9) if __version_info__ >= (6, 12) else QPoint(9, 9)
    QApplication.sendEvent(window, QDragEnterEvent(point, copy, data, LEFT, PLAIN))
    QApplication.sendEvent(window, QDropEvent(QPointF(9, 9), copy, data, LEFT, PLAIN))


def in_dialog(act):
    """Do `act(dialog)` to the next form or question. What it raises fails the test."""

    def look():
        if look not in awaited_dialogs:
            return
        if look is not awaited_dialogs[0] or waits or (dialog := _new_dialog()) is None:
            QTimer.singleShot(5, look)
            return
        awaited_dialogs.remove(look)
        dialog.setProperty("in hand", True)
        try:
            wait_for_work()
            act(dialog)
            wait_for_work()
        finally:
            if isValid(dialog) and dialog.isVisible():
                dialog.reject()

    awaited_dialogs.append(look)
    QTimer.singleShot(0, look)
