"""Captions and replies reach a terminal and a spreadsheet whole, and as text."""

import re
from pathlib import Path

import openpyxl
import pytest

from tests.commands import STREET, add_reviews, as_json, fix, make_study, refused, review, run

ESCAPES = "\x1b]0;a title\x07\x1b[2J\x9b31m\x08"
CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


@pytest.fixture
def study():
    spoilt = {**STREET, "overview": f"A man{ESCAPES} lifts a cup."}
    failed = {"clip": "yard", "model": "zebra-model", "failed": f"Refused{ESCAPES}"}
    doubt = {"overview": [{"note": f"Is it{ESCAPES}?"}]}
    study = make_study(captions=[spoilt, failed])
    add_reviews(
        study,
        review("r1", overview=fix(f"A woman{ESCAPES} lifts a cup."), unsure=doubt),
        review("r2", overview="accept"),
    )
    reply = f"0:00 - 0:02: A bus{ESCAPES} passes. " + "It rains. " * 30
    Path("street.txt").write_text(reply, encoding="utf-8")
    run("import", study, "street.txt", "--model", "other")
    run("settings", study, "--description", f"About{ESCAPES}")
    return study


@pytest.mark.parametrize(
    "command",
    [
        ("history", "street"),
        ("history", "street", "--reply"),
        ("adjudicate", "--list"),
        ("questions",),
        ("status",),
        ("settings",),
        ("report",),
    ],
    ids=" ".join,
)
def test_no_escape_code_reaches_the_terminal(study, command):
    printed = run(command[0], study, *command[1:]).output
    assert printed and not CONTROL.search(printed)


def test_an_escape_code_is_shown_as_a_sign_and_json_has_it_exactly(study):
    assert "A bus␛]0;a title␇␛[2J" in run("history", study, "street", "--reply").stdout
    assert ESCAPES in as_json("history", study, "street", "--reply")[0]


@pytest.mark.parametrize("text", ["word " * 7000, "😀" * 17_000])
def test_a_text_too_long_for_a_cell_is_refused_and_not_cut(text):
    study = make_study(reviews=[review("r1", overview=fix(f"{text}end."))])
    said = refused("export", study, "--format", "repairs", "-o", "x.xlsx")
    assert all(part in said for part in ("x.xlsx, row 2", "32,767", ".csv"))
    assert not Path("x.xlsx").exists()


def test_a_text_that_just_fits_a_cell_is_whole():
    text = "word " * 6553 + "it"
    caption = {**STREET, "overview": text}
    study = make_study(captions=[caption], reviews=[review("r1", overview=fix(f"{text[:-2]}a"))])
    run("export", study, "--format", "repairs", "-o", "x.xlsx")
    assert text in [cell.value for cell in openpyxl.load_workbook("x.xlsx").active[2]]
