"""Reviewers who are careless or out of step."""

import pytest

from tests.commands import as_json, bundled, make_study, read_lines, refused, run, write_lines
from tests.study.teams import Team, sound, stamp


def strict(number):
    return number % 6 != 1


def careless(number):
    """It catches one error in five."""
    return number % 15 == 0


def entries(study):
    return [e for e in as_json("status", study)["attention"] if e["evidence"]]


def flagged(study):
    found = entries(study)
    assert all(e["kind"] == ("reviewer" if e["reviewer"] else "disagreement") for e in found)
    return {e["reviewer"]: [each["sign"] for each in e["evidence"]] for e in found}


def team_of(*habits, clips=60):
    """Each pair of r0, r1 and so on shares some of the captions."""
    team, size = Team(clips), len(habits)
    pairs = [(a, b) for a in range(size) for b in range(a)]
    for person, rejects in enumerate(habits):
        own = [n for n in range(clips) if person in pairs[n // 3 % len(pairs)]]
        team.review(f"r{person}", rejects, own)
    return team


def test_a_rubber_stamp_among_three_is_named_with_the_evidence_by_status_and_merge():
    team = team_of(stamp, sound, sound, clips=63)
    (entry,) = entries(team.study)
    assert (entry["kind"], entry["reviewer"]) == ("reviewer", "r0")
    assert "14 of 42 shared captions" in entry["text"]
    assert set(entry["captions"]) == set(team.ids(n for n in range(0, 63, 3) if n // 3 % 3 < 2))
    assert entry["text"] in run("status", team.study).stdout
    (merged,) = as_json("merge", bundled(team.study), "-o", "b.capreview")["attention"]
    assert merged["text"] == entry["text"]
    run("amend", team.study, "--exclude", "r0")
    assert not entries(team.study)


@pytest.mark.parametrize(
    ("habits", "clips", "expected"),
    [
        ([sound, sound, sound], 60, {}),
        ([sound, sound, lambda n: sound(n) and n % 18], 120, {}),
        ([strict, sound, sound], 60, {"r0": ["strict"]}),
        ([sound, careless, sound], 120, {"r1": ["lenient"]}),
        ([stamp, sound, stamp], 90, {"r0": ["lenient"], "r2": ["lenient"]}),
        ([stamp, sound, stamp, sound, sound], 150, {"r0": ["lenient"], "r2": ["lenient"]}),
        ([stamp, strict, sound, sound, sound], 150, {"r0": ["lenient"], "r1": ["strict"]}),
        ([lambda n: n % 3 == 1, sound, sound], 60, {"r0": ["erratic"]}),
        ([stamp, sound], 40, {"r0": ["lenient"]}),
        ([careless, sound], 60, {None: ["lenient"]}),
    ],
)
def test_only_those_who_are_out_of_step_are_named(habits, clips, expected):
    found = flagged(team_of(*habits, clips=clips).study)
    assert found == expected or (None in expected and list(found) == [None])


def test_two_who_each_catch_a_few_among_five_are_both_named():
    team = Team(90)
    for name, catches in {"a": 0, "b": 1}.items():
        team.review(name, lambda n, own=catches: n % 15 == 3 * own)
    for name in "cde":
        team.review(name)
    assert flagged(team.study) == {"a": ["lenient"], "b": ["lenient"]}


def test_with_no_overlap_nobody_is_compared():
    team = Team().review("r0", stamp, range(20)).review("r1", strict, range(20, 40))
    assert not entries(team.study)


@pytest.mark.parametrize(("winner", "named"), [("r0", "r1"), ("r1", "r0")])
def test_of_two_who_disagree_the_lead_s_rulings_name_one(winner, named):
    study = team_of(strict, sound, clips=30).study
    (entry,) = entries(study)
    assert entry["reviewer"] is None and "Nothing shows who is right" in entry["text"]
    for dispute in as_json("adjudicate", study, "--list")[:5]:
        run("adjudicate", study, "--reviewer", "lead", "--take", dispute["dispute"], winner)
    assert list(flagged(study)) == [named]


def test_of_two_who_disagree_haste_names_one():
    team = Team(60).review("r0", careless, seconds=0.3).review("r1", seconds=20)
    assert flagged(team.study) == {"r0": ["lenient", "fast"]}


def test_two_spellings_are_one_person_and_work_that_is_done_again_clears_them():
    team = Team(30).review("r1").review("Ro", stamp, range(15), seconds=0.3)
    team.review("r0", stamp, range(15, 30), seconds=0.3)
    run("amend", team.study, "--alias", "Ro", "r0")
    assert flagged(team.study) == {"r0": ["lenient", "fast"]}
    team.review("Ro", lambda n: True, range(15), seconds=20).review("Ro", on=range(15), seconds=9)
    team.review("r0", lambda n: True, range(15, 30), seconds=20).review("r0", on=range(15, 30))
    assert not entries(team.study)


def test_one_slip_on_a_clip_with_many_captions_is_no_habit():
    team = Team(clips=3, models=10).review("r0", stamp)
    for name in ("r1", "r2"):
        team.review(name, lambda n: n < 10)
    assert not entries(team.study)


def test_a_carried_over_review_counts_once():
    team = Team(12).review("r0", stamp).review("r1").review("r2", on=range(1, 12, 3))
    copies = [c | {"model": f"copy-{n}"} for c in read_lines("captions.jsonl") for n in range(5)]
    run("import", team.study, write_lines("copies.jsonl", copies))
    assert as_json("status", team.study)["carried_over"] == 60 and not entries(team.study)


CHINESE = "第{n}个镜头里，一名穿红色外套的男子在雨中慢慢举起杯子，喝了一口以后转身走进咖啡馆"


@pytest.mark.parametrize(
    ("text", "seconds", "is_flagged"),
    [
        ("word " * 200 + "{n}", 10, True),
        ("word " * 200 + "{n}", 25, False),
        ("word " * 900 + "{n}", 60, False),
        ("A gate opens {n}", 0.2, False),
        (CHINESE, 1, True),
        (CHINESE, 4, False),
    ],
    ids=lambda value: str(value)[:4] if str(value).isascii() else "Chinese",
)
def test_accepting_faster_than_the_text_can_be_read(text, seconds, is_flagged):
    team = Team(12, text=text).review("r0", stamp, seconds=seconds)
    assert flagged(team.study) == ({"r0": ["fast"]} if is_flagged else {})


def test_a_sentence_that_was_read_in_another_caption_of_the_clip_takes_no_time():
    team = Team(clips=4, models=5, text="word " * 100 + "ends. Take {n}.")
    team.review("r0", stamp, seconds=30, on=range(0, 20, 5))
    team.review("r0", stamp, seconds=1, on=[n for n in range(20) if n % 5])
    assert not entries(team.study)


def test_a_reviewer_who_tires_is_judged_on_their_latest_captions(monkeypatch):
    team = Team(120).review("r0", seconds=30, on=range(95))
    monkeypatch.setattr("capreview.store.writer.now", lambda: "2999-01-01T00:00:00Z")
    team.review("r0", stamp, seconds=0.3, on=range(100, 120))
    (entry,) = entries(team.study)
    assert "20 of them among the last 30" in entry["text"]
    assert set(entry["captions"]) == set(team.ids(range(100, 120)))


def test_unplayed_footage_is_flagged_but_not_footage_watched_once_for_a_clip_s_captions():
    team = Team(clips=6, models=4).review("blind", seconds=30, played=0.05)
    team.review("once", seconds=30, played=lambda n: 0 if n % 4 else 1).review("imported")
    assert flagged(team.study) == {"blind": ["unplayed"]}


def test_the_captions_in_doubt_are_listed_and_handed_to_someone_who_has_not_met_them():
    team = Team(60).review("r0", stamp, range(50)).review("r1", on=range(40))
    listing = as_json("reassign", team.study, "R0")["captions"]
    doubted = team.ids([*range(0, 40, 3), *range(40, 50)])
    assert [each["id"] for each in listing] == doubted
    assert (listing[0]["accepted_by"], listing[0]["rejected_by"]) == (["r0"], ["r1"])
    assert "c039" in run("reassign", team.study, "r0").stdout

    done = as_json("reassign", team.study, "r0", "--to", "r1", "-o", "packs")
    assert done["packs"][0]["captions"] == 10 and "14 captions already" in done["warnings"][0]
    assert "already waiting" in refused("reassign", team.study, "r0", "--to", "r1", "-o", "packs")
    run("reassign", team.study, "r0", "--to", "new", "-o", "packs")
    run("merge", "packs/new.capbundle", "-o", "new.capreview")
    assert as_json("status", "new.capreview")["captions"] == 14
    assert as_json("status", team.study)["reviewers"]["new"]["assigned"] == 14
    assert "40 of 50" in run("status", team.study).stdout


def test_a_sound_reviewer_s_captions_are_handed_on_only_when_all_are_asked_for():
    team = Team(6).review("r1")
    assert "--all" in refused("reassign", team.study, "r1", "--to", "r2", "-o", "packs")
    assert "no reviewer" in refused("reassign", make_study("b.capreview"), "r1")
    done = as_json("reassign", team.study, "r1", "--all", "--to", "r2,r3", "-o", "packs")
    assert [pack["captions"] for pack in done["packs"]] == [3, 3]
