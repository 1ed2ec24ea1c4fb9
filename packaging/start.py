"""Set capreview up in a virtual environment and run it. Needs only Python's standard library.

python3 packaging/start.py              open the demo
python3 packaging/start.py test [...]   run the tests, passing the rest to pytest
python3 packaging/start.py build        build the app that needs no Python, in dist/
python3 packaging/start.py COMMAND ...  run any capreview command
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Each library that Qt needs for a window and for sound, and the Debian package that has it.
LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libXrandr.so.2": "libxrandr2",
    "libpulse.so.0": "libpulse0",
    "libva.so.2": "libva2",
    "libva-drm.so.2": "libva-drm2",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
}
TEST_PROGRAMS = {"Xvfb": "xvfb", "xdotool": "xdotool"}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(testing: bool) -> list[str]:
    missing = [package for library, package in LIBRARIES.items() if not loads(library)]
    if not any(Path("/usr/share/fonts").glob("**/*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    try:
        import ensurepip  # noqa: F401
    except ImportError:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if testing:
        missing += [
            package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)
        ]
        if not loads("libvlc.so.5") or not any(Path("/usr").glob("lib*/**/vlc/plugins/codec")):
            missing += ["libvlc5", "vlc-plugin-base"]
    return missing


def way_to_root(packages: str) -> list[str] | None:
    """What to put before apt-get; None if we may not run it."""
    if not shutil.which("apt-get"):
        return None
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo") or not sys.stdin.isatty():
        return None
    answer = input(
        f"capreview needs these system packages: {packages}\nInstall them with sudo? [y/N] "
    )
    return ["sudo"] if answer.strip().lower() in ("y", "yes") else None


def install_system_packages(testing: bool) -> None:
    """Carries on without them: all but the windows and the sound still works."""
    missing = missing_packages(testing)
    if not missing:
        return
    packages = " ".join(missing)
    root = way_to_root(packages)
    if root is not None:
        say(f"Installing system packages: {packages}")
        apt = [*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], stdout=subprocess.DEVNULL, check=False)
        install = [*apt, "install", "-y", "--no-install-recommends", *missing]
        if subprocess.run(install, stdout=subprocess.DEVNULL, check=False).returncode == 0:
            return
    say(f"Please install these system packages (by their Debian and Ubuntu names): {packages}")


def install_project(extra: str) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / (f"installed-for-{extra}" if extra else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Installing capreview in {VENV}. The first time takes a few minutes.")
    steps = [[str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e"]]
    steps[0].append(f"{ROOT}[{extra}]" if extra else str(ROOT))
    if not any(PYTHON.parent.glob("pip*")) or not PYTHON.exists():
        steps.insert(0, [sys.executable, "-m", "venv", str(VENV)])
    for step in steps:
        if subprocess.run(step, stdout=sys.stderr, check=False).returncode != 0:
            sys.exit(
                "The installation failed; the lines above say why. Mend that and run this again."
            )
    for done in {stamp, VENV / "installed"}:
        done.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"capreview needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing, building = arguments[:1] == ["test"], arguments == ["build"]
    if sys.platform == "linux":
        install_system_packages(testing)
    install_project("test" if testing else "frozen" if building else "")
    if building:
        return subprocess.call([str(PYTHON), str(ROOT / "packaging/build.py")])
    if testing:
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), "-P", "-m", "capreview", *(arguments or ["demo"])]
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
