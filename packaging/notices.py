"""The licences of everything that went into a build, found from the files that went in.

A package's own licence covers its modules. Any other library must be Python's, a Debian package's,
or listed in `parts.toml`. The build stops at one that is not.
"""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from fnmatch import fnmatchcase
from importlib.metadata import Distribution
from pathlib import Path

import msgspec

HERE = Path(__file__).resolve().parent
TEXTS = HERE / "licences"
LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]e|copying|notice)[^/]*$|/licenses/")
COMMON_LICENCES = Path("/usr/share/common-licenses")
CODE = (".py", ".pyc", ".pyi")
# How a file of machine code starts on Linux, Windows and macOS.
MACHINE_CODE = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
COMPILED_MODULE = re.compile(r"\.(pyd|abi3\.so|cpython-[^.]+\.so)$")
# Python's licence for Windows has the terms for Microsoft's runtime.
WITH_PYTHON = re.compile(r"(?i)(lib)?python|(vc[a-z]+|msvcp|concrt)140|ucrtbase|api-ms-win-")


class Part(msgspec.Struct, forbid_unknown_fields=True):
    """An entry of `parts.toml`, which explains the fields."""

    name: str
    terms: str
    text: str
    libraries: list[str] = []
    inside: list[str] = []
    crates: list[str] = []

    def has(self, library: Path) -> bool:
        path = library.as_posix().lower()
        stem = re.split(r"[-.]", library.name.lower().removeprefix("lib"))[0]
        return any(fnmatchcase(path if "/" in each else stem, each) for each in self.libraries)


class PartsFile(msgspec.Struct, forbid_unknown_fields=True):
    compiler_crates: list[str]
    parts: list[Part]


class Notice(msgspec.Struct):
    """One piece of software in a build, with its licence's texts and its files of machine code."""

    name: str
    terms: str
    texts: list[Path]
    libraries: list[Path]

    @property
    def folder(self) -> str:
        return "licences/" + re.sub(r"[^\w.+]+", "-", self.name.replace("'", ""))


def write_notices(sources: Iterable[Path], packages: Iterable[Distribution], folder: Path) -> None:
    """`THIRD-PARTY.txt` lists the parts, and `licences/` holds their texts."""
    notices, unlicensed = _notices({path for path in sources if path.is_file()}, packages)
    unlicensed += [each.name for each in notices if not _all_there(each.texts)]
    if unlicensed:
        names = "".join(f"  {name}\n" for name in unlicensed)
        sys.exit(f"The build has no licence text for:\n{names}Add each to {HERE / 'parts.toml'}.")
    for notice in notices:
        _copy(notice.texts, folder / notice.folder)
    # The texts of the parts and of Debian's packages refer to these.
    _copy(sorted(TEXTS.glob("*.txt")), folder / "licences")
    _copy(sorted(COMMON_LICENCES.glob("*")), folder / "licences/common")
    index = {f"{path.name}\t{each.folder}\n" for each in notices for path in each.libraries}
    (folder / "licences/libraries.txt").write_text("".join(sorted(index)), encoding="utf-8")
    preface = (HERE / "third-party.txt").read_text(encoding="utf-8")
    lines = [f"{each.name}: {each.terms}" for each in notices]
    (folder / "THIRD-PARTY.txt").write_text("\n".join([preface, *lines, ""]), encoding="utf-8")


def _notices(
    sources: set[Path], packages: Iterable[Distribution]
) -> tuple[list[Notice], list[str]]:
    """The notices, and the names of the libraries and crates that have none."""
    listed = msgspec.toml.decode((HERE / "parts.toml").read_bytes(), type=PartsFile)
    libraries = set(filter(_is_machine_code, sources))
    notices: list[Notice] = []
    used, crates = set(), set()

    def add(name: str, terms: str, texts: list[Path], own: Iterable[Path]) -> None:
        notices.append(Notice(name, terms, texts, sorted(own)))
        libraries.difference_update(notices[-1].libraries)

    for package, files in _packages_of(sources, packages):
        used.add(package.name)
        crates |= _crates(package)
        inside = [TEXTS / part.text for part in listed.parts if package.name in part.inside]
        modules = (path for path in files if COMPILED_MODULE.search(path.name))
        texts = _licence_files(package) or inside
        add(f"{package.name} {package.version}", _terms(package), texts, modules)
    add(
        f"Python {sys.version.split()[0]}",
        "PSF-2.0",
        _python_texts(),
        filter(_is_pythons, libraries),
    )
    for name, own in sorted(_system_packages(libraries).items()):
        copyright_file = Path("/usr/share/doc", name, "copyright")
        add(name, "from the system that this was built on", [copyright_file], own)
    for part in listed.parts:
        own = list(filter(part.has, libraries))
        if own or used.intersection(part.inside) or crates.intersection(part.crates):
            add(part.name, part.terms, [TEXTS / part.text], own)
    crates.difference_update(listed.compiler_crates, *(part.crates for part in listed.parts))
    return notices, [*sorted(map(str, libraries)), *(f"the crate {n}" for n in sorted(crates))]


def _all_there(texts: list[Path]) -> bool:
    return bool(texts) and all(path.is_file() for path in texts)


def _is_machine_code(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix not in CODE and file.read(4).startswith(MACHINE_CODE)


def _packages_of(
    sources: set[Path], packages: Iterable[Distribution]
) -> Iterable[tuple[Distribution, list[Path]]]:
    """Each package that went into the build, with the files that it gave."""
    unclaimed = {path.resolve(): path for path in sources}
    for package in sorted(packages, key=lambda each: each.name.lower()):
        own = {Path(str(file.locate())).resolve() for file in package.files or ()}
        files = [unclaimed.pop(path) for path in own & unclaimed.keys()]
        if files and package.name != "capreview":
            yield package, files


def _crates(package: Distribution) -> set[str]:
    """The Rust crates in a package, by its bill of materials."""
    bills = [f for f in package.files or () if f.parent.name == "sboms" and f.suffix == ".json"]
    return {
        each["name"]
        for bill in bills
        for each in json.loads(bill.read_text(encoding="utf-8")).get("components", [])
        if each.get("purl", "").startswith("pkg:cargo/") and each.get("scope") != "excluded"
    }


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


def _is_pythons(library: Path) -> bool:
    standard = library.parent.name in ("lib-dynload", "DLLs") and library.suffix in (".so", ".pyd")
    return standard or bool(WITH_PYTHON.match(library.name))


def _python_texts() -> list[Path]:
    """Python's own licence, and those of what it has compiled in, such as Expat."""
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    own = filter(Path.is_file, (Path(home, "LICENSE.txt") for home in homes))
    return [*own, TEXTS / "parts/python.txt"]


def _copy(files: Iterable[Path], folder: Path) -> None:
    for number, file in enumerate(files):
        folder.mkdir(parents=True, exist_ok=True)
        taken = (folder / file.name).exists()
        shutil.copyfile(file, folder / (f"{number}-{file.name}" if taken else file.name))


def _system_packages(libraries: Iterable[Path]) -> dict[str, list[Path]]:
    """Debian's packages, with their libraries. Before /usr was merged, those were under /lib."""
    spellings: dict[str, list[Path]] = {}
    for library in libraries:
        real = str(library.resolve())
        for spelling in {real, real.removeprefix("/usr")}:
            spellings.setdefault(spelling, []).append(library)
    if not spellings or not shutil.which("dpkg"):
        return {}
    found = subprocess.run(["dpkg", "--search", *spellings], capture_output=True, text=True).stdout
    owners: dict[str, list[Path]] = {}
    for name, path in re.findall(r"(?m)^([a-z0-9][a-z0-9+.-]+)(?::\w+)?: (/.*)", found):
        owners.setdefault(name, []).extend(spellings[path])
    return owners
