"""WMV: every object that playing does not need becomes padding."""

from uuid import UUID

from capreview.media.stripping.parts import Data, KeptStreams, blank, number

PADDING = UUID("1806d474-cadf-4509-a4ba-9aabcb96aae8").bytes_le
# The first four bytes of an object's GUID tell it from the others.
HEADER, EXTENSION, FILE, METADATA = 0x75B22630, 0x5FBF03B5, 0x8CABDCA1, 0xC5F8CBEA
PACKETS = 0x75B22636
_NEEDED = {0xB7DC0791, 0x14E6A5CB, 0x7C4346A9, 0x7BF875CE, 0x33000890, 0xD6E229D3, 0xD6E229DF}
"""The streams' properties, languages and bit rates, and the indexes."""
_ASPECT = "AspectRatio".encode("utf-16-le")


def strip(data: Data, kept: KeptStreams) -> int:
    """Blank a WMV file's tags in place. Returns the length to keep."""
    at = 0
    while at + 24 <= len(data):
        kind, end = number(data, at, 4, "little"), at + number(data, at + 16, 8, "little")
        if kind == PACKETS:  # A recording that was cut off does not know their size.
            end = end if end > at + 50 else len(data)
        elif not at + 24 <= end <= len(data):
            break
        elif kind in (HEADER, EXTENSION):
            end = at + (30 if kind == HEADER else 46)
        elif kind == FILE:
            blank(data, at + 48, at + 56)  # When it was made.
        elif kind == METADATA:
            blank(data, at + 24, end, _shape_of_pixels(bytes(data[at + 24 : end])))
        elif kind not in _NEEDED:
            data[at : at + 16] = PADDING
            blank(data, at + 24, end)
        at = end
    return min(at, len(data))


def ending(body: memoryview, mark: bytes) -> bytes:
    """An object of padding that holds the mark."""
    return PADDING + (24 + len(mark)).to_bytes(8, "little") + mark if mark else b""


def _shape_of_pixels(records: bytes) -> bytes:
    """A list of metadata with only the records that give the pixels' aspect ratio."""
    at, kept = 2, []
    for _ in range(number(records, 0, 2, "little")):
        end = at + 12 + number(records, at + 4, 2, "little") + number(records, at + 8, 4, "little")
        if records.startswith(_ASPECT, at + 12):
            kept.append(records[at:end])
        at = end
    return len(kept).to_bytes(2, "little") + b"".join(kept)
