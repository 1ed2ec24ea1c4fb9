import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.real_window import virtual_display

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["SVT_LOG"] = "0"
if os.name == "nt":
    # Qt's offscreen platform does not ask Windows for its fonts.
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["WINDIR"], "Fonts"))
pytest.register_assert_rewrite("tests.commands", "tests.gui.driver")

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared" / "data"


def pytest_addoption(parser):
    parser.addoption("--frozen", action="store_true", help="Test the app built in dist/.")
    parser.addoption(
        "--desktop", action="store_true", help="On Windows, press keys in windows on the desktop."
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Windows has one keyboard, so under `--dist loadgroup` its tests take turns."""
    if config.getoption("--desktop") and config.pluginmanager.hasplugin("xdist"):
        for item in items:
            if "display" in item.fixturenames:
                item.add_marker(pytest.mark.xdist_group("desktop"))


@pytest.fixture
def display(request):
    """The environment of a program that opens real windows."""
    if os.name == "nt":
        if not request.config.getoption("--desktop"):
            pytest.skip("give --desktop, and leave the keyboard alone while the tests run")
        yield {**os.environ, "QT_QPA_PLATFORM": "windows"}
    elif sys.platform == "linux" and shutil.which("Xvfb") and shutil.which("xdotool"):
        with virtual_display() as environment:
            yield environment
    else:
        pytest.skip("a real window needs Windows, or Linux with Xvfb and xdotool")


def move_user_folders(monkeypatch, folder):
    """By the environment, so that subprocesses follow."""
    monkeypatch.setenv("CAPREVIEW_XDG", "1")
    for kind in ("CONFIG", "DATA", "CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / kind.lower()))


@pytest.fixture(scope="session", autouse=True)
def folders_between_tests(tmp_path_factory):
    """For the fixtures that are made before any one test's folders."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        move_user_folders(monkeypatch, tmp_path_factory.mktemp("user"))
        yield


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test has its own working folder and its own user folders."""
    monkeypatch.chdir(tmp_path)
    move_user_folders(monkeypatch, tmp_path / ".user")
    monkeypatch.setenv("PYTHONSAFEPATH", "")  # Starting a worker sets it for good.


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared/data is not here")
    return SHARED


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """`street` lasts 3 s and `yard` 6 s, at 25 frames a second. `yard` has sound."""
    from tests.clips import make_clip

    folder = tmp_path_factory.mktemp("clips")
    make_clip(folder / "street.mp4")
    make_clip(folder / "more" / "yard.mp4", frames=150, beeps=[1, 4])
    return folder


@pytest.fixture(scope="session")
def clip_of_kind(tmp_path_factory):
    from tests.clips import KINDS, make_clip

    folder = tmp_path_factory.mktemp("kinds")

    def made(kind):
        ending, options, _ = KINDS[kind]
        path = folder / f"{kind}.{ending}"
        return path if path.exists() else make_clip(path, **options)

    return made


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Tests press Enter faster than anyone reads."""
    monkeypatch.setattr("capreview.review.editor_state.SECONDS_TO_READ", 0)
