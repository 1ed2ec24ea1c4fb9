"""Taking a repair apart by sentence."""

import re

import pytest

from capreview.core.model.sentence_repairs import sentence_repairs_in

TEXT = "The man lifts a jar. The dog barks twice. He sets the jar down."


def split(text):
    return [found.span() for found in re.finditer(r"[^ .。][^.。]*[.。]?", text)]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (TEXT.replace("man", "boy"), {"the man lifts a jar": "The boy lifts a jar."}),
        ("He sets the jar down.", {"the man lifts a jar": "", "the dog barks twice": ""}),
        (TEXT.replace("The dog barks twice", "Rain falls"), {"the dog barks twice": "Rain falls."}),
        (
            "The man lifts a jar. He sets the cup down.",
            {"the dog barks twice": "", "he sets the jar down": "He sets the cup down."},
        ),
        (
            TEXT.replace("jar. The dog", "jar, a dog"),
            {"the man lifts a jar|the dog barks twice": "The man lifts a jar, a dog barks twice."},
        ),
        (TEXT.replace("twice.", "twice. It rains."), {}),
        (TEXT.replace("twice.", "TWICE."), {}),
    ],
)
def test_each_sentence_is_paired_with_what_it_became(after, expected):
    mends = sentence_repairs_in(TEXT, after, (), split)
    assert {"|".join(map(" ".join, m.sentences)): m.after for m in mends} == expected


def test_chinese_sentences_are_paired_too():
    mends = sentence_repairs_in(
        "一辆红色摩托车停着。一只狗跑过。", "一辆蓝色摩托车停着。", (), split
    )
    assert [mend.after for mend in mends] == ["一辆蓝色摩托车停着。", ""]
