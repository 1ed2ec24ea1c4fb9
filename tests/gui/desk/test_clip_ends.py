"""The footage before the first window and after the last is a stop, like any gap."""

from tests.commands import add_reviews, exported, fix, make_study, review, run, windows
from tests.gui.driver import press, write

STUDY = "a.capreview"
MIDDLE = {"clip": "yard", "model": "zebra", "windows": windows((2.0, 4.0, "A gate opens."))}


def gaps_at(desk):
    return [(b.start, b.end) for b in desk.timeline.lanes[1].blocks if b.tone == "gap"]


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
    assert desk.session.finished and "or in part\n1" in desk.closing_page.tally.toPlainText()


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
