"""libVLC playing into our own buffer: a native window hides the overlay, and crashes offscreen.

libVLC 3 takes every clip for BT.601, so it hands over YUV to be converted here. HDR, interlaced and
full-range clips play in the default engine instead.
"""

import ctypes
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from capreview.core.disk.log import log_fault
from capreview.media.frames import Frames
from capreview.media.picture import Size

_ARGUMENTS = (
    "--quiet",
    "--no-osd",
    "--no-spu",
    "--no-sub-autodetect-file",
    "--no-metadata-network-access",
    "--avcodec-hw=none",
)
PROBE_SECONDS = 3
VLC_CHOOSES = -1
"""Given in place of a sound track's number, to let libVLC choose."""
SPARE_ROWS = 64
"""Extra rows in a buffer, because libVLC pads the sizes that it is given."""


class NoVlc(Exception):
    """libVLC is not installed, or cannot be started."""


class LibVlc:
    """A libVLC instance. Making one raises `NoVlc` where libVLC is missing."""

    def __init__(self) -> None:
        try:
            import vlc

            # The import succeeds without the library; only this call finds out.
            self._instance = vlc.Instance(*_ARGUMENTS)
        except (ImportError, NameError, OSError, AttributeError, SystemExit):
            self._instance = None
        if self._instance is None:
            raise NoVlc("libVLC was not found.")
        self._vlc = vlc
        self._chores = ThreadPoolExecutor(1)

    def probe(self, path: Path, answer: Callable[[tuple[Frames, Size] | None], None]) -> None:
        """Find a file's frames at its nominal rate, and call `answer` on another thread."""

        def look() -> None:
            try:
                found = self._probed(path)
            except Exception as fault:
                log_fault(fault)
                found = None
            answer(found)

        self._chores.submit(look)

    def play(
        self,
        path: Path,
        start: float,
        size: Size,
        matrix: Colorspace,
        speed: float,
        sound_track: int | None,
        show: Callable[[bytes, int], None],
    ) -> Callable[[], None]:
        """Play a file, calling `show` with each picture on libVLC's thread. Returns how to stop.

        With no `sound_track` it plays silently.
        """
        # Asked for RGB, libVLC 3 takes every clip for BT.601. So the colours are converted here.
        width, height = size
        reformatter = VideoReformatter()
        stride = (width * 2 + 63) // 64 * 64
        buffer = ctypes.create_string_buffer(stride * (height + SPARE_ROWS))
        rows = np.frombuffer(memoryview(buffer), np.uint8).reshape(-1, stride // 2, 2)[
            :height, :width
        ]

        def lock(_: object, planes: Any) -> None:
            planes[0] = ctypes.addressof(buffer)

        def display(*_: object) -> None:
            frame = av.VideoFrame.from_ndarray(rows, "yuyv422")
            plane = reformatter.reformat(
                frame, format="bgra", src_colorspace=matrix, threads=1
            ).planes[0]
            show(bytes(plane), plane.line_size)

        wrap = self._vlc.CallbackDecorators
        callbacks = [wrap.VideoLockCb(lock), None, wrap.VideoDisplayCb(display)]
        media = self._instance.media_new_path(str(path.absolute()))
        media.add_option(f":start-time={start:.3f}")
        media.add_option(":no-audio" if sound_track is None else f":audio-track={sound_track}")
        player = self._instance.media_player_new()
        player.set_media(media)
        player.video_set_callbacks(*callbacks, None)
        player.video_set_format("YUY2", width, height, stride)
        player.set_rate(speed)
        player.play()

        def finish() -> None:
            player.stop()
            player.release()
            media.release()
            callbacks.clear()

        def stop() -> None:
            # Stopping waits for libVLC's threads: it can take seconds, or deadlock in a callback.
            self._chores.submit(finish)

        return stop

    def close(self) -> None:
        self._chores.submit(self._instance.release)
        self._chores.shutdown()

    def _probed(self, path: Path) -> tuple[Frames, Size] | None:
        try:
            with path.open("rb") as file:
                if b"\0" not in file.read(4096):
                    return (
                        None  # Text may be a playlist, which libVLC would follow on to the network.
                    )
        except OSError:
            return None
        media = self._instance.media_new_path(str(path.absolute()))
        media.parse_with_options(self._vlc.MediaParseFlag.local, PROBE_SECONDS * 1000)
        deadline = time.monotonic() + PROBE_SECONDS
        while media.get_parsed_status().value == 0 and time.monotonic() < deadline:
            time.sleep(0.01)
        # python-vlc lays a track's union out as separate fields, so only the first one is real.
        tracks = [
            ctypes.cast(track.audio, ctypes.POINTER(self._vlc.VideoTrack)).contents
            for track in media.tracks_get() or ()
            if track.type == self._vlc.TrackType.video
        ]
        duration, found = media.get_duration(), None
        if tracks and duration > 0 and tracks[0].width and tracks[0].height:
            video = tracks[0]
            rate = video.frame_rate_num / (video.frame_rate_den or 1) or 25
            times = [round(n * 1000 / rate) for n in range(max(1, round(duration * rate / 1000)))]
            found = Frames(times, duration), (video.width, video.height)
        media.release()
        return found
