"""A clip whose frames change shape midway is shown between bars, and never stretched."""

from io import BytesIO

import av
import numpy as np
import pytest

from capreview.media.camera.frames import small_frames
from capreview.media.index import index_clip
from capreview.media.stills import jpegs
from capreview.servers.asking.video import video_for
from tests.clips import make_clip


def square(number, width, height):
    image = np.zeros((height, width, 3), np.uint8)
    image[height // 2 - 32 : height // 2 + 32, width // 2 - 32 : width // 2 + 32] = 255
    return image


def shape_of_square(grey):
    return (grey > 128).any(axis=0).sum() / (grey > 128).any(axis=1).sum()


def last_frame(data):
    with av.open(BytesIO(data)) as container:
        return [frame.to_ndarray(format="gray") for frame in container.decode(video=0)][-1]


@pytest.fixture(params=["ts", "mp4"])
def index(request, tmp_path):
    parts = [
        make_clip(
            tmp_path / f"{start}.ts", size=size, times=range(start, start + 1000, 40), draw=square
        )
        for start, size in ((1000, (256, 144)), (2000, (144, 256)))
    ]
    path = tmp_path / "joined.ts"
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    if request.param == "mp4":
        with av.open(path) as old, av.open(path := tmp_path / "joined.mp4", "w") as new:
            video = new.add_stream_from_template(old.streams.video[0])
            for packet in filter(lambda packet: packet.size, old.demux()):
                packet.stream, packet.pts, packet.dts = (
                    video,
                    packet.pts - 90_000,
                    packet.dts - 90_000,
                )
                new.mux(packet)
    return index_clip(path)


def test_a_square_stays_square_in_stills_measuring_and_the_video_for_a_model(index):
    first, last = map(last_frame, jpegs(index, [0, index.frames.last], (768, 768)))
    video = video_for(index, "openai", None, lambda: False)[0].open().read()
    measured = list(small_frames(index, 1))[-1].grey
    for picture in (first, last, last_frame(video), measured):
        assert picture.shape == (144, 256)
        assert shape_of_square(picture) == pytest.approx(1, abs=0.08)
