"""Telling prose from commands, with no window."""

import pytest

from capreview.review.stray_typing import KeyPress, KeysGoTo, StrayTyping

TEXT = "A man sits. A dog runs."


@pytest.fixture
def state(editing, monkeypatch):
    monkeypatch.setattr("capreview.review.stray_typing.SECONDS_BETWEEN_LETTERS", 600)
    monkeypatch.setattr("capreview.review.stray_typing.SECONDS_TO_STOP", 600)
    return editing(overview=TEXT)


def test_a_letter_that_is_no_command_takes_back_what_the_letters_before_it_did(state):
    restored = []
    stray = StrayTyping(state, restored.append)
    state.move_sentence(1)
    assert stray.prose_with(KeyPress("x", "cut_sentence"), KeysGoTo.TEXT) is None
    state.cut_sentence()
    assert stray.prose_with(KeyPress("y"), KeysGoTo.TEXT) == "xy"
    assert (state.draft.current.text, restored) == (TEXT, [(0, 11)])


def test_backspace_and_one_enter_belong_to_the_prose(state):
    stray, enter = StrayTyping(state, lambda _: None), KeyPress(action="confirm")
    keys = [KeyPress("y"), KeyPress("a"), KeyPress(is_backspace=True), enter, enter]
    assert [stray.prose_with(key, KeysGoTo.TEXT) for key in keys] == ["y", "ya", "y", "y", None]


@pytest.mark.parametrize(
    ("place", "prose"),
    [(KeysGoTo.TEXT, "w"), (KeysGoTo.ROLE_PAGE, None), (KeysGoTo.FIELD, None)],
)
def test_a_letter_withdraws_a_ruling_only_away_from_the_text(state, place, prose):
    stray = StrayTyping(state, lambda _: None)
    assert stray.prose_with(KeyPress("w", "withdraw_ruling"), place) == prose
