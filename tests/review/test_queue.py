"""A reviewer's tasks, and what the study keeps of their reviews and drafts."""

import pytest

from capreview.core.errors import Busy
from capreview.core.model.caption import Pass
from capreview.core.model.review import ACCEPTED, Outcome, Review
from capreview.review.queue import ReviewQueue, State, has_unsaved_edit
from tests.commands import STREET, STREET_TOO, make_study
from tests.processes import locked


def retyped(queue, task, text):
    draft = queue.draft(task)
    return draft.with_changed(draft.current.spliced((0, len(draft.current.text)), text))


def test_all_of_a_clip_s_overviews_come_before_any_of_its_windows(open_study):
    queue = ReviewQueue(open_study(make_study()), "ana")
    assert [(task.caption.clip, task.which.value) for task in queue.tasks] == [
        *[("street", "overview")] * 2,
        *[("street", "windows")] * 2,
        ("yard", "overview"),
        ("yard", "windows"),
    ]


def test_a_caption_is_done_only_when_both_of_its_passes_are(open_study):
    queue = ReviewQueue(open_study(make_study(captions=[STREET])), "ana")
    overview, windows = queue.tasks
    queue.save({overview: ACCEPTED}, windows)
    assert queue.progress == (0, 1)
    queue.save({windows: ACCEPTED}, windows)
    assert queue.progress == (1, 1)


def test_a_draft_is_on_disk_only_after_a_flush_and_only_for_its_reviewer(open_study):
    path = make_study(captions=[STREET])

    def first_text(reviewer):
        again = ReviewQueue(open_study(path), reviewer)
        return again.draft(again.tasks[0]).current.text

    queue = ReviewQueue(open_study(path), "ana")
    task = queue.tasks[0]
    queue.hold(task, retyped(queue, task, "A cat sleeps."))
    assert queue.unsaved_words() == [(task, "A cat sleeps.")]
    assert first_text("ana") == STREET["overview"]
    queue.flush(task)
    assert queue.unsaved_words() == []
    assert (first_text("Ana"), first_text("ben")) == ("A cat sleeps.", STREET["overview"])


def test_a_change_to_a_finished_pass_is_owed_until_it_is_saved(open_study):
    study = open_study(make_study(captions=[STREET]))
    queue = ReviewQueue(study, "ana")
    task = queue.tasks[0]
    queue.save({task: ACCEPTED}, task)
    queue.hold(task, queue.draft(task))
    assert not queue.is_owed(task)
    queue.hold(task, retyped(queue, task, "A cat sleeps."))
    queue.flush(task)
    assert queue.is_owed(task) and has_unsaved_edit(study, "ana")
    assert queue.state(task) is State.ACCEPTED


def test_words_typed_before_a_skip_are_there_on_coming_back(open_study):
    path = make_study(captions=[STREET])
    queue = ReviewQueue(open_study(path), "ana")
    task = queue.tasks[0]
    queue.hold(task, retyped(queue, task, "A cat sleeps."))
    queue.save({task: Review(Outcome.SKIPPED)}, task)
    again = ReviewQueue(open_study(path), "ana")
    assert again.state(again.tasks[0]) is State.SKIPPED
    assert again.draft(again.tasks[0]).current.text == "A cat sleeps."


def test_a_save_that_fails_changes_nothing_and_keeps_the_words(open_study):
    path = make_study(captions=[STREET])
    study = open_study(path)
    queue = ReviewQueue(study, "ana")
    task = queue.tasks[0]
    queue.hold(task, retyped(queue, task, "A cat sleeps."))
    with locked(path), study.file.without_waiting(), pytest.raises(Busy):
        queue.save({task: ACCEPTED}, task)
    assert queue.state(task) is State.TO_DO
    assert queue.unsaved_words() == [(task, "A cat sleeps.")]


def test_a_second_window_does_not_wipe_the_first_window_s_draft(open_study):
    path = make_study(captions=[STREET])
    first, second = (ReviewQueue(open_study(path), "ana") for _ in range(2))
    first.hold(first.tasks[0], retyped(first, first.tasks[0], "A cat sleeps."))
    first.flush(first.tasks[0])
    second.save({second.tasks[1]: ACCEPTED}, second.tasks[1])
    assert second.catch_up() and not second.catch_up()
    assert second.draft(second.tasks[0]).current.text == "A cat sleeps."


def test_an_identical_pass_by_another_model_is_asked_for_once(open_study):
    twin = {**STREET_TOO, "overview": STREET["overview"]}
    queue = ReviewQueue(open_study(make_study(captions=[STREET, twin])), "ana")
    states = [queue.state(task) for task in queue.tasks if task.which is Pass.OVERVIEW]
    assert sorted(states) == [State.CARRIED, State.TO_DO]
