"""Clips on which a model refused or returned nothing."""

import pytest

from tests.commands import (
    CAPTIONS,
    YARD,
    as_json,
    bundled,
    exported,
    make_study,
    refused,
    run,
    write_lines,
)

REFUSED = {"clip": "yard", "model": "quokka-model", "failed": "refused: safety filter"}


def failures(study):
    return [line for line in exported(study, "captions") if "failed" in line]


@pytest.fixture
def study():
    return make_study(captions=[*CAPTIONS, REFUSED])


def test_a_failure_is_exported_as_it_came_and_is_no_caption_to_review(study):
    assert failures(study) == [REFUSED]
    assert as_json("status", study)["captions"] == 3
    assert len(exported(study, "corrected")) == 3


def test_importing_a_failure_again_adds_nothing(study):
    said = run("import", study, write_lines("again.jsonl", [REFUSED])).stdout
    assert "0 failures recorded (1 already there)" in said


def test_a_later_caption_replaces_a_failure_until_its_import_is_taken_back(study):
    run("import", study, write_lines("retry.jsonl", [YARD | {"model": "quokka-model"}]))
    assert failures(study) == []
    run("undo", study)
    assert failures(study) == [REFUSED]


def test_a_failure_never_replaces_a_caption(study):
    late = write_lines("late.jsonl", [REFUSED | {"model": "zebra-model"}])
    assert "Left out 1 failure" in run("import", study, late).stderr
    assert failures(study) == [REFUSED]


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"failed": True}, "no reason given"),
        ({"failed": "timeout", "overview": None, "windows": []}, "timeout"),
        ({"failed": False, "overview": "A gate."}, None),
        ({"failed": "first try timed out", "overview": "A gate."}, None),
    ],
)
def test_a_record_is_a_failure_only_if_it_holds_no_caption(parts, reason):
    study = make_study(captions=[{"clip": "yard", "model": "m", **parts}])
    (line,) = exported(study, "captions")
    assert line.get("failed") == reason


def test_a_reason_that_is_not_text_is_refused_with_its_place():
    said = refused("import", "a.capreview", write_lines("x.jsonl", [REFUSED | {"failed": [500]}]))
    assert 'x.jsonl, line 1: "failed" is not a text' in said


def test_failures_follow_their_model_when_it_is_renamed_withdrawn_and_restored(study):
    run("amend", study, "--rename-model", "quokka-model", "q2")
    run("import", study, "captions.jsonl")
    assert failures(study) == [REFUSED | {"model": "q2"}]
    run("amend", study, "--withdraw-model", "q2")
    assert list(as_json("status", study)["models"]) == ["zebra-model"]
    run("amend", study, "--restore-model", "q2")
    assert failures(study) == [REFUSED | {"model": "q2"}]


def test_a_bundle_carries_the_failures_of_its_own_models(study):
    run("merge", bundled(study), "-o", "whole.capreview")
    assert failures("whole.capreview") == [REFUSED]
    run("merge", bundled(study, "z.capbundle", "--model", "zebra-model"), "-o", "z.capreview")
    assert failures("z.capreview") == []
