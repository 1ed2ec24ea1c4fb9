"""What the reviewer's build does about the parts that it lacks. The real one has a smoke test."""

import sys

import pytest

from capreview.core.disk.builds import LEFT_OUT
from tests.commands import STREET, as_json, make_study, refused, run
from tests.gui.driver import press, words_on


def become_it(patch):
    patch.setattr(sys, "frozen", True, raising=False)
    for name in LEFT_OUT:
        patch.setitem(sys.modules, name, None)


def test_a_lead_s_command_says_where_it_is(monkeypatch):
    study = make_study()
    become_it(monkeypatch)
    assert "`capreview report` is in the full build" in refused("report", study)
    listed = run("--help").stdout
    assert "relink" in listed and "adjudicate" not in listed


def test_the_start_page_asks_for_a_pack(app, monkeypatch):
    become_it(monkeypatch)
    app.home()
    assert "Drop a new pack here" in words_on(app.window)
    press(app.window, "Ctrl+N")
    assert "Making a study is in the full build" in words_on(app.window)


def test_a_pass_saved_there_is_not_counted_as_helped_by_the_camera_lane(app, clips, settle):
    run("settings", study := make_study(captions=[STREET], clips=clips), "--camera-lane")
    with pytest.MonkeyPatch.context() as patch:
        become_it(patch)
        app.review(study, "r1")
        settle(desk := app.window)
        press(desk, "Enter")
        assert [lane.title for lane in desk.timeline.lanes] == ["Model", "Yours"]
        press(desk, " ".join(["Enter"] * len(desk.session.draft.stops)))
    report = as_json("report", "a.capreview")
    assert report["totals"]["reviewed"] == 1
    assert report["caveats"]["passes_with_camera_lane"] == 0
