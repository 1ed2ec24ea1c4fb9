"""Going through passes: confirming, skipping, undoing and coming back."""

import pytest

from capreview.core.errors import BadValue
from capreview.core.model.caption import Pass
from capreview.core.model.drafts import fixing
from capreview.core.model.drafts.editing import SaveBlocker
from capreview.review.queue import ReviewQueue, State
from capreview.review.session import ReviewSession
from tests.commands import STREET, exported

MAN = (2, 5)


def states(session):
    return [session.work.state(task) for task in session.work.tasks]


def test_a_pass_is_saved_only_after_its_last_window(session):
    for _ in range(3):
        session.confirm()
    assert states(session) == [State.ACCEPTED, State.TO_DO] and not session.finished
    session.confirm()
    assert states(session) == [State.ACCEPTED] * 2 and session.finished


def test_a_fix_is_saved_only_once_it_has_a_mode(session):
    session.type(MAN, "woman")
    assert session.confirm() is SaveBlocker.MODE
    assert states(session)[0] is State.TO_DO
    session.edit(fixing.toggled(session.draft, "wrong_detail", (0,)))
    assert session.confirm() is None
    (row,) = exported(session.work.study.path, "repairs")
    assert (row["after"], row["modes"]) == ("A woman lifts a cup.", ["wrong_detail"])


def test_typing_is_undone_a_word_at_a_time(session):
    for place, letter in enumerate(" It rains", len(STREET["overview"])):
        session.type((place, place), letter)
    session.undo()
    assert session.draft.current.text == "A man lifts a cup. It"
    session.undo()
    assert session.draft.current.text == "A man lifts a cup."
    assert not session.undo()


def test_undo_takes_back_a_save_and_redo_makes_it_again(session):
    session.confirm()
    session.undo()
    assert session.task.which is Pass.OVERVIEW and states(session)[0] is State.TO_DO
    session.redo()
    assert session.task.which is Pass.WINDOWS and states(session)[0] is State.ACCEPTED


def test_a_skip_takes_the_caption_s_other_pass_with_it(session):
    session.skip()
    assert states(session) == [State.SKIPPED] * 2 and session.finished


def test_a_new_session_resumes_at_the_same_window_with_the_same_words(session, open_study):
    session.confirm()
    session.confirm()
    session.type((0, 2), "She")
    session.flush()
    again = ReviewSession(ReviewQueue(open_study(session.work.study.path), "ana"))
    assert again.draft.current.text == "She lifts a cup, then drinks."


def test_a_discarded_edit_can_be_brought_back(session):
    overview = session.task
    session.confirm()
    session.go(overview)
    with pytest.raises(BadValue, match="no unsaved edit"):
        session.discard_edit()
    session.type(MAN, "woman")
    session.discard_edit()
    assert not session.work.edits
    session.undo()
    assert session.on_an_edit and session.draft.current.text == "A woman lifts a cup."
