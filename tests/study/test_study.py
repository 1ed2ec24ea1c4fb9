"""`Study` always gives the file as it is now."""

from dataclasses import replace

import pytest

from capreview.study.study import Study
from capreview.study.team.amending import Amendment
from tests.commands import STREET, YARD, make_study


def test_it_sees_its_own_writes_and_other_programs():
    with Study.open(make_study(captions=[STREET])) as study:
        assert [caption.clip for caption in study.captions.all()] == ["street"]
        make_study(captions=[YARD])
        assert [caption.clip for caption in study.captions.all()] == ["street", "yard"]
        study.team.amend(Amendment.RENAME_MODEL, "zebra-model", "ox")
        assert list(study.status.progress().models) == ["ox"]


def test_it_forgets_what_it_read_in_a_change_that_failed():
    with Study.open(make_study()) as study:
        with pytest.raises(ZeroDivisionError), study.as_one_change():
            study.team.configure(replace(study.settings, guidelines="Count the cups."))
            assert study.settings.guidelines == "Count the cups."
            raise ZeroDivisionError
        assert study.settings.guidelines == ""
