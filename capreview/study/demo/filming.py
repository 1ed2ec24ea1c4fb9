"""The demo's stories as video files, with a note sounding at the start of each beat."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import av
import numpy as np

from capreview.core.disk.whole import written_whole
from capreview.study.demo.drawing import FRAME_RATE, HEIGHT, WIDTH, frames
from capreview.study.demo.story import BEAT, Beat, Story

SAMPLE_RATE = 16_000
PITCHES = (392, 494, 587)


def film(stories: Mapping[Path, Story]) -> None:
    """Write each story as an MP4 file. A beat that several share is encoded only once."""
    if not stories:
        return
    beats = list({beat for story in stories.values() for beat in story.beats})
    with ThreadPoolExecutor(4) as pool:
        takes, sound = dict(zip(beats, pool.map(_take, beats), strict=True)), _sound()
    for path, story in stories.items():
        _splice([takes[beat] for beat in story.beats], sound, path)


def _splice(takes: list[bytes], sound: bytes, path: Path) -> None:
    """Join encoded beats end to end, over the sound, without encoding anything again."""
    with written_whole(path) as scratch, ExitStack() as files:
        shots = [files.enter_context(av.open(BytesIO(take), "r")) for take in takes]
        notes = files.enter_context(av.open(BytesIO(sound), "r"))
        clip = files.enter_context(av.open(str(scratch.absolute()), "w", "mp4"))
        video = clip.add_stream_from_template(shots[0].streams.video[0])
        audio = clip.add_stream_from_template(notes.streams.audio[0])
        parts = [(shot, video, number * BEAT) for number, shot in enumerate(shots)]
        for source, stream, start in [*parts, (notes, audio, 0)]:
            for packet in source.demux():
                if packet.pts is not None and packet.time_base:
                    packet.pts = packet.dts = packet.pts + round(start / packet.time_base / 1000)
                    packet.stream = stream
                    clip.mux(packet)


def _take(beat: Beat) -> bytes:
    """A beat as a silent MP4 file. The preset has no B-frames, so its frames are in order."""
    with av.open(file := BytesIO(), "w", "mp4") as container:
        video = container.add_stream("libx264", FRAME_RATE, {"preset": "ultrafast", "crf": "22"})
        assert isinstance(video, av.VideoStream)
        encoder = video.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for image in frames(beat):
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(video.encode())
    return file.getvalue()


def _sound() -> bytes:
    with av.open(file := BytesIO(), "w", "mp4") as container:
        audio = container.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"})
        assert isinstance(audio, av.AudioStream)
        audio.codec_context.layout = "mono"
        container.mux(audio.encode(_notes()))
        container.mux(audio.encode())
    return file.getvalue()


def _notes() -> av.AudioFrame:
    time = np.arange(SAMPLE_RATE * BEAT // 1000) / SAMPLE_RATE
    fade = 0.2 * np.minimum(1, time * 100) * np.exp(-3 * time)
    wave = np.concatenate([fade * np.sin(2 * np.pi * pitch * time) for pitch in PITCHES])
    frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    return frame
