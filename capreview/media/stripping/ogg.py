"""Ogg: each stream's comments are blanked, and streams of anything else are taken out."""

from capreview.media.stripping.parts import Data, KeptStreams, blank, checksum, number

_NO_COMMENTS = {
    b"\x80theora": b"\x81theora",
    b"\x01vorbis": b"\x03vorbis" + bytes(8) + b"\1",
    b"OpusHead": b"OpusTags",
    b"OVP80\1": b"OVP80\2\x20",
    b"Speex   ": b"",
    b"\x7fFLAC": None,
}
"""An empty comment packet for each codec, by how its stream starts. FLAC keeps four bytes."""


def strip(data: Data, kept: KeptStreams) -> int:
    """Blank an Ogg file's comments in place. Returns the length to keep."""
    at = written = 0
    streams = set[int]()
    comments: dict[int, bytes | None] = {}
    """By stream, while its comments last, the bytes to write next in their place."""
    while data[at : at + 4] == b"OggS" and at + 27 <= len(data):
        lengths = data[at + 27 : at + 27 + data[at + 26]]
        body = 27 + len(lengths)
        end, stream = min(len(data), at + body + sum(lengths)), number(data, at + 14, 4)
        page = bytearray(data[at:end])
        if page[5] & 2:  # A stream's first page holds its first packet alone.
            for start, empty in _NO_COMMENTS.items():
                if page.startswith(start, body):
                    streams.add(stream)
                    comments[stream] = empty
        elif stream in comments:
            last = next((n for n, length in enumerate(lengths) if length < 255), None)
            size = sum(lengths if last is None else lengths[: last + 1])
            first = comments.pop(stream)
            blank(page, body, body + size, bytes(page[body : body + 4]) if first is None else first)
            if last is None:
                comments[stream] = b""
            page[22:26] = bytes(4)
            page[22:26] = checksum(page, 0).to_bytes(4, "little")
        if stream in streams:
            if data[written : written + len(page)] != page:
                data[written : written + len(page)] = page
            written += len(page)
        at = end
    return written


def ending(body: memoryview, mark: bytes) -> bytes:
    """The mark, for a file's end. Ogg has no padding, but readers skip what is not a page."""
    return mark
