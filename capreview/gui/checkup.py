"""What works on this computer. Each library is tried in a process of its own, as it may abort."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from capreview.core.disk.folders import (
    cache_folder,
    data_folder,
    follows_xdg,
    log_folder,
    settings_folder,
)
from capreview.core.disk.program import own_command
from capreview.gui.display import why_no_qt, why_no_window

SECONDS_FOR_A_PROBE = 60
LEAST_FREE_BYTES = 100_000_000
CODECS = {"h264": "H.264", "hevc": "HEVC", "vp9": "VP9", "libdav1d": "AV1", "aac": "AAC"}
REINSTALL = "install capreview again."


def _on_linux(packages: str, elsewhere: str) -> str:
    return (
        f"on Debian or Ubuntu, `sudo apt install {packages}`."
        if sys.platform == "linux"
        else elsewhere
    )


_QT_PACKAGES = _on_linux(
    "libgl1 libegl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxcb-cursor0 libxkbcommon-x11-0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core",
    REINSTALL,
)
_SOUND_PACKAGES = _on_linux("libpulse0 libva2 libva-drm2 libgssapi-krb5-2", REINSTALL)
_VLC_PACKAGES = _on_linux("libvlc5 vlc-plugin-base", "install VLC 3.")


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """Whether one thing works on this computer, and what to do if not."""

    ok: bool
    found: str
    mend: str = ""


def checkup() -> dict[str, Diagnosis]:
    """Try each thing that the windows need."""
    with ThreadPoolExecutor(2) as pool:
        libraries = dict(zip(PROBES, pool.map(_apart, PROBES), strict=True))
    return libraries | {
        "settings": _folder(settings_folder(), "XDG_CONFIG_HOME"),
        "data": _folder(data_folder(), "XDG_DATA_HOME"),
        "cache": _folder(cache_folder(), "XDG_CACHE_HOME"),
        "logs": _folder(log_folder(), "XDG_CACHE_HOME"),
    }


def _apart(name: str) -> Diagnosis:
    mend = {"Qt": _QT_PACKAGES, "sound": _SOUND_PACKAGES, "libVLC": _VLC_PACKAGES}
    command = [*own_command(), "doctor", "--probe", name]
    try:
        done = subprocess.run(command, capture_output=True, timeout=SECONDS_FOR_A_PROBE)
        return Diagnosis(**json.loads(done.stdout))
    except (subprocess.TimeoutExpired, OSError) as error:
        cause = str(error)
    except ValueError:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        cause = said[0] if said else f"it stopped with code {done.returncode}."
    return Diagnosis(False, f"The test failed: {cause}", mend.get(name, REINSTALL))


def _qt() -> Diagnosis:
    if reason := why_no_qt() or why_no_window():
        mend = "start capreview from a desktop. The commands that open no window work without one."
        return Diagnosis(
            False, f"No window can open: {reason}", _QT_PACKAGES if "library" in reason else mend
        )
    from PySide6.QtCore import qVersion
    from PySide6.QtGui import QFontDatabase
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    if not QFontDatabase.families():
        return Diagnosis(False, "There is no font to write with.", _QT_PACKAGES)
    return Diagnosis(True, f"Qt {qVersion()} opens windows ({application.platformName()}).")


def _decoding() -> Diagnosis:
    import av

    from capreview.media.stills import stills
    from capreview.study.demo.filming import film
    from capreview.study.demo.story import stories

    if missing := [words for codec, words in CODECS.items() if codec not in av.codecs_available]:
        mend = "install PyAV's own wheel: `pip install --force-reinstall --only-binary av av`."
        return Diagnosis(False, f"There is no decoder for {', '.join(missing)}.", mend)
    with TemporaryDirectory() as folder:
        clip = Path(folder, "test.mp4")
        film({clip: stories()[0]})
        if not list(stills(clip, None, 2)):
            return Diagnosis(False, "A test clip gave no picture.", REINSTALL)
    return Diagnosis(
        True, f"PyAV {av.__version__} read a test clip, and has {', '.join(CODECS.values())}."
    )


def _sound() -> Diagnosis:
    silent = "Clips will play silently"
    if reason := why_no_qt():
        return Diagnosis(False, f"{silent}: {reason}", _QT_PACKAGES)
    from PySide6.QtCore import QCoreApplication

    from capreview.gui.player.speaker import NoSound, open_sink

    application = QCoreApplication([])
    try:
        sink = open_sink(application)
    except NoSound as cause:
        mend = "connect speakers or headphones, and check the system's sound settings."
        return Diagnosis(False, f"{silent}: {cause}.", _SOUND_PACKAGES if cause.__cause__ else mend)
    if sink.start() is None:
        return Diagnosis(
            False, f"{silent}: the device is busy.", "close the program that holds it."
        )
    sink.stop()
    return Diagnosis(True, "The sound device opens.")


def _vlc() -> Diagnosis:
    from capreview.media.libvlc import LibVlc, NoVlc

    try:
        LibVlc()
    except NoVlc as cause:
        return Diagnosis(False, f"{cause} Only `--player vlc` needs it.", _VLC_PACKAGES)
    return Diagnosis(True, "`--player vlc` can be used.")


def _folder(path: Path, variable: str) -> Diagnosis:
    elsewhere = f", or set {variable} to another folder" if follows_xdg() else ""
    try:
        path.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path, buffering=0) as test:
            test.write(b"test")
        free = shutil.disk_usage(path).free
    except OSError as error:
        found = f"{path} cannot be written ({error.strerror})."
        return Diagnosis(False, found, f"check its permissions and free space{elsewhere}.")
    if free < LEAST_FREE_BYTES:
        return Diagnosis(
            False, f"{path} has only {free / 1e6:.0f} MB free.", f"free some{elsewhere}."
        )
    return Diagnosis(True, f"{path} can be written, and has {free / 1e9:.1f} GB free.")


PROBES: dict[str, Callable[[], Diagnosis]] = {
    "Qt": _qt,
    "decoding": _decoding,
    "sound": _sound,
    "libVLC": _vlc,
}
