"""FLV: every tag but those of footage and sound is blanked, and the timing is written again."""

import re

from capreview.media.stripping.parts import Data, KeptStreams, blank, number

AUDIO, VIDEO, SCRIPT, NOTHING = 8, 9, 18, 0
_METADATA = b"\2\0\x0aonMetaData"
_FIGURES = re.compile(rb"\0(?:\x08duration|\x05width|\x06height|\x09framerate)\0.{8}", re.DOTALL)


def strip(data: Data, kept: KeptStreams) -> int:
    """Blank an FLV file's tags in place. Returns the length to keep."""
    at = number(data, 5, 4) + 4
    while at + 11 <= len(data):
        body, end = at + 11, at + 11 + number(data, at + 1, 3)
        if (kind := data[at]) == SCRIPT and data[body:end].startswith(_METADATA):
            figures = _FIGURES.findall(data[body:end])
            listed = b"\x08" + len(figures).to_bytes(4) + b"".join(figures) + b"\0\0\x09"
            blank(data, body, end, _METADATA + listed)
        elif kind not in (AUDIO, VIDEO):
            if end > len(data):
                break
            data[at] = NOTHING
            blank(data, body, end)
        at = end + 4
    return min(at, len(data))


def ending(body: memoryview, mark: bytes) -> bytes:
    """A tag of no kind that holds the mark."""
    header = bytes([NOTHING]) + len(mark).to_bytes(3) + bytes(7)
    return header + mark + (11 + len(mark)).to_bytes(4) if mark else b""
