"""The tests keep out of the real user's folders, on every system."""

import subprocess
import sys
from pathlib import Path

import pytest

from capreview.core.disk import folders

KINDS = ["settings_folder", "data_folder", "cache_folder", "log_folder"]
ASK = """
import appdirs, sys
from capreview.core.disk import folders

appdirs.system = sys.argv[1]
for kind in sys.argv[2:]:
    print(getattr(folders, kind)())
"""


@pytest.fixture(scope="module")
def data_folder_between_tests():
    return folders.data_folder()


@pytest.mark.parametrize("system", [sys.platform, "darwin"], ids=["here", "macOS"])
def test_a_test_and_its_subprocesses_share_folders_of_their_own(system, tmp_path, monkeypatch):
    monkeypatch.setattr("appdirs.system", system)
    own = [getattr(folders, kind)() for kind in KINDS]
    assert all(folder.is_relative_to(tmp_path) for folder in own)
    said = subprocess.check_output([sys.executable, "-c", ASK, system, *KINDS], text=True)
    assert list(map(Path, said.splitlines())) == own


def test_a_fixture_that_outlives_a_test_keeps_out_too(data_folder_between_tests, tmp_path_factory):
    assert data_folder_between_tests.is_relative_to(tmp_path_factory.getbasetemp())


def test_a_mac_s_folders_do_not_move_unless_that_is_asked_for(monkeypatch):
    monkeypatch.setattr("appdirs.system", "darwin")
    monkeypatch.delenv("CAPREVIEW_XDG", raising=False)
    assert folders.data_folder() == Path.home() / "Library/Application Support/capreview"
