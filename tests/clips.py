"""Clips whose every frame shows its own number, so that a test can read it back from pixels."""

from fractions import Fraction

import av
import numpy as np

BITS = 16
NTSC = Fraction(24000, 1001)
_OPTIONS = {
    "libx264": {"preset": "veryfast", "x264-params": "bframes=3:b-adapt=0:scenecut=0"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none:scenecut=0"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "b": "400k"},
    "libsvtav1": {"preset": "12"},
    "mpeg4": {"b": "900k"},
}


def numbered(number, width=256, height=144):
    """Stripes in binary across the top half. Below, red on the left and blue on the right."""
    image = np.zeros((height, width, 3), np.uint8)
    for bit in range(BITS):
        if number >> bit & 1:
            image[: height // 2, bit * width // BITS : (bit + 1) * width // BITS] = 255
    image[height // 2 :, : width // 2] = (220, 30, 30)
    image[height // 2 :, width // 2 :] = (30, 30, 220)
    return image


def number_in(colour_at):
    """`colour_at(across, down)` gives red, green and blue, at shares of the picture's size."""
    left, right = colour_at(0.25, 0.7), colour_at(0.75, 0.7)
    assert left[0] > left[2] and right[2] > right[0], "the picture is not upright"
    return sum(1 << bit for bit in range(BITS) if colour_at((bit + 0.5) / BITS, 0.25)[1] > 128)


def number_of(frame):
    pixels = frame.to_ndarray(format="rgb24")
    return number_in(lambda x, y: pixels[int(y * frame.height), int(x * frame.width)].tolist())


def make_clip(
    path,
    frames=75,
    rate=25,
    codec="libx264",
    pixels="yuv420p",
    size=(256, 144),
    keyframe_every=24,
    times=None,
    rotation=0,
    aspect=None,
    beeps=None,
    options=None,
    draw=numbered,
    matrix=None,
    tags=None,
    fields=None,
):
    """`times` gives each frame's timestamp in ms, and `beeps` the second at which each starts.

    `matrix` is how colours are really encoded, and `tags` is what the file says of them.
    `fields` is `tff` or `bff` for interlaced video, with the top or the bottom field first.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    tick = Fraction(1, 1000) if times else 1 / Fraction(rate)
    with av.open(f"file:{path}", "w") as container:
        video = container.add_stream(codec, rate, {**_OPTIONS.get(codec, {}), **(options or {})})
        encoder = video.codec_context
        encoder.width, encoder.height = size[::-1] if rotation % 180 else size
        encoder.pix_fmt, encoder.time_base, encoder.gop_size = pixels, tick, keyframe_every
        if rotation:
            video.set_display_rotation(rotation)
        if aspect:
            encoder.sample_aspect_ratio = aspect
        for name, value in (tags or {}).items():
            setattr(encoder, name, value)
        if fields:
            encoder.flags |= av.codec.context.Flags.interlaced_dct
        stamps = times or range(frames)
        packets = []
        if beeps is not None:
            audio = container.add_stream("libopus" if path.suffix == ".webm" else "aac", 48000)
            audio.codec_context.layout = "mono"
            packets += [*audio.encode(tones(beeps, stamps[-1] * tick + tick)), *audio.encode()]
        for number, stamp in enumerate(stamps):
            image = np.ascontiguousarray(np.rot90(draw(number, *size), -rotation // 90))
            frame = av.VideoFrame.from_ndarray(image, "rgb24" if image.itemsize == 1 else "rgb48le")
            if matrix:
                frame = frame.reformat(format=pixels, dst_colorspace=matrix, dst_color_range="MPEG")
            frame.pts, frame.time_base = stamp, tick
            if fields:
                frame = _as_fields(frame, fields)
            packets += video.encode(frame)
        packets += video.encode()
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def _as_fields(frame, order):
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base
    )
    graph.link_nodes(source, graph.add("setfield", order), graph.add("buffersink")).configure()
    graph.push(frame)
    return graph.pull()


def make_still(path, number):
    encoder = av.CodecContext.create("png", "w")
    encoder.width, encoder.height, encoder.pix_fmt = 256, 144, "rgb24"
    frame = av.VideoFrame.from_ndarray(numbered(number), "rgb24")
    path.write_bytes(b"".join(map(bytes, [*encoder.encode(frame), *encoder.encode()])))
    return path


def tones(starts, seconds):
    time = np.arange(int(seconds * 48000)) / 48000
    on = sum(((time >= start) & (time < start + 0.2) for start in starts), np.zeros(len(time)))
    wave = (0.5 * on * np.sin(2 * np.pi * 880 * time)).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
    frame.sample_rate, frame.pts = 48000, 0
    return frame


UNEVEN = [sum((17, 40, 100, 33, 250)[n % 5] for n in range(frame)) for frame in range(75)]
LATE = [1500 + 40 * frame for frame in range(75)]
EVEN = [40 * frame for frame in range(75)]

# Each kind of clip: its file's ending, how it is made, and when its frames start.
KINDS = {
    "b_frames": ("mp4", {}, EVEN),
    "open_gop": ("mp4", {"options": {"x264-params": "bframes=3:b-adapt=0:open-gop=1"}}, EVEN),
    "ntsc": ("mp4", {"rate": NTSC}, [round(frame * 1000 / NTSC) for frame in range(75)]),
    "variable_rate": ("mkv", {"times": UNEVEN}, UNEVEN),
    "late_start": ("mp4", {"times": LATE}, EVEN),
    "trimmed_start": ("mp4", {"times": [time - 200 for time in EVEN]}, EVEN[:70]),
    "mpeg_ts": ("ts", {"times": LATE}, EVEN),
    "avi_b_frames": ("avi", {}, EVEN),
    "rotated_90": ("mp4", {"rotation": 90}, EVEN),
    "rotated_180": ("mp4", {"rotation": 180}, EVEN),
    "rotated_270": ("mp4", {"rotation": -90}, EVEN),
    "full_chroma": ("mp4", {"pixels": "yuv444p"}, EVEN),
    "ten_bit": ("mp4", {"pixels": "yuv420p10le"}, EVEN),
    "wide_pixels": ("mp4", {"aspect": Fraction(3, 2)}, EVEN),
    "hevc": ("mp4", {"codec": "libx265"}, EVEN),
    "vp9": ("webm", {"codec": "libvpx-vp9"}, EVEN),
    "av1": ("mp4", {"codec": "libsvtav1"}, EVEN),
}
