"""Which file a clip is linked to, and which files are not linked."""

from pathlib import Path

import av
import pytest

from capreview.media.index import index_clip
from capreview.review.spot_check import spot_check
from capreview.study.study import Study
from tests.clips import make_clip, tones
from tests.commands import STREET, STREET_TOO, call, exported, make_study, refused, run, write_lines

CUE = "1\n00:00:00,000 --> 00:00:01,000\nA bus passes.\n"
CODECS = {"mp4": "libx264", "mkv": "libx264", "webm": "libvpx-vp9", "avi": "mpeg4"}


def linked(study="a.capreview"):
    with Study.open(Path(study)) as opened:
        return {clip: path.name for clip, path in opened.clip_paths().items()}


def remuxed(ending, options, sound_seconds=0):
    """Eight seconds of picture as clips/street, written with these options of the muxer."""
    source = make_clip(Path(f"whole.{ending}").absolute(), frames=200, codec=CODECS[ending])
    Path("clips").mkdir()
    path = Path(f"clips/street.{ending}")
    with av.open(source) as old, av.open(path, "w", options=options) as new:
        video = new.add_stream_from_template(old.streams.video[0])
        if sound_seconds:
            audio = new.add_stream("libopus", 48000, layout="mono")
            new.mux([*audio.encode(tones([1], sound_seconds)), *audio.encode()])
        for packet in filter(lambda packet: packet.size, old.demux()):
            packet.stream = video
            new.mux(packet)
    return path


@pytest.mark.parametrize(
    ("ending", "options", "room_made"),
    [
        ("mp4", {"movflags": "faststart"}, False),
        ("mp4", {"movflags": "faststart"}, True),
        ("mp4", {}, False),
        ("mkv", {}, False),
        ("mkv", {}, True),
        ("webm", {}, False),
        ("avi", {}, False),
    ],
)
def test_a_half_downloaded_clip_is_named_and_not_linked(ending, options, room_made):
    path = remuxed(ending, options)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 6 // 10].ljust(len(whole) * room_made, b"\0"))
    captions = write_lines("c.jsonl", [STREET])
    server = ["--model", "m", "--server", "http://127.0.0.1:9/v1", "--dry-run"]
    for command in (
        ["check", captions, "--clips", "clips"],
        ["import", "a.capreview", captions, "--clips", "clips"],
        ["relink", "a.capreview", "clips"],
        ["caption", "a.capreview", "--clips", "clips", *server],
    ):
        assert f"{path.name}: this clip is cut short" in call(*command).output
    assert linked() == {}
    path.write_bytes(whole)
    run("import", "a.capreview", "--clips", "clips")
    assert linked() == {"street": path.name}


@pytest.mark.parametrize(
    ("ending", "options", "sound_seconds"),
    [
        ("mp4", {"movflags": "faststart"}, 20),
        ("mp4", {"movflags": "frag_keyframe+empty_moov"}, 0),
        ("mkv", {}, 20),
        ("webm", {"live": "1"}, 0),
    ],
)
def test_longer_sound_or_no_stated_length_is_not_cut_short(ending, options, sound_seconds):
    assert index_clip(remuxed(ending, options, sound_seconds)).frames.duration == 8000


def test_only_relink_puts_another_file_in_a_clips_place():
    make_clip(Path("first/street.mp4").absolute())
    make_clip(Path("second/street.mkv").absolute(), frames=30)
    study = make_study(captions=[STREET], clips="first")
    assert "relink" in run("import", study, "--clips", "second").stderr
    more = write_lines("more.jsonl", [STREET_TOO])
    assert "relink" in refused("import", study, more, "--clips", "second")
    assert linked() == {"street": "street.mp4"} and len(exported(study, "captions")) == 1
    run("relink", study, "second")
    assert linked() == {"street": "street.mkv"}


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("bus.en.srt", ["bus"], {"bus": "bus.mp4"}),
        ("bus.en-US.vtt", ["bus"], {"bus": "bus.mp4"}),
        ("a.b.zh-Hans.srt", ["a.b", "a"], {"a.b": "a.b.mp4"}),
        ("take.en.srt", ["take", "take.en"], {"take.en": "take.en.mp4"}),
        ("a.b.srt", ["a"], {}),
    ],
)
def test_subtitles_with_a_language_find_their_clip(name, files, expected):
    for stem in files:
        make_clip(Path(f"clips/{stem}.mp4").absolute(), frames=25)
    Path(name).write_text(f"WEBVTT\n\n{CUE.replace(',', '.')}" if "vtt" in name else CUE)
    run("import", "a.capreview", name, "--clips", "clips")
    assert linked() == expected


def test_subtitles_imported_before_their_clip_find_it_and_are_not_added_twice():
    make_clip(Path("clips/bus.mp4").absolute(), frames=25)
    Path("bus.en.srt").write_text(CUE)
    run("import", "a.capreview", "bus.en.srt")
    run("import", "a.capreview", "bus.en.srt", "--clips", "clips")
    assert linked() == {"bus.en": "bus.mp4"}
    assert len(exported("a.capreview", "captions")) == 1


def test_a_spot_check_of_a_folder_shows_subtitles_with_a_language():
    clip = make_clip(Path("clips/bus.mp4").absolute(), frames=25)
    clip.with_name("bus.en.srt").write_text(CUE)
    assert [(page.path, len(page.captions)) for page in spot_check(clip.parent).pages] == [
        (clip, 1)
    ]
