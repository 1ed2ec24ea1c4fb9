"""A demo story as a video file, with a note sounding at the start of each beat."""

from pathlib import Path

import av
import numpy as np

from capreview.core.disk.whole import written_whole
from capreview.study.demo.drawing import FRAME_RATE, HEIGHT, WIDTH, frames
from capreview.study.demo.story import BEAT, Story

SAMPLE_RATE = 16_000
PITCHES = (392, 494, 587)


def film(story: Story, path: Path) -> None:
    """Write a story as an MP4 file."""
    with written_whole(path) as scratch, av.open(str(scratch.absolute()), "w", "mp4") as container:
        video = container.add_stream("libx264", FRAME_RATE, {"preset": "ultrafast", "crf": "22"})
        audio = container.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"})
        assert isinstance(video, av.VideoStream) and isinstance(audio, av.AudioStream)
        encoder = video.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        audio.codec_context.layout = "mono"
        for image in frames(story):
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(video.encode())
        container.mux(audio.encode(_notes()))
        container.mux(audio.encode())


def _notes() -> av.AudioFrame:
    time = np.arange(SAMPLE_RATE * BEAT // 1000) / SAMPLE_RATE
    fade = 0.2 * np.minimum(1, time * 100) * np.exp(-3 * time)
    wave = np.concatenate([fade * np.sin(2 * np.pi * pitch * time) for pitch in PITCHES])
    frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    return frame
