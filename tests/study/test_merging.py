import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from capreview.core.model.identity import canonical, digest
from tests.bundles import records, rewritten
from tests.clips import make_clip
from tests.commands import (
    STREET,
    YARD,
    add_reviews,
    as_json,
    bundled,
    exported,
    fix,
    make_study,
    refused,
    review,
    run,
)

WRONG = fix("A woman lifts a cup.")


@pytest.fixture
def bundle():
    study = make_study("r1.capreview", reviews=[review("r1", overview=WRONG)])
    return bundled(study, "r1.capbundle")


def attention(*inputs):
    found = as_json("merge", *inputs, "-o", "lead.capreview")["attention"]
    return {each["kind"]: each["text"] for each in found}


def test_it_says_what_each_input_added_and_what_was_already_there(bundle):
    make_study("lead.capreview", [STREET])
    assert run("merge", bundle, bundle, "-o", "lead.capreview").stdout.splitlines()[:2] == [
        "r1.capbundle: 2 new captions (1 already there) and new reviews of 1 caption.",
        "r1.capbundle: no new captions or reviews.",
    ]


def test_a_dry_run_says_the_same_and_writes_nothing(bundle):
    lead = make_study("lead.capreview")
    before = lead.read_bytes()
    rehearsed = as_json("merge", bundle, "-o", lead, "--dry-run")
    assert lead.read_bytes() == before
    assert rehearsed["inputs"] == as_json("merge", bundle, "-o", lead)["inputs"]
    run("merge", bundle, "-o", "new.capreview", "--dry-run")
    assert not Path("new.capreview").exists()


def swap(old, new):
    def change(files, manifest):
        files["revisions.jsonl"] = files["revisions.jsonl"].replace(old, new)

    return change


@pytest.mark.parametrize(
    ("change", "vouch", "cause"),
    [
        (swap(b"woman", b"human"), False, "altered"),
        (swap(b"woman", b"human"), True, "altered"),
        (swap(b"woman", b"tall woman"), False, "not the size"),
        (lambda f, manifest: manifest.update(version=2), False, "newer capreview"),
        (lambda files, m: files.update({"../x": b""}), False, "outside its folder"),
        (lambda files, m: files.update({"captions.jsonl": b""}), True, "caption that it lacks"),
        (lambda f, manifest: manifest["counts"].update(revisions=9), False, "manifest counts"),
    ],
)
def test_a_spoilt_bundle_is_refused_by_name_and_nothing_is_merged(bundle, change, vouch, cause):
    good = bundled(make_study("r2.capreview", [{**YARD, "clip": "lane"}]))
    lead = make_study("lead.capreview", [YARD])
    before = lead.read_bytes()
    message = refused("merge", good, rewritten(bundle, change, vouch), "-o", lead)
    assert message.startswith("changed.capbundle") and cause in message
    assert lead.read_bytes() == before


def test_a_bundle_cut_off_anywhere_is_refused(bundle):
    whole = bundle.read_bytes()
    for size in range(0, len(whole) - 1, 97):
        Path("cut.capbundle").write_bytes(whole[:size])
        assert refused("merge", "cut.capbundle", "-o", "new.capreview").startswith("cut.capbundle")
    assert not Path("new.capreview").exists()


def test_a_merge_that_is_killed_leaves_the_study_as_it_was(bundle):
    lead = make_study("lead.capreview", [YARD])
    before = as_json("status", lead)
    dying = (
        "import os, sys; from capreview.cli import main\n"
        "from capreview.study.status import attention\n"
        "def die(file):\n"
        "    file.run('PRAGMA cache_size = 1')\n"
        "    file.run('CREATE TABLE spilt AS SELECT randomblob(999999)')\n"
        "    os._exit(9)\n"
        "attention.needing_attention = die; main()"
    )
    for target in (lead, "new.capreview"):
        assert subprocess.call([sys.executable, "-c", dying, "merge", bundle, "-o", target]) == 9
    assert as_json("status", lead) == before and not Path("new.capreview").exists()


def test_figures_are_computed_again_and_never_trusted():
    study = make_study(reviews=[review("r1", overview=WRONG)])
    with closing(sqlite3.connect(study)) as db, db:
        db.execute("UPDATE repairs SET retention = 0.1, severity = 'critical'")
    run("merge", study, "-o", "lead.capreview")
    assert [r["retention"] for r in exported("lead.capreview", "repairs")] == [0.8]


def test_a_kind_that_this_version_does_not_know_is_carried_along(bundle):
    parts = ["mood", ["street"], [], {"value": "sunny"}]
    record = dict(zip(("kind", "key", "parents", "content"), parts, strict=True))
    record |= {"id": digest(canonical(parts)), "notes": []}

    def add(files, manifest):
        files["revisions.jsonl"] += json.dumps(record).encode() + b"\n"

    run("merge", rewritten(bundle, add, vouch=True), "-o", "lead.capreview")
    assert record in records(bundled("lead.capreview"))


def test_two_captions_under_one_clip_and_model_refuse_the_merge_with_the_way_out(bundle):
    lead = make_study("lead.capreview", [{**STREET, "overview": "Something else."}])
    assert "--rename-model" in refused("merge", bundle, "-o", lead, "--combine")
    run("amend", lead, "--rename-model", "zebra-model", "zebra-old")
    run("merge", bundle, "-o", lead, "--combine")
    assert len(as_json("status", lead)["models"]) == 3


def test_a_fork_and_one_name_on_two_installations_need_attention(bundle, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(Path("elsewhere").absolute()))
    other = make_study("other.capreview", reviews=[review("R1", overview="accept")])
    found = attention(bundle, other)
    assert found.keys() == {"fork", "installations"} and '"street"' in found["fork"]
    add_reviews("lead.capreview", review("r1", overview=fix("A boy lifts a cup.")))
    assert "fork" not in attention(bundle)


def test_a_review_of_another_cut_and_a_skip_need_attention(clips):
    make_clip(Path("recut/street.mp4"), frames=30)
    reviews = [
        review("r1", overview="accept"),
        review("r1", YARD, skipped={"overview": "No light"}),
    ]
    theirs = make_study("r1.capreview", reviews=reviews, clips="recut")
    make_study("lead.capreview", clips=clips)
    found = attention(bundled(theirs))
    assert found["cut"] == 'r1 reviewed 1 caption on a different cut of the clip "street".'
    assert found["skip"] == 'r1 skipped "yard" by "zebra-model": "No light"'


def test_an_archive_restores_the_whole_study_with_its_clips(clips):
    shutil.copytree(clips, "footage")
    study = make_study(reviews=[review("r1", overview=WRONG)], clips="footage")
    run("settings", study, "--critical", "0.82")
    archive = bundled(study, "all.capbundle", "--format", "archive")
    shutil.rmtree("footage")
    run("merge", archive, "-o", "far/b.capreview")
    assert Path("far/b-clips/yard.mp4").read_bytes() == (clips / "more/yard.mp4").read_bytes()
    assert bundled("far/b.capreview", "b.capbundle", "--format", "archive").read_bytes() == (
        archive.read_bytes()
    )
    assert exported("far/b.capreview", "repairs")[0]["severity"] == "critical"


def test_an_altered_clip_is_refused_and_leaves_no_file(clips):
    archive = bundled(make_study(clips=clips), "all.capbundle", "--format", "archive")

    def spoil(files, manifest):
        files["clips/00002.mp4"] = files["clips/00002.mp4"][::-1]

    assert "altered" in refused("merge", rewritten(archive, spoil), "-o", "b.capreview")
    assert not list(Path().glob("b*"))


def test_the_replicas_five_review_files_merge_to_its_totals(shared):
    replica = shared / "replica"
    for reviews in replica.glob("reviews-*.jsonl"):
        study = f"{reviews.stem}.capreview"
        run("import", study, replica / "captions.jsonl", "--reviews", reviews)
        bundled(study, f"returned/{reviews.stem}.capbundle")
    assert attention("returned") == {}
    expected = json.loads((replica / "expected.json").read_text())["totals"]
    assert expected.items() <= as_json("report", "lead.capreview")["totals"].items()
