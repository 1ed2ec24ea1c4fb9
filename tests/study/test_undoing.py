"""What `undo` removes is kept, and merging it brings everything back."""

from pathlib import Path

import pytest

from capreview.study.study import Study
from tests.commands import (
    STREET,
    STREET_TOO,
    YARD,
    as_json,
    bundled,
    fix,
    make_study,
    refused,
    review,
    run,
    write_lines,
)
from tests.servers.mock import chat_server, says

KEPT = Path("a-undone.capbundle")


def state(study):
    with Study.open(Path(study)) as opened:
        return bundled(study, "state.capbundle").read_bytes(), opened.clip_paths()


def test_a_paid_run_comes_back_whole_with_its_replies_usage_failures_and_clips(clips):
    study = make_study(captions=[{**STREET, "clip": "lane"}])
    replies = iter(
        [says('{"overview": "A paid reply.", "windows": []}'), says(None, refusal="No.")]
    )
    with chat_server(lambda _: next(replies)) as (url, _):
        asking = ["--model", "ibis", "--server", f"{url}/v1", "--jobs", 1, "--max-frames", 2]
        run("caption", study, "--clips", clips, *asking)
    run("amend", study, "--rename-model", "ibis", "heron")
    status, before = as_json("status", study), state(study)
    assert (status["captions"], status["failures"]) == (2, 1)
    assert KEPT.name in run("undo", study).stdout
    assert as_json("status", study)["captions"] == 1
    assert as_json("merge", KEPT, "-o", study)["warnings"] == []
    assert state(study) == before


def test_each_undo_keeps_its_own_bundle_and_they_merge_in_any_order():
    study = make_study(captions=[YARD])
    make_study(captions=[STREET], reviews=[review("r1", overview=fix("A boy lifts a cup."))])
    before = state(study)
    run("undo", study)
    first = KEPT.read_bytes()
    assert "a-undone 2.capbundle" in run("undo", study).stdout and KEPT.read_bytes() == first
    for kept in (KEPT, "a-undone 2.capbundle"):
        run("merge", kept, "-o", study)
    assert state(study) == before


def test_nothing_is_removed_unless_it_could_be_kept(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    study = make_study()
    monkeypatch.setattr("capreview.store.bundle.writing.write_bundle", full)
    assert "No space" in refused("undo", study)
    assert as_json("status", study)["captions"] == 3 and not KEPT.exists()


def test_merging_the_study_s_folder_does_not_bring_back_what_was_undone():
    study = make_study(captions=[YARD])
    make_study(captions=[STREET])
    run("undo", study)
    assert KEPT.name in run("merge", ".", "-o", study).stderr
    assert as_json("status", study)["captions"] == 1


@pytest.mark.parametrize("imports", [[[STREET], [STREET_TOO]], [[STREET, STREET_TOO]]])
def test_a_refused_import_suggests_no_undo_that_would_take_another_model(imports):
    for captions in imports:
        study = make_study(captions=captions)
    said = refused("import", study, write_lines("new.jsonl", [{**STREET, "overview": "Other."}]))
    assert "capreview undo" not in said and "--withdraw-model zebra-model" in said
