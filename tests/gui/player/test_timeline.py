from PySide6.QtCore import QPoint, Qt

from tests.clips import make_clip
from tests.commands import STREET, exported, windows
from tests.gui.driver import click_timeline, drag, frame_on, press, write

TIMED = {key: value for key, value in STREET.items() if key != "overview"}


def spans(desk):
    return [(block.start, block.end) for block in desk.timeline.lanes[1].blocks]


def finished(desk):
    for _ in range(8):
        press(desk, "Enter")
    assert desk.closing_page.isVisible()
    return exported("a.capreview", "corrected")[0]["windows"]


def test_keys_set_a_windows_edges_at_the_playhead(open_desk):
    desk = open_desk(TIMED)
    click_timeline(desk, None, 210)
    press(desk, "Shift+I Shift+Right Left Shift+O Enter")
    assert "Timing? Save (Enter) takes that" in desk.panel.guidance.text()
    press(desk, "4")
    assert finished(desk)[:2] == windows(
        (0.2, 1.16, "A man sits down."), (1, 2, "He lifts a cup, then drinks.")
    )


def test_split_merge_insert_and_delete_and_undo_of_all_of_them(open_desk):
    desk = open_desk(TIMED)
    press(desk, "Down")
    click_timeline(desk, None, 1610)
    press(desk, "Shift+S Down Shift+M Up Up Del 1")
    click_timeline(desk, None, 500)
    press(desk, "Shift+N")
    write(desk, "Rain.")
    press(desk, "Ctrl+2 Ctrl+6 Esc")
    edited = spans(desk)
    press(desk, "Ctrl+Z " * 20)
    assert spans(desk) == [(0, 1000), (1000, 2000), (2000, 3000)]
    press(desk, "Ctrl+Shift+Z " * 20)
    assert spans(desk) == edited
    assert finished(desk) == windows(
        (0, 1, "Rain."), (1, 1.6, "He lifts a cup,"), (1.6, 3, "then drinks. A dog runs past.")
    )


def test_a_shared_boundary_moves_as_one_snaps_to_a_frame_and_needs_one_mode(open_desk, settle):
    desk = open_desk(TIMED)
    drag(desk, 998, 1393)
    assert spans(desk) == [(0, 1400), (1400, 2000), (2000, 3000)]
    settle(desk)
    assert frame_on(desk.picture) == 34
    press(desk, "4")
    finished(desk)
    assert [row["modes"] for row in exported("a.capreview", "repairs")] == [["timing"], ["timing"]]


def test_with_shift_an_edge_moves_alone_and_a_drag_is_one_undo(open_desk):
    desk = open_desk(TIMED)
    drag(desk, 998, 600, Qt.KeyboardModifier.ShiftModifier)
    assert spans(desk)[:2] == [(0, 600), (1000, 2000)]
    press(desk, "Ctrl+Z")
    assert spans(desk)[0] == (0, 1000)


def test_a_whole_window_snaps_to_its_neighbour(open_desk):
    desk = open_desk({**TIMED, "windows": windows((0, 0.51, "a"), (1.2, 2, "b"))})
    drag(desk, 1600, 918)
    assert spans(desk) == [(0, 510), (510, 1320)]


def test_odd_windows_stack_are_flagged_and_can_be_selected(open_desk):
    odd = windows((0, 1, "a"), (0.5, 1.2, "b"), (1.5, 1.5, "c"), (2.4, 1.8, "d"), (7, 9, "e"))
    desk = open_desk({**TIMED, "windows": odd})
    model = [placed for placed in desk.timeline.places.blocks if placed.lane == 0]
    assert [placed.block.warning for placed in model] == [
        "",
        "overlap",
        "empty",
        "backwards",
        "past the end",
    ]
    assert not model[0].area.intersects(model[1].area)
    for time, text in ((1510, "c"), (2000, "d"), (2990, "e")):
        click_timeline(desk, 0, time)
        assert desk.panel.editor.text == text


def test_a_backwards_window_cannot_be_saved_half_mended(open_desk):
    desk = open_desk({**TIMED, "windows": windows((2, 1, "a"))})
    press(desk, "Enter")  # It covers nothing, so the whole clip is a gap.
    click_timeline(desk, None, 1010)
    press(desk, "Shift+I 4 Enter")
    assert "must end after it starts" in desk.panel.guidance.text()
    press(desk, "Shift+Right Shift+O")
    assert finished(desk) == windows((1, 2, "a"))


def test_ten_minutes_and_200_windows_zoom_and_follow_the_reviewer(open_desk, settle, tmp_path):
    folder = make_clip(tmp_path / "long" / "street.mp4", frames=600, rate=1).parent
    many = windows(*[(3 * n, 3 * n + 3, f"Window text {n}") for n in range(200)])
    desk = open_desk({**TIMED, "windows": many}, folder=folder)
    press(desk, "= = = = = " + "Down " * 150 + "Space")
    (selected,) = [p for p in desk.timeline.places.blocks if p.block.selected]
    assert selected.block.start == 450_000 and selected.area.width() > 80
    settle(desk)
    assert frame_on(desk.picture) == 450
    press(desk, "0")
    assert len(desk.timeline.places.blocks) == 400


def test_the_filmstrip_and_waveform_are_the_clips_own(open_desk, qtbot):
    desk = open_desk({**TIMED, "clip": "yard"})
    strip = desk.timeline.strip
    qtbot.waitUntil(lambda: strip.complete, timeout=30_000)
    loud = {place // 100 for place, peak in enumerate(strip.peaks) if peak > 8000}
    assert loud == {1, 4}
    corner = desk.timeline.places.frames.bottomLeft().toPoint() + QPoint(20, -5)
    qtbot.waitUntil(lambda: desk.timeline.grab().toImage().pixelColor(corner).red() > 180)
