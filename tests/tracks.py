"""Files with more streams than one picture and one sound."""

import av
from av.stream import Disposition

from tests.clips import numbered, tones


def clip_with_two_sounds(path, default):
    """The first track beeps at 0.2 s, and the second at 0.6 s."""
    with av.open(str(path), "w") as container:
        video = _video_track(container, "mpeg4", "yuv420p")
        sounds = [_sound_track(container, "aac") for _ in range(2)]
        for number, track in enumerate(sounds):
            track.disposition = Disposition.default.value if number == default else 0
        container.mux(_encoded(video, range(25)))
        for track, beep in zip(sounds, (0.2, 0.6), strict=True):
            container.mux([*track.encode(tones([beep], 1)), *track.encode()])
    return path


def song_with_cover(path, codec):
    with av.open(str(path), "w") as container:
        track, cover = _sound_track(container, codec), _cover_track(container)
        container.mux(_encoded(cover, [999]))
        container.mux([*track.encode(tones([0.2], 1)), *track.encode()])
    return path


def clip_with_cover_first(path):
    with av.open(str(path), "w") as container:
        video, cover = _video_track(container, "mpeg4", "yuv420p"), _cover_track(container)
        container.mux([*_encoded(cover, [999]), *_encoded(video, range(25))])
    # FFmpeg writes the box with the cover last. Other writers put it before the tracks.
    data = path.read_bytes()
    track, tags = data.rindex(b"trak") - 4, data.rindex(b"udta") - 4
    path.write_bytes(data[:track] + data[tags:] + data[track:tags])
    with av.open(str(path)) as container:
        assert Disposition.attached_pic in container.streams.video[0].disposition
    return path


def _video_track(container, codec, pixels):
    track = container.add_stream(codec, 25)
    encoder = track.codec_context
    encoder.width, encoder.height, encoder.pix_fmt = 256, 144, pixels
    return track


def _cover_track(container):
    track = _video_track(container, "png", "rgb24")
    track.disposition = Disposition.attached_pic.value
    return track


def _sound_track(container, codec):
    track = container.add_stream(codec, 48000)
    track.codec_context.layout = "mono"
    return track


def _encoded(track, numbers):
    frames = [av.VideoFrame.from_ndarray(numbered(number), "rgb24") for number in numbers]
    return [packet for frame in [*frames, None] for packet in track.encode(frame)]
