"""The phrases that reviewers keep cutting, replacing and adding."""

import math
import random

import pytest
from scipy import stats

from benchmarks.habits import HABITS, MadeUpModel, is_of, phrases, text
from capreview.report.habits.phrases import habits_of
from capreview.report.habits.suspects import fishers_log_p
from tests.commands import as_json, exported, fix, make_study, refused, review

CHINESE = "街道两旁种着树木 天空十分晴朗 远处传来音乐 行人匆匆走过 商店门口挂着招牌 地面有些潮湿"


def filler(clip):
    chance = random.Random(clip)
    return text([phrases(chance) for _ in range(3)])


def study_with(said, mended, *, wrong=12, used=20, around=filler, by=("r1",), models=("m",)):
    """Of 30 clips, the first `used` say it and the first `wrong` are mended."""
    captions, reviews = [], []
    for clip in range(30):
        overview = f"{around(clip)} {said if clip < used else ''}".strip()
        answer = fix(f"{around(clip)} {mended}".strip(), "unsupported")
        for model in models:
            captions.append({"clip": f"c{clip:02}", "model": model, "overview": overview})
        given = answer if clip < wrong else "accept"
        reviews += [review(who, captions[-1], overview=given) for who in by]
    return make_study("a.capreview", captions, reviews)


def listed(study, kind="habits", model="m"):
    return as_json("report", study)["models"][model][kind]


@pytest.mark.parametrize(
    ("said", "mended", "words", "instead"),
    [
        ("She talks to the Camera now.", "She talks now.", "to the Camera", None),
        ("She rides scooters here.", "She rides bicycles here.", "scooters", "bicycles"),
        ("It goes left to right.", "It goes right to left.", "left to right", "right to left"),
        ("The mood is calm, and quite sad.", "", "The mood is calm, and quite sad", None),
    ],
)
def test_a_habit_is_listed_once_as_written_without_the_words_beside_it(
    said, mended, words, instead
):
    expected = {"words": words, "wrong": 12, "used": 20, "instead": instead}
    assert listed(study_with(said, mended)) == [expected]


def test_a_chinese_habit_is_a_whole_word():
    def around(clip):
        return "。".join(random.Random(clip).sample(CHINESE.split(), 4)) + "。"

    study = study_with("他骑着一辆摩托车离开。", "他骑着一辆自行车离开。", around=around)
    assert listed(study) == [{"words": "摩托车", "wrong": 12, "used": 20, "instead": "自行车"}]


def test_a_second_reviewer_or_a_carried_over_review_counts_no_clip_twice():
    study = study_with("He waves twice.", "He waves.", by=("r1", "r2"), models=("m", "twin"))
    found = as_json("report", study)["models"]
    expected = [{"words": "twice", "wrong": 12, "used": 20, "instead": None}]
    assert found["m"]["habits"] == found["twin"]["habits"] == expected


def test_stop_words_alone_are_no_habit():
    assert listed(study_with("Snow is very cold.", "Snow is cold.", wrong=20)) == []


def test_what_reviewers_keep_adding_is_listed_apart():
    found = as_json("report", study_with("", "A logo is shown.", used=0))["models"]["m"]
    assert found["habits"] == []
    assert found["additions"] == [
        {"words": "A logo is shown", "wrong": 12, "used": 12, "instead": None}
    ]


def test_planted_habits_are_found_among_other_errors_each_with_its_cases():
    found = habits_of(MadeUpModel(habits=HABITS).captions(0)).habits
    assert len(found) == len(HABITS)
    assert all(any(is_of(habit.words, planted) for habit in found) for planted, _ in HABITS)
    for habit in found:
        assert len(set(habit.clips)) == habit.wrong == 10
        for case in habit.cases:
            assert habit.words in case.sentence and case.sentence.count(".") == 1
            assert case.sentence in case.judged.caption.whole_text
        assert habit.cases[0].span


@pytest.mark.parametrize("seed", range(3))
def test_errors_that_fall_anywhere_make_no_habit(seed):
    found = habits_of(MadeUpModel(30, risk=0.4, catches=(0.8, 0.8)).captions(seed))
    assert (found.habits, found.additions) == ([], [])


def test_the_p_is_that_of_fisher_s_exact_test():
    expected = stats.hypergeom.sf(9, 400, 50, 20)
    assert math.exp(fishers_log_p(10, 20, 50 / 400, 50)) == pytest.approx(expected)


def test_a_habit_selects_its_clips_for_training():
    study = study_with("He waves twice.", "He waves.")
    rows = exported(study, "examples", "--model", "m", "--habit", "Twice")
    assert sorted(row["clip"] for row in rows) == [f"c{clip:02}" for clip in range(12)]
    told = refused("export", study, "-o", "x.jsonl", "--format", "pairs", "--habit", "thrice")
    assert '"thrice"' in told


def test_a_replacement_is_whole_though_it_keeps_the_phrase_s_last_character_by_chance():
    def around(clip):
        return "。".join(random.Random(clip).sample(CHINESE.split(), 4)) + "。"

    study = study_with("看向镜头。", "低头走路。", around=around)
    assert listed(study) == [{"words": "看向镜头", "wrong": 12, "used": 20, "instead": "低头走路"}]
