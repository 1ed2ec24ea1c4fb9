"""MKV and WebM: every element that playing does not need becomes a Void."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from capreview.media.stripping.parts import Data, KeptStreams, blank, number

HEADER, SEGMENT, CLUSTER = 0x1A45DFA3, 0x18538067, 0x1F43B675
SEEK_HEAD, SEEK, SEEK_ID = 0x114D9B74, 0x4DBB, 0x53AB
INFO, TRACKS, CUES = 0x1549A966, 0x1654AE6B, 0x1C53BB6B
TRACK, TRACK_NUMBER, TRACK_TYPE, VIDEO, AUDIO = 0xAE, 0xD7, 0x83, 1, 2
SIMPLE_BLOCK, BLOCK_GROUP, BLOCK, VOID, CRC = 0xA3, 0xA0, 0xA1, 0xEC, 0xBF
CODEC_SETUP, _VORBIS_COMMENTS = 0x63A2, re.compile(b"\3vorbis(.*)\5vorbis", re.DOTALL)
_KEPT_WHOLE = {HEADER, CUES, 0xE7, 0xA7, 0xAB}
"""The last three are a cluster's time, its position and the size of the one before."""
_SCALE_AND_DURATION, _PROGRAMS = {0x2AD7B1, 0x4489}, {0x4D80, 0x5741}
_WORDS_OF_A_TRACK = {0x536E, 0x258688, 0x7446, VOID, CRC}
"""A track's name, codec name and link to an attachment, and what may hide older words."""


class _Element(NamedTuple):
    kind: int
    start: int
    body: int
    end: int


def strip(data: Data, kept: KeptStreams) -> int:
    """Blank a Matroska file's tags in place. Returns the length to keep."""
    end, tracks = 0, set[int]()
    for element in _elements(data, 0, len(data)):
        end = element.end
        if element.kind in (SIMPLE_BLOCK, BLOCK_GROUP):
            if _track_of(data, element) not in tracks:
                _void(data, element)
        elif element.kind == TRACKS:
            tracks |= _strip_tracks(data, element, iter(kept.videos))
        elif element.kind == INFO:
            for child in _children(data, element):
                if child.kind in _PROGRAMS:  # A file must have these, if only empty.
                    blank(data, child.body, child.end)
                elif child.kind not in _SCALE_AND_DURATION:
                    _void(data, child)
        elif element.kind == SEEK_HEAD:
            for child in _children(data, element):
                sought = _value(data, child, SEEK_ID) if child.kind == SEEK else None
                if sought not in (SEEK_HEAD, INFO, TRACKS, CUES, CLUSTER):
                    _void(data, child)
        elif element.kind not in (SEGMENT, CLUSTER, *_KEPT_WHOLE):
            _void(data, element)
    return end


def ending(body: memoryview, mark: bytes) -> bytes:
    """A Void that holds the mark."""
    return bytes([VOID, 0x80 | len(mark)]) + mark if mark else b""


def _elements(data: Data, at: int, end: int) -> Iterator[_Element]:
    """Each element in turn. A segment or cluster, whose size may be unknown, is only a header."""
    while at + 2 <= end and data[at] >= 0x10:
        size_at = at + 9 - data[at].bit_length()
        if size_at >= end or not data[size_at]:
            return
        kind, (size, body) = number(data, at, size_at - at), _variable(data, size_at)
        if body > end:
            return
        last = body if kind in (SEGMENT, CLUSTER) else min(body + size, end)
        yield _Element(kind, at, body, last)
        at = last


def _children(data: Data, parent: _Element) -> Iterator[_Element]:
    return _elements(data, parent.body, parent.end)


def _variable(data: Data, at: int) -> tuple[int, int]:
    """An integer of variable length, and where it ends."""
    length = 9 - number(data, at, 1).bit_length()
    return number(data, at, length) & ((1 << 7 * length) - 1), at + length


def _value(data: Data, parent: _Element, kind: int) -> int:
    found = (child for child in _children(data, parent) if child.kind == kind)
    return next((number(data, child.body, child.end - child.body) for child in found), 0)


def _void(data: Data, element: _Element) -> None:
    length = element.end - element.start
    size = bytes([0x80 | length - 2]) if length < 129 else (1 << 56 | length - 9).to_bytes(8)
    blank(data, element.start, element.end, bytes([VOID]) + size)


def _track_of(data: Data, block: _Element) -> int:
    if block.kind == BLOCK_GROUP:
        block = next((child for child in _children(data, block) if child.kind == BLOCK), block)
    return _variable(data, block.body)[0]


def _strip_tracks(data: Data, tracks: _Element, videos: Iterator[bool]) -> set[int]:
    """Blank the tracks' names, and any unwanted track. Returns the kept tracks' numbers."""
    numbers = set()
    for track in _children(data, tracks):
        kind = _value(data, track, TRACK_TYPE) if track.kind == TRACK else None
        if kind == AUDIO or (kind == VIDEO and next(videos, False)):
            numbers.add(_value(data, track, TRACK_NUMBER))
            for child in _children(data, track):
                if child.kind in _WORDS_OF_A_TRACK:
                    _void(data, child)
                elif child.kind == CODEC_SETUP and (
                    comments := _VORBIS_COMMENTS.search(data, child.body, child.end)
                ):
                    blank(data, *comments.span(1), bytes(8) + b"\1")
        else:
            _void(data, track)
    return numbers
