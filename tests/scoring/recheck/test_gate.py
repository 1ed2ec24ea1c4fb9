"""The recheck as a screen: fair to models named together, and shut to broken ones."""

import json
import pickle
import random

import pytest

from capreview.study.study import Study
from tests.commands import as_json, call, fix, make_study, review, run

CLIPS = 12
LANGUAGES = {
    "english": {
        "things": "cyclist van bottle chair door sign towel cup shelf bench lamp box kite horse "
        "guitar ladder basket boat fence mirror pillow tractor violin umbrella",
        "sentence": "A man carries the {} past the {}. ",
        "reworded": ("carries", "hauls"),
        "wrong": "A tiger leaps. ",
        "false": "A purple elephant dances. ",
        "idle": "the the the",
        "foreign": "一个男人在街上走。",
    },
    "chinese": {
        "things": "货车 瓶子 椅子 牌子 毛巾 杯子 书架 长凳 台灯 箱子 风筝 吉他 梯子 篮子 栅栏 "
        "镜子 枕头 雨伞 电脑 苹果 报纸 钢琴 沙发 冰箱",
        "sentence": "男人拿着{}经过{}。",
        "reworded": ("经过", "路过"),
        "wrong": "一只老虎跳了起来。",
        "false": "一头大象在屋顶上跳舞。",
        "idle": "的的的",
        "foreign": "A man walks down the street.",
    },
}
BROKEN = {
    "idle": "nothing_kept",
    "nine-failures": "broken",
    "third-missing": "broken",
    "false-sentence": "unverified",
    "reworded-and-false": "unverified",
    "truncated": "kept",
    "other-clip": "broken",
    "foreign": "broken",
    "looping": "broken",
}


def captions(model, texts):
    return [
        {"clip": f"c{n}", "model": model, "overview": text.strip()}
        for n, text in enumerate(texts)
        if text is not None
    ]


def study_of(language, others=()):
    """The reviewers cut one sentence from `base`, and from any `others`, which see less."""
    words, chance = LANGUAGES[language], random.Random(0)
    seen = [chance.sample(words["things"].split(), 8) for _ in range(CLIPS)]

    def true(pairs):
        return ["".join(words["sentence"].format(*own[n : n + 2]) for n in pairs) for own in seen]

    right = true((0, 2, 4, 6))
    base = [words["wrong"] + text for text in right]
    reworded = [text.replace(*words["reworded"], 1) for text in right]
    texts = {
        "copy": base,
        "better": right,
        "reworded": reworded,
        "idle": [words["idle"]] * CLIPS,
        "nine-failures": [text if n % 10 == 0 else "" for n, text in enumerate(base)],
        "third-missing": [text if n % 3 else None for n, text in enumerate(base)],
        "false-sentence": [text + words["false"] for text in base],
        "reworded-and-false": [words["wrong"] + text + words["false"] for text in reworded],
        "truncated": true((0,)),
        "other-clip": base[1:] + base[:1],
        "foreign": [words["foreign"]] * CLIPS,
        "looping": [text + last * 20 for text, last in zip(base, true((6,)), strict=True)],
    }
    every, reviews = [c for model, own in texts.items() for c in captions(model, own)], []
    for model, mended in {
        "base": right,
        **{m: true((2 * n, 6)) for n, m in enumerate(others)},
    }.items():
        own = captions(model, [words["wrong"] + text for text in mended])
        every += own
        reviews += [
            review("r1", caption, overview=fix(text.strip(), "unsupported"))
            for caption, text in zip(own, mended, strict=True)
        ]
    return make_study(captions=every, reviews=reviews)


@pytest.mark.parametrize("others", [(), ("second", "third")], ids=["one", "three"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_gate_stops_broken_models_and_passes_sound_ones_alone_or_beside_the_base(
    language, others
):
    with Study.open(study_of(language, others)) as study:
        for first in ([], ["base"]):

            def failed(model, first=first):
                found = study.results.recheck([*first, model], limit=1)
                assert all(model in fault.reason for fault in found.faults)
                return {fault.check for fault in found.faults}

            assert not any(map(failed, ("copy", "better", "reworded")))
            assert [m for m, check in BROKEN.items() if check not in failed(m)] == []


def test_an_identical_copy_shows_exactly_no_change():
    for others in (("second",), ("second", "third")):
        found = as_json("recheck", study_of("english", others), "base", "copy")
        assert found["models"]["base"] | {"hits": 0} == found["models"]["copy"] | {"hits": 0}
        assert found["models"]["copy"]["sources"] == list(others)
        (change,) = found["changes"]
        assert [change[name]["change"] for name in ("repeated", "unverified", "kept")] == [0, 0, 0]


def test_unverified_and_kept_count_distinct_content_words_and_a_failure_counts_against():
    old = captions("old", ["A red van stops at the gate.", "A dog barks."])
    new = captions("new", ["The blue van stops. The van stops.", ""])
    study = make_study(
        captions=old + new, reviews=[review("r1", c, overview="accept") for c in old]
    )
    own = as_json("recheck", study, "new")["models"]["new"]
    # Blue, of blue, van and stop; then both words of the failed clip.
    assert (own["unverified"]["k"], own["unverified"]["n"]) == (1 + 2, 3 + 2)
    assert (own["kept"]["k"], own["kept"]["n"], own["missing_clips"]) == (2, 4 + 2, ["c1"])


def test_wrong_words_put_for_right_ones_are_clearly_worse_than_the_first_named():
    old = captions("old", ["A red van stops at the gate."] * 4)
    named = captions("a", ["The red van stops by a gate."] * 4)
    named += captions("b", ["The blue van stops by a gate."] * 4)
    reviews = [review("r1", c, overview="accept") for c in old]
    study = make_study(captions=old + named, reviews=reviews)
    faults = as_json("recheck", study, "a", "b")["models"]["b"]["gate"]["faults"]
    assert [fault["check"] for fault in faults] == ["unverified", "kept"]
    assert "75.0%" in faults[1]["reason"] and "100.0%" in faults[1]["reason"]


def test_the_only_reviewed_model_named_first_lends_its_facts_and_is_not_gated():
    study = study_of("english")
    found = json.loads(run("recheck", study, "base", "better", "--fail-above", 0, "--json").stdout)
    assert found["models"]["base"]["gate"] is found["models"]["base"]["kept"] is None
    assert found["models"]["better"]["gate"] == {"passed": True, "faults": []}
    assert set(map(found["changes"][0].get, ("repeated", "unverified", "kept"))) == {None}
    failed = call("recheck", study, "base", "false-sentence", "--fail-above", 1)
    assert failed.exit_code == 1 and "A purple elephant dances." in failed.stderr
    assert "Name base first" in call("recheck", study, "better", "base", "--fail-above", 1).stderr


def test_a_checkpoint_keeps_its_screen_when_only_it_and_its_baseline_are_reviewed():
    with Study.open(study_of("english", ["second"])) as study:
        sound, broken = (study.results.screen("base", model) for model in ("better", "idle"))
        both = study.results.recheck(["base", "second"])
        reviewed = study.results.screen("base", "second")
    repeated = pickle.loads(pickle.dumps(sound)).figures[0]
    assert sound.passed and (repeated.baseline.rate, repeated.checkpoint.rate) == (1, 0)
    assert not broken.passed and "next to nothing" in broken.faults[0].reason
    assert (both.clips, reviewed.clips, reviewed.figures[0].checkpoint.rate) == (0, CLIPS, 1)
