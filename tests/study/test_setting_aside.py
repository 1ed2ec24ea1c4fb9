"""Careless reviewers do not count until the lead includes them."""

import json
from pathlib import Path

import pytest

from capreview.review.queue import ReviewQueue, State
from capreview.study.study import Study
from tests.bundles import members
from tests.commands import (
    STREET,
    add_reviews,
    as_json,
    bundled,
    fix,
    read_lines,
    refused,
    review,
    run,
    write_lines,
)
from tests.study.teams import Team, sound, stamp


def set_aside(study):
    return [n for n, own in as_json("status", study)["reviewers"].items() if own["set_aside"]]


def reviewed(study):
    return as_json("status", study)["models"]["model-0"]["reviewed"]


def numbers_in(team, pack):
    held = {json.loads(line)["id"] for line in members(Path(pack))["captions.jsonl"].splitlines()}
    return [number for number, caption in enumerate(team.captions) if caption.id in held]


def dealt(team, **habits):
    """Each reviews their own share of what is not yet handed out."""
    run("assign", team.study, "--reviewers", ",".join(habits), "--overlap", 1, "-o", "packs")
    for name, rejects in habits.items():
        team.review(name, rejects, numbers_in(team, f"packs/{name}.capbundle"))
    return team


@pytest.fixture
def team():
    """Rubin accepts all 60 captions. Ana finds 14 errors in the first 40."""
    return Team(60).review("Rubin", stamp).review("Ana", on=range(40))


def test_one_who_accepts_everything_is_in_neither_the_report_nor_the_training_data(team):
    status = as_json("status", team.study)
    assert set_aside(team.study) == ["Rubin"] and not status["reviewers"]["Rubin"]["excluded"]
    assert (reviewed(team.study), status["disputes"]) == (40, 0)
    shown = " ".join(run("status", team.study).stdout.split())
    assert "14 of 40 shared captions" in shown and "--include Rubin" in shown

    report = as_json("report", team.study)
    assert any("Rubin is set aside" in note for note in report["notes"])
    assert "next to nothing" in refused("report", team.study, "--reviewer", "rubin")
    run("report", team.study, "-o", "report.html")
    saved = Path("report.html").read_text(encoding="utf-8")
    assert "Reviewer 2 is set aside" in saved and "Rubin" not in saved

    told = run("export", team.study, "--format", "examples", "-o", "examples.jsonl").stdout
    assert len(read_lines("examples.jsonl")) == 40 and "Rubin, set aside" in told

    run("amend", team.study, "--exclude", "Rubin")
    excluded = as_json("report", team.study)
    assert {key for key in report if report[key] != excluded[key]} == {"stamp", "notes"}


def test_the_data_card_says_who_is_set_aside_without_their_name(team, clips):
    run("import", team.study, write_lines("street.jsonl", [STREET]), "--clips", clips)
    add_reviews(team.study, review("Ana", overview=fix("A door opens.")))
    told = run("export", team.study, "--format", "pairs", "--for", "trl", "-o", "out").stdout
    card = Path("out/README.md").read_text(encoding="utf-8")
    assert "Rubin, set aside" in told
    assert "`Reviewer 2` is set aside" in card and "Rubin" not in card


def test_an_inclusion_lasts_through_more_work_a_bundle_and_another_spelling(team):
    run("amend", team.study, "--include", "Rubin")
    team.review("Ana", on=range(40, 50))
    run("amend", team.study, "--alias", "Rubin", "R. Ubin")
    run("merge", bundled(team.study), "-o", "b.capreview")
    status = as_json("status", "b.capreview")
    assert (set_aside("b.capreview"), reviewed("b.capreview"), status["disputes"]) == ([], 60, 17)
    (entry,) = status["attention"]
    assert entry["reviewer"] == "R. Ubin" and "set aside" not in entry["text"]


def test_what_another_study_says_of_a_reviewer_includes_nobody(team):
    other = Team(2, text="Other {n}", name="other.capreview").review("Rubin", stamp)
    run("amend", other.study, "--rename-model", "model-0", "other", "--exclude", "Rubin")
    run("merge", bundled(other.study), "-o", team.study, "--combine")
    assert set_aside(team.study) == ["Rubin"]


def test_bundles_hold_their_work_and_merge_in_any_order(team):
    parts = [bundled(team.study, f"{n}.capbundle", "--reviewer", n) for n in ("Rubin", "Ana")]
    for name, order in {"b.capreview": parts, "c.capreview": parts[::-1]}.items():
        run("merge", order[0], "-o", name)
        assert set_aside(name) == [], "a lone reviewer stays"
        run("merge", order[1], "-o", name)
        assert set_aside(name) == ["Rubin"] and as_json("status", name)["reviews"] == 100


def test_their_captions_go_to_others_and_they_get_no_more(team):
    terms = ["--overlap", 1, "-o", "packs"]
    assert "set aside" in refused("assign", team.study, "--reviewers", "Ana,Rubin", *terms)
    run("assign", team.study, "--reviewers", "Ana", *terms)
    assert numbers_in(team, "packs/Ana.capbundle") == list(range(40, 60))


def test_their_review_is_not_carried_over_but_their_desk_is_as_it_was(team):
    copies = [caption | {"model": "copy"} for caption in read_lines("captions.jsonl")]
    run("import", team.study, write_lines("copies.jsonl", copies))
    assert as_json("status", team.study)["carried_over"] == 40
    run("assign", team.study, "--reviewers", "Ben", "--overlap", 1, "-o", "packs")
    with Study.open(team.study) as study:
        owed = {}
        for name in ("Rubin", "Ben"):
            queue = ReviewQueue(study, name)
            owed[name] = sum(queue.state(task) is State.TO_DO for task in queue.tasks)
        assert owed == {"Rubin": 0, "Ben": 20}
        assert "quality" not in vars(study.file.contents), "no desk waits for the evidence"


def test_a_pack_sets_nobody_aside(team):
    run("assign", team.study, "--reviewers", "Ben,Cy,Di,Ed", "--overlap", 4, "-o", "packs")
    path = Study.take_in_pack(Path("packs/Ben.capbundle"))
    own = numbers_in(team, "packs/Ben.capbundle")
    team.review("Ben", stamp, own, study=path).review("Ana", on=own, study=path)
    assert set_aside(path) == []
    run("merge", bundled(path, "both.capbundle"), "-o", "b.capreview")
    assert set_aside("b.capreview") == ["Ben"]


def lenient(number):
    return number % 15 == 0


@pytest.mark.parametrize(
    ("rejects", "seconds", "played", "expected"),
    [
        (lenient, 20, 1, []),
        (sound, 0.3, 0, []),
        (lambda n: n % 6 != 1, 20, 1, []),
        (lenient, 0.3, 1, ["r0"]),
        (lenient, 20, 0, ["r0"]),
    ],
    ids=["lenient", "quick", "strict", "lenient and fast", "lenient and unplayed"],
)
def test_it_takes_both_leniency_and_haste(rejects, seconds, played, expected):
    team = Team(60).review("r0", rejects, seconds=seconds, played=played).review("r1").review("r2")
    assert set_aside(team.study) == expected


def test_haste_that_only_the_clock_shows_is_flagged_and_sets_nobody_aside(monkeypatch):
    team = Team(120).review("r1").review("r2").review("r0", lenient, range(100), seconds=30)
    monkeypatch.setattr("capreview.store.writer.now", lambda: "2999-01-01T00:00:00Z")
    team.review("r0", lenient, range(100, 120), seconds=0.3)
    assert "among the last 30" in as_json("status", team.study)["attention"][0]["text"]
    assert set_aside(team.study) == []


def test_one_who_rarely_rejects_beside_a_stricter_colleague_stays():
    team = Team(200).review("r0", lambda n: n % 50 == 0).review("r1", lambda n: n % 5 == 0)
    assert set_aside(team.study) == []
    assert any("r0 rejects next to nothing" in n for n in as_json("report", team.study)["notes"])


def test_clips_that_were_dealt_compare_with_no_caption_shared():
    team = dealt(Team(30, models=3), r0=stamp, r1=sound, r2=sound)
    (entry,) = as_json("status", team.study)["attention"]
    assert set_aside(team.study) == ["r0"] and "accepted 30 of 30" in entry["text"]


def test_one_who_was_dealt_a_better_model_stays():
    team = dealt(Team(30), r0=stamp)
    worse = [c | {"model": "worse", "overview": "A cat."} for c in read_lines("captions.jsonl")]
    run("import", team.study, write_lines("worse.jsonl", worse))
    with Study.open(team.study) as study:
        team.captions = study.captions.all()
    assert set_aside(dealt(team, r1=lambda n: True).study) == []
