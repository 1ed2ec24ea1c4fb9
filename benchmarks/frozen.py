"""The frozen app's size, and its start-up beside the installed package's."""

from pathlib import Path

from benchmarks.results import ratio, run
from benchmarks.startup import INSTALLED, median_seconds, views
from tests.shipping.test_frozen import DIST, archive_of


def main(work: Path) -> None:
    program = DIST / "capreview/capreview"
    if not program.exists():
        print("skip  the frozen app: build it with `python3 packaging/start.py build`")
        return
    for name in ("capreview", "capreview-reviewer"):
        files = (path for path in (DIST / name).rglob("*") if not path.is_dir())
        unpacked = sum(path.lstat().st_size for path in files)
        packed = archive_of(name).stat().st_size
        print(f"      {name}: {unpacked / 1e6:.0f} MB, and {packed / 1e6:.0f} MB as an archive")
    for arguments in views(work, "frozen"):
        commands = {"installed": [*INSTALLED, *arguments], "frozen": [str(program), *arguments]}
        took = median_seconds(work, commands)
        what = f"frozen {arguments[0]} to first picture"
        ratio(what, took["frozen"], took["installed"], "the installed package", 2)


if __name__ == "__main__":
    run(main)
