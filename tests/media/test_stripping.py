"""A stripped clip has lost its tags, and nothing that is seen or heard."""

from pathlib import Path

import av
import pytest

from capreview.core.errors import Refusal
from capreview.media.files import fingerprint
from capreview.media.stripping.copies import stripped, stripped_as_the_same
from tests.clips import KINDS, make_clip
from tests.tagged import CODECS, SECRET, as_played, secrets_in, tagged_clip, tagged_picture


def copy_of(path, name="copy"):
    copy = Path(name + path.suffix)
    copy.write_bytes(stripped_as_the_same(path).open().read())
    return copy


def check_copy(path):
    original, copy = path.read_bytes(), copy_of(path)
    assert not secrets_in(copy.read_bytes()) + secrets_in(stripped(path).open().read())
    assert as_played(copy) == as_played(path)
    assert fingerprint(copy) == fingerprint(path)
    assert copy_of(path, "again").read_bytes() == copy.read_bytes()
    assert fingerprint(copy_of(copy, "twice")) == fingerprint(path)
    assert path.read_bytes() == original
    return copy


@pytest.mark.parametrize("ending", CODECS)
def test_every_container_loses_its_tags_chapters_and_data(ending):
    path = tagged_clip(Path(f"home.{ending}"))
    assert secrets_in(path.read_bytes()) or ending == "mpg"
    with av.open(str(check_copy(path))) as copy:
        assert sorted(stream.type for stream in copy.streams) == ["audio", "video"]
        assert not copy.chapters() and "creation_time" not in copy.metadata


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mp4", {"movflags": "dash+global_sidx"}),
        ("a.mov", {"movflags": "faststart+use_metadata_tags"}),
        ("a.webm", {"live": "1"}),
    ],
)
def test_so_does_each_layout(name, options):
    check_copy(tagged_clip(Path(name), options))


@pytest.mark.parametrize("kind", KINDS)
def test_turns_edit_lists_and_uneven_times_are_kept(kind, clip_of_kind):
    check_copy(clip_of_kind(kind))


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "gif", "tiff", "bmp"])
def test_a_picture_keeps_its_orientation_and_colours(ending):
    (path := Path(f"home.{ending}")).write_bytes(tagged_picture(ending))
    copy = check_copy(path).read_bytes()
    assert (b"\1\x12\0\3\0\0\0\1\0\6" in copy) == (ending in ("jpg", "png", "webp"))
    assert (b"a colour profile" in copy) == (ending == "jpg")


@pytest.mark.parametrize("ending", ["mp4", "mkv", "avi", "ts", "flv", "wmv", "mpg"])
def test_what_a_camera_adds_after_the_end_is_left_out(ending):
    path = tagged_clip(Path(f"home.{ending}"))
    path.write_bytes(path.read_bytes() + SECRET.encode() * 9)
    assert not secrets_in(copy_of(path).read_bytes())


@pytest.mark.parametrize("ending", ["mp4", "mkv", "avi", "ts"])
def test_a_recording_that_was_cut_off_is_stripped_as_far_as_it_goes(ending):
    path = tagged_clip(Path(f"home.{ending}"), {"movflags": "faststart"} if ending == "mp4" else {})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 5])
    copy = copy_of(path)
    assert not secrets_in(copy.read_bytes()) and fingerprint(copy) == fingerprint(path)


def test_a_copy_that_has_been_changed_is_other_footage():
    copy = copy_of(path := tagged_clip(Path("home.mp4")))
    data = copy.read_bytes()
    for changed in (data + b"\0", data[:900] + bytes([data[900] ^ 1]) + data[901:]):
        copy.write_bytes(changed)
        assert fingerprint(copy) != fingerprint(path)


def test_a_format_that_cannot_be_stripped_is_refused():
    path = make_clip(Path("odd.nut")).rename("odd.mp4")
    with pytest.raises(Refusal, match=r"odd\.mp4.*NUT"):
        stripped(path)


def test_real_clips_play_as_they_did(shared):
    paths = [path for name in ("clips", "colour") for path in (shared / name).iterdir()]
    for path in (path for path in paths if path.suffix != ".vtt" and path.stat().st_size < 1e6):
        assert as_played(copy_of(path)) == as_played(path), path


@pytest.mark.parametrize("frames", [1, 9])
def test_a_gif_gains_no_frame(frames):
    path = make_clip(Path("home.gif"), frames, codec="gif", pixels="rgb8")
    data, comment = path.read_bytes(), b"!\xfe" + bytes([len(SECRET)]) + SECRET.encode() + b"\0"
    path.write_bytes(data.replace(b"!\xf9\4", comment + b"!\xf9\4", 1))
    check_copy(path)
