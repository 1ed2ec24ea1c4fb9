import re
from contextlib import ExitStack

import pytest

from capreview.review.editor_state import EditorState
from capreview.review.queue import ReviewQueue
from capreview.review.session import ReviewSession
from capreview.study.study import Study
from tests.commands import STREET, make_study


def sentences_of(text):
    return [found.span() for found in re.finditer(r"\S[^.]*\.?", text)]


@pytest.fixture
def open_study():
    """Opens a study, and closes it after the test."""
    with ExitStack() as stack:
        yield lambda path: stack.enter_context(Study.open(path))


@pytest.fixture
def session(open_study):
    """At the overview of the street's caption."""
    return ReviewSession(ReviewQueue(open_study(make_study(captions=[STREET])), "ana"))


@pytest.fixture
def editing(open_study):
    """Makes an `EditorState` at the first pass of a caption with these fields."""

    def made(**fields):
        study = make_study(captions=[{"clip": "street", "model": "zebra", **fields}])
        return EditorState(ReviewSession(ReviewQueue(open_study(study), "ana")), sentences_of)

    return made
