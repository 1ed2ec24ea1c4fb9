"""The player with its columns, and the list of clips."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QLabel,
    QLineEdit,
    QStackedWidget,
)

from capreview.gui.shell.window import Shell
from capreview.gui.spot_check.viewer import CaptionViewer
from capreview.review.spot_check import spot_check
from tests.commands import CAPTIONS, STREET, write_lines
from tests.gui.driver import LEFT, PLAIN, click, lines_of, marked, press, words_on, write
from tests.gui.long_captions import prose
from tests.gui.test_reviewers_build import become_it

RIVALS = [
    {**STREET, "model": "one", "overview": "A man rides a red scooter."},
    {**STREET, "model": "other", "overview": "Two men are riding red bicycles."},
]


def test_lone_words_are_marked_until_that_is_turned_off(view, qtbot):
    window = view(RIVALS)
    overview = window.panel.columns[0].overview
    qtbot.waitUntil(lambda: marked(overview) == "A man rides a red ~scooter~.", timeout=20_000)
    press(window, "W")
    assert marked(overview) == RIVALS[0]["overview"]


def test_the_reviewer_s_build_goes_without_them(view, monkeypatch, qtbot):
    become_it(monkeypatch)
    window = view(RIVALS)
    qtbot.wait(150)
    assert marked(window.panel.columns[0].overview) == RIVALS[0]["overview"]
    assert not window.panel.lone.isVisible()


def test_a_caption_with_no_flag_is_not_approved(view):
    window = view([STREET])
    assert "✓" not in words_on(window) and "only times and camera" in words_on(window)


def test_the_current_window_stays_in_view_under_a_long_overview_and_among_hundreds(view):
    windows = [{"start": n / 100, "end": (n + 1) / 100, "text": f"Step {n}."} for n in range(300)]
    window = view(
        [{**STREET, "model": m, "overview": prose(900), "windows": windows} for m in "ab"]
    )
    for step in (150, 250, 20):
        window.player.seek(10 * step)
        QApplication.processEvents()
        for each in window.panel.columns:
            pane = each.windows
            assert f"«Step {step}.»" in marked(pane)
            assert pane.viewport().rect().contains(pane.place_of(pane.text.index(f"Step {step}.")))
            assert each.overview.verticalScrollBar().value() == 0


def test_the_list_finds_clips_by_their_words_and_notes_and_shows_their_pictures(view, clips, qtbot):
    window = view(target=clips)
    press(window, "PgDown A")
    write(window, "a giraffe")
    press(window, "Enter PgUp")
    click(window, "All clips")
    found = window.viewer.clips.list
    picture = lambda: found.model().index(0, 0).data(Qt.ItemDataRole.DecorationRole)  # noqa: E731
    qtbot.waitUntil(lambda: picture() is not None, timeout=20_000)
    assert picture().width() > 100 and len(lines_of(found)) == 2
    write(window, "GIRAFFE")
    assert lines_of(found) == ["yard\n1 caption · 1 note\na giraffe"]
    press(window, "Enter")
    assert window.clip.text() == "yard" and not window.typing
    press(window, "Ctrl+F")
    write(window, "drinks cup")
    QTest.mouseClick(
        found.viewport(), LEFT, PLAIN, found.visualRect(found.model().index(0)).center()
    )
    assert window.clip.text() == "street"
    click(window, "All clips")
    assert not found.isVisible()


def test_another_window_has_the_viewer_s_keys_only_while_it_is_in_view(app, clips, qtbot):
    host, pages, pressed = Shell(app.preferences), QStackedWidget(), []
    viewer = CaptionViewer(host)
    pages.addWidget(QLabel("Progress"))
    pages.addWidget(viewer)
    host.lay_out(viewer.bar, pages)
    host.offer({"assign": lambda: pressed.append("assign")})
    viewer.show_pages(spot_check(clips, [write_lines("c.jsonl", CAPTIONS)]).pages)
    host.show()
    press(host, "PgDown")
    assert viewer.page.clip == "street"
    pages.setCurrentWidget(viewer)
    press(host, "PgDown Ctrl+G Space")
    assert (viewer.page.clip, pressed, viewer.player.playing) == ("yard", ["assign"], True)
    pages.setCurrentIndex(0)
    press(host, "Space")
    assert not viewer.player.playing


@pytest.mark.parametrize("listing", ["", "Ctrl+F"])
@pytest.mark.parametrize(("keys", "size"), [("Ctrl+= " * 3, (1366, 768)), ("", (910, 512))])
def test_each_control_is_named_and_whole_on_a_small_screen(view, clips, keys, size, listing):
    six = [{**STREET, "model": f"model-{n}", "overview": prose(220)} for n in range(6)]
    window = view([*six, *CAPTIONS[2:]], clips)
    for _ in range(12):  # The timeline gives way as the window shrinks.
        window.resize(*size)
        QApplication.processEvents()
    press(window, f"{keys} Tab A Enter A Enter {listing}")
    for _ in range(3):
        QApplication.processEvents()
    assert window.size().toTuple() == size
    kinds = (QAbstractButton, QLineEdit, QAbstractScrollArea)
    areas = (window.header, window.viewer.clips or window.panel)
    controls = [c for area in areas for kind in kinds for c in area.findChildren(kind)]
    for each in filter(lambda control: control.isVisible(), controls):
        name = QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
        assert any(map(str.isalpha, name)), each
        if isinstance(each, QAbstractButton):
            assert each.fontMetrics().horizontalAdvance(each.text()) < each.width(), name
