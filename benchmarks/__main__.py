import compileall
import subprocess
import sys
import tempfile

from tests.real_window import virtual_display

NAMES = (
    "startup",
    "seeking",
    "desk",
    "sheet",
    "keys",
    "presses",
    "playing",
    "memory",
    "kills",
    "merging",
    "leading",
    "reporting",
    "habits",
    "rechecking",
    "status",
    "carrying",
    "questions",
    "rounds",
    "other_rounds",
    "forecasting",
    "weak_spots",
    "watching",
    "setting_aside",
    "importing",
    "camera",
    "captioning",
    "scoring",
    "dense",
    "frozen",
)


def main(names: list[str]) -> int:
    """Each runs in a process of its own, with user folders of its own. Exits 1 if one misses."""
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. There are: {', '.join(NAMES)}.")
    for folder in ("capreview", "tests"):
        compileall.compile_dir(folder, quiet=1)  # As an installed package has it.
    missed = 0
    with tempfile.TemporaryDirectory() as work, virtual_display("-fbdir", work) as environment:
        folders = {f"XDG_{kind}_HOME": f"{work}/{kind}" for kind in ("CONFIG", "DATA", "CACHE")}
        folders["CAPREVIEW_XDG"] = "1"
        for name in names or NAMES:
            command = [sys.executable, "-m", f"benchmarks.{name}", work]
            missed += subprocess.call(command, env=environment | folders) != 0
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
