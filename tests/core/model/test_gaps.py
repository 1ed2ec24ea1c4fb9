"""The stretches of a clip that no window covers are stops in a draft."""

import pytest

from capreview.core.model.caption import Pass, Window
from capreview.core.model.drafts.draft import draft_from


@pytest.mark.parametrize(
    ("spans", "length", "gaps"),
    [
        ([(1000, 5000)], 6000, []),
        ([(1001, 4999)], 6000, [(0, 1001), (4999, 6000)]),
        ([(2000, 3000)], None, [(0, 2000)]),
        ([(2000, 3000)], 0, []),
        ([(0, 5500), (1000, 2000)], 6000, []),
        ([(0, 9000)], 6000, []),
        ([(0, 2000), (8000, 9000)], 6000, [(2000, 6000)]),
        ([(-5000, -3000), (0, 6000)], 6000, []),
        ([(0, 2000), (5000, 3000)], 6000, [(2000, 6000)]),
    ],
)
def test_a_stop_is_over_a_second_of_footage_that_no_window_covers(spans, length, gaps):
    originals = tuple(Window(start, end, "Text.") for start, end in spans)
    draft = draft_from(originals, Pass.WINDOWS, None, length)
    assert [(stop.start, stop.end) for stop in draft.stops if stop.is_gap] == gaps


def test_an_overview_has_no_gap():
    assert len(draft_from((Window(0, 0, "Text."),), Pass.OVERVIEW, None, 6000).stops) == 1
