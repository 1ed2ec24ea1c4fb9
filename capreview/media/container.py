"""Opening a clip's file with PyAV."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import av
from av.container import InputContainer
from av.stream import Disposition

from capreview.core.errors import Refusal, missing

# A playlist posing as a clip could otherwise fetch from the network, and a `%` in a picture's
# name would be taken for a numbered series.
_OPTIONS = {"protocol_whitelist": "file", "pattern_type": "none"}
# Only pictures have a pattern type, and PyAV 19 warns of it for every other file.
warnings.filterwarnings("ignore", "The demuxer did not use these options: .'pattern_type'")
# PyAV 18 fails on metadata that is not UTF-8 unless told; 19 copes, and has no such argument.
_LENIENCE: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)
_WITH_A_HEADER = (".mp4", ".mov", ".m4v")

Packet: TypeAlias = "av.Packet[Any]"


class Undecodable(Refusal):
    """The file is there, but PyAV can get no picture from it."""


def open_container(
    path: Path, quickly: bool = False, options: Mapping[str, str] | None = None
) -> InputContainer:
    """Open a clip's file, or refuse one that is missing or has no picture.

    FFmpeg decodes a frame to learn its format. `quickly` spares that where a header tells the
    rest, for a caller that will decode a frame anyway. `options` are for the demuxer.
    """
    if not path.is_file():
        raise missing(path, "clip")
    probing = {"skip_frame": "all"} if quickly and path.suffix.lower() in _WITH_A_HEADER else {}
    with decoding(path):
        container: InputContainer = av.open(
            f"file:{path.absolute()}",
            "r",
            options=probing,
            container_options={**_OPTIONS, **(options or {})},
            **_LENIENCE,
        )
    # FFmpeg would happily draw a text file as a video.
    if not _footage(container) or container.format.name == "tty":
        only_a_cover = bool(container.streams.video and container.streams.audio)
        container.close()
        raise undecodable(
            path, "it has no picture" + (" but its cover art" if only_a_cover else "")
        )
    return container


def open_bytes(
    file: BinaryIO, kind: str | None = None, options: Mapping[str, str] | None = None
) -> InputContainer:
    """Open a clip that is in memory. `kind` is FFmpeg's name for its format."""
    demuxing = {"protocol_whitelist": "file", **(options or {})}
    probing = {"skip_frame": "all"} if kind == "mov" else {}
    container: InputContainer = av.open(
        file, "r", kind, options=probing, container_options=demuxing, **_LENIENCE
    )
    return container


def video_of(container: InputContainer) -> av.VideoStream:
    """The first stream of footage, or failing that, of a single picture."""
    return min(_footage(container), key=lambda stream: stream.frames == 1)


def audio_of(container: InputContainer) -> av.AudioStream | None:
    """Of the sound tracks that can be decoded, the one marked as default, or else the first."""
    tracks = [track for track in container.streams.audio if track.codec_context is not None]
    return max(tracks, key=lambda track: Disposition.default in track.disposition, default=None)


def _footage(container: InputContainer) -> list[av.VideoStream]:
    """The video streams that are not cover art, which FFmpeg also lists as video."""
    return [s for s in container.streams.video if Disposition.attached_pic not in s.disposition]


def undecodable(path: Path, cause: str) -> Undecodable:
    """The refusal for a clip that cannot be decoded."""
    return Undecodable(f"{path}: this clip cannot be decoded ({cause}). Replace or convert it.")


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Turn FFmpeg's and the system's errors in the block into a refusal that names the clip."""
    try:
        yield
    except (av.FFmpegError, OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise undecodable(path, cause[:1].lower() + cause[1:]) from error


def packets(container: InputContainer, stream: av.stream.Stream) -> Iterator[Packet]:
    """The stream's packets, up to the end of the file or the point where it was cut off."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except (av.FFmpegError, IndexError):
        return
