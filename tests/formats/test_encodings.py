"""Every text file is read in the encoding that is given, and none is garbled in silence."""

import json
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Café", "São João não é", "À côté, l’été « déjà » où", "£5 ±2"])
def test_short_western_text_is_read_with_no_mark(text, encoding):
    Path("street.txt").write_text(text, encoding=encoding)
    run("import", "s.capreview", "street.txt")
    assert exported("s.capreview", "captions")[0]["overview"] == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Мужчина сидит", "cp1251"),
        ("一个男人举起杯子", "gbk"),
        ("男の人がコップを持つ", "shift_jis"),
    ],
)
def test_short_text_in_another_code_page_is_refused(text, encoding):
    Path("street.txt").write_text(text, encoding=encoding)
    assert "--encoding" in refused("import", "s.capreview", "street.txt")
