"""The share repaired by kind, the fixes that a second reviewer missed, and what fixes are about."""

import pytest

from tests.commands import as_json, fix, make_study, review, windows

TEN = "A red car stops here. Two dogs run past it."
SWAPPED, OTHER = TEN.replace("red", "blue"), TEN.replace("dogs", "cats")
LONGER = f"{TEN} Snow falls on every roof while bells ring far away."


def report(*answers, clips=1, failures=0):
    """Each answer is one reviewer's, for every clip: a corrected text or a list of changes."""
    caption = {"model": "m", "windows": windows((0, 4, TEN))}
    captions = [caption | {"clip": f"c{n}"} for n in range(clips)]
    given = [
        [{"sources": [0], **fix(each, "wrong_detail")}] if isinstance(each, str) else each
        for each in answers
    ]
    reviews = [
        review(f"r{n}", each, windows=own or "accept")
        for each in captions
        for n, own in enumerate(given)
    ]
    captions += [{"clip": f"f{n}", "model": "m", "failed": "refused"} for n in range(failures)]
    return as_json("report", make_study("a.capreview", captions, reviews))


HALVED = [{"sources": [0], "end": 2, "modes": ["timing"]}]


@pytest.mark.parametrize(
    ("answers", "failures", "parts"),
    [
        ([SWAPPED], 0, (0.1, 0, 0)),
        ([LONGER], 0, (0, 0.5, 0)),
        ([HALVED], 0, (0, 0, 0.5)),
        ([SWAPPED, HALVED], 0, (0.05, 0, 0.25)),
        ([SWAPPED], 1, (0.05, 0.5, 0)),
        (["A car stops here. Two dogs run past it quickly."], 0, (0.05, 0.05, 0)),
    ],
)
def test_the_parts_add_up_to_the_share_repaired(answers, failures, parts):
    found = report(*answers, failures=failures)["models"]["m"]
    expected = dict(zip(("wrong", "missing", "timing"), parts, strict=True))
    assert found["repaired_by"] == pytest.approx(expected)
    assert found["repaired"] == pytest.approx(sum(parts))


@pytest.mark.parametrize(("clips", "uses"), [(5, []), (20, [("generation", "terse", "bold")])])
def test_a_model_that_says_less_that_is_false_is_better_for_generators(clips, uses):
    captions, reviews = [], []
    for clip in range(clips):
        for model, said, true in (("bold", OTHER, TEN), ("terse", TEN, LONGER)):
            captions.append({"clip": f"c{clip}", "model": model, "overview": said})
            reviews.append(review("r1", captions[-1], overview=fix(true, "wrong_detail")))
    found = as_json("report", make_study("a.capreview", captions, reviews))["better_for"]
    assert [(each["use"], each["model"], each["pick"]) for each in found] == uses


@pytest.mark.parametrize(
    ("answers", "k", "n"),
    [
        ([SWAPPED, OTHER], 2, 2),
        ([SWAPPED, TEN.replace("red", "green")], 0, 2),
        ([SWAPPED, TEN.replace("car", "van")], 2, 2),
        ([SWAPPED.replace("dogs", "cats"), OTHER], 1, 3),
        ([SWAPPED, None], 1, 1),
        ([HALVED, SWAPPED], 2, 2),
        ([HALVED, [HALVED[0] | {"end": 3}]], 0, 2),
        ([f"Snow falls. {TEN}", f"{TEN} Some snow falls."], 0, 2),
        ([f"Bells ring. {TEN}", f"{TEN} Some snow falls."], 2, 2),
    ],
)
def test_two_reviewers_fixes_are_matched_by_place(answers, k, n):
    missed = report(*answers)["agreement"]["missed"]
    assert (missed["k"], missed["n"]) == (k, n)
    assert missed["low"] <= k / n <= missed["high"] and missed["high"] - missed["low"] > 0.5


def test_edit_content_is_a_share_of_fixes():
    found = report(SWAPPED.replace("Two", "Three"))["models"]["m"]["edit_content"]
    assert [(found[each]["k"], found[each]["n"]) for each in ("colour", "count")] == [(1, 2)] * 2
