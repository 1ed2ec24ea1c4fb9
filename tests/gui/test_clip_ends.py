"""The footage before the first window and after the last is a stop, like any gap."""

import pytest

from capreview.core.model.caption import Pass, Window
from capreview.core.model.drafts.draft import draft_from
from tests.commands import add_reviews, exported, fix, make_study, review, run, windows
from tests.gui.driver import press, write

STUDY = "a.capreview"
MIDDLE = {"clip": "yard", "model": "zebra", "windows": windows((2.0, 4.0, "A gate opens."))}


def gaps_at(desk):
    return [(b.start, b.end) for b in desk.timeline.lanes[1].blocks if b.tone == "gap"]


@pytest.mark.parametrize(
    ("spans", "length", "gaps"),
    [
        ([(1000, 5000)], 6000, []),
        ([(1001, 4999)], 6000, [(0, 1001), (4999, 6000)]),
        ([(2000, 3000)], None, [(0, 2000)]),
        ([(2000, 3000)], 0, []),
        ([(0, 5500), (1000, 2000)], 6000, []),
        ([(0, 9000)], 6000, []),
        ([(0, 2000), (8000, 9000)], 6000, [(2000, 6000)]),
        ([(-5000, -3000), (0, 6000)], 6000, []),
        ([(0, 2000), (5000, 3000)], 6000, [(2000, 6000)]),
    ],
)
def test_a_stop_is_over_a_second_of_footage_that_no_window_covers(spans, length, gaps):
    originals = tuple(Window(start, end, "Text.") for start, end in spans)
    draft = draft_from(originals, Pass.WINDOWS, None, length)
    assert [(stop.start, stop.end) for stop in draft.stops if stop.is_gap] == gaps


def test_an_overview_has_no_gap():
    assert len(draft_from((Window(0, 0, "Text."),), Pass.OVERVIEW, None, 6000).stops) == 1


def test_what_is_added_at_either_end_is_an_omission(open_desk):
    desk = open_desk(MIDDLE)
    assert gaps_at(desk) == [(0, 2000), (4000, 6000)]
    for span, text, onward in (((0, 2000), "Dawn.", "Enter"), ((4000, 6000), "Dusk.", "")):
        assert desk.player.span == span
        press(desk, "E")
        write(desk, text)
        press(desk, f"Enter Enter {onward}")
    rows = exported(STUDY, "repairs")
    assert [(row["after"], row["modes"]) for row in rows] == [
        ("Dawn.", ["omission"]),
        ("Dusk.", ["omission"]),
    ]
    press(desk, "PgUp")
    assert gaps_at(desk) == [] and desk.panel.editor.text == "Dawn."


def test_passing_both_ends_accepts_the_pass(open_desk):
    desk = open_desk(MIDDLE)
    press(desk, "Enter Enter")
    assert not desk.session.finished
    press(desk, "Enter")
    assert [row["windows"] for row in exported(STUDY, "reviews")] == ["accept"]


def test_a_skip_at_the_first_stop_skips_the_pass(open_desk):
    desk = open_desk(MIDDLE)
    press(desk, "Shift+F Enter")
    assert desk.session.finished and "skipped 1" in desk.closing_page.summary.text()


def test_a_draft_gains_the_last_stop_once_the_clip_is_linked(open_desk, clips):
    desk = open_desk(MIDDLE, folder=None)
    assert gaps_at(desk) == [(0, 2000)]
    press(desk, "Enter E")
    write(desk, " Slowly.")
    desk.close()
    run("relink", STUDY, clips)
    desk = open_desk(MIDDLE)
    assert gaps_at(desk) == [(0, 2000), (4000, 6000)] and "Slowly" in desk.panel.editor.text


def test_adjudication_opens_at_the_window_that_was_added(app, clips):
    study = make_study(captions=[MIDDLE], clips=clips)
    added = {"sources": [], "start": 4, "end": 6, **fix("Dusk.", "omission")}
    add_reviews(
        study, review("r1", MIDDLE, windows="accept"), review("r2", MIDDLE, windows=[added])
    )
    app.adjudicate(study, "lead")
    assert app.window.player.span == (4000, 6000)
    press(app.window, "2")
    assert app.window.player.span == (4000, 6000) and gaps_at(app.window) == [(0, 2000)]
