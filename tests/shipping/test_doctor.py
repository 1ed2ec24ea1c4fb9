import sys
from pathlib import Path

import pytest

from tests.commands import as_json, run


def test_with_a_display_windows_decoding_and_folders_work(display, monkeypatch):
    for name in display.keys() & {"DISPLAY", "QT_QPA_PLATFORM"}:
        monkeypatch.setenv(name, display[name])
    checks = as_json("doctor")["checks"]
    assert all(
        checks[name]["ok"] for name in ("Qt", "decoding", "settings", "data", "cache", "logs")
    )
    assert all(check["ok"] != bool(check["mend"]) for check in checks.values())


def test_each_fault_comes_with_the_way_to_mend_it(monkeypatch):
    Path("a-file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(Path("a-file").absolute()))
    monkeypatch.setenv("PYTHON_VLC_LIB_PATH", str(Path("no-such-library.so").absolute()))
    said = run("doctor").stdout
    mend = "apt install libvlc5" if sys.platform == "linux" else "install VLC 3"
    assert "NO  libVLC" in said and mend in said
    assert f"{Path('a-file/capreview')} cannot be written" in said and "set XDG_DATA_HOME" in said
    assert "ok  decoding" in said


@pytest.mark.skipif(sys.platform == "win32", reason="Qt there says so in a box that awaits a click")
def test_a_library_that_aborts_is_reported_in_its_own_words(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "no-such-platform")
    said = run("doctor").stdout
    assert "NO  Qt        The test failed" in said and "no-such-platform" in said
