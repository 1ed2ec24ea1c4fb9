"""The licences of everything that went into a build, found from the files that went in."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]e|copying|notice)[^/]*$|/licenses/")
COMMON_LICENCES = Path("/usr/share/common-licenses")
CODE = (".py", ".pyc", ".pyi")


def write_notices(sources: Iterable[Path], folder: Path) -> None:
    """`THIRD-PARTY.txt` lists the parts, and `licences/` holds their texts."""
    unclaimed, texts, lines = {path.resolve() for path in sources}, folder / "licences", []
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        own = {Path(str(file.locate())).resolve() for file in package.files or ()}
        if own & unclaimed and package.name != "capreview":
            unclaimed -= own
            lines.append(f"{package.name} {package.version}: {_terms(package)}")
            _copy(_licence_files(package), texts / package.name)
    lines.append(f"Python {sys.version.split()[0]}: PSF-2.0")
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    _copy((Path(home, "LICENSE.txt") for home in homes), texts / "Python")
    for name in _system_packages(path for path in unclaimed if ".so" in path.name):
        lines.append(f"{name}, from the system that this was built on")
        _copy([Path("/usr/share/doc", name, "copyright")], texts / name)
    # The wheels of Qt and FFmpeg leave these out.
    _copy(sorted((HERE / "licences").iterdir()), texts)
    # Debian's notices refer to these.
    _copy(sorted(COMMON_LICENCES.glob("*")), texts / "common")
    preface = (HERE / "third-party.txt").read_text(encoding="utf-8")
    (folder / "THIRD-PARTY.txt").write_text("\n".join([preface, *lines, ""]), encoding="utf-8")


def _terms(package: Distribution) -> str:
    def said(field: str) -> list[str]:
        return package.metadata.get_all(field) or []

    classes = [
        each.rpartition(" :: ")[2] for each in said("Classifier") if each.startswith("License")
    ]
    short = [each for each in said("License") if len(each) < 80]
    return ", ".join(said("License-Expression") or short or classes) or "see its licence"


def _licence_files(package: Distribution) -> list[Path]:
    named = (file for file in package.files or () if LICENCE_FILE.search(file.as_posix()))
    return [Path(str(file.locate())) for file in named if file.suffix not in CODE]


def _copy(files: Iterable[Path], folder: Path) -> None:
    for number, file in enumerate(filter(Path.is_file, files)):
        folder.mkdir(parents=True, exist_ok=True)
        taken = (folder / file.name).exists()
        shutil.copyfile(file, folder / (f"{number}-{file.name}" if taken else file.name))


def _system_packages(libraries: Iterable[Path]) -> list[str]:
    """Debian's packages that own them. Before /usr was merged, they were listed under /lib."""
    paths = [
        spelling for path in map(str, libraries) for spelling in (path, path.removeprefix("/usr"))
    ]
    if not paths or not shutil.which("dpkg"):
        return []
    found = subprocess.run(["dpkg", "--search", *paths], capture_output=True, text=True).stdout
    return sorted(set(re.findall(r"(?m)^([a-z0-9][a-z0-9+.-]+):", found)))
