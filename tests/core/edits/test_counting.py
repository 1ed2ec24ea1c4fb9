"""Counting tokens gives the number that listing them does."""

import random

import pytest

from capreview.core.edits.counting import token_count
from capreview.core.edits.tokens import tokens

ASCII = [*map(chr, range(128)), *"aZ09'.,:  " * 12]
OTHERS = [*"’é\u0301\ufe0f中文一鿿のกั，。—１ﬁ´😀\u00a0\u3000½ß" * 4]


@pytest.mark.parametrize(
    ("text", "number"),
    [("", 0), ("Rock'n'roll at 1:02.5, 50% 'off'", 6), ("A café’s 红色汽车，2辆", 8)],
)
def test_marks_join_or_part_words_and_each_ideograph_is_one(text, number):
    assert token_count(text) == number


@pytest.mark.parametrize("characters", [ASCII, ASCII + OTHERS], ids=["ascii", "any"])
def test_the_count_is_that_of_the_listed_tokens(characters):
    chance = random.Random(0)
    for _ in range(5000):
        text = "".join(chance.choices(characters, k=chance.randrange(14)))
        assert token_count(text) == len(tokens(text)), ascii(text)
