"""A mode for each fix, and a reviewer's doubts, in files."""

import csv
import json
from pathlib import Path

from tests.commands import STREET, exported, make_study, refused, review, run, write_lines

FIXES = [
    {"before": "jar", "after": "bottle", "modes": ["wrong_detail"]},
    {"before": "A dog barks.", "after": "", "modes": ["unsupported"]},
]
APART = {**STREET, "overview": "A man lifts a jar up. A dog barks. He sits down."}
BOTH = ["unsupported", "wrong_detail"]


def study_with(line, name="a.capreview"):
    study = make_study(name, captions=[APART])
    run("import", study, "--reviews", write_lines("r.jsonl", [line]))
    return study


def mended(**more):
    return review("r1", overview={"text": "A man lifts a bottle up. He sits down.", **more})


def test_a_review_that_names_no_fixes_derives_them_from_the_alignment():
    (row,) = exported(study_with(mended(modes=BOTH)), "repairs")
    assert row["fixes"] == [{**fix, "modes": BOTH} for fix in FIXES]


def test_fixes_and_doubts_travel_in_the_reviews_file_and_in_bundles():
    unsure = {"overview": [{"note": "Glass?", "about": "jar → bottle", "at": 1.5}]}
    line = mended(modes=BOTH, fixes=FIXES) | {"unsure": unsure}
    run("export", study_with(line), "-o", "r1.capbundle")
    run("merge", "r1.capbundle", "-o", "b.capreview")
    assert exported("b.capreview", "reviews") == [line]
    (row,) = exported("b.capreview", "repairs")
    assert (row["fixes"], row["modes"]) == (FIXES, BOTH)


def test_a_repairs_modes_are_those_of_its_fixes_which_may_be_given_with_words_around_them():
    wider = {"before": "a jar up", "after": "a bottle up", "modes": "Wrong detail"}
    (row,) = exported(study_with(mended(fixes=[FIXES[1], wider])), "repairs")
    assert (row["fixes"], row["modes"]) == (FIXES, BOTH)


def test_a_fix_that_the_text_does_not_make_is_refused():
    line = mended(fixes=[{"before": "man", "after": "woman", "modes": ["wrong_detail"]}])
    said = refused(
        "import", make_study(captions=[APART]), "--reviews", write_lines("r.jsonl", [line])
    )
    assert "r.jsonl" in said and "woman" in said and "not among the changes" in said


def test_a_spreadsheet_holds_the_fixes_as_json():
    run("export", study_with(mended(fixes=FIXES)), "--format", "repairs", "-o", "r.csv")
    (row,) = csv.DictReader(Path("r.csv").read_text(encoding="utf-8-sig").splitlines())
    assert json.loads(row["fixes"]) == FIXES
