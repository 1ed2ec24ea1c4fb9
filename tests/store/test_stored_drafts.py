"""What a study stores of a draft stays readable, whatever the code calls its parts."""

import shutil
from pathlib import Path

import pytest

from capreview.core.model.attention import Attention
from capreview.core.model.caption import Pass, Window
from capreview.core.model.drafts.draft import draft_from
from capreview.core.model.review import Doubt, Outcome, RepairedWindow, Review
from capreview.core.model.tasks import tasks_for
from capreview.store.file import StudyFile
from capreview.store.own_work import OwnWork

FIXTURE = Path(__file__).parents[1] / "fixtures" / "v1-team" / "work.capreview"


@pytest.fixture
def file():
    with StudyFile.open(Path(shutil.copy(FIXTURE, "."))) as opened:
        yield opened


def test_an_older_draft_keeps_its_choices_when_it_is_stored_again(file):
    own, tasks = OwnWork(file, "r1"), tasks_for("r1", file.contents.captions.values())
    ((key, (draft, given)),) = own.drafts(tasks).items()
    own.keep(next(task for task in tasks if task.key == key), draft, given)
    again, _ = own.drafts(tasks)[key]
    assert [choice.modes for choice in again.pieces[0].choices] == [("wrong_detail",), ("timing",)]


def test_the_words_left_by_a_skip_have_the_digest_that_studies_have_stored(file):
    """With another digest, every skipped draft in an older study would be an unsaved edit."""
    repair = RepairedWindow((0,), "A blue bus.", modes=("wrong_detail",))
    review = Review(Outcome.REJECTED, (repair,), unsure=(Doubt("Blue?"),))
    draft = draft_from((Window(0, 0, "A red bus."),), Pass.OVERVIEW, review)
    task = tasks_for("new", file.contents.captions.values())[0]
    OwnWork(file, "new").keep(task, draft, Attention(0, ()), skipping=True)
    assert [*file.locals_under("baseline new\n").values()] == ["e8d61ae2dd17533db7939db3f172fe9f"]
