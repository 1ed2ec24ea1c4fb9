"""Two reviewers who reject one pass, each for a reason of their own."""

from pathlib import Path

import pytest

from tests.commands import STREET, add_reviews, as_json, exported, fix, make_study, review, run

WOMAN, GLASS = fix("A woman lifts a cup."), fix("A man lifts a glass.")


def study_with(which, *answers):
    other = {"overview": "accept", "windows": "accept"}
    reviews = [review(f"r{n}", **other | {which: each}) for n, each in enumerate(answers, 1)]
    return make_study(captions=[STREET], reviews=reviews)


def change(source, text=None, mode="wrong_detail", **times):
    return {
        "sources": [source],
        "modes": [mode],
        **({} if text is None else {"text": text}),
        **times,
    }


def corrected_windows(study):
    return [tuple(each.values()) for each in exported(study, "corrected")[0]["windows"]]


def test_a_rejection_with_no_mode_never_stands_over_a_catch():
    truth = fix("Two women dance.", "unsupported")
    study = study_with("overview", truth, {"text": "A man lifts a cup!"})
    own = as_json("report", study)["models"]["zebra-model"]
    assert (own["critical"]["k"], own["modes"]["unsupported"]["k"]) == (1, 1)
    assert exported(study, "corrected")[0]["overview"] == truth["text"]
    assert as_json("status", study)["conflicts"] == 1


@pytest.mark.parametrize(
    ("which", "answers", "conflicts"),
    [
        ("overview", [WOMAN, WOMAN], 0),
        ("overview", [WOMAN, fix("A boy lifts a cup.")], 0),
        ("overview", [WOMAN, GLASS], 1),
        ("overview", [WOMAN, fix("Two women drop a cup.")], 1),
        ("overview", [WOMAN, GLASS, "accept"], 0),
        ("windows", [[change(0, "A boy sits down.")], [change(2, "A cat runs past.")]], 1),
        (
            "windows",
            [[change(0, None, "timing", end=0.5)], [change(0, None, "timing", end=0.6)]],
            0,
        ),
    ],
)
def test_a_conflict_is_different_places_or_severities_among_rejections(which, answers, conflicts):
    assert as_json("status", study_with(which, *answers))["conflicts"] == conflicts


def test_a_conflict_is_offered_for_adjudication_and_a_ruling_stands_alone():
    study = study_with("overview", WOMAN, GLASS)
    (offered,) = as_json("adjudicate", study)
    assert offered["conflict"] and as_json("status", study)["disputes"] == 0
    run("adjudicate", study, "--take", offered["dispute"], "r2")
    assert as_json("adjudicate", study) == [] and as_json("status", study)["conflicts"] == 0
    assert exported(study, "corrected")[0]["overview"] == GLASS["text"]


def test_every_export_carries_both_catches():
    study, both = study_with("overview", WOMAN, GLASS), "A woman lifts a glass."
    add_reviews(
        study,
        review("r1", windows=[change(0, "A boy sits down.")]),
        review("r2", windows=[change(2, "A cat runs past.")]),
    )
    assert exported(study, "corrected")[0]["overview"] == both
    chosen = [pair["chosen"] for pair in exported(study, "pairs")]
    assert chosen == [both, "A boy sits down.", "A cat runs past."]
    assert exported(study, "examples")[0]["messages"][1]["content"] == both
    run("export", study, "--format", "srt", "-o", "street.srt")
    assert all(word in Path("street.srt").read_text() for word in ("boy", "cat"))
    assert exported(study, "corrected", "--reviewer", "r1")[0]["overview"] == WOMAN["text"]


def test_one_reviewers_new_time_and_anothers_new_word_meet_in_one_window():
    late, added = change(0, None, "timing", end=0.5), {"sources": [], "start": 3, "end": 4}
    study = study_with(
        "windows",
        [late, added | fix("It rains.", "omission")],
        [change(0, "A boy sits down."), added | fix("Rain falls.", "omission")],
    )
    found = corrected_windows(study)
    assert found[0] == (0, 0.5, "A boy sits down.") and found[3:] == [(3, 4, "It rains.")]


def test_a_window_that_one_deleted_is_not_kept_because_another_retimed_it():
    study = study_with(
        "windows", [change(2, None, "timing", end=2.5)], [change(2, "", "unsupported")]
    )
    assert len(corrected_windows(study)) == 2
