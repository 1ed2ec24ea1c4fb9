"""AVI: every chunk that playing does not need becomes JUNK."""

from capreview.media.stripping.parts import Data, KeptStreams, blank, number

_LISTS = (b"AVI ", b"AVIX", b"hdrl", b"strl", b"odml", b"movi", b"rec ")
_NEEDED = (b"avih", b"strh", b"strf", b"indx", b"vprp", b"dmlh", b"idx1")


def strip(data: Data, kept: KeptStreams) -> int:
    """Blank an AVI file's tags and data streams in place. Returns the length to keep."""
    at, streams, videos = 0, list[bool](), iter(kept.videos)
    while at + 8 <= len(data):
        kind, size = bytes(data[at : at + 4]), number(data, at + 4, 4, "little")
        body, end = at + 8, at + 8 + size + size % 2
        first = data[body : body + 4]
        if kind in (b"RIFF", b"LIST") and first in _LISTS:
            end = body + 4
        elif kind[:2].isdigit():
            if int(kind[:2]) >= len(streams) or not streams[int(kind[:2])]:
                blank(data, body, end)
        elif kind == b"strh":
            streams.append(next(videos, False) if first in (b"vids", b"iavs") else first == b"auds")
        elif kind not in _NEEDED and not kind.startswith(b"ix"):
            if end > len(data):
                break
            data[at : at + 4] = b"JUNK"
            blank(data, body, end)
        at = end
    return min(at, len(data))


def ending(body: memoryview, mark: bytes) -> bytes:
    """A chunk that holds the mark."""
    return b"JUNK" + len(mark).to_bytes(4, "little") + mark if mark else b""
