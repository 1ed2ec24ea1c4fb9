"""Small and lopsided studies give a true report in every form."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.commands import STREET, add_reviews, fix, make_study, review, run, windows
from tests.report.studies import HEAVY, LIGHT, Planted, caption, study_of


def nulls(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from nulls(inner, (*path, str(key)))
    elif value is None:
        yield ".".join(path)


def reported(study):
    """Any warning from a library fails the test."""
    result = run("report", study, "--json", "-o", "report.html")
    report = json.loads(result.stdout, parse_constant=pytest.fail)
    assert set(nulls(report)) - {"scope.reviewer"} <= report["unavailable"].keys()
    shown = run("report", study, "--full").stdout + Path("report.html").read_text(encoding="utf-8")
    assert not re.search(r"\b(nan|inf|None|Unavailable)\b", shown) and not result.stderr
    return report


def test_nothing_reviewed():
    study = make_study()
    assert reported(study)["findings"][0]["headline"] == "No caption is reviewed yet."
    assert "95% interval" not in run("report", study).stdout


def test_one_model_and_one_reviewer():
    report = reported(study_of({"m": "..w"}))
    assert report["pairs"] == [] and report["power"] is None is report["agreement"]["kappa"]
    assert "two reviewers" in report["unavailable"]["agreement.kappa"]


def test_no_rejections():
    report = reported(study_of({"a": "." * 12, "b": "." * 12}, ("r1", "r2")))
    assert report["agreement"]["alpha"] is None is report["models"]["a"]["profile"]
    assert report["modes"]["camera"]["gain"] is None is report["metrics"]["cider"]["auc"]


def test_no_shared_clips():
    report = reported(study_of({"a": ".w--", "b": "--.."}))
    assert (
        report["models"]["a"]["correct"] is None and report["models"]["a"]["correct_all"]["n"] == 2
    )
    assert report["findings"][0]["headline"] == "The models cannot be compared yet."


def test_a_reviewer_who_accepts_everything_is_left_out_of_the_adjustment():
    study = study_of({"a": "..w" * 5, "b": ".ww" * 5}, ("r1", "r2"))
    add_reviews(study, *(review("lax", caption(n, "b"), overview="accept") for n in range(15)))
    run("amend", study, "--include", "lax")
    report = reported(study)
    assert report["caveats"]["unadjusted_reviewers"] == ["lax"]
    assert report["models"]["b"]["adjusted"]["rate"] == pytest.approx(1 / 3)


def test_reviewers_who_each_saw_one_model_cannot_be_adjusted_for():
    rows = [caption(n, model) for n in range(12) for model in "ab"]
    verdicts = [["accept", fix("x")][n % 3 == 0] for n in range(24)]
    reviews = [review(row["model"], row, overview=v) for row, v in zip(rows, verdicts, strict=True)]
    report = reported(make_study(captions=rows, reviews=reviews))
    assert "overlap too little" in report["unavailable"]["models.a.adjusted"]


def test_captions_with_only_windows_or_only_an_overview():
    rows = [caption(0, "a", overview="One."), caption(0, "b", windows=windows((0, 1, "Two.")))]
    reviews = [review("r", rows[0], overview=fix("No.")), review("r", rows[1], windows="accept")]
    report = reported(make_study(captions=rows, reviews=reviews))
    assert report["pairs"][0]["b_only"] == 1 and report["pooled"]["hidden"] is None
    assert report["comparison"]["modes"]["camera"] is None


@settings(max_examples=20)
@given(
    st.lists(
        st.text(".ouw-", min_size=1, max_size=12).filter(lambda s: s.strip("-")),
        min_size=1,
        max_size=3,
    )
)
def test_any_small_study(verdicts):
    Path("a.capreview").unlink(missing_ok=True)
    study = study_of({f"m{n}": own for n, own in enumerate(verdicts)}, ("r1", "r2"))
    Path("tags.csv").write_text("clip,t\nc0,x\nc1,x\nc2,y\n")
    run("import", study, "--tags", "tags.csv")
    rejected = sum(letter in "ouw" for own in verdicts for letter in own)
    assert reported(study)["totals"]["rejected"] == rejected


CELLS = st.one_of(
    st.sampled_from(["absent", "failed"]),
    st.tuples(
        st.sampled_from(["accept", LIGHT, HEAVY, None]),
        st.sampled_from(["accept", LIGHT, None]),
        st.sampled_from(["r1", "r2", None]),
    ).filter(lambda cell: cell[0] or cell[1]),
)


@settings(max_examples=15)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=3), min_size=1, max_size=3))
def test_any_mix_of_failures_gaps_passes_and_reviewers_has_one_ranking(models):
    Path("a.capreview").unlink(missing_ok=True)
    planted = Planted().fail("m0", [99])
    for number, cells in enumerate(models):
        for place, cell in enumerate(cells):
            clips = range(6 * place, 6 * place + 6)
            if cell == "failed":
                planted.fail(f"m{number}", clips)
            elif cell != "absent":
                planted.add(f"m{number}", clips, *cell)
    report = reported(planted.study(light=["day"] * 6 + ["night"] * 12))
    found = report["recommendation"]
    assert found["best"] and list(report["models"]) == found["ranking"]
    assert {report["models"][m]["state"] for m in found["under_review"]} <= {"in", "waiting"}


def test_the_html_stands_alone_shows_frames_and_keeps_text_as_text(clips):
    attack = "<script>alert(1)</script>{{ 7*7 }}"
    row = {**STREET, "model": attack, "overview": f"{attack} waves"}
    study = make_study(captions=[row], reviews=[review("r", row, overview=fix("<b>"))], clips=clips)
    reported(study)
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;alert(1)&lt;/script&gt;{{ 7*7 }}" in page
    assert 'src="data:image/jpeg;base64,/9j/' in page and "http:" not in page
