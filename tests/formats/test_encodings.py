"""Every text file is read in the encoding that is given, and none is garbled in silence."""

import json
from pathlib import Path

from tests.commands import STREET, as_json, exported, make_study, refused, run

RUSSIAN = "Считайте чашки на столе и не описывайте фон."


def test_guidelines_in_another_encoding_are_refused_until_it_is_named():
    study = make_study()
    Path("g.txt").write_text(RUSSIAN, encoding="cp1251")
    assert "--encoding" in refused("settings", study, "--guidelines", "g.txt")
    given = as_json("settings", study, "--guidelines", "g.txt", "--encoding", "cp1251")
    assert given["guidelines"] == RUSSIAN


def test_guidelines_whose_encoding_was_guessed_say_so():
    Path("g.txt").write_text("Count the cups in the café, please.", encoding="cp1252")
    done = run("settings", make_study(), "--guidelines", "g.txt")
    assert "windows-1252" in done.stderr and "café" in done.stdout


def test_checklists_and_verdicts_take_the_encoding():
    row = {"id": "street", "image_id": "street", "instance_checklist": [{"Question": RUSSIAN}]}
    row["checklist_items"] = [{"question": RUSSIAN}]
    row["gt_verdicts"] = [{"item_index": 0, "verdict": "no"}]
    Path("ox.jsonl").write_text(json.dumps(row, ensure_ascii=False), encoding="cp1251")
    study, cyrillic = make_study(captions=[{**STREET, "model": "ox"}]), ("--encoding", "cp1251")
    run("import", study, "--checklist", "ox.jsonl", *cyrillic)
    assert as_json("score", "audit", study, "--verdicts", "ox.jsonl", *cyrillic)["sampled"] == 1
    listed = run("score", "checklist", "--verdicts", "ox.jsonl", "--items", "no", *cyrillic)
    assert RUSSIAN in listed.stdout


def test_short_utf_8_full_of_signs_is_not_taken_for_anything_else():
    Path("street.txt").write_text("£5 left ±2 A pans ±2\n", encoding="utf-8")
    run("import", "s.capreview", "street.txt")
    assert exported("s.capreview", "captions")[0]["overview"] == "£5 left ±2 A pans ±2"
