"""What a camera writes into the frames themselves. Camcorders and dashcams put GPS there."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import av

from capreview.media.stripping.parts import Span, blank, number
from capreview.media.stripping.pictures import is_jpeg_tag, jpeg_segments

USER_DATA = 5
_ESCAPE = re.compile(b"\0\0\3")
_ENCODERS = (b"x264 - core", b"x265 (build")
"""Encoders whose settings stay: they name no author, and decoders read them for old bugs."""


def frame_stripper(stream: av.stream.Stream) -> Callable[[bytes], bytes]:
    """Gives a packet of this stream at the same length, with its tags blanked."""
    codec, setup = stream.codec_context.name, stream.codec_context.extradata or b""
    if codec == "mjpeg":
        return _without_segments
    if codec not in ("h264", "hevc"):
        return lambda packet: packet
    place = 4 if codec == "h264" else 21
    has_lengths = len(setup) > place and not setup.startswith((b"\0\0\1", b"\0\0\0\1"))
    return partial(_without_user_data, codec, (setup[place] & 3) + 1 if has_lengths else 0)


def _without_segments(packet: bytes) -> bytes:
    new = bytearray(packet)
    for start, end in jpeg_segments(packet):
        kind, body = packet[start + 1], packet[start + 4 : end]
        if is_jpeg_tag(kind, body) and not body.startswith((b"JFIF", b"AVI1", b"CS=ITU601")):
            blank(new, start + 4, end)
    return bytes(new)


def _without_user_data(codec: str, length_size: int, packet: bytes) -> bytes:
    for start, end in _units(packet, length_size):
        if codec == "h264" and packet[start] & 0x1F == 6:
            start += 1
        elif codec == "hevc" and packet[start] >> 1 in (39, 40):
            start += 2
        else:
            continue
        if (messages := _blanked(packet[start:end])) != packet[start:end]:
            packet = packet[:start] + messages + packet[end:]
    return packet


def _units(packet: bytes, length_size: int) -> Iterator[Span]:
    """The NAL units, each after its length, or with no `length_size` after a start code."""
    at = 0
    while 0 <= at < len(packet):
        if length_size:
            start = at + length_size
            at = end = min(len(packet), start + number(packet, at, length_size))
        else:
            start = packet.find(b"\0\0\1", at) + 3
            at = packet.find(b"\0\0\1", start)
            end = at if at >= 0 else len(packet)
        if start < end:
            yield start, end


def _blanked(unit: bytes) -> bytes:
    """SEI messages with their unregistered user data overwritten. Escapes stay where they are."""
    escapes = {found.end() - 1 for found in _ESCAPE.finditer(unit)}
    places = [place for place in range(len(unit)) if place not in escapes]
    plain, new, at = _ESCAPE.sub(b"\0\0", unit), bytearray(unit), 0
    while at + 2 < len(plain):
        kind, at = _summed(plain, at)
        size, at = _summed(plain, at)
        if kind == USER_DATA and not plain.startswith(_ENCODERS, at + 16):
            for place in places[at : at + size]:
                if escapes.isdisjoint((place - 1, place + 1, place + 2)):
                    new[place] = 0xFF
        at += size
    return bytes(new)


def _summed(data: bytes, at: int) -> tuple[int, int]:
    """A number written as bytes of 255 and then the rest, and where it ends."""
    end = at
    while number(data, end, 1) == 255:
        end += 1
    return sum(data[at : end + 1]), end + 1
