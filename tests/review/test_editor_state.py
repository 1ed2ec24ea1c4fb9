"""Sentences, modes, prompts and the commands on a draft, with no window."""

import pytest

from capreview.core.errors import BadValue
from capreview.core.model.drafts.editing import SaveBlocker
from capreview.review.commands import DraftCommands
from capreview.review.queue import State
from tests.commands import windows

TEXT = "A man sits. A dog runs. The man waves."
TWO = windows((0.0, 2.0, "A man sits. A dog runs."), (2.0, 4.0, "The man waves."))


def mode(state, identity):
    return next(each for each in state.session.work.settings.modes if each.id == identity)


def replace(state, old, new):
    start = state.draft.current.text.index(old)
    state.type((start, start + len(old)), new)


def fixes(state):
    return [(each.fix.before, each.fix.after, each.modes) for each in state.repair.fixes]


def test_the_selection_goes_on_into_the_next_window_and_stops_at_the_end(editing):
    state, seen = editing(windows=TWO), []
    for _ in range(4):
        state.move_sentence(1)
        seen.append(state.selected_words)
    assert seen == ["A man sits.", "A dog runs.", "The man waves.", "The man waves."]


def test_a_cut_takes_one_space_with_it_and_a_second_delete_spares_the_window(editing):
    state = editing(windows=TWO)
    commands = DraftCommands(state, str.upper)
    state.move_sentence(1)
    commands.delete()
    with pytest.raises(BadValue, match="NEXT_SENTENCE"):
        commands.delete()
    assert (state.draft.current.text, state.draft.current.deleted) == ("A dog runs.", False)


def test_a_window_is_split_at_the_selected_sentence(editing):
    state = editing(windows=TWO)
    state.select_sentence_at(15)
    DraftCommands(state, str.upper).split(500)
    assert [(stop.start, stop.end, stop.text) for stop in state.draft.stops[:2]] == [
        (0, 500, "A man sits."),
        (500, 2000, "A dog runs."),
    ]


def test_digits_give_a_mode_to_each_waiting_fix_in_turn(editing):
    state = editing(overview=TEXT)
    replace(state, "sits", "stands")
    replace(state, "waves", "nods")
    state.ask(state.session.confirm())
    assert state.asked is SaveBlocker.MODE
    state.toggle(mode(state, "wrong_detail"), typing=False)
    state.toggle(mode(state, "omission"), typing=False)
    assert fixes(state) == [("sits", "stands", ("wrong_detail",)), ("waves", "nods", ("omission",))]
    assert state.asked is None


def test_a_suggested_mode_is_taken_only_after_it_has_been_shown(editing):
    state = editing(overview=TEXT)
    state.type((len(TEXT), len(TEXT)), " It rains.")
    state.take_suggestions()
    assert state.repair.lacking == (0,)
    state.ask(state.session.confirm())
    state.take_suggestions()
    assert state.repair.modes_of(0) == ("omission",)


def test_a_replaced_word_can_be_changed_everywhere_in_one_step(editing):
    state = editing(overview=TEXT)
    replace(state, "man", "woman")
    state.change_all()
    assert state.draft.current.text == "A woman sits. A dog runs. The woman waves."
    state.session.undo()
    assert state.draft.current.text == "A woman sits. A dog runs. The man waves."


def test_tab_in_a_search_goes_round_the_places(editing):
    state = editing(overview=TEXT)
    commands, prompts = DraftCommands(state, str.upper), state.prompts
    assert not commands.tab_in_question(1)
    prompts.begin_find()
    prompts.find("MAN", start=10)
    assert [hit.span for hit in prompts.hits] == [(28, 31), (2, 5)]
    assert commands.tab_in_question(1) and prompts.hits[0].span == (2, 5)


def test_a_doubt_keeps_its_note_until_the_reviewer_is_sure(editing):
    state = editing(overview=TEXT)
    prompts = state.prompts
    prompts.begin_unsure("A dog runs.", 1500)
    prompts.type_note("Or a fox?")
    state.leave()
    assert prompts.kind is None
    assert prompts.begin_unsure("A dog runs.", 2000) == "Or a fox?"
    assert [(doubt.about, doubt.at) for doubt in state.draft.unsure] == [("A dog runs.", 1500)]
    prompts.be_sure("A dog runs.")
    assert state.draft.unsure == ()


def test_skipping_a_window_after_a_repair_keeps_the_repair(editing):
    state = editing(windows=TWO)
    session = state.session
    replace(state, "dog", "fox")
    state.toggle(mode(state, "wrong_detail"), typing=True)
    session.confirm()
    state.prompts.begin_skip()
    assert state.prompts.skips_one
    state.prompts.skip()
    assert session.work.state(session.task) is State.REPAIRED
    assert [doubt.skipped for doubt in session.work.saved(session.task).unsure] == [(1,)]
