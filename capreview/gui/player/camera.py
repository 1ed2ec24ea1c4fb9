"""The Camera lane. A process of its own does the measuring, so that playback never waits."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from capreview.core.disk.builds import is_reviewers_build, require_full_build
from capreview.core.disk.program import own_command
from capreview.core.errors import BadValue
from capreview.core.model.camera import Camerawork, Motion, camerawork_of
from capreview.gui.player.lanes import Block, Lane
from capreview.gui.player.player import Player

if TYPE_CHECKING:
    from PySide6.QtCore import QProcess

MS_TO_HOLD_BACK = 400
"""The wait before measuring, so that the first picture comes first and paging starts nothing."""
_SIGNS = dict(zip(Motion, "▪←→↑↓⊕⊖≈?", strict=True))


class CameraWatch(QObject):
    """The cuts and movement of the player's clip, while they are wanted."""

    changed = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._player = player
        self._wanted = False
        self._path: Path | None = None
        self._process: QProcess | None = None
        self.work: Camerawork | None = None
        self.measuring = False
        self._timer = QTimer(self, singleShot=True, interval=MS_TO_HOLD_BACK)
        self._timer.timeout.connect(self._start)
        player.opened.connect(self._follow)

    def want(self, wanted: bool) -> None:
        self._wanted = wanted and not is_reviewers_build()
        self._follow()

    def lanes(self) -> list[Lane]:
        if self._path is None or self._player.frames is None:
            return []
        if self.work is None:
            text = "measuring…" if self.measuring else "could not be measured"
            return [
                Lane("Camera", (Block(0, 0, self._player.frames.duration, text, "waiting"),), True)
            ]
        blocks = (
            Block(
                number,
                each.start,
                each.end,
                f"{_SIGNS[each.motion]} {each.motion.words}",
                tone="minor"
                if each.motion.is_move or each.motion is Motion.HANDHELD
                else "waiting",
                remark="after a cut" if each.start in self.work.cuts else "",
            )
            for number, each in enumerate(self.work.stretches)
        )
        return [Lane("Camera", tuple(blocks), True, self.work.cuts)]

    def jump(self, way: int) -> None:
        """Seek to the next shot's first frame, or back to this shot's or the previous shot's."""
        require_full_build("The Camera lane")
        if self.work is None:
            raise BadValue(
                "The cuts are being measured." if self.measuring else "The Camera lane is off."
            )
        now = self._player.edge()
        beyond = [cut for cut in (0, *self.work.cuts) if (cut - now) * way > 0]
        if not beyond:
            raise BadValue(f"There is no {'later' if way > 0 else 'earlier'} cut.")
        self._player.seek(beyond[0 if way > 0 else -1])

    def stop(self) -> None:
        self._timer.stop()
        process, self._process, self.measuring = self._process, None, False
        if process is not None:
            process.blockSignals(True)
            process.kill()
            process.waitForFinished(2000)
            process.deleteLater()

    def _follow(self) -> None:
        feed, frames = self._player.feed, self._player.frames
        path = feed.path if self._wanted and feed and frames and frames.duration else None
        if path == self._path:
            return
        self.stop()
        self._path, self.work = path, None
        if path is not None:
            from capreview.media.camera.cache import cached

            self.work = cached(path)
            if self.work is None:
                self.measuring = True
                self._timer.start()
        self.changed.emit()

    def _start(self) -> None:
        from PySide6.QtCore import QProcess

        assert self._path is not None
        process = self._process = QProcess(self)
        process.finished.connect(self._finish)
        process.errorOccurred.connect(self._finish)
        program, *own = own_command()
        process.start(
            program, [*own, "footage", "--json", "--background", str(self._path.absolute())]
        )

    def _finish(self) -> None:
        if self._process is not None:
            with suppress(ValueError):
                self.work = camerawork_of(
                    json.loads(bytes(self._process.readAllStandardOutput().data()))
                )
            self.stop()
            self.changed.emit()
