"""The contact sheet, the frames on the cards, and pinned frames."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from capreview.gui.desk.frames import looking
from capreview.gui.player.tiles import Tile
from tests.clips import make_clip, make_still, number_in
from tests.commands import STREET, STREET_TOO, YARD, windows
from tests.gui.desk.test_reviewing import notes
from tests.gui.driver import LEFT, PLAIN, click, frame_on, on_timeline, press


def tiles_in(part):
    QApplication.processEvents()
    shown = [tile for tile in part.findChildren(Tile) if tile.isVisible()]
    return sorted(shown, key=lambda tile: (tile.y(), tile.x()))


@pytest.fixture
def filled(qtbot):
    """Waits for a part's tiles to have their pictures, and gives them."""

    def waited(part):
        qtbot.waitUntil(
            lambda: bool(found := tiles_in(part)) and all(tile.picture for tile in found),
            timeout=30_000,
        )
        return tiles_in(part)

    return waited


def number_on(tile):
    image = tile.grab().toImage()
    width, height = image.width(), image.height()
    # Lower than the time's tag, and above that of a pin.
    return number_in(
        lambda x, y: image.pixelColor(
            int(x * width), int((0.42 if y < 0.5 else 0.58) * height)
        ).getRgb()
    )


def point_at(tile):
    QTest.mouseMove(tile.window().windowHandle(), tile.mapTo(tile.window(), tile.rect().center()))


def test_pointing_previews_a_frame_and_a_click_goes_there(open_desk, filled, settle):
    desk = open_desk()
    press(desk, "Space Shift+Left Shift+Left Shift+Left")
    tile = filled(desk.stage)[7]
    assert tile.mapTo(desk, tile.rect().topLeft()).y() > desk.picture.height()
    point_at(tile)
    assert frame_on(desk.picture) == number_on(tile) > 20 and desk.player.frame == 0
    press(desk, "Right")
    settle(desk)
    assert frame_on(desk.picture) == 1
    QTest.mouseClick(tile, LEFT)
    settle(desk)
    assert desk.player.frame == frame_on(desk.picture) == number_on(tile)


def test_the_sheet_s_frames_stand_in_while_the_playhead_is_dragged(open_desk, filled):
    desk = open_desk(YARD)
    press(desk, "Space")
    filled(desk.stage)
    QTest.mousePress(desk.timeline, LEFT, PLAIN, on_timeline(desk, None, 5610))
    assert abs(desk.player.shown.number - 140) <= 20
    QTest.mouseRelease(desk.timeline, LEFT)


def test_each_card_has_frames_of_its_own_stretch(open_desk, filled):
    spans = [(0, 1, "One."), (1, 3, "Two."), (7, 9, "Past the end.")]
    desk = open_desk({"clip": "street", "model": "m", "windows": windows(*spans)})
    first, second, *_, beyond = desk.panel.cards.shown
    for card, frames in ((first, range(25)), (second, range(25, 75))):
        numbers = [number_on(tile) for tile in filled(card)]
        assert len(numbers) >= 3 and numbers == sorted(set(numbers) & set(frames))
    assert tiles_in(beyond) == []
    QTest.mouseClick(filled(second)[-1], LEFT)
    assert desk.panel.cards.current is second and desk.player.frame == numbers[-1]


def test_a_pin_stays_for_the_clip_s_captions_and_for_another_day(open_desk, filled):
    def pinned():
        tiles = filled(desk.stage.divider.widget(0))
        return [number_on(tile) for tile in tiles if "pinned" in tile.accessibleName()]

    desk = open_desk(STREET, STREET_TOO, YARD)
    press(desk, "Space Shift+Left Shift+Left Shift+Left Shift+Right Right")
    click(desk, "Pin frame")
    assert pinned() == [26]
    desk = open_desk(STREET, STREET_TOO, YARD)
    for _ in range(4):
        assert pinned() == [26]
        press(desk, "PgDown")
    assert desk.session.task.caption.clip == "yard" and pinned() == []
    press(desk, "PgUp")
    QTest.mouseClick(filled(desk.stage.divider.widget(0))[0], LEFT)
    click(desk, "Pin frame")
    assert tiles_in(desk.stage.divider.widget(0)) == []


@pytest.mark.parametrize(("tick_ms", "least", "most"), [(5, 1, 1), (600_000, 0, 0.19)])
def test_frames_count_as_footage_seen_only_after_time_in_view(
    open_desk, filled, qtbot, monkeypatch, tick_ms, least, most
):
    monkeypatch.setattr(looking, "TICK_MS", tick_ms)
    monkeypatch.setattr("capreview.review.session.ReviewSession.played", lambda *span: None)
    desk = open_desk({"clip": "street", "model": "m", "overview": "A cup."})
    filled(desk.stage)
    if least:
        effort, task = desk.session.work.effort, desk.session.task
        qtbot.waitUntil(lambda: effort.given_to(task).share_seen(0, 3000) == 1, timeout=20_000)
    press(desk, "Enter")
    assert least <= notes()[0]["played"][0] <= most


def test_the_next_clip_s_sheet_is_there_on_arrival(open_desk, qtbot):
    desk = open_desk({**STREET, "windows": []}, YARD)
    surveys = desk.frames.surveys
    qtbot.waitUntil(lambda: [s.whole for s in surveys.values()] == [True, True], timeout=30_000)
    qtbot.waitUntil(lambda: desk.player.picture_at(list(surveys)[1], 0) is not None)
    press(desk, "Enter")
    assert number_on(tiles_in(desk.stage)[-1]) > 100


def test_a_tall_clip_has_its_sheet_beside_it(open_desk, filled, tmp_path):
    make_clip(tmp_path / "tall/street.mp4", size=(144, 256))
    desk = open_desk(folder=tmp_path / "tall")
    tile = filled(desk.stage)[0]
    assert tile.mapTo(desk, tile.rect().topLeft()).x() > desk.picture.width()
    assert desk.picture.picture_area().height() > 450 and tile.height() > tile.width()


def test_a_still_picture_has_no_player_and_the_clip_after_it_has(open_desk, tmp_path, settle):
    make_clip(tmp_path / "mixed/street.mp4")
    make_still(tmp_path / "mixed/a.png", 5)
    desk = open_desk(
        {"clip": "a", "model": "m", "overview": "Bars."}, STREET, folder=tmp_path / "mixed"
    )
    parts = desk.stage.transport, desk.timeline
    assert frame_on(desk.picture) == 5 and not any(part.isVisible() for part in parts)
    press(desk, "Enter")
    settle(desk)
    assert all(part.isVisible() for part in parts)
