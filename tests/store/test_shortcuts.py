"""A merge's quick ways give what the plain ones do."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capreview.core.edits.measure import DEFAULT_THRESHOLDS
from capreview.core.edits.tokens import folded, token_pattern, tokens
from capreview.core.errors import BadValue
from capreview.core.model.caption import Window
from capreview.core.model.identity import canonical
from capreview.core.model.repairs import measure_repair, measured_repairs, repairs_in
from capreview.core.model.review import Outcome, RepairedWindow, Review
from capreview.store.bundle.lines import read_revision
from capreview.store.chains import revision_id
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.reviewer_quality.reading_length import words_in

numbers = st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(
    st.none() | st.booleans() | numbers | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


def line(content, notes=()):
    identity = revision_id("later", '["k"]', "[]", canonical(content))
    record = {"id": identity, "kind": "later", "key": ["k"], "parents": [], "content": content}
    return json.dumps(record | {"notes": notes})


@given(values)
def test_any_json_arrives_spelt_as_its_id_was_made(value):
    content = {"z": value, "\U0001f600": "\x00\x1f\x7f\u2028", "\uffff": [1e16, 1e-7, -0.0]}
    read = read_revision(line(content, [content]))
    assert [read.content, *read.notes] == [canonical(content)] * 2


@pytest.mark.parametrize(
    "value", ["NaN", "1e999", '"\\ud800"', "[" * 100_000 + "]" * 100_000], ids=len
)
def test_what_cannot_be_stored_is_refused(value):
    with pytest.raises(BadValue, match="not a record"):
        read_revision(line({}, [{"at": "?"}]).replace('"?"', value))


changes = st.builds(
    RepairedWindow,
    sources=st.sampled_from([(0,), (0,), (1,), (1,), (2,), (), (0, 1)]),
    text=st.sampled_from([None, " ", "A dog sits.", "a dog runs", "Two cats run off."]),
    start=st.sampled_from([None, None, None, 500]),
    modes=st.sampled_from([(), ("omission", "camera", "omission")]),
)


@given(st.lists(changes, max_size=3), st.booleans())
def test_rewordings_are_measured_like_any_other_repair(changes, segmentation):
    originals = [Window(n * 1000, n * 1000 + 1000, "A dog runs.") for n in range(3)]
    review = Review(Outcome.REJECTED, tuple(changes), segmentation)
    plainly = [measure_repair(each, DEFAULT_THRESHOLDS) for each in repairs_in(originals, review)]
    assert measured_repairs(originals, review, DEFAULT_THRESHOLDS) == plainly


def test_every_ascii_character_parts_or_joins_words_as_the_full_rule_says():
    for character in map(chr, range(128)):
        for text in (f"Ab{character}c {character}", f"1{character}2"):
            assert tokens(text) == token_pattern().findall(folded(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [("", 0), (" A dog -\truns.\n", 4), ("A café — _ runs", 3), ("红色汽车，a 2辆", 5)],
)
def test_words_to_read_are_counted_as_if_split(text, words):
    assert words_in(text) == pytest.approx(words)


def test_outcomes_are_the_same_whether_or_not_the_reviews_have_been_read(tmp_path):
    saved = Path(__file__).parents[1] / "fixtures" / "v1-team" / "study.capreview"
    with StudyFile.open(Path(shutil.copy(saved, tmp_path))) as file:
        unread, read = Contents(file), Contents(file)
        assert read.latest
        assert list(read.outcomes()) == list(unread.outcomes()) != []
