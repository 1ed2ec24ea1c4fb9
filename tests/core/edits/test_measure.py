import csv
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capreview import measure_edit
from capreview.core.edits.diff import Fate, word_diff
from capreview.core.edits.tokens import folded, token_pattern, tokens
from tests.commands import read_lines

FIELDS = ("kept", "removed", "inserted", "retention", "severity", "repair")


def figures(before, after):
    return tuple(getattr(measure_edit(before, after), field) for field in FIELDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t stop: it's 3.5 m, 1,000 at 12:30.", "don't stop it's 3.5 m 1,000 at 12:30"),
        ("a close-up of the boys' 'hat'", "a close up of the boys hat"),
        ("50% of $5 + ❤️", "50 % of $ 5 + ❤"),
        ("ＳＴＲＡßＥ ﬁn", "strasse fin"),
        ("猫がTVをー見る。", "猫 が tv を ー 見 る"),
        ("น้ำ กิน", "น้ํ า กิ น"),
        ("고양이가 달린다", "고양이가 달린다"),
        ("snake_case 90's a.b", "snake case 90 s a b"),
    ],
)
def test_tokens_follow_the_method(text, expected):
    assert tokens(text) == expected.split()


@given(st.text("aB1 '.,:-_%$+<=>^`|~#&", max_size=30) | st.text(st.characters(max_codepoint=127)))
def test_the_quick_path_for_ascii_agrees_with_the_rule(text):
    assert tokens(text) == token_pattern().findall(folded(text))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Rain falls on tin.", "Snow falls on tin.", (3, 1, 1, 0.75, "moderate", "swap")),
        ("Rain falls.", "Rain falls on tin.", (2, 0, 2, 1.0, "minor", "add")),
        ("Rain falls on old tin.", "Rain falls.", (2, 3, 0, 0.4, "critical", "cut")),
        ("Rain falls.", "rain falls", (2, 0, 0, 1.0, "minor", "none")),
        ("Rain\u00a0falls.\n", "Rain  falls.", (2, 0, 0, 1.0, "none", "none")),
        ("", "Rain.", (0, 0, 1, 0.0, "critical", "add")),
        ("...", "", (0, 0, 0, 1.0, "minor", "none")),
    ],
)
def test_an_edit_is_measured(before, after, expected):
    assert figures(before, after) == expected


words = st.lists(st.sampled_from(["a", "Bé", "c,", "猫", "ﬁn", "d-e", "İ", "5%"])).map(" ".join)


@given(words, words)
def test_the_diff_shows_exactly_what_is_counted(before, after):
    stretches, measured = word_diff(before, after), measure_edit(before, after)
    shown = {fate: sum(len(tokens(s.text)) for s in stretches if s.fate is fate) for fate in Fate}
    assert list(shown.values()) == [measured.kept, measured.removed, measured.inserted]
    assert "".join(s.text for s in stretches if s.fate is not Fate.REMOVED) == after


def test_the_worked_cases(shared):
    for case in read_lines(shared / "edits" / "cases.jsonl"):
        assert figures(case["before"], case["after"]) == tuple(case[field] for field in FIELDS)


def test_the_human_post_edits(shared):
    with (shared / "edits" / "mlqe-pe_ro-en_dev.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        measured = [measure_edit(row["mt"], row["pe"]) for row in rows]
    assert sum(each.kept for each in measured) == 13_039
    assert sum(each.severity == "critical" for each in measured) == 99


def test_importing_the_package_loads_neither_qt_nor_pandas():
    code = "import sys, capreview; print(sorted({'PySide6', 'pandas'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
