"""A clip's stripped copy, which is checked against the clip before it is let out."""

import mmap
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition

from capreview.core.disk.pieces import Pieces
from capreview.core.errors import Refusal, unreadable
from capreview.media.container import Packet, open_bytes, open_container, video_of
from capreview.media.files import UNSEALED_MARK, fingerprint, fingerprint_of, sealed_mark
from capreview.media.index import decoded
from capreview.media.stripping import asf, avi, flv, matroska, mp4, mpeg, mxf, ogg, pictures
from capreview.media.stripping.frame_tags import frame_stripper
from capreview.media.stripping.parts import Data, KeptStreams, Span

Writer = Callable[[bytes], Pieces]
"""Gives the copy, with a mark near its end unless that is empty."""


class _Container(NamedTuple):
    strip: Callable[[Data, KeptStreams], int]
    ending: Callable[[memoryview, bytes], bytes]


_CONTAINERS = {
    "mov": _Container(mp4.strip, mp4.ending),
    "matroska": _Container(matroska.strip, matroska.ending),
    "avi": _Container(avi.strip, avi.ending),
    "mpegts": _Container(mpeg.strip_transport, mpeg.transport_ending),
    "mpeg": _Container(mpeg.strip_program, mpeg.program_ending),
    "flv": _Container(flv.strip, flv.ending),
    "asf": _Container(asf.strip, asf.ending),
    "mxf": _Container(mxf.strip, mxf.ending),
    "ogg": _Container(ogg.strip, ogg.ending),
}
"""How to strip each container, by FFmpeg's name for the container."""
_PICTURES = {
    "mjpeg": pictures.jpeg,
    "png": pictures.png,
    "apng": pictures.png,
    "webp": pictures.webp,
    "gif": pictures.gif,
    "bmp": pictures.bmp,
    "tiff": pictures.tiff,
}
"""How to strip each kind of picture, by FFmpeg's name for the codec."""
_AS_STORED = {"fflags": "+noparse+nofillin"}
_PLAIN_TAGS = {
    *("major_brand", "minor_version", "compatible_brands", "language", "vendor_id"),
    *("alpha_mode", "stereo_mode", "timecode", "encoder"),
    *("operational_pattern_ul", "uid", "generation_uid", "product_uid"),
    *("material_package_umid", "file_package_umid", "reel_umid", "data_type"),
    *("product_version_num", "toolkit_version_num"),
}
"""Parts of the format itself, which FFmpeg shows as tags."""


class Unstrippable(Refusal):
    """The clip's tags cannot be taken out, so it must not leave as it is."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"{path}: its tags, which may say where and by whom it was made, cannot be removed "
            f"({cause}). Convert it to MP4 or PNG, and run `capreview relink`."
        )


def stripped(path: Path) -> Pieces:
    """The clip with every frame and time as it was, and no tags. It is the same every time."""
    return _writer(path)(b"")


def stripped_as_the_same(path: Path) -> Pieces:
    """The stripped clip, marked so that it has the fingerprint of the original."""
    write, original = _writer(path), fingerprint(path)
    if fingerprint_of(write(b"").open()) == original:
        return write(b"")
    return write(sealed_mark(write(UNSEALED_MARK).open(), original))


def _writer(path: Path) -> Writer:
    with open_container(path, quickly=True) as container:
        name, codec = container.format.name.partition(",")[0], video_of(container).codec_context
        is_picture = name in ("image2", "gif", "apng") or name.endswith("_pipe")
        picture = _PICTURES.get(codec.name) if is_picture and codec else None
        if not picture and name not in _CONTAINERS:
            raise Unstrippable(path, f"its format is {container.format.long_name}")
    try:
        return _picture(path, picture) if picture else _video(path, name)
    except (av.FFmpegError, ValueError, IndexError, OverflowError) as error:
        raise Unstrippable(path, "it is damaged, or laid out in an unusual way") from error
    except OSError as error:
        raise unreadable(path, error) from error


def _picture(path: Path, strip: Callable[[bytes, bytes], bytes]) -> Writer:
    data = path.read_bytes()
    copy = Pieces(strip(data, UNSEALED_MARK))
    with open_container(path) as before, open_bytes(copy.open()) as after:
        if not (looks := list(_looks(before))) or looks != list(_looks(after)):
            raise ValueError("the picture has changed")
    return lambda mark: Pieces(strip(data, mark))


def _looks(container: InputContainer) -> Iterator[object]:
    moves = container.format.name in ("gif", "apng")
    for packet in _packets(container):
        if moves:
            yield packet.pts, packet.duration
        for frame in decoded(video_of(container), packet):
            pixels = zlib.crc32(frame.to_ndarray(format="rgba").tobytes())
            yield pixels, frame.rotation, frame.colorspace, frame.color_range
        if not moves:
            return


def _video(path: Path, name: str) -> Writer:
    with path.open("rb") as file:  # Only the pages that are changed take memory.
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    # The packets that an edit list hides are needed to decode the rest.
    options = _AS_STORED | ({"ignore_editlist": "1"} if name == "mov" else {})
    with open_container(path, quickly=True, options=options) as container:
        before = _strip_frames(container, data, name)
        videos = tuple(stream.index in before for stream in container.streams.video)
        streams = [container.streams[index] for index in before]
        entries = (entry for stream in streams if name == "mov" for entry in stream.index_entries)
        samples = sorted((entry.pos, entry.pos + entry.size) for entry in entries)
        kept = KeptStreams(frozenset(stream.id for stream in streams), videos, samples)
    body = memoryview(data)[: _CONTAINERS[name].strip(data, kept)]
    with open_bytes(Pieces(body).open(), name, options) as container:
        _check(container, list(before.values()), may_keep_blanks=name == "avi")
    return lambda mark: Pieces(body, _CONTAINERS[name].ending(body, mark))


def _strip_frames(container: InputContainer, data: Data, name: str) -> dict[int, list[object]]:
    """Blank the tags inside frames. Returns what each kept stream must hold, by its index."""
    found: dict[int, list[object]] = {}
    strippers = {s.index: frame_stripper(s) for s in container.streams.video if s.codec_context}
    for packet in _packets(container):
        stream, content = packet.stream, bytes(packet)
        if stream.type in ("video", "audio") and Disposition.attached_pic not in stream.disposition:
            if stream.index in strippers and (new := strippers[stream.index](content)) != content:
                _overwrite(data, _places(data, name, packet.pos or 0), content, content := new)
            found.setdefault(stream.index, []).append(_summary(packet, content))
    for stream in container.streams.video:  # A lone picture beside the footage is a cover.
        if stream.index != video_of(container).index and len(found.get(stream.index, ())) == 1:
            del found[stream.index]
    return dict(sorted(found.items()))


def _places(data: Data, name: str, start: int) -> Iterator[Span]:
    """Where a packet's bytes may lie, in order, with the container's own before them."""
    if name == "mpegts":
        return mpeg.payloads(data, start)
    return ((at, at + mmap.PAGESIZE) for at in range(start, len(data), mmap.PAGESIZE))


def _overwrite(data: Data, places: Iterator[Span], old: bytes, new: bytes) -> None:
    spans, joined = [], bytearray()
    for start, end in places:
        spans.append((len(joined), start, end))
        joined += data[start:end]
        if len(joined) > len(old) + 1024:
            break
    at = joined.index(old)
    joined[at : at + len(old)] = new
    for offset, start, end in spans:
        if data[start:end] != (piece := joined[offset : offset + end - start]):
            data[start : start + len(piece)] = piece


def _check(copy: InputContainer, before: list[list[object]], may_keep_blanks: bool) -> None:
    after: dict[int, list[object]] = {}
    for packet in _packets(copy):
        content = bytes(packet)
        after.setdefault(packet.stream.index, []).append(_summary(packet, content))
    if may_keep_blanks:
        after = {index: packets for index, packets in after.items() if packets in before}
    tags = [*copy.metadata.items(), *(tag for s in copy.streams for tag in s.metadata.items())]
    if [after[index] for index in sorted(after)] != before:
        raise ValueError("the packets have changed")
    if copy.chapters() or any(value and name not in _PLAIN_TAGS for name, value in tags):
        raise ValueError("a tag is left")


def _packets(container: InputContainer) -> Iterator[Packet]:
    """Every stream's packets, up to the end of the file or the point where it was cut off."""
    with suppress(av.FFmpegError, IndexError):
        yield from (packet for packet in container.demux() if packet.size)


def _summary(packet: Packet, content: bytes) -> object:
    return packet.pts, packet.dts, packet.is_keyframe, zlib.crc32(content)
