"""The built app, unpacked away from the checkout, with no Python on the path."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.commands import read_lines
from tests.real_window import RealWindow, wait_for
from tests.scoring.samples import checklist_files, judge_server, structured_files
from tests.shipping.main_job import Copy, main_job

DIST = Path(__file__).parents[2] / "dist"
LINUX = sys.platform == "linux"


def archive_of(name):
    return max(DIST.glob(f"{name}-[0-9]*"), key=os.path.getmtime)


def unpacked(name, request, tmp_path_factory):
    if not request.config.getoption("--frozen"):
        pytest.skip("give --frozen, after `python3 packaging/start.py build`")
    place = tmp_path_factory.mktemp("frozen") / "a földer's $name"
    shutil.unpack_archive(archive_of(name), place, **({} if os.name == "nt" else {"filter": "tar"}))
    return place / name


@pytest.fixture(scope="module")
def folder(request, tmp_path_factory):
    return unpacked("capreview", request, tmp_path_factory)


@pytest.fixture(scope="module")
def reviewer_folder(request, tmp_path_factory):
    return unpacked("capreview-reviewer", request, tmp_path_factory)


@pytest.fixture
def capreview(folder, request):
    return copy_in(folder, request)


def copy_in(folder, request):
    environment = request.getfixturevalue("display") if LINUX else os.environ
    kept = {name: value for name, value in environment.items() if not name.startswith("PYTHON")}
    programs = folder / "capreview.app/Contents/MacOS" if sys.platform == "darwin" else folder
    app = [programs / "capreview-app"] if LINUX else None
    return Copy(kept | {"PATH": str(Path("empty").absolute())}, [programs / "capreview"], app)


def test_the_main_job_and_every_library(capreview):
    clip = min(main_job(capreview).iterdir())
    assert capreview.json("footage", clip)["cuts"] == [4.0]
    capreview("view", clip, "captions.jsonl", "-o", "view.png")
    assert Path("view.png").stat().st_size > 10_000
    capreview("export", "study.capreview", "--format", "repairs", "-o", "repairs.xlsx")
    assert Path("repairs.xlsx").read_bytes().startswith(b"PK")
    assert capreview.json("score", "structured", *structured_files())["num_evaluated"] == 1
    with judge_server(lambda *_: "yes") as (server, _):
        capreview("score", "checklist", *checklist_files(), *server, "-o", "verdicts.jsonl")
    assert {row["status"] for row in read_lines("verdicts.jsonl")} == {"ok"}


def test_the_reviewer_s_build_is_small_and_does_their_job(capreview, reviewer_folder, request):
    reviewer = copy_in(reviewer_folder, request)
    assert archive_of("capreview-reviewer").stat().st_size <= 150_000_000
    clip = min(main_job(capreview, reviewer).iterdir())
    reviewer("view", clip, "captions.jsonl", "-o", "view.png")
    assert Path("view.png").stat().st_size > 10_000
    reviewer("export", "study.capreview", "--format", "repairs", "-o", "repairs.xlsx")
    assert Path("repairs.xlsx").read_bytes().startswith(b"PK")
    assert reviewer.json("doctor")["checks"]["decoding"]["ok"]
    assert "in the full build" in " ".join(reviewer("--help").split())
    assert list(reviewer.program[0].parent.parent.rglob("en.json.gz"))


def test_the_doctor_finds_it_well(capreview):
    checks = capreview.json("doctor")["checks"]
    assert checks["decoding"]["ok"] and "cannot be loaded" not in checks["sound"]["found"]
    assert not LINUX or (checks["Qt"]["ok"] and checks["libVLC"]["ok"])


@pytest.mark.skipif(not LINUX, reason="needs xdotool")
def test_the_lead_s_charts_and_the_camera_lane_work(capreview):
    capreview("demo", "--dir", "demo", "--no-window")
    study, environment = "demo/demo.capreview", capreview.environment
    with RealWindow(environment, "lead", study, program=capreview.program) as lead:
        lead.press("ctrl+Next")
        workers = psutil.Process(lead.process.pid).children
        wait_for(lambda: any("scipy/spec" in m.path for w in workers() for m in w.memory_maps()))
        lead.quit()
    with RealWindow(environment, "view", study, program=capreview.program) as view:
        wait_for(lambda: list(Path(".user/cache").rglob("*.json")))
        view.quit()
    assert "unexpected" not in lead.errors + view.errors


def test_it_has_its_notices_and_none_of_qt_s_unused_parts(folder):
    notices = (folder / "THIRD-PARTY.txt").read_text(encoding="utf-8")
    assert all(name in notices for name in ("x264", "\nav ", "\nPySide6", "\nnumpy ", "\nPython "))
    assert (folder / "licences/GPL-3.txt").is_file()
    assert "Hand in" in (folder / "Guide.html").read_text(encoding="utf-8")
    unused = ("Qml", "Quick", "WebEngine", "Qt6Pdf", "Qt63D")
    assert [path for path in folder.rglob("*") if any(name in path.name for name in unused)] == []


@pytest.mark.parametrize("build", ["folder", "reviewer_folder"])
def test_every_library_in_it_has_its_licence_s_text(build, request):
    folder = request.getfixturevalue(build)
    index = (folder / "licences/libraries.txt").read_text(encoding="utf-8")
    texts = dict(line.split("\t") for line in index.splitlines())
    named = (path for path in folder.rglob("*") if re.search(r"\.(so|dll|pyd|dylib)\b", path.name))
    libraries = {path.name for path in named if path.is_file() and not path.is_symlink()}
    assert len(libraries) > 50 and libraries - texts.keys() == set()
    for place in set(texts.values()):
        assert sum(text.stat().st_size for text in (folder / place).iterdir()) > 500, place
    notices = (folder / "THIRD-PARTY.txt").read_text(encoding="utf-8")
    parts = ("dav1d", "Opus", "libvpx", "libwebp", "SVT-AV1", "jieba-rs", "pyinstaller")
    assert [part for part in parts if f"\n{part}" not in notices] == []


@pytest.mark.skipif(not LINUX, reason="a desktop entry is for Linux")
def test_it_enters_the_menu_and_leaves_it(folder):
    environment = os.environ | {"HOME": str(Path.cwd())}
    subprocess.run([folder / "install.sh"], env=environment, check=True)
    entry = Path(".user/data/applications/capreview.desktop").read_text(encoding="utf-8")
    assert "földer's \\\\$name/capreview/capreview-app\" %f\n" in entry
    assert Copy(environment, [".local/bin/capreview"])("--version").startswith("capreview")
    subprocess.run([folder / "install.sh", "--remove"], env=environment, check=True)
    assert not list(Path().rglob("capreview*.*")) and not Path(".local/bin/capreview").is_symlink()
