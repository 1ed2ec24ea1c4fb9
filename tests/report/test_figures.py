import json
from pathlib import Path

import numpy as np
import pytest

from tests.commands import add_reviews, as_json, fix, make_study, refused, review, run, write_lines
from tests.report.studies import TEXT, caption, study_of


def matches(found, expected, tolerance, path=""):
    if isinstance(expected, dict):
        for key, value in expected.items():
            matches(found[key], value, 0.005 if key == "auc" else tolerance, f"{path}.{key}")
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            matches(one, other, tolerance, path)
    else:
        assert found == pytest.approx(expected, abs=tolerance), path


def test_the_replica(shared):
    replica = shared / "replica"
    reviews = [part for file in replica.glob("reviews-*.jsonl") for part in ("--reviews", file)]
    run(
        "import",
        "r.capreview",
        replica / "captions.jsonl",
        "--tags",
        replica / "tags.csv",
        *reviews,
    )
    expected = json.loads((replica / "expected.json").read_text())
    matches(as_json("report", "r.capreview"), expected, 1e-4)


def test_pairs_are_corrected_and_models_share_letters_where_not_distinguished():
    report = as_json(
        "report", study_of({"a": "." * 12, "b": "." * 7 + "w" * 5, "c": "..." + "w" * 9})
    )
    found = [
        (p["a_only"], p["b_only"], p["p"], p["p_holm"], p["significant"]) for p in report["pairs"]
    ]
    assert np.array(found) == pytest.approx(
        np.array(
            [
                (5, 0, 2 / 32, 4 / 32, False),
                (9, 0, 2 / 512, 6 / 512, True),
                (4, 0, 2 / 16, 2 / 16, False),
            ]
        )
    )
    assert [each["group"] for each in report["models"].values()] == ["a", "ab", "b"]
    assert report["findings"][1]["headline"] == "a and b are not distinguished on correct rate."


def test_close_models_that_fail_in_different_ways_get_different_remedies():
    report = as_json("report", study_of({"terse": "o" * 14, "wild": "u" * 14}))
    terse, wild = report["models"].values()
    assert (terse["profile"], terse["remedy"]["kind"]) == ("additive", "examples")
    assert (wild["profile"], wild["remedy"]["kind"]) == ("substitutive", "pairs")
    told = " ".join(f"{each['headline']} {each['detail']}" for each in report["findings"])
    assert "wild is not distinguished from terse on correct rate, but fails badly" in told
    assert "Omission is commoner in terse" in told and len(report["defeated_all"]) == 14
    run(*terse["remedy"]["commands"][0].split()[1:])
    assert len(Path("terse-examples.jsonl").read_text().splitlines()) == 14


def test_a_few_mixed_repairs_leave_the_remedy_unclear():
    assert as_json("report", study_of({"m": "oouw"}))["models"]["m"]["remedy"]["kind"] == "unclear"


def test_hidden_failures_gain_and_cost():
    rows = [caption(n, "m") for n in range(4)]
    camera, new = fix("The camera pans", "camera"), {"sources": [], "start": 3, "end": 4}
    reviews = [
        review("r", rows[0], overview="accept", windows=[{**new, **camera}]),
        review(
            "r",
            rows[1],
            overview=camera,
            windows=[{"sources": [0], **fix(f"{TEXT} pan", "camera")}],
        ),
        review("r", rows[2], overview="accept", windows="accept"),
        review("r", rows[3], overview=camera),
    ]
    report = as_json("report", make_study(captions=rows, reviews=reviews))
    own, mode = report["models"]["m"], report["modes"]["camera"]
    counts = [
        (r["k"], r["n"])
        for r in (own["hidden"], own["clean"], own["modes"]["camera"], mode["cost"])
    ]
    assert (
        counts == [(1, 2), (1, 3), (3, 4), (1, 2)] and own["modes_if_rejected"]["camera"]["k"] == 2
    )
    assert (mode["overview"], mode["windows"], mode["gain"], mode["new_windows"]) == (1, 2, 2, 1)


def test_a_model_that_shrinks_the_shared_clips_is_named():
    report = as_json("report", study_of({"full": "....", "gappy": ".w--"}))
    assert report["caveats"]["shrinkage"] == [{"model": "gappy", "shared_without": 4}]
    gappy = report["models"]["gappy"]
    assert (gappy["coverage"]["rate"], gappy["correct_missing_rejected"]["rate"]) == (0.5, 0.25)


def test_a_tie_makes_it_provisional_and_is_also_counted_the_other_way():
    study = study_of({"m": "w."})
    add_reviews(study, review("r2", caption(0, "m"), overview="accept"))
    report = as_json("report", study)
    own = report["models"]["m"]
    assert report["provisional"] and (own["correct"]["k"], own["correct_ties_accepted"]["k"]) == (
        1,
        2,
    )
    assert as_json("report", study, "--reviewer", "R2")["totals"]["rejected"] == 0


def test_a_factor_is_judged_by_shuffling_whole_clips():
    study = study_of(dict.fromkeys("abcdef", "..ww"))
    Path("tags.csv").write_text("clip,light\nc0,day\nc1,day\nc2,night\nc3,night\n")
    run("import", study, "--tags", "tags.csv")
    light = as_json("report", study)["factors"]["light"]
    assert light["chi2"] == pytest.approx(24) and light["p"] < 1e-5
    assert light["p_by_clip"] == pytest.approx(2 / 6, abs=0.02) and not light["significant"]
    assert as_json("report", study, "--tag", "light=day")["totals"]["rejected"] == 0
    assert "It has day and night" in refused("report", study, "--tag", "light=dusk")


def test_imported_references_replace_the_other_models():
    rows = [
        caption(n, "m", overview=text) for n, text in enumerate(["a red car stops here", "snow"])
    ]
    reviews = [review("r", rows[0], overview="accept"), review("r", rows[1], overview=fix("rain"))]
    study = make_study(captions=rows, reviews=reviews)
    assert as_json("report", study)["metrics"]["bleu4"]["auc"] is None
    truth = [caption(0, "x", overview="a red car stops"), caption(1, "x", overview="heavy rain")]
    run("import", study, "--references", write_lines("truth.jsonl", truth))
    metrics = as_json("report", study)["metrics"]
    assert (metrics["references"], metrics["bleu4"]["auc"], metrics["cider"]["auc"]) == (
        "imported",
        1,
        1,
    )


def test_the_stamp_follows_the_data_and_the_terms_but_not_the_file():
    def stamp(study, *options):
        return as_json("report", study, *options)["stamp"]["hash"]

    first, second = (study_of({"m": ".w"}, name=f"{name}.capreview") for name in "ab")
    assert stamp(first) == stamp(second) != stamp(second, "--seed", 1)
    run("settings", second, "--critical", 0.5)
    assert stamp(first) != stamp(second)


def test_compare_says_what_changed_and_on_which_clips():
    study = study_of({"v2": "." * 10 + "w", "v1": "o" * 10 + "."})
    found = as_json("compare", study, "v1", "v2")
    omission, detail = found["modes"]["omission"], found["modes"]["wrong_detail"]
    assert len(omission["better"]) == 10 and omission["significant"] and omission["change"] < 0
    assert omission["interval"]["high"] < 0 < found["correct"]["interval"]["low"]
    assert detail["worse"] == ["c10"] and not detail["significant"]
    assert "Wrong detail, better: c10." in run("compare", study, "v2", "v1").stdout


def test_a_pass_done_for_one_model_alone_is_not_held_against_it():
    rows = [caption(0, "a"), caption(0, "b")]
    reviews = [
        review("r", rows[0], overview="accept", windows=[{"sources": [0], **fix("x", "camera")}])
    ]
    study = make_study(captions=rows, reviews=[*reviews, review("r", rows[1], overview="accept")])
    assert as_json("compare", study, "a", "b")["modes"]["camera"]["better"] == []
