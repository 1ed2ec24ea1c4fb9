"""Windows' `install.cmd`. It is given a registry key of its own, so the user's stay as they are."""

import secrets
import subprocess
from pathlib import Path

import pytest

winreg = pytest.importorskip("winreg", reason="install.cmd is for Windows")

SCRIPT = Path(__file__).parents[2] / "packaging/windows/install.cmd"


@pytest.fixture
def classes():
    key = rf"Software\capreview-test-{secrets.token_hex(4)}"
    yield key
    subprocess.run(["reg", "delete", rf"HKCU\{key}", "/f"], capture_output=True)


def unpacked(name, classes):
    folder = Path(name).absolute()
    folder.mkdir()
    script = SCRIPT.read_bytes()
    assert script.count(rb"Software\Classes") == 1
    (folder / "install.cmd").write_bytes(script.replace(rb"Software\Classes", classes.encode()))
    (folder / "capreview-app.exe").touch()
    return folder


def install(folder, *options):
    command = ["cmd", "/c", r".\install.cmd", *options]
    return subprocess.run(command, cwd=folder, input=b"\n", capture_output=True, timeout=60)


def registered(classes, key):
    try:
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{classes}\{key}")
    except FileNotFoundError:
        return None


@pytest.mark.parametrize(
    "name", ["plain", "two words", "R&D", "R & D (1)", "[old]", "a^b", "new!", "földer"]
)
def test_it_registers_the_app_in_any_folder_and_takes_that_back(name, classes):
    folder = unpacked(name, classes)
    assert install(folder).returncode == 0
    app = folder / "capreview-app.exe"
    expected = {
        ".capreview": "capreview.file",
        ".capbundle": "capreview.file",
        r"capreview.file\DefaultIcon": f'"{app}",0',
        r"capreview.file\shell\open\command": f'"{app}" "%1"',
    }
    assert {key: registered(classes, key) for key in expected} == expected
    assert install(folder, "--remove").returncode == 0
    assert not any(registered(classes, key) for key in expected)


@pytest.mark.parametrize("name", ["100%", "%OS%", "half unpacked"])
def test_it_refuses_to_register_a_command_that_would_not_start(name, classes):
    folder = unpacked(name, classes)
    if name == "half unpacked":
        (folder / "capreview-app.exe").unlink()
    done = install(folder)
    assert done.returncode == 1 and b"no percent sign" in done.stdout
    assert registered(classes, ".capreview") is None
