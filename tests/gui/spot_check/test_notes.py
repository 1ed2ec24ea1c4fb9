"""Notes, and the page and picture that a spot check ends with."""

import re
import shutil
from base64 import b64decode
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from capreview.core.disk.folders import data_folder
from capreview.review.spot_check import spot_check
from capreview.review.spotting.notes import Notebook
from tests.clips import make_clip, number_in
from tests.commands import STREET, make_study
from tests.gui.driver import LEFT, PLAIN, choose, click, in_dialog, press, write

TWO_SENTENCES = [{**STREET, "overview": "A man sits. He wears a <b>red</b> hat."}]


def notes_in(window):
    return [(card.time.text(), card.field.toPlainText()) for card in window.notes.cards]


def point_at(pane, words):
    QApplication.processEvents()
    return pane.place_of(pane.text.index(words) + 1).center()


def save_as(window, button, name):
    def name_it(dialog):
        dialog.findChild(QLineEdit).setText(str(Path(name).absolute()))
        dialog.accept()

    in_dialog(name_it)
    click(window, button)


def test_a_note_lasts_whether_the_clip_is_viewed_alone_in_a_moved_folder_or_in_a_study(view, clips):
    before = sorted(clips.iterdir())
    window = view(at=1500)
    press(window, "A")
    write(window, "no cup, a mug")
    noted = notes_in(window)
    assert noted[0][1] == "no cup, a mug"
    assert notes_in(view(target=Path(shutil.copytree(clips, "moved")))) == noted
    assert notes_in(view([], make_study(clips=clips))) == noted
    assert sorted(clips.iterdir()) == before


def test_other_footage_of_the_same_name_has_no_share_in_them(view):
    press(view(), "A")
    make_clip(Path("street.mp4"), 10, 25)
    assert notes_in(view(target=Path("street.mp4"))) == []


def test_words_reach_the_disk_while_the_note_is_still_open(view, qtbot):
    window = view()
    press(window, "A")
    write(window, "half a thou")
    elsewhere = Notebook(window.check.target)
    qtbot.waitUntil(lambda: [n.text for n in elsewhere.on(window.viewer.page)] == ["half a thou"])


def test_by_mouse_a_sentence_is_noted_and_saved_in_a_page_with_its_frame(view):
    window = view(TWO_SENTENCES, at=1500)
    pane = window.panel.columns[0].overview
    QTest.mouseClick(pane.viewport(), LEFT, PLAIN, point_at(pane, "wears"))
    click(window, "Note this sentence")
    write(window, "<i>blue</i> & torn")
    save_as(window, "Save notes", "found")
    page = Path("found.html").read_text(encoding="utf-8")
    assert ">He wears a &lt;b&gt;red&lt;/b&gt; hat.<" in page and "A man sits" not in page
    assert "&lt;i&gt;blue&lt;/i&gt; &amp; torn" in page and "zebra-model" in page
    (source,) = re.findall(r'(?:src|href)="(.*?)"', page)
    image = QImage.fromData(b64decode(source.removeprefix("data:image/jpeg;base64,")))

    def colour_at(across, down):
        return image.pixelColor(int(across * image.width()), int(down * image.height())).getRgb()

    assert number_in(colour_at) == window.player.frame > 0
    assert str(window.check.target.parent) not in page


def test_a_note_on_a_window_s_sentence_takes_a_frame_of_that_window(view):
    window = view([STREET])
    pane, last = window.panel.columns[0].windows, STREET["windows"][-1]
    point = point_at(pane, last["text"])
    menu = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, pane.mapToGlobal(point))
    QApplication.sendEvent(pane.viewport(), menu)
    choose("Note this sentence")
    (card,) = window.notes.cards
    assert card.note.quote.sentence == last["text"]
    assert abs(card.note.time - 1000 * last["start"]) < 50


def test_by_keys_a_note_is_written_changed_deleted_and_brought_back(view):
    window = view(TWO_SENTENCES)
    press(window, "Tab A")
    write(window, "stands")
    press(window, "Enter A Esc F6")
    write(window, " up")
    press(window, "Esc")
    assert window.notes.cards[0].note.quote.sentence == "A man sits."
    click(window, "✕")
    assert notes_in(window) == []
    press(window, "Ctrl+Z")
    assert notes_in(view(TWO_SENTENCES)) == [("0:00.00", "stands up")]


def test_notes_that_cannot_be_stored_hold_the_window_open_until_they_are_saved_as_a_page(view):
    data_folder().mkdir(parents=True, exist_ok=True)
    (data_folder() / "notes").write_text("in the way")
    window = view()
    press(window, "A")
    write(window, "keep me")
    assert not window.close() and "Save notes" in window.footer.notice.text()
    write(window, " too")
    save_as(window, "Save notes", "rescued.html")
    assert "keep me too" in Path("rescued.html").read_text(encoding="utf-8") and window.close()


def test_a_note_outlasts_its_clip_s_file_and_the_page_says_that_the_frame_is_missing(view, clips):
    folder = Path(shutil.copytree(clips, "folder"))
    study = make_study(captions=[STREET], clips=folder)
    press(window := view([], study), "A")
    write(window, "still here")
    window.close()
    shutil.rmtree(folder)
    window = view([], study, settled=False)
    save_as(window, "Save notes", "notes.html")
    assert "still here" in Path("notes.html").read_text(encoding="utf-8")
    assert "no frame" in window.footer.notice.text()


def test_two_windows_that_change_one_note_lose_no_words(clips):
    (page,) = spot_check(clips / "street.mp4").pages
    one, other = Notebook(clips), Notebook(clips)
    note = one.begin(page, 0, None)
    one.store()
    for notebook, words in ((one, "first"), (other, "second")):
        notebook.change(note, replace(note, text=words))
        notebook.store()
    assert sorted(each.text for each in one.on(page)) == ["first", "second"]


def test_the_view_is_saved_as_a_picture(view):
    save_as(view(), "Save picture", "seen")
    image = QImage("seen.png")
    assert image.width() == 1366 and image.pixelColor(200, 380).red() > 180
