"""Take the manual's pictures from the demo, in a real window: `python -m docs.screenshots`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.real_window import RealWindow, virtual_display

PICTURES = Path(__file__).parent / "pictures"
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
        lead.press("ctrl+Next")
        take("report")
    with RealWindow(environment, "adjudicate", study, "--reviewer", "demo-lead"):
        take("adjudication")
    with RealWindow(environment, "view", study, "--at", 3) as view:
        time.sleep(7)
        view.press("Tab a")
        view.write("Check this against the last shot.")
        view.press("Return")
        take("spot-check", 3)
    with RealWindow(environment, "demo", "--dir", work) as desk:

        def keys(script: str) -> None:
            for key in script.split():
                time.sleep(0.4)
                desk.write(key[1:].replace("_", " ")) if key[0] == "=" else desk.press(key)

        keys("Return Tab Tab Tab BackSpace Tab BackSpace Return")
        keys("slash =purple Return =yellow ctrl+3 ctrl+slash =four Return =two ctrl+3")
        keys("ctrl+slash =green Return =orange ctrl+3 Escape Tab Tab")
        keys("ctrl+d")
        take("desk-light", 3)
        keys("ctrl+d")
        keys("Return Return Return Return")
        keys("slash =dog Return BackSpace " + "ctrl+BackSpace " * 5 + "ctrl+1 Return")
        keys("slash =farmer Return BackSpace ctrl+BackSpace ctrl+BackSpace ctrl+BackSpace")
        keys("ctrl+Delete ctrl+Delete ctrl+1 Return slash =four Return =two ctrl+3")
        keys("ctrl+slash =green Return =orange ctrl+3")
        take("desk", 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, virtual_display() as variables:
        main(Path(folder), variables)
