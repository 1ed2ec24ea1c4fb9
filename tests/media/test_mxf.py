"""MXF is linked, and leaves in a pack without its tags."""

from pathlib import Path

import av
import pytest

from capreview.media.decoder import Decoder
from capreview.media.files import fingerprint
from capreview.media.index import index_clip
from capreview.media.stripping.copies import stripped_as_the_same
from capreview.media.wholeness import CutShort
from capreview.study.study import Study
from tests.clips import number_of, numbered, tones
from tests.commands import STREET, make_study, run, write_lines

TAGS = ("company_name", "product_name", "material_package_name", "comment_place")


def make_mxf(codec="mpeg2video"):
    path = Path("street.mxf").absolute()
    with av.open(path, "w") as container:
        container.metadata.update(dict.fromkeys(TAGS, "Secret"))
        container.metadata["creation_time"] = "2019-05-06T07:08:09Z"
        video = container.add_stream(
            codec, 25, {"bf": "2"}, width=256, height=144, pix_fmt="yuv420p"
        )
        audio = container.add_stream("pcm_s16le", 48000, layout="mono")
        for number in range(50):
            container.mux(video.encode(av.VideoFrame.from_ndarray(numbered(number), "rgb24")))
        container.mux([*video.encode(), *audio.encode(tones([1], 2)), *audio.encode()])
    return path


@pytest.mark.parametrize("codec", ["mpeg2video", "libx264"])
def test_a_stripped_copy_has_every_frame_and_no_tag(codec):
    path, copy = make_mxf(codec), Path("copy.mxf").absolute()
    copy.write_bytes(stripped_as_the_same(path).open().read())
    for secret in ("Secret".encode("utf-16-be"), (2019).to_bytes(2) + bytes([5, 6, 7, 8])):
        assert secret in path.read_bytes() and secret not in copy.read_bytes()
    index = index_clip(copy)
    assert fingerprint(copy) == fingerprint(path)
    assert index.has_sound and index.frames.duration == 2000
    decoder = Decoder(index)
    assert [number_of(decoder.frame(number)) for number in (40, 3, 49)] == [40, 3, 49]
    decoder.close()


@pytest.mark.parametrize("clip", ["street", "street.mxf"])
def test_it_is_linked(clip):
    captions = write_lines("c.jsonl", [STREET | {"clip": clip}])
    assert "1 clip linked" in run("import", "a.capreview", captions, "--clips", make_mxf()).stdout


def test_half_of_one_is_cut_short():
    path = make_mxf()
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(CutShort):
        index_clip(path)


def test_it_arrives_in_a_pack():
    study = make_study(captions=[STREET], clips=make_mxf())
    run("assign", study, "--reviewers", "r1", "-o", "packs")
    with Study.open(Study.take_in_pack(next(Path("packs").glob("*.capbundle")))) as work:
        assert index_clip(work.clip_paths()["street"]).frames.duration == 2000
