"""Bundles as they come back: renamed, zipped again, or made on other footage."""

import shutil
import zipfile
from pathlib import Path

import pytest

from tests.bundles import members
from tests.clips import make_clip
from tests.commands import STREET, as_json, bundled, make_study, refused, review, run


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, raw in files.items():
            archive.writestr(name, raw)


@pytest.fixture
def bundle():
    Path("back").mkdir()
    bundled(make_study(reviews=[review("r1", overview="accept")]), "back/r1.capbundle")
    return bundled(make_study("b.capreview", reviews=[review("r2", overview="accept")]))


def renamed(bundle):
    shutil.copy(bundle, "back/r2.capbundle.zip")


def compressed_by_finder(bundle):
    files = {"r2.capbundle": bundle.read_bytes(), "__MACOSX/._r2.capbundle": b"fork"}
    zipped("back/r2.capbundle.zip", files)


def unpacked_and_zipped_again(bundle):
    files = {f"r2/{name}": raw for name, raw in members(bundle).items()}
    zipped("back/Archive.zip", {**files, "r2/.DS_Store": b"", "__MACOSX/r2/._manifest.json": b""})


@pytest.mark.parametrize("send", [renamed, compressed_by_finder, unpacked_and_zipped_again])
def test_a_bundle_is_merged_however_it_was_wrapped(bundle, send):
    send(bundle)
    zipped("back/notes.docx", {"word/document.xml": b"<a/>"})
    assert as_json("merge", "back", "-o", "all.capreview")["warnings"] == []
    assert list(as_json("status", "all.capreview")["reviewers"]) == ["r1", "r2"]


def test_what_may_be_work_and_cannot_be_merged_is_not_left_out(bundle):
    raw = bundle.read_bytes()
    shutil.unpack_archive(bundle, "back/r2", "zip")
    zipped("back/both.zip", {"r3.capbundle": raw, "r4.capbundle": raw})
    Path("back/r5.capbundle.zip").write_bytes(raw[:200])
    Path("back/r6.7z").write_bytes(b"7z")
    told = refused("merge", "back", "-o", "all.capreview")
    for name in ("r2", "both.zip", "r5.capbundle.zip"):
        assert f"{Path('back', name)}: " in told
        shutil.move(Path("back", name), name)
    assert "r6.7z" in run("merge", "back", "-o", "all.capreview").stderr


def test_reviews_made_after_a_clip_s_file_was_replaced_are_flagged(clips, qapp):
    from capreview.gui.app import App
    from tests.gui.driver import press

    study = make_study(captions=[STREET], clips=shutil.copytree(clips, "clips"))
    make_clip(Path("clips/street.mp4"), frames=60)
    app = App()
    app.review(study, "r1")
    press(app.window, "Enter")
    app.window.close()
    flagged = [(c["kind"], c["reviewer"]) for c in as_json("status", study)["attention"]]
    assert flagged == [("cut", None), ("cut", "r1")]
    run("relink", study, "clips")
    assert as_json("status", study)["attention"] == []
