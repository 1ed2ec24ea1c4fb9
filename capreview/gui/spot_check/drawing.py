"""The spot-check view as a picture file."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImageReader, QPixmap
from PySide6.QtWidgets import QApplication

from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.gui.player.stage import TIMELINE_SHARE, Stage
from capreview.gui.shell.window import Shell
from capreview.gui.widgets.tracked_text import TrackedText
from capreview.study.exports.outputs import WouldOverwrite

WIDTH, HEIGHT, TALLEST = 1366, 768, 3000
"""The picture grows until its texts are whole."""
LEAST_GROWTH = 16
JPEG_NOISE = 24


def draw(
    window: Shell, stage: Stage, target: Path, is_whole: Callable[[], bool] = lambda: True
) -> None:
    """Save the window as a picture, once the stage is ready and the rest `is_whole`.

    The window is never shown on screen.
    """
    player, timeline = stage.player, stage.timeline
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.footer.hide()
    window.show()
    try:
        _refuse_other_pictures(target)
        while not player.failure:
            window.resize(WIDTH, max(HEIGHT, int(timeline.places.height / TIMELINE_SHARE) + 3))
            QApplication.processEvents()
            if _is_ready(stage) and is_whole():
                break
            time.sleep(0.01)
        while (hidden := _hidden_height(window)) and window.height() < TALLEST:
            window.resize(WIDTH, min(TALLEST, window.height() + max(hidden, LEAST_GROWTH)))
            QApplication.processEvents()
        timeline.refresh()
        QApplication.processEvents()
        # At its new size, the window may want another picture and other tiles.
        while not (player.failure or _is_ready(stage)):
            time.sleep(0.01)
            QApplication.processEvents()
        if player.failure:
            raise Refusal(player.failure)
        timeline.repaint_footage()
        write_picture(window.grab(), target)
    finally:
        window.close()


def write_picture(picture: QPixmap, target: Path) -> None:
    """Write a JPEG file if the name asks for one, and otherwise a PNG."""
    form = "JPEG" if target.suffix.lower() in (".jpg", ".jpeg") else "PNG"
    with written_whole(target) as scratch:
        if not picture.save(str(scratch), form):
            raise OSError("the picture could not be saved")


def _hidden_height(window: Shell) -> int:
    texts = (text for text in window.findChildren(TrackedText) if text.isVisible())
    return max((text.verticalScrollBar().maximum() for text in texts), default=0)


def _is_ready(stage: Stage) -> bool:
    strip = stage.timeline.strip
    return stage.player.settled and (strip is None or strip.complete) and not stage.camera.measuring


def _refuse_other_pictures(target: Path) -> None:
    """A picture can be a clip too. An earlier drawing is known by its width and its plain top."""
    image = QImageReader(str(target)).read()
    if image.isNull():
        return
    top = [image.pixelColor(x, 0).value() for x in range(image.width())]
    if image.width() % WIDTH or image.height() < HEIGHT or max(top) - min(top) > JPEG_NOISE:
        raise WouldOverwrite(target, "a picture that was not drawn by capreview")
