"""The whole job, done with a copy of capreview that is not this checkout."""

import json
import subprocess
from pathlib import Path

from tests.commands import read_lines
from tests.real_window import RealWindow, wait_for

TYPED = "Typed in a real window, 2 times."


class Copy:
    def __init__(self, environment, program, app=None):
        self.environment, self.program, self.app = environment, program, app

    def __call__(self, *arguments):
        command = list(map(str, [*self.program, *arguments]))
        done = subprocess.run(command, env=self.environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))


def main_job(capreview, reviewer=None):
    """`reviewer` is the copy that opens the pack. With no `app`, that step is left out."""
    capreview("demo", "--dir", "demo", "--no-window")
    capreview("export", "demo/demo.capreview", "--format", "captions", "-o", "captions.jsonl")
    (clips,) = {path.parent for path in Path("demo").rglob("*.mp4")}
    capreview("import", "study.capreview", "captions.jsonl", "--clips", clips)
    capreview("assign", "study.capreview", "--reviewers", "r1,r2", "-o", "packs")
    if capreview.app:
        review_a_pack(capreview, reviewer or capreview)
    capreview("export", "demo/demo.capreview", "-o", "demo.capbundle")
    capreview("merge", "demo.capbundle", "-o", "study.capreview")
    capreview("report", "study.capreview", "-o", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "Findings" in page and "<svg" in page and "data:image/jpeg" in page
    assert len(capreview.json("report", "study.capreview")["models"]) == 3
    return clips


def review_a_pack(capreview, reviewer):
    with RealWindow(reviewer.environment, "packs/r1.capbundle", program=reviewer.app) as window:
        wait_for(lambda: "r1" in window.title())
        window.press("e ctrl+a")
        window.write(TYPED)
        window.press("Return 1 Return ctrl+e")
        window.quit()
    assert "unexpected" not in window.errors
    capreview("merge", "packs/r1-reviews.capbundle", "-o", "study.capreview")
    capreview("export", "study.capreview", "--format", "repairs", "-o", "repairs.jsonl")
    assert [row["after"] for row in read_lines("repairs.jsonl")] == [TYPED]
