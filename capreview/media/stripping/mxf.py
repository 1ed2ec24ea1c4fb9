"""MXF: packets that playing does not need become fill, and names and dates are blanked."""

from collections.abc import Iterator

from capreview.media.stripping.parts import Data, KeptStreams, blank, number

_LABEL = bytes.fromhex("060e2b34")
_FILL = bytes.fromhex("060e2b34010101020301021001000000")
_STRUCTURE = bytes.fromhex("0d01020101")
"""Partitions, the primer and the indexes."""
_SETS, _ESSENCE = bytes.fromhex("0d01010101"), bytes.fromhex("010201")
_PICTURE_AND_SOUND = (0x05, 0x06, 0x15, 0x16, 0x18)
_PRIVATE_SETS = (0x32, 0x33, 0x3F, 0x41)
"""A file's address, a note, a user's comment and a descriptive segment."""
_PRIVATE_FIELDS = {
    *(0x3B02, 0x4404, 0x4405, 0x3C06),  # Dates.
    *(0x4402, 0x4802),  # The names of packages and tracks.
    *(0x3C01, 0x3C02, 0x3C03, 0x3C04, 0x3C05, 0x3C07, 0x3C08),  # What made the file.
}
_PACKAGE_IDS = (0x4401, 0x1101, 0x2701)
"""A package's UMID may hold the camera's serial number, and the time."""
_FIRST_OWN_FIELD = 0x8000
_DESCRIPTIONS = (0x0F, 0x11, 0x18, 0x23, 0x2F, 0x30, 0x36, 0x37, 0x3A, 0x3B)
"""The sets that say how the file is put together. Playing needs no maker's own field in them."""


def strip(data: Data, kept: KeptStreams) -> int:
    """Blank an MXF file's tags in place. Returns the length to keep."""
    end = 0
    packages: dict[bytes, bytes] = {}
    for at, body, end in _packets(data):
        key = bytes(data[at : at + 16])
        if key[8:13] == _SETS and key[5] == 0x53 and key[14] not in _PRIVATE_SETS:
            _strip_set(data, body, end, key[14] in _DESCRIPTIONS, packages)
        elif not (
            key[8:13] == _STRUCTURE or (key[4:7] == _ESSENCE and key[12] in _PICTURE_AND_SOUND)
        ):
            data[at : at + 16] = _FILL
            blank(data, body, end)
    return min(end, len(data))


def ending(body: memoryview, mark: bytes) -> bytes:
    """Fill that holds the mark. Its last bytes say that no list of partitions ends the file."""
    return _FILL + bytes([len(mark) + 4]) + mark + bytes(4) if mark else b""


def _packets(data: Data) -> Iterator[tuple[int, int, int]]:
    """Where each packet's key starts, and where its value starts and ends."""
    at = 0
    while at + 17 <= len(data) and data[at : at + 4] == _LABEL:
        first = data[at + 16]
        width = first & 0x7F if first & 0x80 else 0
        body = at + 17 + width
        end = body + (number(data, at + 17, width) if width else first)
        yield at, body, end
        at = end


def _strip_set(
    data: Data, at: int, end: int, is_description: bool, packages: dict[bytes, bytes]
) -> None:
    while at + 4 <= end:
        field, body = number(data, at, 2), at + 4
        at = min(end, body + number(data, at + 2, 2))
        if field in _PRIVATE_FIELDS or (is_description and field >= _FIRST_OWN_FIELD):
            blank(data, body, at)
        elif field in _PACKAGE_IDS and at - body == 32 and any(own := bytes(data[body + 16 : at])):
            data[body + 16 : at] = packages.setdefault(own, (len(packages) + 1).to_bytes(16))
