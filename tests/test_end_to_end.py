"""The main job, in real windows, by key presses alone."""

import sqlite3
import sys
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from tests.commands import CAPTIONS, STREET, as_json, exported, make_study, read_lines, run
from tests.real_window import RealWindow, wait_for

# A script presses Enter faster than anyone reads.
UNHURRIED = (
    sys.executable,
    "-c",
    "from capreview import cli; from capreview.review import editor_state;"
    "editor_state.SECONDS_TO_READ = 0; cli.main()",
)


def stops_of(caption):
    """At most: the clip may have a gap at either end."""
    spans = caption["windows"]
    return 2 + len(spans) + sum(b["start"] - a["end"] > 1 for a, b in pairwise(spans))


@pytest.mark.parametrize("footage", ["made", "real"])
def test_two_reviewers_export_and_the_merge_holds_exactly_what_they_typed(
    footage, display, clips, request
):
    captions = CAPTIONS
    if footage == "real":
        shared = request.getfixturevalue("shared")
        captions, clips = read_lines(shared / "sample/captions.jsonl"), shared / "clips"
    first_clip = min(caption["clip"] for caption in captions)
    on_first_clip = [caption for caption in captions if caption["clip"] == first_clip]
    typed = {"r1": 'It rains; 2 "men" wait [outside].', "r2": "Nobody is there?"}
    for reviewer, text in typed.items():
        study = make_study(f"{reviewer}.capreview", captions, clips=clips)
        with RealWindow(
            display, "open", study, "--reviewer", reviewer, program=UNHURRIED
        ) as window:
            for _ in on_first_clip:
                window.press("e ctrl+a")
                window.write(text)
                window.press("Return 1 Return")
            window.press("e")
            window.write(f" Seen by {reviewer}.")
            window.press("ctrl+2 Return")
            window.press("Return " * (len(captions) + sum(map(stops_of, captions))) + "ctrl+e")
            window.quit()
        assert "Traceback" not in window.errors

    run("merge", "r1-r1.capbundle", "r2-r2.capbundle", "-o", "lead.capreview")
    status = as_json("status", "lead.capreview")
    assert [own["done"] for own in status["reviewers"].values()] == [len(captions)] * 2
    for reviewer, text in typed.items():
        rows = exported("lead.capreview", "repairs", "--reviewer", reviewer)
        overviews = [(row["after"], row["modes"]) for row in rows if row["pass"] == "overview"]
        assert overviews == [(text, ["unsupported"])] * len(on_first_clip)
        (added,) = [row for row in rows if row["pass"] == "windows"]
        assert (added["after"], added["modes"]) == (
            f"{added['before']} Seen by {reviewer}.",
            ["omission"],
        )


def test_after_a_kill_it_reopens_on_the_same_window_with_the_text_as_typed(display, clips):
    study = make_study(captions=[STREET], clips=clips)

    def drafted():
        with closing(sqlite3.connect(study)) as db:
            return db.execute("SELECT 1 FROM drafts WHERE content LIKE '%Half a wor\"%'").fetchall()

    with RealWindow(display, "open", study, "--reviewer", "r1", program=UNHURRIED) as window:
        window.press("Return Return e ctrl+a")
        window.write("Half a wor")
        wait_for(drafted)
    with RealWindow(display, "open", study, program=UNHURRIED) as window:
        window.press("e d Return 1 Return Return")
        window.quit()
    (row,) = exported(study, "repairs")
    assert (row["sources"], row["after"]) == ([1], "Half a word")
    assert not list(Path().glob("*-journal"))
