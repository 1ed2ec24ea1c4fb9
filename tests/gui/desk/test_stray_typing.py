"""Keys that were meant for the editor, pressed outside it."""

import pytest

from tests.commands import exported
from tests.gui.desk.test_mending import fixes
from tests.gui.driver import click_timeline, marked, press, write
from tests.gui.long_captions import SHELF

PROSE = [
    "Nothing moves.",
    "No one is here.",
    "Someone sits down.",
    "Several people leave.",
    "Men walk in.",
    "More cars pass.",
    "It is over.",
    "I see you.",
    "On the left, a door opens.",
    "Finally it stops.",
    "Four people walk.",
    "Xylophones ring.",
    "Under the bridge.",
    "The man is old.",
    "2 men leave.",
    "in or out",
    "red van",
    "under a tree",
    "empty street",
]


@pytest.fixture
def desk(open_desk):
    """At the first window, which has a fix, with the playhead inside it."""
    desk = open_desk(SHELF)
    press(desk, "Enter Tab Tab Backspace Esc")
    click_timeline(desk, None, 500)
    return desk


@pytest.mark.parametrize("selecting", ["Shift+Tab", ""])
def test_prose_changes_nothing(desk, selecting):
    for prose in PROSE:
        press(desk, f"Esc {selecting}")
        draft, shown = desk.session.draft, marked(desk.panel.editor)
        write(desk, prose)
        assert (desk.session.draft, marked(desk.panel.editor)) == (draft, shown), prose
        assert not desk.typing and prose in desk.footer.notice.text(), prose


def test_the_backspace_and_the_enter_that_go_with_it_cut_and_accept_nothing(desk):
    press(desk, "Shift+Tab")
    draft = desk.session.draft
    write(desk, "Teh")
    press(desk, "Backspace Backspace Enter")
    assert desk.session.draft == draft
    press(desk, "Enter")
    assert desk.panel.title.text() == "Window 2"


def test_single_keys_are_commands_again_after_a_pause(desk, monkeypatch):
    write(desk, "the")
    monkeypatch.setattr("capreview.review.stray_typing.SECONDS_TO_STOP", -1)
    press(desk, "O")
    assert desk.session.draft.current.end < 600


@pytest.mark.parametrize("words", ["a dog runs", "Nothing moves.", "other people come"])
def test_a_new_window_that_was_meant_takes_its_words(desk, words):
    press(desk, "Shift+N")
    write(desk, words)
    assert (desk.panel.title.text(), desk.panel.editor.text) == ("New window", words)


@pytest.mark.parametrize("keys", ["Del", "Shift+Backspace", "Del Del"])
def test_delete_cuts_the_selected_sentence_and_not_its_window(open_desk, keys):
    press(open_desk(SHELF), f"Enter Tab {keys} Enter Enter Enter")
    assert fixes() == [("A hand takes the jar.", "", "unsupported")]
    assert len(exported("a.capreview", "corrected")[0]["windows"]) == 3
