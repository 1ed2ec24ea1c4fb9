"""The licences that a build carries."""

import json
import runpy
import tomllib
from importlib.metadata import Distribution
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
ELF = "\x7fELF"


def wheel(files):
    """An installed package named `player`, and the files that a build takes from it."""
    files = {"player-1.dist-info/METADATA": "Name: player\nVersion: 1\n", **files}
    files["player-1.dist-info/RECORD"] = "\n".join(f"{name},," for name in files)
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    sources = [Path(name).absolute() for name in files if "dist-info" not in name]
    return sources, [Distribution.at(Path("player-1.dist-info").absolute())]


def licensed_wheel(files):
    own = {"player/core.abi3.so": ELF, "player-1.dist-info/LICENSE": "The player's terms."}
    return wheel(own | files)


def write_notices(sources, packages):
    write = runpy.run_path(str(PACKAGING / "notices.py"))["write_notices"]
    write.__globals__["COMMON_LICENCES"] = Path("absent")
    write(sources, packages, Path("build"))


def licence_of(library):
    lines = Path("build/licences/libraries.txt").read_text(encoding="utf-8").splitlines()
    (text,) = Path("build", dict(line.split("\t") for line in lines)[library]).iterdir()
    return text.read_text(encoding="utf-8")


def test_a_build_has_the_gpl_s_text_on_a_system_that_keeps_no_copy():
    write_notices([], [])
    texts = [path.read_text(encoding="utf-8") for path in Path().glob("build/licences/*GPL-3*")]
    assert sorted(" ".join(text.split()).partition(",")[0] for text in texts) == [
        "GNU GENERAL PUBLIC LICENSE Version 3",
        "GNU LESSER GENERAL PUBLIC LICENSE Version 3",
    ]
    assert any("END OF TERMS AND CONDITIONS" in text for text in texts)


@pytest.mark.parametrize("name", ["libdav1d-89961af5.so.7.0.0", "libdav1d.7.dylib", "dav1d.dll"])
def test_a_library_in_a_wheel_gets_its_own_licence_and_not_the_wheel_s(name):
    write_notices(*licensed_wheel({f"player.libs/{name}": ELF}))
    assert "VideoLAN" in licence_of(name)
    assert licence_of("core.abi3.so") == "The player's terms."
    assert "\nOpus" not in Path("build/THIRD-PARTY.txt").read_text(encoding="utf-8")


def test_an_unknown_library_or_crate_stops_the_build():
    crates = [{"name": name, "purl": f"pkg:cargo/{name}@1"} for name in ("memchr", "novel")]
    bill = {"player-1.dist-info/sboms/bill.json": json.dumps({"components": crates})}
    with pytest.raises(SystemExit, match=r"for:\n.*libopusfile-1a.so.0\n  the crate novel\nAdd"):
        write_notices(*licensed_wheel({"player.libs/libopusfile-1a.so.0": ELF, **bill}))
    assert not Path("build").exists()


def test_a_package_without_its_licence_stops_the_build():
    with pytest.raises(SystemExit, match="player 1"):
        write_notices(*wheel({"player/__init__.py": ""}))


def test_each_listed_part_has_a_text_and_each_text_a_part():
    parts = tomllib.loads((PACKAGING / "parts.toml").read_text(encoding="utf-8"))["parts"]
    listed = {PACKAGING / "licences" / part["text"] for part in parts}
    assert all(text.stat().st_size > 500 for text in listed)
    assert [text.name for text in {*PACKAGING.glob("licences/parts/*")} - listed] == ["python.txt"]
