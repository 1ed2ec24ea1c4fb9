"""Clips and pictures with a secret wherever their format has room for one."""

import struct
import zlib
from fractions import Fraction

import av
import numpy as np

from capreview.media.index import index_clip
from capreview.media.sound import sound
from capreview.media.stills import jpegs
from tests.clips import numbered

SECRET, PLACE = "Ingrid-at-home", "+48.8584+002.2945/"
TAGS = dict.fromkeys(("title", "artist", "author", "comment", "service_name"), SECRET)
TAGS |= {"location": PLACE, "creation_time": "2019-05-04T03:02:01Z"}
CODECS = {
    "mp4": ("libx264", "aac"),
    "mov": ("libx265", "pcm_s16le"),
    "3gp": ("mpeg4", "aac"),
    "mkv": ("libx264", "aac"),
    "webm": ("libvpx-vp9", "libopus"),
    "avi": ("mjpeg", "libmp3lame"),
    "ts": ("libx264", "aac"),
    "m2ts": ("libx264", "ac3"),
    "mpg": ("mpeg2video", "mp2"),
    "flv": ("libx264", "aac"),
    "wmv": ("wmv2", "wmav2"),
    "ogv": ("libvpx", "libopus"),
}


def secrets_in(data):
    words = [SECRET.encode(), SECRET.encode("utf-16-le"), PLACE[:8].encode()]
    return [word for word in words if word in data]


def as_played(path):
    """All that a reviewer could see or hear of a clip, and when."""
    index = index_clip(path)
    with av.open(str(path)) as container:
        frames = [
            (f.pts, f.colorspace, f.color_range, zlib.crc32(f.to_ndarray(format="rgb24").tobytes()))
            for f in container.decode(video=0)
        ]
    heard = zlib.crc32(b"".join(sound(index, 0, index.frames.duration)))
    shown = index.size, index.turn, index.is_hdr, index.plain_matrix, *jpegs(index, [0], (64, 64))
    return list(index.frames.times), index.frames.duration, index.zero, frames, heard, shown


def tagged_clip(path, options=None):
    """Two seconds, with sound that starts late, and what it can hold of chapters and tracks."""
    ending = path.suffix[1:]
    picture, sounds = CODECS[ending]
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", container_options=options or {}) as container:
        container.metadata.update(TAGS)
        own = {"x265-params": "log-level=none"} if picture == "libx265" else {}
        video = container.add_stream(picture, 25, own)
        video.width, video.height = 256, 144
        video.pix_fmt = "yuvj420p" if picture == "mjpeg" else "yuv420p"
        audio = container.add_stream(sounds, 48000, layout="mono")
        audio.bit_rate = 64000
        for stream in (video, audio):
            stream.metadata.update(title=SECRET, handler_name=SECRET)
        if ending in ("mp4", "mov", "mkv", "webm", "wmv") and not options:
            chapter = {"id": 1, "start": 0, "end": 1, "time_base": Fraction(1)}
            container.set_chapters([chapter | {"metadata": {"title": SECRET}}])
        if ending == "mkv":
            container.add_attachment("cover.jpg", "image/jpeg", tagged_picture("jpg"))
        packets = []
        if ending == "ts":
            packets.append(telemetry := av.Packet(SECRET.encode() * 30))
            telemetry.stream = container.add_data_stream("klv")
            telemetry.pts, telemetry.dts, telemetry.time_base = 5, 5, Fraction(1, 25)
        wave = np.sin(np.arange(72000, dtype=np.float32) / 9)[None] / 2
        tone = av.AudioFrame.from_ndarray(wave, "fltp", "mono")
        tone.sample_rate, tone.pts, tone.time_base = 48000, 9600, Fraction(1, 48000)
        packets += [*audio.encode(tone), *audio.encode()]
        for number in range(51):
            frame = av.VideoFrame.from_ndarray(numbered(number), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, 25)
            packets += map(_with_a_tag, video.encode(frame if number < 50 else None))
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    if ending in ("mp4", "mov"):
        xmp = bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + f"<x>{SECRET}</x>".encode()
        path.write_bytes(path.read_bytes() + (8 + len(xmp)).to_bytes(4) + b"uuid" + xmp)
    return path


def _with_a_tag(packet):
    """As a camcorder writes its position into each frame."""
    data, codec = bytes(packet), packet.stream.codec_context.name
    message = b"\5\xc8" + (b"\x17" * 16 + b"MDPM" + SECRET.encode() * 20)[:200] + b"\x80"
    if codec == "mjpeg":
        data = data[:2] + _segment(0xE1, b"Exif\0\0" + exif(1)) + data[2:]
    elif codec in ("libx264", "libx265"):
        at = data.rindex(b"\0\0\1")
        header = b"\6" if codec == "libx264" else b"\x4e\1"
        data = data[:at] + b"\0\0\1" + header + message + data[at:]
    new = av.Packet(data)
    for name in ("stream", "pts", "dts", "duration", "time_base", "is_keyframe"):
        setattr(new, name, getattr(packet, name))
    return new


def exif(orientation):
    entries = struct.pack("<HHIIHHII", 274, 3, 1, orientation, 315, 2, len(SECRET), 38)
    return b"II*\0\x08\0\0\0\2\0" + entries + bytes(4) + SECRET.encode()


def _segment(kind, body):
    return bytes([255, kind]) + (len(body) + 2).to_bytes(2) + body


def _chunk(kind, body):
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def tagged_picture(ending):
    """Where it has EXIF, that says to turn it a quarter."""
    codec, pixels = {
        "jpg": ("mjpeg", "yuvj420p"),
        "webp": ("libwebp", "yuv420p"),
        "bmp": ("bmp", "bgr24"),
        "gif": ("gif", "rgb8"),
    }.get(ending, (ending, "rgb24"))
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = (
        256,
        144,
        pixels,
        Fraction(1),
    )
    frame = av.VideoFrame.from_ndarray(numbered(5), "rgb24")
    data, words = b"".join(map(bytes, encoder.encode(frame) + encoder.encode())), SECRET.encode()
    if ending == "jpg":
        tags = [(0xE1, b"Exif\0\0" + exif(6)), (0xE1, b"http://ns.adobe.com/xap/1.0/\0" + words)]
        tags += [(0xFE, words), (0xED, words), (0xE2, b"ICC_PROFILE\0\1\1a colour profile")]
        return data[:2] + b"".join(_segment(*tag) for tag in tags) + data[2:]
    if ending == "png":
        tags = _chunk(b"eXIf", exif(6)) + _chunk(b"tEXt", b"Author\0" + words)
        return data[:33] + tags + data[33:-12] + _chunk(b"tEXt", b"Note\0" + words) + data[-12:]
    if ending == "webp":
        body = b"WEBPVP8X\x0a\0\0\0\x0c\0\0\0\xff\0\0\x8f\0\0" + data[12:]
        for kind, tag in ((b"EXIF", exif(6)), (b"XMP ", words)):
            body += kind + len(tag).to_bytes(4, "little") + tag
        return b"RIFF" + len(body).to_bytes(4, "little") + body
    if ending == "gif":
        return data + b"!\xfe" + bytes([len(words)]) + words + b"\0;"
    if ending == "tiff":
        at = data.index(b"Lavc")
        return data[:at] + words[:12] + data[at + 12 :] + words
    return data
