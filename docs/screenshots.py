"""Take the manual's pictures from the demo, in a real window: `python -m docs.screenshots`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.real_window import RealWindow, virtual_display

PICTURES = Path(__file__).parent / "pictures"
TRUE_OVERVIEW = (
    "A yellow car drives along a road. The camera pans right to a house, "
    "then cuts to two orange balloons rising at night."
)
GRAB = (
    "import sys; from PySide6.QtGui import QGuiApplication as App; app = App([]);"
    "app.primaryScreen().grabWindow(0).save(sys.argv[1])"
)


def main(work: Path, environment: dict[str, str]) -> None:
    environment |= {f"XDG_{kind}_HOME": f"{work}/{kind}" for kind in ("CONFIG", "DATA", "CACHE")}
    study = work / "demo.capreview"

    def run(*arguments: object) -> None:
        command = [sys.executable, *map(str, arguments)]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

    def take(name: str, after: float = 10) -> None:
        time.sleep(after)
        run("-c", GRAB, PICTURES / f"{name}.png")

    PICTURES.mkdir(exist_ok=True)
    run("-m", "capreview", "demo", "--dir", work, "--no-window")
    with RealWindow(environment, "lead", study) as lead:
        take("lead", 2)
        lead.press("ctrl+Next ctrl+Next")
        time.sleep(10)
        lead.click(600, 400)
        lead.click(900, 180)
        take("report", 3)
    with RealWindow(environment, "adjudicate", study, "--reviewer", "demo-lead"):
        take("adjudication")
    with RealWindow(environment, "view", study, "--at", 3):
        take("spot-check")
    with RealWindow(environment, "demo", "--dir", work) as desk:
        desk.press("e ctrl+a")
        desk.write(TRUE_OVERVIEW)
        desk.press("ctrl+3 Return Return e ctrl+a")
        desk.write(TRUE_OVERVIEW)
        desk.press("ctrl+1 Return Return Return Return Return e ctrl+a")
        desk.write("The camera pans right along a white fence to a house.")
        desk.press("ctrl+2")
        take("desk", 9)
        desk.press("ctrl+d")
        take("desk-light", 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, virtual_display() as variables:
        main(Path(folder), variables)
