"""Work leaves a reviewer only when they are released."""

import pytest

from tests.commands import as_json, make_study, refused, run


def assign(study, reviewers, *options):
    return as_json("assign", study, "--reviewers", reviewers, "-o", "packs", *options)


def assigned(study):
    return {name: own["assigned"] for name, own in as_json("status", study)["reviewers"].items()}


@pytest.fixture
def study():
    study = make_study()
    assign(study, "r1,r2")
    return study


@pytest.mark.parametrize(("options", "given"), [([], 0), (["--overlap", 3], 3)])
def test_a_newcomer_takes_nobody_s_work(study, options, given):
    done = assign(study, "r3", *options)
    assert (done["released"], done["packs"][0]["captions"]) == ({}, given)
    assert (assigned(study)["r1"], assigned(study)["r2"]) == (3, 3)


def test_released_work_goes_to_the_newcomer(study):
    assert assign(study, "r3", "--release", "R2")["released"] == {"r2": 3}
    assert assigned(study) == {"r1": 3, "r2": 0, "r3": 3}


def test_several_can_be_released(study):
    assert assign(study, "r3,r4", "--release", "r1", "--release", "r2")["released"] == {
        "r1": 3,
        "r2": 3,
    }


def test_an_excluded_reviewer_s_share_is_still_made_up(study):
    run("amend", study, "--exclude", "r2")
    assert [pack["captions"] for pack in assign(study, "r1,r3")["packs"]] == [0, 3]


@pytest.mark.parametrize(("name", "cause"), [("r9", "no reviewer"), ("r1", "both")])
def test_releasing_a_stranger_or_someone_who_is_named_is_refused(study, name, cause):
    assert cause in refused("assign", study, "--reviewers", "r1", "--release", name, "-o", "packs")
