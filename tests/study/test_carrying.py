"""A pass that is identical to a reviewed one takes its review."""

import zipfile
from pathlib import Path

import pytest

from capreview.core.model.review import ACCEPTED
from capreview.review.queue import ReviewQueue, State
from capreview.study.study import Study
from tests.commands import (
    STREET,
    YARD,
    add_reviews,
    as_json,
    exported,
    fix,
    make_study,
    review,
    run,
    windows,
)

TWIN = {**STREET, "model": "twin-model"}
HALF = {**TWIN, "windows": windows((0.0, 3.0, "Somebody drinks."))}
WOMAN = fix("A woman lifts a cup.")
REJECTING = review("ann", overview=WOMAN, windows="accept")
ACCEPTING = review("bob", overview="accept", windows="accept")


def correct(study, model="twin-model"):
    found = as_json("report", study)["models"][model]["correct_all"]
    return found and (found["k"], found["n"])


def to_do(work):
    return [(t.caption.model, t.which) for t in work.tasks if work.state(t) is State.TO_DO]


def hand_out(study, *names):
    done = as_json("assign", study, "--reviewers", ",".join(names), "--no-clips", "-o", "packs")
    return [pack["captions"] for pack in done["packs"]]


def work_through(name):
    """Accept all that a pack asks for. Returns which passes those were, and the bundle."""
    with Study(Study.take_in_pack(Path(f"packs/{name}.capbundle"))) as study:
        work = ReviewQueue(study, name)
        owed = [task for task in work.tasks if work.state(task) is State.TO_DO]
        work.save(dict.fromkeys(owed, ACCEPTED), owed[0])
        return sorted(task.which for task in owed), study.exports.own_bundle(name)[0]


def test_an_identical_caption_takes_the_review_and_the_report_says_so():
    study = make_study(captions=[STREET, TWIN], reviews=[REJECTING])
    report = as_json("report", study)
    assert (report["totals"]["reviewed"], report["totals"]["carried_over"]) == (2, 2)
    assert report["models"]["twin-model"]["modes"]["wrong_detail"]["k"] == 1
    assert "2 passes carried over" in " ".join(run("report", study, "--full").stdout.split())
    assert {line["overview"] for line in exported(study, "corrected")} == {WOMAN["text"]}
    assert len(exported(study, "reviews")) == len(exported(study, "repairs")) == 1
    status = as_json("status", study)
    ann = status["reviewers"]["ann"]
    assert (status["reviews"], status["carried_over"], ann["done"], ann["spared"]) == (1, 2, 1, 1)
    assert "identical text" in run("history", study, "street", "--model", "twin-model").stdout


@pytest.mark.parametrize(
    ("other", "carried"),
    [
        (HALF, 1),
        ({**TWIN, "overview": "A man lifts a mug."}, 1),
        ({**TWIN, "windows": [*STREET["windows"][:2], {**STREET["windows"][2], "end": 3.1}]}, 1),
        ({**TWIN, "clip": "yard"}, 0),
    ],
)
def test_each_pass_must_have_the_same_clip_text_and_times(other, carried):
    study = make_study(captions=[STREET, other], reviews=[REJECTING])
    assert as_json("status", study)["carried_over"] == carried


def test_it_counts_once_towards_agreement_and_disputes_and_follows_a_ruling():
    agreed = [review(name, YARD, overview="accept", windows="accept") for name in ("ann", "bob")]
    study = make_study(captions=[STREET, YARD], reviews=[REJECTING, ACCEPTING, *agreed])
    before = as_json("report", study)["agreement"]
    make_study(captions=[TWIN, {**YARD, "model": "twin-model"}])
    report = as_json("report", study)
    assert report["agreement"] == before and before["pairs"] == 2
    alone = as_json("report", study, "--models", "twin-model")
    assert alone["provisional"] and alone["agreement"]["pairs"] == 2
    assert report["totals"]["disputes"] == as_json("status", study)["disputes"] == 1
    (dispute,) = as_json("adjudicate", study)
    assert correct(study) == (1, 2)
    run("adjudicate", study, "--take", dispute["dispute"], "bob")
    assert correct(study) == (2, 2)


def test_it_follows_a_later_change_and_an_undo_until_it_has_a_review_of_its_own():
    study = make_study(captions=[STREET, TWIN], reviews=[REJECTING])
    add_reviews(study, review("ann", overview="accept"))
    assert correct(study) == (1, 1)
    run("undo", study)
    assert correct(study) == (0, 1)
    add_reviews(study, review("ann", TWIN, overview="accept"))
    assert (correct(study), correct(study, "zebra-model")) == ((1, 1), (0, 1))


def test_practice_captions_and_excluded_reviewers_give_nothing():
    study = make_study(captions=[STREET, TWIN], reviews=[REJECTING])
    run("amend", study, "--exclude", "ann")
    assert as_json("status", study)["carried_over"] == 0
    run("amend", study, "--include", "ann")
    with Study(study) as opened:
        opened.team.add_practice("ann", opened.captions.of_clip("street", "zebra-model"))
        assert opened.status.progress().carried_over == 0
        assert len(to_do(ReviewQueue(opened, "bob"))) == 4


def test_a_second_reviewer_is_asked_for_the_source_alone():
    study = make_study(captions=[STREET, TWIN], reviews=[REJECTING])
    with Study(study) as opened:
        assert to_do(ReviewQueue(opened, "ann")) == []
        assert {model for model, _ in to_do(ReviewQueue(opened, "bob"))} == {"zebra-model"}
    assert hand_out(study, "ann", "bob") == [0, 1]


def test_of_two_unreviewed_twins_everyone_is_handed_the_same_one():
    study = make_study(captions=[STREET, HALF])
    assert hand_out(study, "ann", "bob") == [2, 2]
    for name in ("ann", "bob"):
        passes, bundle = work_through(name)
        assert passes == ["overview", "windows", "windows"]
        run("merge", bundle, "-o", study)
    status = as_json("status", study)
    assert [own["done"] for own in status["reviewers"].values()] == [2, 2]
    assert [own["doubled"] for own in status["models"].values()] == [1, 1]
    assert hand_out(study, "ann", "bob") == [0, 0]


@pytest.mark.parametrize(("first", "later"), [(STREET, TWIN), (TWIN, STREET)])
def test_a_twin_of_what_is_already_handed_out_waits_for_it(first, later):
    study = make_study(captions=[first])
    assert hand_out(study, "ann") == [1]
    make_study(captions=[later])
    assert hand_out(study, "ann") == [0]


def test_a_pack_leaves_out_a_carried_pass_and_tells_nothing_of_its_source():
    study = make_study(captions=[STREET, HALF], reviews=[REJECTING])
    assert hand_out(study, "bob") == [1]
    with zipfile.ZipFile("packs/bob.capbundle") as pack:
        inside = b"".join(map(pack.read, pack.namelist())).decode()
    assert not [word for word in ("zebra", "twin-", '"ann"', "woman") if word in inside]
    passes, bundle = work_through("bob")
    run("merge", bundle, "-o", study)
    assert passes == ["windows"] and correct(study) == (0, 1)
    assert hand_out(study, "bob") == [0]
    assert "1 identical pass" in run("amend", study, "--withdraw-model", "zebra-model").stdout
    assert hand_out(study, "bob") == [1]
    assert work_through("bob")[0] == ["overview"]


def test_twins_that_were_each_reviewed_stand_apart_and_each_get_a_second_reviewer():
    study = make_study(captions=[STREET])
    hand_out(study, "bob")
    run("merge", work_through("bob")[1], "-o", study)
    make_study(captions=[TWIN], reviews=[REJECTING | {"model": "twin-model"}])
    assert (correct(study), correct(study, "zebra-model")) == ((0, 1), (1, 1))
    assert hand_out(study, "ann", "bob") == [1, 1]
    assert work_through("bob")[0] == ["overview", "windows"]


def test_training_data_has_each_correction_once():
    study = make_study(captions=[STREET, TWIN], reviews=[REJECTING])
    assert len(exported(study, "pairs")) == len(exported(study, "examples", "--whole")) == 1
    assert len(exported(study, "pairs", "--whole")) == 1
    assert len(exported(study, "pairs", "--model", "twin-model")) == 1
    assert (
        len(exported(study, "examples", "--whole", "--model", "twin-model", "--reviewer", "ann"))
        == 1
    )
    half = {**HALF, "model": "half-model"}
    make_study(captions=[half], reviews=[review("ann", half, windows="accept")])
    assert (len(exported(study, "pairs")), len(exported(study, "examples", "--whole"))) == (1, 2)
