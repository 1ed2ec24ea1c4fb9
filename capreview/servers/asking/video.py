"""A clip as a video that a server will take: the file less its tags, or else a small MP4."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Any

from capreview.core.disk.pieces import Pieces
from capreview.core.errors import Refusal
from capreview.media.container import decoding, open_container, video_of
from capreview.media.decoder import changes_size
from capreview.media.excerpts import SMALL_SOUND_BITRATE, write_excerpt
from capreview.media.index import UPRIGHT, ClipIndex
from capreview.media.stripping.copies import Unstrippable, stripped

MOST_BYTES = {"openai": 7_000_000, "gemini": 2_000_000_000}
"""DashScope takes under 10 MB of base64, and a free Gemini account 2 GB."""
_TYPES = {
    "openai": {".mp4": "video/mp4"},
    "gemini": {".mp4": "video/mp4", ".mov": "video/quicktime", ".webm": "video/webm"},
}
_CODECS = {"openai": ("h264",), "gemini": ("h264", "hevc", "vp8", "vp9")}
ROOM, LATEST_START = (768, 768), 0.1
BEST_BITRATE, WORST_BITRATE = 3_000_000, 30_000
SHARES_OF_THE_LIMIT = (0.85, 0.5)
"""The sizes to aim at, as shares of the limit. An encoder can overshoot, so it tries twice."""


class _StoppableFile(BytesIO):
    """Ends a long encoding at its next write, once the run is stopped."""

    def __init__(self, stopped: Callable[[], bool]) -> None:
        super().__init__()
        self._stopped = stopped

    def write(self, data: Any) -> int:
        if self._stopped():
            self._stopped = lambda: False  # So that the encoder can close the file.
            raise Refusal("The run was stopped.")
        return super().write(data)


def video_for(
    index: ClipIndex, api: str, span: tuple[int, int] | None, stopped: Callable[[], bool]
) -> tuple[Pieces, str]:
    """The video and its MIME type. Refuses one that cannot be made small enough."""
    limit, path = MOST_BYTES[api], index.path
    with decoding(path):
        mime_type = _TYPES[api].get(path.suffix.lower())
        if mime_type and not span and path.stat().st_size <= limit and _is_plain(index, api):
            with suppress(Unstrippable):  # Encoding leaves the tags behind too.
                return stripped(path), mime_type
        start, end = span or (0, index.frames.duration)
        for share in SHARES_OF_THE_LIMIT:
            bitrate = share * limit * 8000 / (end - start) - SMALL_SOUND_BITRATE * index.has_sound
            if bitrate >= WORST_BITRATE:
                file = _StoppableFile(stopped)
                write_excerpt(index, start, end, ROOM, file, round(min(bitrate, BEST_BITRATE)))
                if len(data := file.getvalue()) <= limit:
                    return Pieces(data), "video/mp4"
    raise Refusal(f"{path}: it is too long to fit in {limit / 1e6:,.0f} MB. Send it as frames.")


def _is_plain(index: ClipIndex, api: str) -> bool:
    """Whether a server that decodes it with no care sees what a reviewer sees, at the same time."""
    with open_container(index.path) as container:
        codec = video_of(container).codec_context
        square, known = index.size[0] == codec.width, codec.name in _CODECS[api]
    on_time = abs(index.zero) <= LATEST_START
    as_stored = index.turn == UPRIGHT and not index.is_hdr
    return known and square and on_time and as_stored and not changes_size(index)
