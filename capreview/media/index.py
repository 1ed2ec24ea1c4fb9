"""A clip's frames, indexed from its packets' own timestamps."""

import os
import struct
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Discard
from av.video.reformatter import Colorspace
from av.video.stream import VideoStream
from msgspec import Struct

from capreview.media.colour import is_hdr, plain_matrix
from capreview.media.container import (
    Packet,
    Undecodable,
    audio_of,
    decoding,
    open_container,
    packets,
    undecodable,
    video_of,
)
from capreview.media.frames import Frames
from capreview.media.wholeness import CutShort, ends_blank, lacks_bytes

Turn = tuple[int, int, int, int]
UPRIGHT: Turn = (1, 0, 0, 1)
PACKETS_TO_TRY = 600
SLACK_SECONDS = 0.15
"""How far a whole clip's picture may end before the length that its header states."""
_UNPACKED = ("rawvideo", "v210", "r210")
"""Codecs in which a frame of zeros is a picture."""


class ClipIndex(Struct, frozen=True):
    """What is needed to find and show any frame of a clip."""

    path: Path
    frames: Frames
    stamps: Sequence[int]
    """Each frame's timestamp. Empty when they cannot be trusted: frames are then counted."""
    order: Mapping[int, int]
    """Each timestamp's place among the packets."""
    keyframes: Sequence[int]
    zero: float
    """Where the first frame lies on the file's own clock, in seconds."""
    size: tuple[int, int]
    """In square pixels, before turning."""
    turn: Turn
    """The matrix that rotates or mirrors a decoded frame for showing."""
    sound_track: int | None
    """Which of the clip's sound tracks to play, counted from 0."""
    is_hdr: bool
    plain_matrix: Colorspace | None
    """The colour matrix, if nothing more is needed to show the clip's frames truly."""
    stored_size: tuple[int, int]
    """The first frame's size as stored. A later frame of another shape is fitted into it."""
    stored_aspect: Fraction
    """The shape of the stored pixels, as the codec gives it."""

    @property
    def has_sound(self) -> bool:
        return self.sound_track is not None


class _Packet(NamedTuple):
    stamp: int | None
    duration: int
    is_keyframe: bool


Opened = tuple[ClipIndex, av.VideoFrame]
"""A clip's index, and its first frame."""


def index_clip(path: Path) -> ClipIndex:
    """A clip's index, without its first frame."""
    return open_clip(path)[0]


def open_clip(path: Path) -> Opened:
    """Index a clip and decode its first frame. Refuses one that is undecodable or cut short."""
    try:
        return _opened(path)
    except Undecodable:
        if lacks_bytes(path):
            raise CutShort(path) from None
        raise


def _opened(path: Path) -> Opened:
    with open_container(path, quickly=True) as container, decoding(path):
        stream = video_of(container)
        if stream.codec_context is None:
            raise undecodable(path, "its codec is unknown")
        for other in container.streams:
            if other.index != stream.index:
                other.discard = Discard.all  # Reading a packet costs a wait for the GIL.
        listed: list[_Packet] = []
        first = None
        for number, packet in enumerate(packets(container, stream)):
            if not packet.is_discard:
                listed.append(_Packet(packet.pts, packet.duration or 0, packet.is_keyframe))
            if first is None and number < PACKETS_TO_TRY:
                first = next(iter(decoded(stream, packet)), None)
        first = first or next(iter(decoded(stream, None)), None)
        if first is None or not listed:
            raise undecodable(path, "no frame could be read")
        tick = Fraction(stream.time_base or Fraction(1, 1000))
        # AVI numbers its packets in decoding order, which with B-frames is not the order shown.
        # So does an MXF of H.264 whose index does not say how its frames are reordered.
        reordered = stream.codec_context.has_b_frames and (
            container.format.name == "avi"
            or (
                (container.format.name, stream.codec_context.name) == ("mxf", "h264")
                and all((a.stamp or 0) < (b.stamp or 0) for a, b in pairwise(listed))
            )
        )
        trusted = not reordered and first.pts is not None and _in_order(listed)
        order = {p.stamp: place for place, p in enumerate(listed) if p.stamp is not None}
        stamps = sorted(s for s in order if s >= (first.pts or 0)) if trusted else []
        if stamps:
            last_lasts = listed[order[stamps[-1]]].duration
            frames = _timed(stamps, last_lasts, tick)
        else:
            frames = _counted(
                len(listed), Fraction(stream.guessed_rate or stream.average_rate or 25)
            )
        keyframes = [n for n, stamp in enumerate(stamps) if n and listed[order[stamp]].is_keyframe]
        aspect = stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or 1
        audio = audio_of(container)
        index = ClipIndex(
            path=path,
            frames=frames,
            stamps=stamps,
            order=order,
            keyframes=[0, *keyframes],
            zero=float((first.pts or 0) * tick) if stamps else 0.0,
            size=(max(1, round(first.width * aspect)), first.height),
            turn=_turn(first),
            sound_track=None if audio is None else container.streams.audio.index(audio),
            is_hdr=is_hdr(first),
            plain_matrix=plain_matrix(first),
            stored_size=(first.width, first.height),
            stored_aspect=Fraction(stream.codec_context.sample_aspect_ratio or 1),
        )
        _require_whole(index, container, stream)
        return index, first


def _require_whole(index: ClipIndex, container: InputContainer, stream: VideoStream) -> None:
    """Refuse a clip that is cut short: bytes must be missing, as sound may outlast the picture."""
    path, held = index.path, index.frames.duration / 1000
    stated = (container.duration or 0) / av.time_base
    if container.format.name.startswith("mov"):
        is_cut = _lacks_last_frame(path, stream)
    elif container.format.name == "avi":  # FFmpeg scales its length down to the file's size.
        stated = float(stream.frames * (stream.time_base or 0))
        is_cut = held < stated - SLACK_SECONDS and lacks_bytes(path)
    else:
        is_cut = index.zero + held < stated - SLACK_SECONDS and (
            lacks_bytes(path) or (container.format.name.startswith("matroska") and ends_blank(path))
        )
    if is_cut:
        raise CutShort(path, f"it holds {held:,.1f} s of {stated:,.1f} s" if held < stated else "")


def _lacks_last_frame(path: Path, stream: VideoStream) -> bool:
    """Whether an MP4's index points past the file's end, or at room that was never filled."""
    if not (entries := stream.index_entries):
        return False
    last = entries[len(entries) - 1]
    with path.open("rb") as file:
        if last.pos + last.size > file.seek(0, os.SEEK_END):
            return True
        file.seek(last.pos)
        start = file.read(min(last.size, 64))
    return len(start) > 4 and not any(start) and stream.codec_context.name not in _UNPACKED


def decoded(stream: VideoStream, packet: "Packet | None") -> list[av.VideoFrame]:
    """The frames that a packet releases; None drains the decoder. A damaged packet gives none."""
    try:
        return stream.codec_context.decode(packet)
    except av.FFmpegError:
        return []


def _in_order(listed: list[_Packet]) -> bool:
    if any(packet.stamp is None for packet in listed):
        return False
    return all(a < b for a, b in pairwise(p.stamp or 0 for p in listed if p.is_keyframe))


def _timed(stamps: list[int], last_lasts: int, tick: Fraction) -> Frames:
    def ms(stamp: int) -> int:
        return round((stamp - stamps[0]) * 1000 * tick.numerator / tick.denominator)

    if len(stamps) == 1:
        return Frames([0], 0)
    return Frames([ms(s) for s in stamps], ms(stamps[-1] + (last_lasts or stamps[-1] - stamps[-2])))


def _counted(count: int, rate: Fraction) -> Frames:
    return _timed(list(range(count)), 1, 1 / rate)


def _turn(frame: av.VideoFrame) -> Turn:
    try:
        matrix = frame.side_data.get("DISPLAYMATRIX")
    except ValueError:  # Side data of a type that PyAV does not know.
        matrix = None
    if matrix is None:
        return UPRIGHT
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))

    def sign(value: int) -> int:
        return -1 if value < 0 else 1

    return (sign(a), 0, 0, sign(d)) if abs(a) >= abs(b) else (0, sign(b), sign(c), 0)
