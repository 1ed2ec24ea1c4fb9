"""Each tile of the filmstrip is the frame at its middle."""

import pytest
from PySide6.QtGui import QImage

from capreview.gui.player.canvas import filmstrip_slots
from capreview.gui.spot_check.drawing import draw
from capreview.gui.spot_check.window import SpotWindow
from capreview.gui.widgets.theme import colour
from capreview.review.spot_check import spot_check
from tests.commands import YARD


def tiles_of(timeline):
    return filmstrip_slots(timeline.places.frames, timeline.scale, timeline.strip)


@pytest.mark.parametrize("zoom", [1, 2, 8])
def test_a_tile_is_the_frame_under_its_middle(open_desk, qtbot, zoom):
    timeline = open_desk({**YARD, "overview": ""}).timeline
    assert tiles_of(timeline)
    timeline.zoom_by(zoom, 3000)
    qtbot.waitUntil(lambda: timeline.strip.complete, timeout=30_000)
    for area, frames in tiles_of(timeline)[:-1]:
        middle = timeline.scale.time(area.center().x())
        assert abs(timeline.strip.thumbnail(frames).number * 40 + 20 - middle) <= 21


def test_a_drawing_has_every_tile(app, clips, tmp_path):
    window = SpotWindow(spot_check(clips / "street.mp4"), app.preferences)
    window.timeline._redraw.setInterval(600_000)
    draw(window, window.stage, tmp_path / "view.png")
    image, band = QImage(str(tmp_path / "view.png")), window.timeline.places.frames
    for area, _ in tiles_of(window.timeline)[:-1]:
        point = window.timeline.mapTo(window, (area & band).center().toPoint())
        assert image.pixelColor(point) != colour("raised")
