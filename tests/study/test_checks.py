"""Hidden checks, and the hours that a round would take."""

import json
import shutil
from pathlib import Path

import pytest

from tests.bundles import members
from tests.commands import (
    STREET,
    YARD,
    add_reviews,
    as_json,
    bundled,
    fix,
    make_study,
    refused,
    review,
    run,
)
from tests.study.teams import Team, stamp

ANSWERED = range(16)


@pytest.fixture
def team():
    """The lead has answered both captions of eight clips, and found an error in the first."""
    return Team(clips=14, models=2).review("lead", lambda n: n % 2 == 0, ANSWERED)


def assign(study, *more, team="r1,r2", folder="packs"):
    return as_json("assign", study, "--reviewers", team, "--overlap", 1, "-o", folder, *more)


def lines_in(pack, name):
    return [json.loads(line) for line in members(pack)[name].splitlines()]


def numbers_in(team, pack):
    held = {line["id"] for line in lines_in(pack, "captions.jsonl")}
    return [number for number, caption in enumerate(team.captions) if caption.id in held]


def test_a_pack_holds_no_answer_and_nothing_that_marks_a_check(team):
    done = assign(team.study, "--checks", 4, "--by", "lead")
    assert [(p["captions"], p["checks"]) for p in done["packs"]] == [(10, 4), (10, 4)]
    pack = Path("packs/r1.capbundle")
    assert sum(number in ANSWERED for number in numbers_in(team, pack)) == 4
    assert not any(word in raw for raw in members(pack).values() for word in (b"Not ", b'"lead"'))
    revisions = lines_in(pack, "revisions.jsonl")
    assert {line["kind"] for line in revisions} == {"assignment", "reviewer"}
    given = [line for line in revisions if line["kind"] == "assignment"]
    assert len({json.dumps([g["content"], g["parents"], g["notes"]]) for g in given}) == 1
    assert [g["key"] for g in given] == sorted(g["key"] for g in given)
    own = bundled(team.study, "r1s.capbundle", "--reviewer", "r1")
    assert not {"check", "review"} & {line["kind"] for line in lines_in(own, "revisions.jsonl")}


def test_checks_are_scored_and_move_no_figure_of_the_report(team):
    Path("plain").mkdir()
    shutil.copy(team.study, "plain/a.capreview")
    assign(team.study, "--checks", 14, "--by", "lead")
    assign("plain/a.capreview", folder="plain")
    for study, folder in ((team.study, "packs"), ("plain/a.capreview", "plain")):
        for name, rejects in (("r1", stamp), ("r2", lambda n: n % 2 == 0 or n == 3)):
            own = numbers_in(team, f"{folder}/{name}.capbundle")
            team.review(name, rejects, own, study=study)
    status = as_json("status", team.study)
    caught = {name: own["checks_caught"] for name, own in status["reviewers"].items()}
    assert [(caught[n]["k"], caught[n]["n"]) for n in ("r1", "r2")] == [(0, 7), (7, 7)]
    assert "0 of 7 (0%)" in run("status", team.study).stdout
    (entry,) = status["attention"]
    assert entry["reviewer"] == "r1" and "caught 0 of the 7 errors" in entry["text"]
    assert status["reviewers"]["r1"]["set_aside"]
    for study in (team.study, "plain/a.capreview"):
        run("amend", study, "--include", "r1")
    checked, plain = (as_json("report", study) for study in (team.study, "plain/a.capreview"))
    for report in (checked, plain):
        del report["recommendation"]["next"]["command"]  # It has the path of the study.
    assert {key for key in plain if checked[key] != plain[key]} <= {"stamp"}
    assert status["disputes"] == 0


def test_a_check_is_caught_only_where_the_lead_s_error_is():
    before = "A man lifts a cup. It rains hard on the street. A dog runs past."
    answer = fix("A woman lifts a cup. It rains hard on the street. A cat runs past.")
    caption = STREET | {"overview": before}
    lead = review("lead", overview=answer, windows=[{"sources": [1], **fix("He drops it.")}])
    study = make_study(captions=[caption, YARD], reviews=[lead])
    assign(study, "--checks", 1, "--by", "lead", team="r1")
    given = fix("A girl lifts a cup. It snows hard on the street. A dog runs past.")
    add_reviews(study, review("r1", overview=given, windows=[{"sources": [0], **fix("He hops.")}]))
    caught = as_json("status", study)["reviewers"]["r1"]["checks_caught"]
    assert (caught["k"], caught["n"]) == (1, 3)


def test_the_answer_leaves_neither_as_practice_nor_as_a_ruling(team):
    terms = ["--reviewers", "r1,r2", "--overlap", 2, "-o", "packs"]
    run("assign", team.study, *terms, "--checks", 16, "--by", "lead")
    for name in ("r1", "r2"):
        team.review(name, stamp)
        run("amend", team.study, "--include", name)
    assert "hidden check" in refused(
        "practice", team.study, "--by", "lead", "--add", "c000", "model-0"
    )
    disputes = as_json("adjudicate", team.study, "--list")
    assert len(disputes) == 8, "one of the two is each caption's own second reviewer"
    run("adjudicate", team.study, "--reviewer", "lead", "--take", disputes[0]["dispute"], "lead")
    assert not any(p["path"] for p in as_json("assign", team.study, *terms, "--resend")["packs"])


def test_a_practice_answer_that_was_cleared_is_not_in_the_pack_that_checks_it(team):
    run("practice", team.study, "--by", "lead", "--add", "c000", "model-0")
    run("practice", team.study, "--clear")
    assign(team.study, "--checks", 16, "--by", "lead")
    pack = Path("packs/r1.capbundle")
    assert 0 in numbers_in(team, pack)
    assert b"Not " not in members(pack)["revisions.jsonl"]


def test_a_check_and_a_practice_caption_are_never_identical():
    team = Team(clips=4, models=2, text="A man lifts a cup.").review("lead", bool, range(2, 6))
    run("practice", team.study, "--by", "lead", "--add", "c001", "model-0")
    assign(team.study, "--checks", 4, "--by", "lead", team="r1")
    held = numbers_in(team, Path("packs/r1.capbundle"))
    assert 3 not in held and {4, 5} & set(held)
    for model in ("model-0", "model-1"):
        said = refused("practice", team.study, "--by", "lead", "--add", "c002", model)
        assert "hidden check" in said


def test_later_rounds_resend_checks_and_count_them_only_when_needed(team):
    first = assign(team.study, "--checks", 16, "--by", "lead")["packs"]
    assert [p["path"] for p in assign(team.study, "--checks", 2, "--by", "lead")["packs"]] == [
        None
    ] * 2
    again = assign(team.study, "--resend")["packs"]
    assert [p["captions"] for p in again] == [p["captions"] for p in first] == [22, 22]
    for name in ("r1", "r2"):
        team.review(name, on=numbers_in(team, f"packs/{name}.capbundle"))
    assert as_json("status", team.study)["models"]["model-0"]["doubled"] == 0
    more = as_json("assign", team.study, "--reviewers", "r1,r2", "--overlap", 2, "-o", "packs")
    assert [p["captions"] for p in more["packs"]] == [6, 6]
    assert as_json("status", team.study)["models"]["model-0"]["doubled"] == 8


def test_checks_that_are_too_few_or_would_stand_out_are_warned_of():
    team = Team(clips=6, models=3).review("lead", on=[0]).review("idle", stamp, on=[1])
    terms = ["--reviewers", "r1", "-o", "packs", "--checks", 2]
    assert "nothing to catch" in refused("assign", team.study, *terms, "--by", "idle")
    team.review("idle", on=[2])
    warnings = " ".join(as_json("assign", team.study, *terms, "--by", "lead")["warnings"])
    assert "r1 gets 1" in warnings and "stand out" in warnings


def test_a_dry_run_gives_each_reviewer_s_hours_and_writes_nothing():
    team = Team(30).review("r1", on=range(10), seconds=36).review("r2", on=range(10), seconds=108)
    before = team.study.read_bytes()
    terms = ["assign", team.study, "--reviewers", "r1,r2,r3", "--overlap", 3]
    foreseen = as_json(*terms, "--dry-run")["packs"]
    assert [(p["captions"], p["hours"]) for p in foreseen] == [(20, 0.2), (20, 0.6), (30, 0.6)]
    assert team.study.read_bytes() == before
    assert [p | {"path": None} for p in as_json(*terms, "-o", "packs")["packs"]] == foreseen
