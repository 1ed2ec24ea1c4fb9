"""MP4, MOV and 3GP: every box that playing does not need becomes a `free` one."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from capreview.media.stripping.parts import Data, KeptStreams, blank, blank_all_but, number

_NEEDED = {
    b"": b"ftyp styp moov mdat moof mfra sidx",
    b"moov": b"mvhd trak mvex",
    b"mvex": b"mehd trex",
    b"trak": b"tkhd tapt edts mdia",
    b"edts": b"elst",
    b"mdia": b"mdhd hdlr minf",
    b"minf": b"vmhd smhd hdlr dinf stbl",
    b"stbl": b"stsd stts ctts cslg stss stps sdtp stsc stsz stz2 stco co64 sgpd sbgp subs",
    b"moof": b"mfhd traf",
    b"traf": b"tfhd tfdt trun sdtp sgpd sbgp subs",
}
"""The child boxes that are kept, by the box that holds them."""
_NAMES_OF_CODECS = (b"Planar Y'CbCr", b"Sorenson H263")
"""The codecs that FFmpeg tells by the name of the compressor."""


class _Box(NamedTuple):
    kind: bytes
    start: int
    body: int
    end: int


def strip(data: Data, kept: KeptStreams) -> int:
    """Blank an MP4 file's tags in place. Returns the length to keep, less a camera's trailer."""
    return _strip_within(data, _Box(b"", 0, 0, len(data)), kept)


def ending(body: memoryview, mark: bytes) -> bytes:
    """A box that holds the mark."""
    return (8 + len(mark)).to_bytes(4) + b"free" + mark if mark else b""


def _boxes(data: Data, at: int, end: int) -> Iterator[_Box]:
    while at + 8 <= end:
        size, kind, body = number(data, at, 4), bytes(data[at + 4 : at + 8]), at + 8
        if size == 1:
            size, body = number(data, body, 8), body + 8
        size = size or end - at
        if at + size < body or (at + size > end and kind != b"mdat"):
            return
        yield _Box(kind, at, body, min(at + size, end))
        at += size


def _strip_within(data: Data, parent: _Box, kept: KeptStreams) -> int:
    """Blank the unneeded boxes inside `parent`. Returns where its last box ends."""
    end, needed = parent.body, _NEEDED[parent.kind].split()
    for box in _boxes(data, parent.body, parent.end):
        end, is_track = box.end, box.kind in (b"trak", b"traf")
        if box.kind not in needed or (is_track and _track(data, box) not in kept.ids):
            _free(data, box)
        elif box.kind in _NEEDED:
            blank(data, _strip_within(data, box, kept), box.end)
        elif box.kind == b"mdat":
            first, last = (bisect_left(kept.samples, (at, 0)) for at in (box.body, box.end))
            blank_all_but(data, box.body, box.end, kept.samples[first:last])
        elif box.kind in (b"mvhd", b"tkhd", b"mdhd"):  # When it was made, and last changed.
            blank(data, box.body + 4, box.body + (20 if data[box.body] else 12))
        elif box.kind == b"hdlr":
            blank(data, box.body + 12, box.end)
        elif box.kind == b"dinf":  # An alias has the path on the author's computer.
            for entry in _boxes(data, box.body + 16, box.end):
                blank(data, entry.body + 4, entry.end)
        if box.kind == b"minf":
            _strip_descriptions(data, box)
    return end


def _free(data: Data, box: _Box) -> None:
    data[box.start + 4 : box.start + 8] = b"free"
    blank(data, box.body, box.end)


def _track(data: Data, track: _Box) -> int | None:
    for box in _boxes(data, track.body, track.end):
        if box.kind == b"tkhd":
            return number(data, box.body + (20 if data[box.body] else 12), 4)
        if box.kind == b"tfhd":
            return number(data, box.body + 4, 4)
    return None


def _strip_descriptions(data: Data, media: _Box) -> None:
    """Blank the name of the camera or program in a video's sample descriptions."""
    boxes = {box.kind: box for box in _boxes(data, media.body, media.end)}
    if b"vmhd" not in boxes or not (table := boxes.get(b"stbl")):
        return
    for listing in (box for box in _boxes(data, table.body, table.end) if box.kind == b"stsd"):
        for entry in _boxes(data, listing.body + 8, listing.end):
            name = entry.body + 42
            if not data[name + 1 : name + 32].startswith(_NAMES_OF_CODECS):
                blank(data, name, min(name + 32, entry.end))
            for box in _boxes(data, entry.body + 78, entry.end):
                if box.kind in (b"uuid", b"udta", b"meta", b"free"):
                    _free(data, box)
