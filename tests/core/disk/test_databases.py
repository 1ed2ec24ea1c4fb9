"""Telling a study from a bundle without opening it as a plain file."""

import shutil
from pathlib import Path, PureWindowsPath

import pytest

from capreview.core.disk.databases import is_bundle, is_database, sqlite_address
from capreview.core.errors import Refusal

FIXTURES = Path(__file__).parents[2] / "fixtures" / "v1"


def test_a_file_s_kind_is_told_by_its_content_and_not_its_name():
    study = Path(shutil.copy(FIXTURES / "study.capreview", "a #1.capbundle"))
    bundle = Path(shutil.copy(FIXTURES / "bundle.capbundle", "b.capreview"))
    assert [(is_database(path), is_bundle(path)) for path in (study, bundle)] == [
        (True, False),
        (False, True),
    ]


def test_a_missing_file_is_refused_by_name():
    with pytest.raises(Refusal, match="gone"):
        is_bundle(Path("gone.capbundle"))


def test_a_share_s_server_is_not_given_to_sqlite_as_a_host():
    share = PureWindowsPath("//server/share/a b#.capreview")
    assert sqlite_address(share) == "file:////server/share/a%20b%23.capreview"
    assert sqlite_address(PureWindowsPath("C:/a.capreview")) == "file:///C:/a.capreview"
