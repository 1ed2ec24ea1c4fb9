"""An imported repair lands on the window that it is of, however its tool counted them."""

import sqlite3
from pathlib import Path

import pytest

from tests.commands import (
    add_reviews,
    exported,
    fix,
    make_study,
    refused,
    review,
    run,
    windows,
    write_lines,
)

DOG, MAN, RAIN = "A dog runs past.", "A man sits down.", "It starts to rain."
JUMBLED = {
    "clip": "street",
    "model": "alpha",
    "windows": windows((2, 3, DOG), (0, 1, MAN), (4, 5, RAIN)),
}
CAT = {"sources": [0], **fix("A cat runs past.")}


def texts(study):
    return [window["text"] for window in exported(study, "corrected")[0]["windows"]]


def refusal(study, *entries, **more):
    line = review("r1", JUMBLED, windows=list(entries), **more)
    return refused("import", study, "--reviews", write_lines("r.jsonl", [line]))


def forget_order(study):
    with sqlite3.connect(study) as database:
        database.execute("DELETE FROM revisions WHERE kind = 'order'")
    database.close()


@pytest.mark.parametrize("entry", [CAT, {"sources": [1], **fix("")}])
def test_a_source_that_could_be_two_windows_is_refused(entry):
    message = refusal(make_study(captions=[JUMBLED]), entry)
    assert DOG in message and MAN in message and '"before"' in message


@pytest.mark.parametrize("source", [0, 1])
@pytest.mark.parametrize(
    "says",
    [{"before": DOG}, {"fixes": [{"before": "dog", "after": "cat", "modes": ["wrong_detail"]}]}],
)
def test_a_repair_that_says_what_it_mends_lands_there(source, says):
    study = make_study(captions=[JUMBLED])
    add_reviews(study, review("r1", JUMBLED, windows=[CAT | says | {"sources": [source]}]))
    assert texts(study) == [MAN, "A cat runs past.", RAIN]


def test_a_source_that_is_one_window_either_way_needs_no_more():
    study = make_study(captions=[JUMBLED])
    add_reviews(study, review("r1", JUMBLED, windows=[{"sources": [2], **fix("It snows.")}]))
    assert texts(study) == [MAN, DOG, "It snows."]


def test_a_before_that_is_no_windows_text_is_refused():
    assert "A bus" in refusal(make_study(captions=[JUMBLED]), CAT | {"before": "A bus stops."})


@pytest.mark.parametrize("with_before", [True, False])
def test_our_exports_import(with_before):
    repairs = [CAT | {"before": DOG}, {"sources": [1], "before": MAN, **fix("")}]
    first = make_study(captions=[JUMBLED], reviews=[review("r1", JUMBLED, windows=repairs)])
    (line,) = exported(first, "reviews")
    for entry in () if with_before else line["windows"]:
        del entry["before"]
    assert texts(make_study("b.capreview", [JUMBLED], [line])) == ["A cat runs past.", RAIN]


def test_a_line_shaped_like_our_export_is_refused_if_its_words_are_of_the_other_window():
    assert DOG in refusal(make_study(captions=[JUMBLED]), CAT, segmentation=False)


def test_a_kept_reply_tells_the_order_where_no_record_does():
    Path("street.txt").write_text(f"0:02-0:03 {DOG}\n0:00-0:01 {MAN}\n0:04-0:05 {RAIN}\n")
    run("import", "a.capreview", "street.txt", "--model", "alpha")
    forget_order("a.capreview")
    assert "out of time order" in refusal("a.capreview", {"sources": [0], **fix("")})


def test_with_no_order_known_a_plain_repair_of_another_window_is_refused():
    study = make_study(captions=[JUMBLED])
    forget_order(study)
    assert DOG in refusal(study, CAT)
