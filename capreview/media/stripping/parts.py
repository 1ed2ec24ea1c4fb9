"""What the modules of the containers share."""

from collections.abc import Iterable
from mmap import mmap
from typing import Literal, NamedTuple, TypeAlias

Data: TypeAlias = mmap | bytearray
Span = tuple[int, int]
"""The offsets of a start and an end."""


class KeptStreams(NamedTuple):
    """The streams of footage and sound, as FFmpeg found them."""

    ids: frozenset[int]
    """The container's own ids for the streams."""
    videos: tuple[bool, ...]
    """For each video stream in turn, whether it is kept."""
    samples: list[Span]
    """Where the kept streams' packets lie. Given only for MP4."""


def number(data: Data | bytes, at: int, size: int, order: Literal["big", "little"] = "big") -> int:
    """The unsigned integer of `size` bytes at an offset."""
    return int.from_bytes(data[at : at + size], order)


def blank(data: Data, start: int, end: int, first: bytes = b"", fill: bytes = b"\0") -> None:
    """Overwrite a span with `first`, and the rest of it with `fill`."""
    if (size := min(end, len(data)) - start) > 0:
        data[start : start + size] = first[:size].ljust(size, fill)


def blank_all_but(data: Data, start: int, end: int, kept: Iterable[Span]) -> None:
    """Zero a span, except the `kept` spans within it, which must be in order."""
    for first, last in kept:
        blank(data, start, min(first, end))
        start = max(start, last)
    blank(data, start, end)


def checksum(data: bytes | bytearray, value: int) -> int:
    """The CRC-32 of Ogg and MPEG, which is not zlib's, from its starting value."""
    for byte in data:
        value ^= byte << 24
        for _ in range(8):
            value = (value << 1) ^ 0x104C11DB7 if value & 0x80000000 else value << 1
    return value
