import csv
import sqlite3
from contextlib import closing

import openpyxl
import pytest

from capreview import open_study
from tests.commands import (
    STREET,
    YARD,
    exported,
    fix,
    make_study,
    refused,
    review,
    run,
    windows,
)

REWORKED = review(
    "r1",
    overview=fix("A woman lifts a cup."),
    windows=[
        {"sources": [0], "start": 0.5, "modes": ["timing"]},
        {"sources": [1], "start": 1.0, "end": 1.5, "text": "He lifts a cup,", "modes": []},
        {"sources": [1], "start": 1.5, "end": 2.0, "text": "then drinks.", "modes": []},
        {"sources": [2], "text": "", "modes": ["unsupported"]},
        {"sources": [], "start": 2.2, "end": 3.0, "text": "Rain starts.", "modes": ["omission"]},
    ],
    segmentation=True,
)


def test_reviews_come_out_as_they_went_in():
    lines = [REWORKED, review("r2", windows="accept", skipped={"overview": "too dark"})]
    assert exported(make_study(reviews=lines), "reviews") == lines


def test_each_connected_group_of_windows_is_one_measured_repair():
    rows = exported(make_study(reviews=[REWORKED]), "repairs")
    columns = ("pass", "sources", "modes", "retention", "severity", "repair", "overlap")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("overview", [], ["wrong_detail"], 0.8, "moderate", "swap", None),
        ("windows", [0], ["timing"], 1.0, "minor", "none", 0.5),
        ("windows", [1], ["segmentation"], 1.0, "minor", "none", 1.0),
        ("windows", [2], ["unsupported"], 0.0, "critical", "cut", None),
        ("windows", [], ["omission"], 0.0, "critical", "add", None),
    ]


def test_a_merge_defaults_to_the_joined_text_over_the_covering_span():
    study = make_study(
        captions=[STREET], reviews=[review("r1", windows=[{"sources": [1, 0]}], segmentation=True)]
    )
    assert exported(study, "corrected")[0]["windows"] == windows(
        (0, 2, "A man sits down. He lifts a cup, then drinks."), (2, 3, "A dog runs past.")
    )


def test_corrected_captions_follow_the_standing_review():
    light, heavy = fix("A woman lifts a cup."), fix("Nobody is there.")
    study = make_study(
        captions=[STREET, YARD],
        reviews=[
            review("a", overview=heavy),
            review("b", overview=light),
            review("c", overview="accept"),
        ],
    )
    rows = [{**STREET, "overview": light["text"]}, YARD]
    assert exported(study, "corrected") == [row | {"reviewed": False} for row in rows]
    assert exported(study, "corrected", "--reviewer", "A")[0]["overview"] == heavy["text"]


def test_the_figures_are_stored_in_the_study():
    study = make_study(reviews=[review("r1", overview=fix("A woman lifts a cup."))])
    with closing(sqlite3.connect(study)) as db:
        stored = db.execute(
            "SELECT kept, retention, severity, repair, method FROM repairs"
        ).fetchall()
    assert stored == [(4, 0.8, "moderate", "swap", 1)]


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2", "@SUM(A1)"])
def test_no_cell_runs_as_a_formula(text, tmp_path):
    study = make_study(reviews=[review("r1", overview=fix(text))])
    for name in ("r.csv", "r.xlsx"):
        run("export", study, "-o", name, "--format", "repairs")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["after"] == f"'{text}"
    cell = openpyxl.load_workbook("r.xlsx").active["G2"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_an_export_never_replaces_a_study_or_guesses_at_a_name():
    study = make_study(reviews=[REWORKED])
    assert "would be overwritten" in refused("export", study, "-o", study)
    assert "It has r1." in refused("export", study, "-o", "x", "--reviewer", "r9")


def test_python_gets_data_frames_even_from_an_unreviewed_study():
    with open_study(make_study(reviews=[REWORKED])) as study:
        assert list(study.repairs()["repair"]) == ["swap", "none", "none", "cut", "add"]
        assert list(study.reviews()["outcome"]) == ["rejected", "rejected"]
        assert list(study.captions()["clip"]) == ["street", "street", "yard"]
    with open_study(make_study("b.capreview")) as study:
        assert study.repairs().empty and "retention" in study.repairs().columns


@pytest.mark.parametrize(
    "form", ["corrected", "vtt", "srt", "activitynet", "activitynet-submission", "sidecars"]
)
def test_every_format_of_corrected_captions_counts_the_unreviewed(form):
    done = review("r", overview="accept", windows="accept")
    study = make_study(captions=[STREET, YARD], reviews=[done])
    assert "1 not yet fully reviewed" in run("export", study, "--format", form, "-o", "out").stdout


def test_a_corrected_row_is_reviewed_only_if_every_text_was_judged():
    skipping = {
        "overview": "accept",
        "windows": "accept",
        "unsure": {"windows": [{"skipped": [0]}]},
    }
    reviews = [review("r", overview="accept", windows="accept"), review("r", YARD, **skipping)]
    study = make_study(captions=[STREET, YARD], reviews=reviews)
    assert [row["reviewed"] for row in exported(study, "corrected")] == [True, False]
    assert "reviewed" not in run("import", "b.capreview", "exported.jsonl").stderr
    assert exported("b.capreview", "captions") == [STREET, YARD]
