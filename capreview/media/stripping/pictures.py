"""Pictures and GIFs: each is written again from the parts that hold its pixels and colours.

Of EXIF, only the orientation is kept. A mark goes inside the picture, since FFmpeg would take
anything after its end for a second frame.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from typing import Literal

from capreview.media.stripping.parts import Span, blank_all_but, number

ORIENTATION = 274
_EXIF = b"Exif\0\0"
_MARKER = re.compile(rb"\xff[^\x00\xff\x01\xd0-\xd8]")
_JPEG_COLOUR = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_PNG_CHUNKS = (
    b"IHDR PLTE IDAT tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT bKGD pHYs acTL fcTL fdAT"
)
_WEBP_CHUNKS = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_TIFF_TAGS = {
    *(254, 256, 257, 258, 259, 262, 266, 273, ORIENTATION, 277, 278, 279, 282, 283, 284, 292, 293),
    *(296, 301, 317, 318, 319, 320, 322, 323, 324, 325, 332, 338, 339, 347, 529, 530, 531, 532),
    34675,
}
"""The tags of a TIFF's size, layout, compression and colours. The last is its colour profile."""
_TIFF_SIZES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}


def jpeg(data: bytes, mark: bytes) -> bytes:
    """A JPEG without its comments, thumbnails, and any picture or video that follows it."""
    kept, at = [], 0
    for start, end in jpeg_segments(data):
        kept.append(data[at:start])
        kind, body, at = data[start + 1], data[start + 4 : end], end
        if kind == 0xD9:
            break
        if kind == 0xE0 and body.startswith(b"JFIF\0"):
            kept.append(_segment(kind, body[:12] + b"\0\0"))
        elif kind == 0xE1 and body.startswith(_EXIF) and (exif := _orientation_alone(body)):
            kept.append(_segment(kind, _EXIF + exif))
        elif not is_jpeg_tag(kind, body):
            kept.append(data[start:end])
    else:
        kept.append(data[at:])
    return b"".join([*kept, _segment(0xEF, mark) if mark else b"", b"\xff\xd9"])


def jpeg_segments(data: bytes) -> Iterator[Span]:
    """A JPEG's segments, each from its marker on. The coded pixels lie between segments."""
    at = 0
    while found := _MARKER.search(data, at):
        is_end = found[0] == b"\xff\xd9"
        at = found.end() + (0 if is_end else number(data, found.end(), 2))
        yield found.start(), at


def is_jpeg_tag(kind: int, body: bytes) -> bool:
    """Whether a segment is a comment, or a program's own and not about colour."""
    is_colour = kind in _JPEG_COLOUR and body.startswith(_JPEG_COLOUR[kind])
    return (0xE0 <= kind <= 0xEF or kind == 0xFE) and not is_colour


def _segment(kind: int, body: bytes) -> bytes:
    return bytes([0xFF, kind]) + (len(body) + 2).to_bytes(2) + body


def png(data: bytes, mark: bytes) -> bytes:
    """A PNG without its texts and its time."""
    kept, at = [data[:8]], 8
    while at + 8 <= len(data) and (kind := data[at + 4 : at + 8]) != b"IEND":
        end = at + 12 + number(data, at, 4)
        if kind in _PNG_CHUNKS.split():
            kept.append(data[at:end])
        elif kind == b"eXIf" and (exif := _orientation_alone(data[at + 8 : end - 4])):
            kept.append(_png_chunk(kind, exif))
        at = end
    return b"".join([*kept, _png_chunk(b"caPr", mark) if mark else b"", _png_chunk(b"IEND", b"")])


def _png_chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def webp(data: bytes, mark: bytes) -> bytes:
    """A WebP picture without its XMP."""
    chunks, at = [], 12
    while at + 8 <= min(len(data), 8 + number(data, 4, 4, "little")):
        kind, size = data[at : at + 4], number(data, at + 4, 4, "little")
        body, at = data[at + 8 : at + 8 + size], at + 8 + size + size % 2
        if kind in _WEBP_CHUNKS or (kind == b"EXIF" and (body := _orientation_alone(body))):
            chunks.append((kind, body))
    has_exif, kept = any(kind == b"EXIF" for kind, _ in chunks), [b"WEBP"]
    for kind, body in [*chunks, (b"JUNK", mark)] if mark else chunks:
        if kind == b"VP8X":  # Its flags say whether there is EXIF and XMP.
            body = bytes([body[0] & ~0x0C | (0x08 if has_exif else 0)]) + body[1:]
        kept += [kind, len(body).to_bytes(4, "little"), body, bytes(len(body) % 2)]
    return b"".join([b"RIFF", sum(map(len, kept)).to_bytes(4, "little"), *kept])


def gif(data: bytes, mark: bytes) -> bytes:
    """A GIF without its comments, or anything that programs added but the count of loops."""
    at = 13 + _palette(data[10])
    kept, last, ends_in_a_frame = [data[:at]], 0, False
    while (kind := data[at : at + 1]) in (b"!", b","):
        end = at + 2 if kind == b"!" else at + 11 + _palette(number(data, at + 9, 1))
        while size := number(data, end, 1):
            end += 1 + size
        if data.startswith((b",", b"!\xf9", b"!\xff\x0bNETSCAPE2.0", b"!\xff\x0bICCRGBG1"), at):
            kept.append(data[at : end + 1])
        last, ends_in_a_frame = (len(kept) - 1, True) if kind == b"," else (last, False)
        at = end + 1
    # FFmpeg gives time to a block after the last frame. So an empty one stands in for any, and
    # the mark goes into that frame, after the code that ends its pixels.
    own = bytes([len(mark)]) + mark if mark else b""
    after = b";" if ends_in_a_frame else b"!\xfe\0;"
    return b"".join([*kept[:last], kept[last][:-1], own, b"\0", after])


def _palette(flags: int) -> int:
    return 3 << (flags & 7) + 1 if flags & 0x80 else 0


def bmp(data: bytes, mark: bytes) -> bytes:
    """A BMP without whatever follows its end. The format has no tags."""
    size = number(data, 2, 4, "little")
    rest = (data[6:size] if size > number(data, 10, 4, "little") else data[6:]) + mark
    return b"BM" + (6 + len(rest)).to_bytes(4, "little") + rest


def tiff(data: bytes, mark: bytes) -> bytes:
    """A TIFF's first page, with zeros wherever anything else was."""
    order, directory, entries = _tiff_entries(data)
    entries = {tag: entry for tag, entry in entries.items() if tag in _TIFF_TAGS}
    spans, values = [(0, 8)], {}
    for tag, entry in entries.items():
        width = _TIFF_SIZES.get(number(entry, 2, 2, order), 1)
        size, value = width * number(entry, 4, 4, order), entry[8:]
        if size > 4:
            spans.append((start := number(entry, 8, 4, order), start + size))
            value = data[start : start + size]
        values[tag] = [number(value, n, width, order) for n in range(0, len(value[:size]), width)]
    for starts, sizes in ((273, 279), (324, 325)):  # Of its strips, or its tiles.
        pieces = zip(values.get(starts, ()), values.get(sizes, ()), strict=True)
        spans += [(start, start + size) for start, size in pieces]
    new = bytearray(data)
    blank_all_but(new, 0, len(new), sorted(spans))
    listing = len(entries).to_bytes(2, order) + b"".join(entries.values()) + bytes(4)
    new[directory : directory + len(listing)] = listing
    return bytes(new) + mark


def _tiff_entries(data: bytes) -> tuple[Literal["big", "little"], int, dict[int, bytes]]:
    """The byte order, where the first directory is, and its entries by tag."""
    order: Literal["big", "little"] = "little" if data.startswith(b"II") else "big"
    at = number(data, 4, 4, order)
    places = range(at + 2, min(len(data), at + 2 + 12 * number(data, at, 2, order)), 12)
    return order, at, {number(data, n, 2, order): data[n : n + 12] for n in places}


def _orientation_alone(exif: bytes) -> bytes:
    """EXIF that holds only the given EXIF's orientation. Empty if that has no orientation."""
    order, _, entries = _tiff_entries(exif.removeprefix(_EXIF))
    entry = entries.get(ORIENTATION, b"")
    turn = number(entry, 8, 4 if number(entry, 2, 2, order) == 4 else 2, order)
    if not 1 <= turn <= 8:
        return b""
    return struct.pack(">2sHIHHHIHHI", b"MM", 42, 8, 1, ORIENTATION, 3, 1, turn, 0, 0)
