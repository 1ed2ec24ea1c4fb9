"""Files that are awkward to open, under every PyAV that the package allows."""

import subprocess
import sys
from pathlib import Path

import av
import pytest

from capreview import Refusal
from capreview.media.index import index_clip
from tests.clips import make_clip, numbered


@pytest.mark.parametrize("ending", ["mp4", "mkv", "avi"])
def test_a_clip_opens_whatever_bytes_its_metadata_holds(ending):
    path = Path(f"c.{ending}")
    with av.open(str(path), "w") as container:
        video = container.add_stream("mpeg4", 25)
        video.codec_context.width, video.codec_context.height = 256, 144
        container.metadata["title"] = video.metadata["title"] = "QQQQ"
        for number in range(5):
            container.mux(video.encode(av.VideoFrame.from_ndarray(numbered(number), "rgb24")))
        container.mux(video.encode())
    assert b"QQQQ" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"QQQQ", b"\xff\xfe\xe9Q"))
    assert list(index_clip(path).frames.times) == [0, 40, 80, 120, 160]


def test_an_unknown_codec_is_refused_as_such():
    path = make_clip(Path("c.avi"), frames=5, codec="mpeg4")
    path.write_bytes(path.read_bytes().replace(b"FMP4", b"QQQQ"))
    with pytest.raises(Refusal, match="its codec is unknown"):
        index_clip(path)


def test_opening_a_clip_prints_no_warning(clips):
    done = subprocess.run(
        [sys.executable, "-m", "capreview", "footage", clips / "street.mp4"],
        capture_output=True,
        cwd=Path(__file__).parents[2],
    )
    assert (done.returncode, done.stderr) == (0, b"")
