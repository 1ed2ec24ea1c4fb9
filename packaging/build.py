"""Build the app that needs no Python, as a folder and an archive in `dist/`.

There are two builds: the full one, and a small one for reviewers.

`python3 packaging/start.py build` installs what this needs, and runs it.
"""

import json
import platform
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from notices import write_notices
from PySide6.QtGui import QImageReader

from capreview.core.version import VERSION
from capreview.gui.shell.guide import guide_html

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build", ROOT / "dist"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
BUILDS = {"capreview": [], "capreview-reviewer": ["--", "--reviewer"]}
ICON = ROOT / "resources/icons/capreview.svg"
ICON_PIXELS = 512
GUIDE_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<title>Reviewing with capreview</title>
<style>body {{ font: 10.5pt/1.4 sans-serif; max-width: 46em; margin: 2em auto }}</style>
{}</html>
"""


def draw_icon(target: Path) -> None:
    reader = QImageReader(str(ICON))
    reader.setScaledSize(reader.size() * (ICON_PIXELS / reader.size().width()))
    if not reader.read().save(str(target)):
        sys.exit(f"{ICON}: it cannot be drawn ({reader.errorString()}).")


def freeze(name: str, for_spec: list[str]) -> Path:
    """Returns the folder to hand out."""
    made, folder = WORK / "frozen", DIST / name
    places = ["--workpath", str(WORK), "--distpath", str(made)]
    options = ["--noconfirm", "--clean", "--log-level", "WARN", *places]
    spec = str(HERE / "capreview.spec")
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, spec, *for_spec], check=True)
    shutil.rmtree(folder, ignore_errors=True)
    (folder if SYSTEM == "macos" else DIST).mkdir(parents=True, exist_ok=True)
    shutil.move(made / ("capreview.app" if SYSTEM == "macos" else "capreview"), folder)
    return folder


def strip_python(folder: Path) -> None:
    """Drop Python's debugging symbols. Stripping can break the wheels' patched libraries."""
    files = [*folder.rglob("libpython*.so*"), *folder.rglob("lib-dynload/*.so")]
    subprocess.run(["strip", "--strip-debug", *files], check=True)


def furnish(folder: Path) -> None:
    if (HERE / SYSTEM).is_dir():
        shutil.copytree(HERE / SYSTEM, folder, dirs_exist_ok=True)
    if SYSTEM == "linux":
        shutil.copy(ICON, folder / "desktop")
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    (folder / "Guide.html").write_text(GUIDE_PAGE.format(guide_html()), encoding="utf-8")
    sources = map(Path, json.loads((WORK / "sources.json").read_text()))
    write_notices(sources, distributions(), folder)


def main() -> None:
    WORK.mkdir(exist_ok=True)
    draw_icon(WORK / "capreview.png")
    # A zip would lose the symbolic links, and the permission to run.
    form = "zip" if SYSTEM == "windows" else "gztar"
    for name, for_spec in BUILDS.items():
        folder = freeze(name, for_spec)
        if SYSTEM == "linux":
            strip_python(folder)
        furnish(folder)
        archive = DIST / f"{name}-{VERSION}-{SYSTEM}-{platform.machine().lower()}"
        print(folder, shutil.make_archive(str(archive), form, DIST, name), sep="\n")


if __name__ == "__main__":
    main()
