import pytest
from hypothesis import given
from hypothesis import strategies as st

from capreview.core.edits.combining import combined, same_places

TEXT = "A man in a red coat lifts a cup. A dog runs past. A car stops."


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [
        (
            "A woman in a red coat lifts a cup. A dog runs past. A car stops.",
            "A man in a red coat lifts a cup. A cat runs past. A car stops.",
            "A woman in a red coat lifts a cup. A cat runs past. A car stops.",
        ),
        (
            "A man in a blue coat lifts a cup. A dog runs past. A car stops.",
            "A man in a red hat lifts a cup. A dog runs past. A car stops.",
            "A man in a blue hat lifts a cup. A dog runs past. A car stops.",
        ),
        (
            "A man in a red coat lifts a cup. A car stops.",
            "A man in a red coat lifts a glass. A dog runs past. A bus stops. It rains.",
            "A man in a red coat lifts a glass. A bus stops. It rains.",
        ),
        (
            "A man in a blue coat lifts a cup. A dog runs past. A car stops.",
            "A man in a green coat lifts a glass. A dog runs past. A car stops.",
            "A man in a blue coat lifts a glass. A dog runs past. A car stops.",
        ),
        (
            "A dog runs past. A car stops.",
            "A man in a red coat lifts a cup. A dog runs past.",
            "A dog runs past.",
        ),
    ],
)
def test_changes_in_different_places_are_both_made(first, second, both):
    assert combined(TEXT, first, second) == both


@pytest.mark.parametrize(
    ("original", "first", "second"),
    [
        ("A man lifts a cup.", "A woman lifts a cup.", "Two people dance outside a house."),
        ("It rains. A dog runs past.", "It rains.", "It rains. A dog runs past quickly."),
        ("He lifts a cup.", "He lifts a big glass.", "He lifts a big cup."),
        ("He lifts a cup.", "He lifts a big cup.", "He lifts a small cup."),
        ("He lifts a cup", "She lifts a cup", "He lifts a cup."),
    ],
)
def test_a_change_that_collides_or_changes_no_word_is_left_out(original, first, second):
    assert combined(original, first, second) == first


def test_text_with_no_spaces_gains_none():
    assert combined("男人拿起杯子。", "女人拿起杯子。", "男人拿起瓶子。") == "女人拿起瓶子。"


@given(st.sets(st.integers(0, 11)), st.sets(st.integers(0, 11)))
def test_words_swapped_in_different_sentences_are_all_swapped(early, late):
    def text(swapped):
        words = [f"{'new' if n in swapped else 'old'}{n}" for n in range(24)]
        return f"{' '.join(words[:12])}. {' '.join(words[12:])}."

    late = {12 + n for n in late}
    assert combined(text(()), text(early), text(late)) == text(early | late)


def test_two_wordings_of_one_catch_are_in_the_same_place():
    blue, green = TEXT.replace("red", "blue"), TEXT.replace("red", "dark green")
    assert same_places(TEXT, blue, green)
    assert not same_places(TEXT, blue, green.replace("dog", "cat"))
