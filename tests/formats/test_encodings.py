"""Every text file is read in the encoding that is given, and none is garbled in silence."""

import json
from pathlib import Path

import pytest

from tests.commands import STREET, as_json, exported, make_study, refused, run

RUSSIAN = "Считайте чашки на столе и не описывайте фон."


def test_guidelines_are_read_in_the_encoding_that_is_named():
    study = make_study()
    Path("g.txt").write_text(RUSSIAN, encoding="cp1251")
    assert "line 1" in refused("settings", study, "--guidelines", "g.txt", "--encoding", "utf-8")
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


def table(text, encoding, name="street.csv"):
    Path(name).write_bytes(f"start,end,text\r\n0,3,{text}\r\n".encode(encoding))
    return name


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Café", "cp1252"),
        ("São João não é", "cp1252"),
        ("À côté l’été « déjà » où", "cp1252"),
        ("£5 ±2", "cp1252"),
        ("Мужчина сидит", "cp1251"),
        ("一个男人举起杯子", "gbk"),
        ("一個男人舉起杯子", "cp950"),
        ("①男の人がコップを持つ", "cp932"),
        ("남자가 컵을 든다", "cp949"),
    ],
)
def test_a_code_page_is_read_and_its_words_are_shown(text, encoding):
    warning = run("import", "s.capreview", table(text, encoding)).stderr
    assert exported("s.capreview", "captions")[0]["windows"][0]["text"] == text
    assert text.split()[0] in warning and "--encoding" in warning


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_with_no_warning(encoding):
    warning = run("import", "s.capreview", table("Café 出口", encoding)).stderr
    assert exported("s.capreview", "captions")[0]["windows"][0]["text"] == "Café 出口"
    assert "--encoding" not in warning


def test_a_foreign_word_far_into_a_file_is_shown_as_it_was_read():
    rows = "".join(f"{n},{n + 1},{'A man walks by. ' * 20}\r\n" for n in range(1, 1000))
    warning = run("import", "s.capreview", table(f"Rain.\r\n{rows}1000,1001,出口", "gbk")).stderr
    assert exported("s.capreview", "captions")[0]["windows"][-1]["text"] in warning


def test_a_folder_of_guesses_does_not_give_a_warning_each():
    Path("alpha").mkdir()
    for number in range(30):
        table(f"A man waits by café{number}.", "cp1252", f"alpha/{number}.csv")
    assert run("import", "s.capreview", "alpha").stderr.count("--encoding") < 15
