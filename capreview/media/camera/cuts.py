"""Hard cuts: a sudden change that no movement of the picture explains.

A cut is a peak in the difference between frames whose detail still does not match once optical flow
has undone any movement. A shot of a single frame is often missed.
"""

from collections import deque

import cv2
import numpy as np
from cv2.typing import MatLike

from capreview.media.camera.frames import SmallFrame

FAINTEST, PEAK, PLAIN_CHANGE = 6.0, 1.15, 25.0
"""A difference in grey levels; how many times its neighbours'; and one that parts blank frames."""
UNLIKE, LONGEST_FLASH = 0.5, 4
SIZE = (64, 40)


class CutFinder:
    """Finds a clip's cuts. Pass every frame to `see` in turn, and then call `finish`."""

    def __init__(self) -> None:
        self._recent: deque[tuple[SmallFrame, float]] = deque(maxlen=LONGEST_FLASH + 2)
        self._cuts: list[int] = []
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._grid = np.indices(SIZE[::-1], np.float32)[::-1].transpose(1, 2, 0)

    def see(self, frame: SmallFrame) -> None:
        """Take the next frame, which settles whether the one before it was a cut."""
        change = _difference(self._recent[-1][0], frame) if self._recent else 0.0
        self._judge_the_last(change)
        self._recent.append((frame, change))

    def finish(self) -> list[int]:
        """The number of each new shot's first frame."""
        self._judge_the_last(0.0)
        return self._cuts

    def _judge_the_last(self, next_change: float) -> None:
        if len(self._recent) < 2:
            return
        *earlier, (before, last_change), (frame, change) = self._recent
        if change < max(FAINTEST, PEAK * last_change, PEAK * next_change):
            return
        for old, _ in earlier:
            if _difference(old, frame) < change / 3:  # After a flash, the same shot is back.
                self._cuts = [number for number in self._cuts if number <= old.number]
                return
        if self._unlike(before, frame, change):
            self._cuts.append(frame.number)

    def _unlike(self, before: SmallFrame, after: SmallFrame, change: float) -> bool:
        """Whether two frames' detail differs, even with movement undone and light set aside."""
        old, new = (cv2.resize(f.grey, SIZE, interpolation=cv2.INTER_AREA) for f in (before, after))
        flow = self._flow.calc(old, new, np.zeros(self._grid.shape, np.float32)) + self._grid
        undone = cv2.remap(
            new, flow[..., 0], flow[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        details = [_detail(old), _detail(undone)]
        if min(float(np.std(each)) for each in details) < 1:
            return change > PLAIN_CHANGE
        return (
            1 - float(cv2.matchTemplate(details[0], details[1], cv2.TM_CCOEFF_NORMED)[0, 0])
            > UNLIKE
        )


def _detail(picture: MatLike) -> MatLike:
    exact = picture.astype(np.float32)
    return cv2.subtract(exact, cv2.blur(exact, (15, 15)))


def _difference(a: SmallFrame, b: SmallFrame) -> float:
    return cv2.norm(a.thumbnail, b.thumbnail, cv2.NORM_L1) / a.thumbnail[..., 0].size
