"""Assigning, practising, mending, ruling and watching, from the command line."""

import shutil
from pathlib import Path

import pytest

from capreview.media.files import fingerprint
from capreview.review.queue import ReviewQueue
from capreview.review.session import ReviewSession
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.study.study import Study
from tests.bundles import members, records
from tests.commands import (
    CAPTIONS,
    STREET,
    STREET_TOO,
    YARD,
    add_reviews,
    as_json,
    bundled,
    call,
    exported,
    fix,
    make_study,
    refused,
    review,
    run,
    write_lines,
)

WRONG = fix("A woman lifts a cup.")
MODELS = "zebra-model", "quokka-model"
DONE = {"overview": "accept", "windows": "accept"}


def assign(study, reviewers, *options, folder="packs"):
    return run("assign", study, "--reviewers", reviewers, "-o", folder, *options)


def accept_all(pack, stops=999):
    """Returns the tasks that the pack's reviewer has."""
    with Study.open(Study.take_in_pack(Path(pack))) as opened:
        session = ReviewSession(ReviewQueue(opened, opened.last_reviewer))
        for _ in range(stops):
            if not session.finished:
                session.confirm()
        return session.work.tasks


def totals(study):
    return as_json("report", study)["totals"]


def test_a_pack_holds_clips_but_no_name_path_tag_or_other_persons_review(clips):
    study = make_study(
        "zebra-model.capreview", reviews=[review("lead", overview=WRONG)], clips=clips
    )
    Path("tags.csv").write_text("clip,source\nstreet,secret-set\n")
    run("import", study, "--tags", "tags.csv")
    run("amend", study, "--rename-model", "quokka-model", "wombat-model")
    assign(study, "ann-1,ann-2")
    inside = members("packs/ann-1.capbundle")
    everything = b"".join([*inside.values(), *map(str.encode, inside)])
    for secret in (
        "zebra",
        "quokka",
        "wombat",
        "woman",
        "ann-2",
        "secret-set",
        str(clips),
        "more/",
    ):
        assert secret.encode() not in everything
    Path("packed.mp4").write_bytes(inside["clips/00001.mp4"])
    assert fingerprint(Path("packed.mp4")) == fingerprint(clips / "street.mp4")
    ids = [record["id"] for record in records("packs/ann-1.capbundle", "captions.jsonl")]
    assert len(ids) == 3 and ids == sorted(ids)


def test_names_return_when_blind_work_meets_the_study_in_either_order(clips):
    study = make_study(clips=clips)
    assign(study, "r1")
    assert "has not been opened" in refused("export", "packs/r1.capbundle", "-o", "x.capbundle")
    accept_all("packs/r1.capbundle")
    back = bundled("packs/r1.capbundle", "back.capbundle")
    assert members(back).keys() == {"captions.jsonl", "revisions.jsonl", "manifest.json"}
    assert "No model is named for 3 captions" in run("merge", back, "-o", "b.capreview").stdout
    assert totals("b.capreview")["reviewed"] == 0
    run("merge", study, "-o", "b.capreview")
    run("merge", back, "-o", study)
    assert totals("b.capreview") == totals(study) and totals(study)["reviewed"] == 3
    own = as_json("status", study)["reviewers"]["r1"]
    assert (own["assigned"], own["done"]) == (3, 3)


def test_a_follow_up_pack_holds_what_is_owed_and_adds_to_the_same_work(clips):
    study = make_study(captions=[STREET, YARD], clips=clips)
    assign(study, "r1,r2")
    accept_all("packs/r1.capbundle")
    assert "nothing new" in assign(study, "r1,r2").stdout
    make_study(captions=[STREET_TOO])
    assert "one model alone" in assign(study, "r1,r2").stderr
    assert len(records("packs/r1.capbundle", "captions.jsonl")) == 3
    assert len(accept_all("packs/r1.capbundle", stops=0)) == 6
    assert as_json("status", "packs/r1.capbundle")["reviewers"]["r1"]["done"] == 2


def test_what_someone_who_has_left_did_not_finish_goes_to_the_others():
    study = make_study()
    assign(study, "r1,r2")
    add_reviews(study, review("r2", YARD, **DONE))
    said = assign(study, "r1,r3", "--release", "r2", folder="next").stdout
    assert "r2: released from 2 unfinished captions" in said
    people = as_json("status", study)["reviewers"]
    assert {name: own["assigned"] for name, own in people.items()} == {"r1": 3, "r2": 1, "r3": 2}
    assert [path.name for path in Path("next").iterdir()] == ["r3.capbundle"]


def test_lost_packs_can_be_written_again():
    study = make_study()
    assign(study, "r1,r2")
    assign(study, "r1,r2", "--resend", folder="again")
    assert Path("again/r1.capbundle").read_bytes() == Path("packs/r1.capbundle").read_bytes()


def test_reviewers_names_cannot_lead_a_pack_out_of_its_folder():
    assign(make_study(), "../up,CON,a/b")
    assert len(list(Path("packs").glob("*.capbundle"))) == 3 and not list(Path().glob("up*"))


@pytest.mark.parametrize(
    ("options", "cause"), [(["r1,R1"], "named twice"), (["r1,r2", "--overlap", 3], "fewer reviews")]
)
def test_an_impossible_assignment_is_refused(options, cause):
    assert cause in refused("assign", make_study(), "-o", "packs", "--reviewers", *options)
    assert not Path("packs").exists()


def test_a_pack_is_never_overwritten_nor_opened_by_someone_else():
    assign(make_study(), "r1")
    accept_all(pack := "packs/r1.capbundle")
    assert "this is a pack" in refused("export", pack, "-o", pack)
    assert 'is for "r1"' in refused("open", pack, "--reviewer", "r2")


def test_settings_travel_in_packs():
    study = make_study()
    Path("rules.txt").write_text("Ignore the sound.\n")
    run("settings", study, "--guidelines", "rules.txt", "--critical", 0.6, "--hide-severity")
    run("settings", study, "--mode", "text", "On-screen text", "--definition", "Misreads a sign.")
    run("settings", study, "--mode", "camera", "Camera work")
    assign(study, "r1")
    theirs = as_json("settings", Study.take_in_pack(Path("packs/r1.capbundle")))
    assert theirs == as_json("settings", study) and theirs["guidelines"] == "Ignore the sound."
    assert [mode["label"] for mode in theirs["modes"][4:]] == [
        "Camera work",
        "Segmentation",
        "On-screen text",
    ]
    assert "must not be above" in refused("settings", study, "--critical", 0.9)


def test_practice_comes_first_and_stays_out_of_the_report():
    study = make_study(reviews=[review("lead", YARD, overview=fix("A door opens."), windows=[])])
    assert "only 1 other caption" in refused("practice", study, "--by", "lead", "--pick", 2)
    assert "yard by zebra-model" in run("practice", study, "--by", "lead", "--pick", 1).stdout
    assign(study, "r1")
    tasks = accept_all("packs/r1.capbundle")
    assert [(task.caption.clip, task.practice) for task in tasks[1:3]] == [
        ("yard", True),
        ("street", False),
    ]
    run("merge", bundled("packs/r1.capbundle", "back.capbundle"), "-o", study)
    assert (totals(study)["reviewed"], totals(study)["disputes"]) == (2, 0)
    run("practice", study, "--clear")
    assert (totals(study)["reviewed"], totals(study)["disputes"]) == (3, 1)


def test_undo_takes_back_each_import_or_merge_in_turn(clips):
    study = make_study(captions=[STREET], clips=clips)
    states = [bundled(study).read_bytes()]
    make_study(captions=[YARD], reviews=[])
    states.append(bundled(study).read_bytes())
    other = make_study("b.capreview", reviews=[review("r1", overview=WRONG)])
    run("settings", other, "--critical", 0.1)
    run("merge", other, "-o", study)
    assert "merge of b.capreview, with 1 caption and 1 pass" in run("undo", study).stdout
    assert bundled(study).read_bytes() == states.pop()
    run("undo", study)
    assert bundled(study).read_bytes() == states.pop()
    run("undo", study)
    assert "no import or merge" in refused("undo", study)


def test_undo_refuses_to_lose_work_done_since():
    study = make_study(captions=[STREET])
    with Study.open(study) as opened:
        session = ReviewSession(ReviewQueue(opened, "r1"))
        session.type((0, 0), "Half a tho")
        session.flush()
        assert "losing 1 draft" in refused("undo", study)
        session.type((0, len("Half a tho")), "")
        session.confirm()
    assert "losing 1 pass saved since" in refused("undo", study)


def test_a_renamed_model_keeps_its_reviews_and_old_bundles_still_merge():
    study = make_study(reviews=[review("r1", overview=WRONG)])
    old = bundled(study)
    assert "already has a caption" in refused("amend", study, "--rename-model", *MODELS)
    run("amend", study, "--rename-model", "zebra-model", "zebra-2")
    run("merge", old, "-o", study)
    assert "renamed" in run("import", study, write_lines("again.jsonl", CAPTIONS)).stderr
    assert [row["model"] for row in exported(study, "repairs")] == ["zebra-2"]
    assert list(as_json("status", study)["models"]) == ["quokka-model", "zebra-2"]


def test_a_withdrawn_model_makes_room_and_can_come_back_with_its_reviews():
    study = make_study(reviews=[review("r1", overview=WRONG)])
    run("amend", study, "--withdraw-model", "zebra-model")
    assert as_json("status", study)["captions"] == 1 and exported(study, "repairs") == []
    make_study(captions=[{**STREET, "overview": "A second try."}])
    assert "already has" in refused("amend", study, "--restore-model", "zebra-model")
    run("amend", study, "--withdraw-model", "zebra-model")
    make_study()
    assert len(exported(study, "repairs")) == 1


def test_two_spellings_count_as_one_reviewer_until_they_are_parted():
    reviews = [review("r-one", overview=WRONG), review("r1", **DONE), review("r-one", YARD, **DONE)]
    study = make_study(reviews=reviews)
    run("amend", study, "--alias", "r-one", "r1")
    status = as_json("status", study)
    assert (status["reviews"], status["disputes"], list(status["reviewers"])) == (2, 0, ["r1"])
    assert {line["reviewer"] for line in exported(study, "reviews")} == {"r1"}
    run("amend", study, "--unalias", "R-ONE")
    assert as_json("status", study)["disputes"] == 1


def test_an_excluded_reviewer_is_out_of_the_report_reversibly():
    study = make_study(reviews=[review("r1", overview=WRONG), review("r2", overview="accept")])
    before = totals(study)
    run("amend", study, "--exclude", "R1")
    assert (totals(study)["rejected"], totals(study)["disputes"]) == (0, 0)
    run("amend", study, "--include", "r1")
    assert totals(study) == before and before["rejected"] == 1
    assert "It has r1 and r2" in refused("amend", study, "--exclude", "r9")
    assert call("amend", study).exit_code == 2


def test_a_ruling_settles_a_dispute_is_flagged_when_overtaken_and_can_be_withdrawn():
    study = make_study(reviews=[review("r1", overview=WRONG), review("r2", overview="accept")])
    listing = run("adjudicate", study, "--list").stdout
    assert "[-man-]{+woman+}" in listing and "zebra" not in listing
    dispute = as_json("adjudicate", study)[0]["dispute"]
    run("adjudicate", study, "--take", dispute, "r2")
    assert (totals(study)["rejected"], as_json("adjudicate", study)) == (0, [])
    add_reviews(study, review("r3", overview=WRONG))
    assert [each["kind"] for each in as_json("status", study)["attention"]] == ["stale_ruling"]
    assert totals(study)["rejected"] == 0 and as_json("adjudicate", study)[0]["stale_ruling"]
    run("adjudicate", study, "--withdraw", dispute)
    assert (totals(study)["rejected"], totals(study)["disputes"]) == (1, 1)
    events = as_json("history", study, "street", "--model", "zebra-model")
    assert [(each["reviewer"], each["outcome"], each["state"]) for each in events] == [
        ("r1", "rejected", "standing"),
        ("r2", "accepted", "latest"),
        ("r3", "rejected", "latest"),
        ("lead", "accepted", "replaced"),
        ("lead", "withdrawn", "latest"),
    ]


def test_reviewers_who_differ_only_on_a_window_do_not_agree_on_that_caption():
    opened = [{"sources": [0], **fix("A door opens.")}]
    reviews = [
        review("r1", YARD, overview="accept", windows="accept"),
        review("r2", YARD, overview="accept", windows=opened),
        *(review(name, overview="accept") for name in ("r1", "r2")),
    ]
    study = make_study(captions=[STREET, YARD], reviews=reviews)
    status = as_json("status", study)
    assert status["to_settle"] == 1
    assert [(r["alike"]["k"], r["alike"]["n"]) for r in status["reviewers"].values()] == [
        (1, 2)
    ] * 2


def test_status_shows_how_each_reviewer_works(clips):
    reviews = [review("r2", overview=WRONG), review("r2", YARD, overview="accept")]
    study = make_study(captions=[STREET, YARD], reviews=reviews, clips=clips)
    with Study.open(study) as opened:
        session = ReviewSession(ReviewQueue(opened, "r1"))
        while not session.finished:
            session.played(0, 1100)
            session.confirm()
    r1, r2 = as_json("status", study)["reviewers"].values()
    assert [(own["rejection"]["k"], own["agreement"]["rate"]) for own in (r1, r2)] == [
        (0, 0.5),
        (1, 0.5),
    ]
    assert (r1["unplayed_accepts"]["k"], r1["unplayed_accepts"]["n"]) == (3, 5)
    assert r1["done_by_model"] == {"zebra-model": 2} and r1["seconds_a_caption"] is not None
    assert r2["unplayed_accepts"] is r2["seconds_a_caption"] is None


def test_relink_finds_moved_and_renamed_clips_even_with_their_names_swapped(clips):
    shutil.copytree(clips, "old")
    study = make_study(clips="old")
    Path("new/deep").mkdir(parents=True)
    Path("old/street.mp4").rename("new/deep/yard.mp4")
    Path("old/more/yard.mp4").rename("new/IMG_1.mp4")
    assert run("relink", study, "new").stdout.endswith("2 clips found.\n")
    with StudyFile.open(study) as file:
        found = {clip: path.name for clip, path in present_links(file).items()}
    assert found == {"street": "yard.mp4", "yard": "IMG_1.mp4"}
