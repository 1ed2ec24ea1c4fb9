import json
import shutil
from pathlib import Path

import pytest

from capreview.scoring.dense.tokens import ptb_tokens
from tests.commands import (
    STREET,
    STREET_TOO,
    as_json,
    fix,
    make_study,
    refused,
    review,
    run,
    write_lines,
)

FIRST = {
    "kitchen": [
        (0, 10, "A man slices a red onion on a wooden board."),
        (10, 20, "He fries the onion in a pan, and the pan smokes."),
        (20, 30, "The man's dog doesn't eat."),
    ],
    "park": [(0, 8, "Two girls run across the grass."), (8, 12, "They sit down under a tree.")],
    "unseen": [(0, 5, "Rain falls.")],
}
SECOND = {"kitchen": [(0, 18, "A cook slices a red onion and fries it in a pan.")]}
SAID = {
    "kitchen": [
        (0, 9.5, "A man slices a red onion on a table."),
        (12, 20, "He fries the onion in a pan pan pan."),
        (20, 24, "The man's dog sleeps."),
        (28, 26, "A dog doesn't eat."),
    ],
    "park": [(0, 5, "Two girls run across the road."), (8, 12, "They sit down under a tree.")],
    "stray": [(0, 1, "Snow.")],
}


def activitynet(name, videos):
    listed = {
        video: {"timestamps": [w[:2] for w in own], "sentences": [w[2] for w in own]}
        for video, own in videos.items()
    }
    Path(name).write_text(json.dumps(listed))
    return name


def submission(name, videos):
    results = {
        video: [{"timestamp": w[:2], "sentence": w[2]} for w in own]
        for video, own in videos.items()
    }
    Path(name).write_text(json.dumps({"version": "VERSION 1.0", "results": results}))
    return name


def scored(true, said, *options):
    files = activitynet("true.json", true), submission("m.json", said)
    return as_json("score", "dense", *files, *options)


def by_tiou(*given):
    return scored(*given)["models"]["m"]["by_tiou"]


@pytest.mark.parametrize(("case", "options"), [("bmt", []), ("timechat", ["--shared-only"])])
def test_the_challenges_own_values_are_met(shared, case, options):
    expected = json.loads((shared / "dense/expected.json").read_text())[case]
    true, said = (shared / "dense" / expected[key] for key in ("references", "predictions"))
    found = as_json("score", "dense", true, said, *options)["models"][said.stem]
    assert found["mean"] == pytest.approx(expected["mean"], rel=1e-9, abs=0)
    for metric, values in expected["by_tiou"].items():
        assert found["by_tiou"][metric] == pytest.approx(values, rel=1e-9, abs=0)


def test_bleu_and_cider_are_those_of_pycocoevalcap_1_2_on_stanfords_tokens():
    found = by_tiou(FIRST, SAID, "--reference", activitynet("second.json", SECOND))
    bleu = [0.46812196936630573, 0.461912393734159, 0.3520939197641301, 0.26576725955906416]
    cider = [4.224576881283192, 3.907518190627376, 2.821529514180264, 2.3450856308535957]
    assert found["Bleu_4"] == pytest.approx(bleu, abs=1e-12)
    assert found["CIDEr"] == pytest.approx(cider, abs=1e-12)


def test_precision_and_recall_are_each_videos_best_over_the_references():
    # In the kitchen, the overlaps are 0.95, 0.8, 0.4 and none with the first reference, and 0.53
    # at best with the second. In the park they are 0.625 and 1.
    alone = by_tiou(FIRST, SAID)
    assert alone["Precision"] == pytest.approx([7 / 12, 6 / 12, 4 / 12, 3 / 12])
    assert alone["Recall"] == pytest.approx([6 / 9, 5 / 9, 3.5 / 9, 2.5 / 9])
    both = by_tiou(FIRST, SAID, "--reference", activitynet("second.json", SECOND))
    assert both["Precision"] == alone["Precision"]
    assert both["Recall"] == pytest.approx([6 / 9, 6 / 9, 3.5 / 9, 2.5 / 9])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("He can't; she's the man 's dog do n't.", "he ca n't she 's the man 's dog do n't"),
        ("Mr. Lee's U.S. flag, etc. is 3.5 m", "mr. lee 's u.s. flag etc. is 3.5 m"),
        ("1,000 at 10:30 (red/blue)!", "1,000 at 10:30 ( red/blue )"),
        (
            'We cannot?! <unk> gonna "win" -- 50% & $5...',
            "we can not ?! <unk> gon na win 50 % & $ 5",
        ),
        ("Plan B. the dogs' o'clock shouldn't've", "plan b. the dogs o'clock should n't 've"),
        ("A café 雨 well-known man_made", "a caf well-known man_made"),
    ],
)
def test_tokens_are_stanfords_with_brackets_as_they_are(text, tokens):
    assert ptb_tokens(text) == tokens.split()


def test_times_are_not_rounded_and_an_exact_half_is_no_hit():
    true = {"v": [(0, 10, "Rain.")]}
    assert by_tiou(true, {"v": [(0, 5, "Rain.")]})["Recall"] == [1, 0, 0, 0]
    assert by_tiou(true, {"v": [(0, 5.0002, "Rain.")]})["Recall"] == [1, 1, 0, 0]
    native = {"clip": "v", "model": "n", "windows": [{"start": 0, "end": 5.0002, "text": "Rain."}]}
    found = as_json("score", "dense", "true.json", write_lines("n.jsonl", [native]))
    assert found["models"]["n"]["by_tiou"]["Recall"] == [1, 1, 0, 0]


def test_only_the_first_thousand_windows_count_in_the_files_order():
    found = scored({"v": [(0, 1, "Rain.")]}, {"v": [(5, 6, "Snow.")] * 1000 + [(0, 1, "Rain.")]})
    assert found["models"]["m"]["mean"]["Recall"] == 0
    assert "over 1,000 windows" in found["warnings"][0]


def test_what_the_original_passes_over_is_said():
    said = {**SAID, "park": [], "v_unseen": [(0, 5, "Rain.")], "kitchen": [(9, 2, "下雨了")]}
    found = scored({**FIRST, "bare": []}, said)
    assert found["videos"] == 3 and found["models"]["m"]["passed_over"] == {
        "no_prediction": ["park", "unseen"],
        "not_in_reference": ["stray", "v_unseen"],
        "cut_short": [],
        "backwards_windows": 1,
        "non_ascii_windows": 1,
    }
    told = run("score", "dense", "true.json", "m.json").stderr
    for words in ("no prediction, scored 0", "not match", '"v_unseen" and "unseen"', "backwards"):
        assert words in told
    assert "outside ASCII" in told and "no windows, left out: bare" in told


def test_other_formats_score_alike_and_are_named_as_an_import_names_them():
    rows = [f'{video}.mp4;{a};{b};"{text}"' for video, own in SAID.items() for a, b, text in own]
    Path("run 2.csv").write_text("\n".join(["video;start;end;caption", *rows]))
    found = scored(FIRST, SAID, "run 2.csv")["models"]
    assert found["run 2"] == found["m"]


def test_intervals_and_the_paired_test_are_over_videos():
    from scipy import stats

    true = {f"v{n}": [(0, 10, "Rain.")] for n in range(40)}
    hits = {"m": [n < 30 for n in range(40)], "old": [10 <= n < 25 or n > 37 for n in range(40)]}
    said, old = (
        {video: [(0, 10 if hit else 1, "Rain.")] for video, hit in zip(true, own, strict=True)}
        for own in hits.values()
    )
    found = scored(true, said, submission("old.json", old))
    low, high = stats.binom.interval(0.95, 40, 0.75)
    interval = found["models"]["m"]["interval"]["Recall"]
    assert interval == pytest.approx({"low": low / 40, "high": high / 40}, abs=0.026)
    gap, *_, same = found["pairs"]
    p = stats.ttest_rel(*([*map(float, own)] for own in hits.values())).pvalue
    assert (gap["a"], gap["b"], gap["metric"], gap["significant"]) == (
        "m",
        "old",
        "Precision",
        True,
    )
    assert [gap["difference"], gap["p"], gap["p_holm"]] == pytest.approx([13 / 40, p, 4 * p])
    assert (same["metric"], same["p"], same["interval"]) == ("CIDEr", 1, None)
    assert "75.00 (" in run("score", "dense", "true.json", "m.json", "old.json").stdout


def test_a_studys_corrected_windows_are_a_reference():
    mended = [{"sources": [2], "end": 2.4, **fix("A cat walks by the door.")}]
    study = make_study(
        reviews=[review("r", windows=mended), review("r", STREET_TOO, windows="accept")]
    )
    said = submission("m.json", {"street": [(2, 2.4, "A cat walks by."), (0, 3, "They talk.")]})
    true = [(w["start"], w["end"], w["text"]) for w in STREET["windows"][:2]]
    by_hand = activitynet("true.json", {"street": [*true, (2, 2.4, "A cat walks by the door.")]})
    found = as_json("score", "dense", study, said, "--reference-model", "zebra-model")
    assert found["models"] == as_json("score", "dense", by_hand, said)["models"]
    assert "favour that model" in found["warnings"][0] and "1 caption" in found["warnings"][1]
    assert as_json("score", "dense", study, said)["models"]["m"]["mean"]["Recall"] == 1


def test_what_cannot_be_scored_is_refused():
    true, said = activitynet("true.json", FIRST), submission("m.json", SAID)
    plain = write_lines("plain.jsonl", [{"clip": "park", "overview": "Rain."}])
    assert "no timed windows" in refused("score", "dense", plain, said)
    assert "no reviewed windows" in refused("score", "dense", make_study(), said)
    Path("other").mkdir()
    shutil.move(activitynet("second.json", SECOND), "other/m.json")
    assert "given twice" in refused("score", "dense", true, said, "other/m.json")
    strays = submission("strays.json", {"stray": SAID["stray"]})
    assert "No video is shared" in refused("score", "dense", true, strays, "--shared-only")
