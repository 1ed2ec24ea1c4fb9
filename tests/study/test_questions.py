"""Questions come to the lead, and answers, rulings and guidelines go back."""

from dataclasses import replace
from pathlib import Path

import pytest

from capreview.core.model.review import WITHDRAWN, Doubt, Outcome, RepairedWindow, Review
from capreview.study.study import Study
from tests.bundles import members
from tests.commands import (
    YARD,
    add_reviews,
    as_json,
    bundled,
    call,
    fix,
    make_study,
    refused,
    review,
    run,
)
from tests.questions import (
    DOUBT,
    SKIP,
    STREET_OVERVIEW,
    STREET_WINDOWS,
    UNSURE,
    YARD_OVERVIEW,
    YARD_WINDOWS,
    answer,
    asked_study,
    questions,
    rule_for,
    save,
)

ACCEPT = Review(Outcome.ACCEPTED)


@pytest.fixture
def study():
    return asked_study()


def states(study, word):
    return [each["state"] for each in questions(study) if word in each["note"]]


def next_packs(study, folder="next", *options):
    return as_json("assign", study, "--reviewers", "Ines,Tomas", "-o", folder, *options)


def inside(pack):
    return b"".join(members(pack).values()).decode().casefold()


def news_in(pack):
    """What is new on opening a pack, and then every message."""
    with Study.open(Study.take_in_pack(Path(pack))) as work:
        inbox = work.inbox(work.last_reviewer)
        if inbox:
            inbox.mark_read()
        return (inbox.news, inbox.messages) if inbox else ("", [])


def set_guidelines(study, text):
    Path("guide.txt").write_text(text)
    run("settings", study, "--guidelines", "guide.txt")


def test_unsure_marks_and_skips_are_one_list_with_their_frames(study):
    found = [(q["reviewer"], q["kind"], q["clip"], q["pass"], q["at"]) for q in questions(study)]
    assert found == [
        ("Tomas", "unsure", "street", "overview", 0),
        ("Ines", "unsure", "street", "windows", 1.4),
        ("Ines", "skip", "yard", "overview", 0),
    ]
    printed = run("questions", study).stdout
    assert "Is that a cup or a mug?" in printed and "3 open questions." in printed


def test_what_is_answered_needs_no_more_attention(study):
    answer(study, "mug", "A mug.")
    answer(study, "dark", "Turn the screen up.")
    asking = [a for a in as_json("status", study)["attention"] if a["kind"] in ("skip", "unsure")]
    assert [each["reviewer"] for each in asking] == ["Tomas"]


def test_a_skipped_window_is_listed_once_at_its_own_time(study):
    doubt = Doubt("Smoke hides it.", skipped=(1,))
    skipped = Review(Outcome.SKIPPED, note=doubt.note, unsure=(doubt,))
    run("merge", save("packs/Tomas.capbundle", {YARD_WINDOWS: skipped}), "-o", study)
    (found,) = [each for each in questions(study) if "Smoke" in each["note"]]
    assert (found["kind"], found["skipped"], found["at"]) == ("skip", [1], 4)


def test_a_note_on_a_repair_is_listed(study):
    noted = Review(Outcome.REJECTED, (RepairedWindow((0,), "A door opens."),), note="Gate or door?")
    run("merge", save("packs/Tomas.capbundle", {YARD_OVERVIEW: noted}), "-o", study)
    assert [each["kind"] for each in questions(study) if "door" in each["note"]] == ["note"]


def test_a_reviewer_with_no_new_work_gets_their_news_once_and_nobody_elses(study):
    answer(study, "mug", "Either word will do.")
    answer(study, "private", "You were right.")
    rule_for(study, "Tomas")
    set_guidelines(study, "Ignore the background.")
    ines = next_packs(study)["packs"][0]
    assert (ines["captions"], ines["news"]) == (
        0,
        "1 answer, 1 settled difference and changed guidelines",
    )
    held = inside(ines["path"])
    assert "a woman lifts a cup" in held
    assert not [w for w in ("zebra", "quokka", "tomas", "private", "were right") if w in held]
    news, (answered, ruled) = news_in(ines["path"])
    assert news == ines["news"]
    assert (answered.text, answered.time, answered.clip) == ("Either word will do.", 1400, "street")
    assert (ruled.own, ruled.repairs[0].after) == (ACCEPT, "A woman lifts a cup.")
    news, messages = news_in(ines["path"])
    assert (news, len(messages)) == ("", 2)
    assert states(study, "mug") == ["sent"]
    assert [pack["path"] for pack in next_packs(study, "again")["packs"]] == [None, None]
    assert (
        next_packs(study, "lost", "--resend")["packs"][0]["news"]
        == "1 answer and 1 settled difference"
    )


def test_news_rides_with_new_work_and_leaves_the_earlier_work_whole(study):
    answer(study, "mug", "Either word will do.")
    make_study(captions=[{**YARD, "model": "ibis", "overview": "A yard.", "windows": []}])
    ines = next_packs(study)["packs"][0]
    assert (ines["captions"], news_in(ines["path"])[0]) == (1, "1 answer")
    assert (
        as_json("status", Study.take_in_pack(Path(ines["path"])))["reviewers"]["Ines"]["done"] == 2
    )


def test_guidelines_are_news_only_once_they_change():
    study = make_study()
    set_guidelines(study, "Ignore the background.")
    first = next_packs(study, "first")["packs"][0]
    assert (first["news"], news_in(first["path"])) == ("", ("", []))
    assert as_json("questions", study, "--send", "none")["packs"] == {}
    set_guidelines(study, "Mind the background.")
    assert news_in(as_json("questions", study, "--send", "out")["packs"]["Ines"])[0] == (
        "changed guidelines"
    )


def test_reworded_guidelines_and_modes_stay_behind_and_the_newest_still_stand():
    study = make_study()
    set_guidelines(study, "Ignore the background.")
    first = next_packs(study, "first")["packs"][0]["path"]
    Study.take_in_pack(Path(first))
    for turn in range(4):
        for words in ("Watch zebra-model closely.", f"Watch closely, {turn}."):
            set_guidelines(study, words)
            run("settings", study, "--mode", "timing", "Timing", "--example", words)
        pack = next_packs(study, f"round{turn}", "--resend")["packs"][0]["path"]
        assert "zebra" not in inside(pack)
        work = Study.take_in_pack(Path(pack))
        assert as_json("settings", work)["guidelines"] == f"Watch closely, {turn}."
        assert "fork" not in [each["kind"] for each in as_json("status", work)["attention"]]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("ZEBRA-MODEL does that.", '"zebra-model"'),
        ("Quokka's habit.", '"quokka-model"'),
        ("Ask tomas.", '"Tomas"'),
    ],
)
def test_a_name_in_an_answer_is_refused_and_stays_behind_once_reworded(study, words, named):
    assert named in answer(study, "mug", words).stderr
    assert named in refused("questions", study, "--send", "first")
    assert named in run("questions", study, "--send", "first", "--allow-names").stderr
    assert answer(study, "mug", "A mug, Ines. The model is wrong.").stderr == ""
    sent = as_json("questions", study, "--send", "second")
    assert sent["warnings"] == [] and words.casefold() not in inside(sent["packs"]["Ines"])


def test_a_hidden_check_that_an_answer_may_have_given_away_is_not_scored():
    study = make_study(reviews=[review("lead", overview=fix("A woman drinks."), windows="accept")])
    run("assign", study, "--reviewers", "Ines", "--checks", 1, "--by", "lead", "-o", "packs")
    run("merge", save("packs/Ines.capbundle", {STREET_WINDOWS: UNSURE}, ACCEPT), "-o", study)
    assert "hidden check" in answer(study, "mug", "A mug.").stderr
    assert as_json("status", study)["reviewers"]["Ines"]["checks_caught"]
    run("questions", study, "--send", "packs")
    assert not as_json("status", study)["reviewers"]["Ines"]["checks_caught"]


def test_packs_opened_out_of_order_show_the_newest_answer(study):
    for folder, words in (("first", "A cup."), ("second", "No, a mug.")):
        answer(study, "mug", words)
        run("questions", study, "--send", folder)
    news_in("second/Ines.capbundle")
    news, messages = news_in("first/Ines.capbundle")
    assert (news, [each.text for each in messages]) == ("", ["No, a mug."])


def test_a_ruling_is_kept_from_whoever_it_did_not_weigh(study):
    rule_for(study, "Tomas")
    packs = as_json("assign", study, "--reviewers", "Ines,Tomas,Wen", "--overlap", 3, "-o", "three")
    assert "woman" not in inside(packs["packs"][2]["path"])
    run("merge", save("three/Wen.capbundle", {}, ACCEPT), "-o", study)
    assert as_json("questions", study, "--send", "out")["packs"] == {}


def test_a_ruling_is_hidden_while_the_reviewer_has_that_pass_to_do_again(study):
    rule_for(study, "Tomas")
    save("packs/Ines.capbundle", {STREET_OVERVIEW: WITHDRAWN})
    assert news_in(next_packs(study)["packs"][0]["path"]) == ("", [])


def test_a_withdrawn_ruling_is_gone_from_the_next_pack(study):
    dispute = rule_for(study, "Tomas")
    assert news_in(next_packs(study)["packs"][0]["path"])[0] == "1 settled difference"
    run("adjudicate", study, "--withdraw", dispute)
    answer(study, "mug", "A mug.")
    assert len(news_in(next_packs(study, "later")["packs"][0]["path"])[1]) == 1


def test_an_answer_holds_while_the_pass_is_mended_and_not_once_it_is_asked_again(study):
    def after(*reviews):
        for each in reviews:
            bundle = save("packs/Ines.capbundle", {STREET_WINDOWS: each})
        run("merge", bundle, "-o", study)
        return states(study, "mug")

    answer(study, "mug", "A mug.")
    mended = Review(Outcome.REJECTED, (RepairedWindow((1,), "He lifts a mug."),), unsure=(DOUBT,))
    assert after(mended) == ["answered"]
    assert after(ACCEPT, UNSURE) == ["open", "answered"]
    answer(study, "mug", "A mug.")
    reworded = replace(UNSURE, unsure=(replace(DOUBT, note="But the mug has no handle."),))
    assert after(reworded) == ["open", "answered", "answered"]


def test_the_same_skip_after_its_answer_is_open_again(study):
    answer(study, "dark", "Turn the screen up.")
    pack = next_packs(study)["packs"][0]["path"]
    run("merge", save(pack, {}), "-o", study)
    assert states(study, "dark") == ["sent"]
    run("merge", save(pack, {YARD_OVERVIEW: SKIP}), "-o", study)
    assert states(study, "dark") == ["open", "sent"]


def test_a_skip_stays_answered_when_one_of_its_passes_is_then_done(study):
    answer(study, "dark", "Turn the screen up.")
    run("merge", save("packs/Ines.capbundle", {YARD_OVERVIEW: ACCEPT}), "-o", study)
    assert states(study, "dark") == ["answered"]


def test_answers_survive_export_merge_and_undo(study):
    answer(study, "mug", "A mug.")
    before = questions(study)
    run("merge", bundled(study), "-o", "copy.capreview")
    assert questions("copy.capreview") == before
    run("undo", study)
    assert [each["answer"] for each in questions(study)] == ["A mug."]
    run("merge", *Path("packs").glob("*-reviews.capbundle"), "-o", study)
    assert questions(study) == before


def test_captions_are_not_taken_back_from_under_an_answer(study):
    run("merge", bundled(study), "-o", "copy.capreview")
    answer("copy.capreview", "mug", "A mug.")
    assert "1 answer" in refused("undo", "copy.capreview")


def test_a_question_can_be_dismissed_and_reopened_and_a_wrong_name_changes_nothing(study):
    first, second, _ = (each["question"] for each in questions(study))
    wrong = refused("questions", study, "--answer", first, "Yes.", "--dismiss", "nonesuch")
    assert '"nonesuch" names no one question' in wrong
    assert "10,000" in refused("questions", study, "--answer", first, "x" * 10_001)
    assert call("questions", study, "--answer", first, " ").exit_code == 2
    assert len(questions(study, "--open")) == 3
    assert len(questions(study, "--open", "--dismiss", first, "--answer", second, "Yes.")) == 1
    assert len(questions(study, "--open", "--reopen", second)) == 2
    assert "Nobody has news" in run("questions", study, "--send", "out").stdout


def test_an_answer_follows_a_reviewer_whose_spellings_are_joined(study):
    answer(study, "mug", "A mug.")
    add_reviews(study, review("Ines R", YARD, overview=fix("A door opens.")))
    run("amend", study, "--alias", "Ines", "Ines R")
    packs = as_json("questions", study, "--send", "out")["packs"]
    assert [each.text for each in news_in(packs["Ines R"])[1]] == ["A mug."]
