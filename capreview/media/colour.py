"""From a decoded frame to the colours that it stands for."""

from __future__ import annotations

from typing import TYPE_CHECKING

import av
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

if TYPE_CHECKING:
    from capreview.media.hdr import ToneMapper

UNSPECIFIED = 2
"""FFmpeg's number for a matrix that the file does not name."""
_TAGGED = {1: Colorspace.ITU709, 5: Colorspace.ITU601, 6: Colorspace.ITU601}
_SD_PRIMARIES = (ColorPrimaries.BT470M, ColorPrimaries.BT470BG, ColorPrimaries.SMPTE170M)


def is_hdr(frame: av.VideoFrame) -> bool:
    """Whether the frame is HLG or PQ."""
    return frame.color_trc in (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)


def assumed_matrix(frame: av.VideoFrame) -> Colorspace | None:
    """The matrix that a frame with no tag for it was probably made with; None if it needs none."""
    if frame.colorspace != UNSPECIFIED or frame.format.is_rgb or frame.format.has_palette:
        return None
    if is_hdr(frame) or frame.color_primaries == ColorPrimaries.BT2020:
        return Colorspace.BT2020
    if frame.color_primaries in _SD_PRIMARIES:
        return Colorspace.ITU601
    return usual_matrix((frame.width, frame.height))


def usual_matrix(size: tuple[int, int]) -> Colorspace:
    """BT.709 for HD and BT.601 for SD, whichever way up the picture is."""
    return Colorspace.ITU709 if max(size) >= 1280 or min(size) > 576 else Colorspace.ITU601


def plain_matrix(frame: av.VideoFrame) -> Colorspace | None:
    """The matrix that is all it takes to show this frame truly; None if it takes more."""
    if is_hdr(frame) or frame.interlaced_frame or frame.color_range == ColorRange.JPEG:
        return None
    return assumed_matrix(frame) or _TAGGED.get(frame.colorspace)


class Converter:
    """Scales frames and gives them their true colours. Keep one for a clip, on one thread."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()
        self._mapper: ToneMapper | None = None
        self._mapper_suits: object = None

    def bgra(self, frame: av.VideoFrame, size: tuple[int, int]) -> av.VideoFrame:
        """The frame as a screen should show it: deinterlaced, at `size`, in BT.709."""
        matrix, hdr = assumed_matrix(frame), is_hdr(frame)
        if frame.interlaced_frame:
            from capreview.media.filters import deinterlaced

            frame = deinterlaced(frame, size[1])
        # FFmpeg's colour table is slow on other integers, and can crash on floats.
        layout = "gbrp16le" if hdr else "bgra"
        scaled = self._reformatter.reformat(frame, *size, layout, src_colorspace=matrix, threads=1)
        return self._tone_mapped(scaled) if hdr else scaled

    def _tone_mapped(self, frame: av.VideoFrame) -> av.VideoFrame:
        from capreview.media.hdr import ToneMapper

        kind = frame.width, frame.height, frame.color_trc, frame.color_primaries
        if self._mapper is None or kind != self._mapper_suits:
            self._mapper = ToneMapper(frame)
            self._mapper_suits = kind
        return self._mapper.mapped(frame)
