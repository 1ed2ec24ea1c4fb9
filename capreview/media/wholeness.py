"""Telling a clip whose download or copy stopped early from one that is merely short."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from capreview.core.errors import Refusal

_MP4_STARTS = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MATROSKA, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
_MXF = bytes.fromhex("060e2b34020501010d010201")
MOST_BOXES, BLANK_END = 10_000, 4096


class CutShort(Refusal):
    """The file holds less footage than its own header promises."""

    def __init__(self, path: Path, held: str = "") -> None:
        super().__init__(
            f"{path}: this clip is cut short{held and f' ({held})'}, as when a download stops "
            "early. Download or copy it again."
        )


def lacks_bytes(path: Path) -> bool:
    """Whether the file is smaller than its header says. It takes a few small reads."""
    with suppress(OSError), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        return _stated_size(file, size) > size
    return False


def ends_blank(path: Path) -> bool:
    """Whether the file ends in zeros, as when a downloader made room for all of it first."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(-BLANK_END, os.SEEK_END)
        return not any(file.read())
    return False


def _stated_size(file: BinaryIO, size: int) -> int:
    """The size that a file's header states. 0 for none, as in a file written to a pipe."""
    start = file.read(256)
    if start[4:8] in _MP4_STARTS:
        return _end_of_boxes(file, size)
    if start.startswith(_MATROSKA) and 0 < (at := start.find(_SEGMENT) + 4) < len(start):
        width = 9 - start[at].bit_length()
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(start[at : at + width]) & unknown
        return 0 if length == unknown else at + width + length
    if start.startswith(b"RIFF") and start[8:12] == b"AVI " and start[4:8] != b"\xff" * 4:
        return 8 + int.from_bytes(start[4:8], "little")
    if start.startswith(_MXF) and len(start) > 16:
        body = 17 + (start[16] & 0x7F if start[16] & 0x80 else 0)
        return int.from_bytes(start[body + 24 : body + 32])  # Where its footer lies.
    return 0


def _end_of_boxes(file: BinaryIO, size: int) -> int:
    """Where an MP4's footage ends. Cameras append bytes that are no box, which do not count."""
    at = 0
    for _ in range(MOST_BOXES):
        file.seek(at)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        length = int.from_bytes(header[8:]) if length == 1 else length
        if length < 8:
            break
        at += length
        if at > size:
            return at if header[4:8] in (b"mdat", b"moov", b"moof") else 0
    return 0
