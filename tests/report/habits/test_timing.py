"""A model's times against the corrected ones."""

import pytest

from tests.commands import as_json, make_study, review, windows

TIMES = [(4, 8), (10, 16), (20, 30)]


def timing(written, changes, clips=8, by=("r1",)):
    captions = [{"clip": f"c{n}", "model": "m", "windows": written} for n in range(clips)]
    changes = [each | {"modes": ["timing"]} for each in changes]
    reviews = [review(who, each, windows=changes) for each in captions for who in by]
    return as_json("report", make_study("a.capreview", captions, reviews))["models"]["m"]["timing"]


def off_by(error, **options):
    written = windows(*((*error(*times), f"Step {n}.") for n, times in enumerate(TIMES)))
    changes = [{"sources": [n], "start": a, "end": b} for n, (a, b) in enumerate(TIMES)]
    return timing(written, changes, **options)


@pytest.mark.parametrize(
    ("error", "start", "end", "runs", "scale"),
    [
        (lambda a, b: (a + 3, b + 3), 3, 3, "late", None),
        (lambda a, b: (a - 1.5, b), -1.5, 0, "early", None),
        (lambda a, b: (a + 1, b - 1), 1, -1, "short", None),
        (lambda a, b: (a / 2, b / 2), -5, -8, "squeezed", 0.5),
    ],
)
def test_the_medians_and_the_way_that_it_runs(error, start, end, runs, scale):
    found = off_by(error, by=("r1", "r2"))
    assert found == {"start": start, "end": end, "n": 24, "runs": runs, "scale": scale}


def test_a_few_clips_show_no_drift_however_many_their_windows():
    found = off_by(lambda a, b: (a + 3, b + 3), clips=3)
    assert (found["start"], found["n"], found["runs"]) == (3, 9, None)


def test_a_split_or_merge_counts_only_by_its_outer_edges():
    written = windows((0, 4, "One. Two."), (5, 6, "Three."), (6, 9, "Four."))
    changes = [
        {"sources": [0], "start": 0, "end": 2, "text": "One."},
        {"sources": [0], "start": 2, "end": 4, "text": "Two."},
        {"sources": [1, 2], "start": 4.5, "end": 9, "text": "Three. Four."},
    ]
    found = timing(written, changes, clips=1)
    assert (found["start"], found["end"], found["n"]) == (0.5, 0, 1)


def test_an_end_that_was_inferred_is_not_the_model_s():
    written = [{"start": 2, "text": "One."}, {"start": 6, "text": "Two."}]
    found = timing(written, [{"sources": [0], "end": 4}, {"sources": [1], "start": 4}], clips=1)
    assert (found["start"], found["end"], found["n"]) == (2, None, 1)


def test_a_late_model_is_not_called_squeezed_for_a_small_difference_between_start_and_end():
    found = timing(windows((3, 6, "One.")), [{"sources": [0], "start": 0, "end": 3.5}], clips=20)
    assert found == {"start": 3, "end": 2.5, "n": 20, "runs": "late", "scale": None}
