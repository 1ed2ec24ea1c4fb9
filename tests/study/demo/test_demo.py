import os
import subprocess
import sys

from tests.commands import as_json, make_study, refused, run


def test_with_no_display_the_demo_prints_its_report_and_says_why_no_window_opened():
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "capreview", "demo", "--dir", "d"]
    if sys.platform != "linux":
        # Windows and macOS always have a display.
        command.append("--no-window")
    done = subprocess.run(command, env=bare, capture_output=True, encoding="utf-8", check=True)
    assert "Made up" in done.stdout and "demo-careful" in done.stdout
    assert sys.platform != "linux" or "there is no display" in done.stderr

    report, status = as_json("report", "d/demo.capreview"), as_json("status", "d/demo.capreview")
    careful, inventive = (
        report["models"][f"demo-{name}"]["correct"] for name in ("careful", "inventive")
    )
    assert careful["low"] > inventive["high"]
    assert report["totals"]["reviewed"] < status["captions"]
    assert run("demo", "--dir", "d", "--no-window").stdout == done.stdout


def test_the_demo_leaves_a_real_study_of_its_name_alone():
    make_study("demo.capreview")
    assert "study of your own" in refused("demo", "--dir", ".", "--no-window")
