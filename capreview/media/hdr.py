"""High dynamic range (HLG and PQ, as in ITU-R BT.2100) as an ordinary screen should show it.

FFmpeg's scaler can convert it too, but spends seconds on a table for each new size of picture,
and cuts off all that is brighter than white.

Mastering and Dolby Vision metadata are ignored.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

from capreview.media.filters import source_for

Colours = NDArray[np.float64]
"""Red, green and blue along the last axis."""

WHITE_NITS, HLG_PEAK_NITS = 203, 1000
"""How bright HDR paints white paper, and the screen that HLG is made for."""
KNEE = 0.75
"""Light above this share of white is squeezed into what is left, so highlights keep some detail."""
SCREEN_GAMMA = 2.4
TABLE_STEPS = 41
_LUMINANCE = (0.2627, 0.6780, 0.0593)
_BT2020_TO_BT709 = (
    (1.6605, -0.5876, -0.0728),
    (-0.1246, 1.1329, -0.0083),
    (-0.0182, -0.1006, 1.1187),
)
_TO_BT709: dict[int, tuple[tuple[float, ...], ...]] = {
    ColorPrimaries.BT709: ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ColorPrimaries.SMPTE432: (
        (1.2249, -0.2249, 0),
        (-0.0421, 1.0421, 0),
        (-0.0196, -0.0786, 1.0983),
    ),
}


class ToneMapper:
    """Converts RGB frames that have the size, the format and the tags of `like`."""

    def __init__(self, like: av.VideoFrame) -> None:
        self._graph = graph = av.filter.Graph()
        graph.threads = 1
        with TemporaryDirectory() as folder:  # The filter takes its table only from a file.
            table = Path(folder, "table.cube")
            table.write_bytes(_cube(like.color_trc, like.color_primaries))
            stages = [graph.add("lut3d", file=str(table)), graph.add("format", "bgra")]
            graph.link_nodes(source_for(graph, like), *stages, graph.add("buffersink")).configure()

    def mapped(self, frame: av.VideoFrame) -> av.VideoFrame:
        """The frame in BT.709, as blue, green, red and a spare byte."""
        self._graph.vpush(frame)
        return self._graph.vpull()


@cache
def _cube(transfer: int, primaries: int) -> bytes:
    """The colour to show for each signal, in the .cube format: a line each, red changing first."""
    steps = np.linspace(0, 1, TABLE_STEPS)
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    signal = np.stack([red, green, blue], axis=-1)
    nits = _pq_nits(signal) if transfer == ColorTrc.SMPTE2084 else _hlg_nits(signal)
    light = nits / WHITE_NITS @ np.transpose(_TO_BT709.get(primaries, _BT2020_TO_BT709))
    shown = _rolled_off(np.maximum(light, 0)) ** (1 / SCREEN_GAMMA)
    lines = b"%.4f %.4f %.4f\n" * TABLE_STEPS**3 % tuple(shown.ravel().tolist())
    return b"LUT_3D_SIZE %d\n" % TABLE_STEPS + lines


def _pq_nits(signal: Colours) -> Colours:
    power = signal ** (1 / 78.84375)
    share = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
    return np.asarray(10_000 * share ** (1 / 0.1593017578125))


def _hlg_nits(signal: Colours) -> Colours:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    return np.asarray(HLG_PEAK_NITS * scene * (scene @ _LUMINANCE)[..., None] ** 0.2)


def _rolled_off(light: Colours) -> Colours:
    """The light with its highlights dimmed. All channels dim alike, which keeps the hue."""
    brightest = np.maximum(light.max(axis=-1, keepdims=True), KNEE)
    over, room = brightest - KNEE, 1 - KNEE
    return np.asarray(light * (KNEE + room * over / (over + room)) / brightest)
