"""A lead's queue of disputes."""

import pytest

from capreview.core.errors import Refusal
from capreview.core.model.caption import Pass
from capreview.core.model.review import ACCEPTED
from capreview.review.adjudication import AdjudicationQueue
from capreview.review.queue import State
from tests.commands import STREET, YARD, add_reviews, fix, make_study, review

AGREED = [review(name, YARD, overview="accept") for name in ("ana", "ben")]
DISPUTED = [review("ana", overview="accept"), review("ben", overview=fix("A man lifts a jar."))]


def test_with_no_dispute_there_is_nothing_to_open(open_study):
    with pytest.raises(Refusal, match="no difference"):
        AdjudicationQueue(open_study(make_study(reviews=AGREED)), "lee")


def test_only_the_disputed_pass_is_listed_and_a_ruling_settles_it(open_study):
    path = make_study(reviews=AGREED + DISPUTED)
    queue = AdjudicationQueue(open_study(path), "lee")
    (task,) = queue.tasks
    assert (task.caption.overview, task.which) == (STREET["overview"], Pass.OVERVIEW)
    assert queue.progress == (0, 1)
    queue.save({task: ACCEPTED}, task)
    again = AdjudicationQueue(open_study(path), "lee")
    assert again.progress == (1, 1)
    assert sorted(each.reviewer for each in again.verdicts(again.tasks[0])) == ["ana", "ben"]


def test_a_review_that_arrives_while_the_lead_decides_reopens_the_dispute(open_study):
    path = make_study(reviews=DISPUTED)
    queue = AdjudicationQueue(open_study(path), "lee")
    add_reviews(path, review("cy", overview=fix("A man lifts a pot.")))
    queue.save({queue.tasks[0]: ACCEPTED}, queue.tasks[0])
    again = AdjudicationQueue(open_study(path), "lee")
    assert again.is_stale(again.tasks[0]) and again.state(again.tasks[0]) is State.TO_DO
