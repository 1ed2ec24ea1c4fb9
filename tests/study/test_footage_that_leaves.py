"""No way out of a study takes a clip's tags along, but an archive."""

import shutil
import zipfile
from pathlib import Path

import pytest

from capreview.core.model.review import ACCEPTED
from capreview.review.queue import ReviewQueue
from capreview.study.study import Study
from tests.clips import make_clip
from tests.commands import STREET, STREET_TOO, as_json, bundled, make_study, refused, run
from tests.servers.asking.runs import GOOD, caption, media, pictures_in
from tests.servers.mock import chat_server
from tests.tagged import secrets_in, tagged_clip


@pytest.fixture
def clip():
    return tagged_clip(Path("clips/street.mp4"))


def clips_in(bundle):
    with zipfile.ZipFile(bundle) as archive:
        return [archive.read(name) for name in archive.namelist() if name.startswith("clips/")]


def pack(study, folder):
    run("assign", study, "--reviewers", "r1", "-o", folder)
    (made,) = Path(folder).glob("*.capbundle")
    return made


def test_a_pack_has_the_frames_alone_and_an_archive_the_original(clip):
    study = make_study(captions=[STREET], clips=clip.parent)
    (packed,) = clips_in(pack(study, "packs"))
    assert not secrets_in(packed) and pictures_in(packed) == pictures_in(clip.read_bytes())
    assert clips_in(bundled(study, "archive.capbundle", "--format", "archive")) == [
        clip.read_bytes()
    ]


def test_a_pack_s_copy_is_the_same_footage(clip):
    study = make_study(captions=[STREET], clips=clip.parent)
    work = Study.take_in_pack(pack(study, "packs"))
    with Study.open(work) as opened:
        queue = ReviewQueue(opened, "r1")
        (copy,) = queue.paths.values()
        for task in queue.tasks:
            queue.save({task: ACCEPTED}, task)
    run("merge", bundled(work, "back.capbundle"), "-o", study)
    for each in (study, work):
        assert "cut" not in [item["kind"] for item in as_json("status", each)["attention"]]
    make_study(captions=[STREET_TOO])
    assert Study.take_in_pack(pack(study, "more")) == work
    assert list(copy.parent.iterdir()) == [copy]

    Path("moved").mkdir()
    shutil.copy(copy, "moved/a.mp4")
    for found in ("a.mp4", "b.mp4"):
        assert not run("relink", study, "moved").stderr
        with Study.open(study) as opened:
            assert opened.clip_paths()["street"].name == found
        shutil.copy(clip, "moved/b.mp4")


def test_a_clip_that_cannot_be_stripped_is_in_no_pack_and_is_encoded_for_a_server():
    odd = make_clip(Path("clips/street.nut")).rename("clips/street.mp4")
    study = make_study(captions=[STREET], clips="clips")
    assert "street.mp4" in refused("assign", study, "--reviewers", "r1", "-o", "packs")
    assert not list(Path().rglob("*.capbundle"))
    with chat_server(lambda _: GOOD) as (url, requests):
        caption(url, odd, "--send", "video")
    assert media(requests[0], "video_url")[0][4:8] == b"ftyp"


def test_a_server_gets_the_frames_alone(clip):
    with chat_server(lambda _: GOOD) as (url, requests):
        caption(url, clip, "--send", "video")
    (video,) = media(requests[0], "video_url")
    assert not secrets_in(video) and pictures_in(video) == pictures_in(clip.read_bytes())


def test_an_archive_s_original_takes_the_place_of_a_pack_s_copy(clip):
    study = make_study(captions=[STREET], clips=clip.parent)
    made, archive = pack(study, "packs"), bundled(study, "all.capbundle", "--format", "archive")
    for source in (made, archive, made, archive):
        run("merge", source, "-o", "new.capreview")
    again = bundled("new.capreview", "again.capbundle", "--format", "archive")
    assert clips_in(again) == [clip.read_bytes()] and len(list(Path("new-clips").iterdir())) == 2
