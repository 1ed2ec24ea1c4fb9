"""Where two texts differ."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capreview import measure_edit
from capreview.core.edits.alignment import WordAlignment, Words
from capreview.core.edits.tokens import tokens

PIECES = ["the", "The", "dog", "a", " ", " ", ". ", ".", ", ", "3.5", "猫", "。", "é", "\n", "½"]
texts = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def runs(before, after, in_words=True):
    return [
        (before[slice(*each.old)].strip(), after[slice(*each.new)].strip())
        for each in WordAlignment(before, after).differences
        if each.in_words == in_words
    ]


@pytest.mark.parametrize("cut", range(4))
def test_a_cut_sentence_is_one_run_though_its_words_stand_elsewhere(cut):
    sentences = ["The hand lifts the jar.", "The hand is red.", "The jar is red.", "The hand goes."]
    before = " ".join(["At first it rains.", *sentences, "At last it stops."])
    after = before.replace(f"{sentences[cut]} ", "").replace("first", "dawn").replace("last", "six")
    assert runs(before, after) == [("first", "dawn"), (sentences[cut], ""), ("last", "six")]


def test_case_and_punctuation_differ_apart_from_words():
    before, after = "a man, in a hat sits", "A man in a cap sits."
    assert runs(before, after) == [("hat", "cap")]
    assert runs(before, after, in_words=False) == [("a", "A"), (",", ""), ("", ".")]


def test_chinese_differs_by_character():
    assert runs("一只黑猫在跑。天很蓝。", "一只白猫在跑。") == [("黑", "白"), ("天很蓝。", "")]


@given(texts)
def test_a_text_read_by_sentences_has_the_tokens_of_the_whole(text):
    assert Words(text).tokens == tokens(text)


@given(texts, texts)
def test_as_much_is_kept_as_the_measure_counts_and_the_differences_undo_the_edit(before, after):
    alignment = WordAlignment(before, after)
    assert alignment.kept == measure_edit(before, after).kept
    if "½" not in before + after:  # One character of several tokens cannot be half changed.
        for each in reversed(alignment.differences):
            after = after[: each.new[0]] + before[slice(*each.old)] + after[each.new[1] :]
        assert "".join(after.split()) == "".join(before.split())


def test_an_exchange_of_two_words_is_two_swaps():
    found = runs("He walks from right to left here.", "He walks from left to right here.")
    assert found == [("right", "left"), ("left", "right")]


def test_a_cut_sentence_and_a_swap_early_in_the_next_are_two_runs():
    found = runs("It rains. The dog barks. The jar falls.", "It rains. The bottle falls.")
    assert found == [("The dog barks.", ""), ("jar", "bottle")]
