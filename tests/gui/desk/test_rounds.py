"""Someone who reviews alone, a round at a time."""

import pytest

from capreview.study.study import Study
from tests.gui.driver import click, press, wait_for_work, words_on
from tests.study.contests import Contest


@pytest.fixture
def in_rounds(app):
    def opened(contest):
        with Study.open(contest.study) as study:
            study.review_in_rounds(True)
        app.review(contest.study, "r1")
        return app.window

    return opened


def test_the_desk_has_only_the_first_round_in_the_study_s_order(in_rounds):
    contest = Contest({"yak": 0.05, "zebra": 0.05}, 60)
    clips = [task.caption.clip for task in in_rounds(contest).session.work.tasks]
    assert clips == [clip for clip in contest.order()[:25] for _ in range(2)]


def test_enter_starts_the_next_round_and_the_desk_says_when_it_is_enough(app, in_rounds, qtbot):
    contest = Contest({"yak": 0, "zebra": 0}, 110, words=3)
    desk = in_rounds(contest)
    for size in (25, 25):
        press(desk, "Enter " * 2 * size)
        qtbot.waitUntil(lambda desk=desk: "The choice needs another" in words_on(desk))
        press(desk, "Enter")
        qtbot.waitUntil(lambda desk=desk: app.window is not desk)
        desk = app.window
    assert desk.session.work.progress == (100, 200)
    first = contest.order()[:99]
    contest.review("r2", lambda caption: caption.clip in first)
    desk.close()
    desk = in_rounds(contest)
    qtbot.waitUntil(lambda: "You have done enough" in words_on(desk))
    wait_for_work()
    assert "yak" not in words_on(desk) and "zebra" not in words_on(desk)
    assert contest.decision["decided"]
    click(desk, "See the result")
    qtbot.waitUntil(lambda: app.window is not desk)
    wait_for_work()
    assert app.window.side.buttons["Decide"].isChecked() and app.window.report.isVisible()


def test_next_tells_someone_who_works_alone_to_open_the_next_round(in_rounds):
    contest = Contest({"yak": 0, "zebra": 0}, 30, words=3)
    press(in_rounds(contest), "Enter Enter")
    assert contest.decision["next"]["command"].endswith("a.capreview --round")
