from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from capreview.core.errors import BadValue
from capreview.core.model.attention import Attention
from capreview.core.model.caption import Pass, Window, new_caption
from capreview.core.model.drafts import editing, fixing
from capreview.core.model.drafts.draft import draft_of
from capreview.core.model.flags import flags, gaps, uncovered
from capreview.core.model.repairs import repairs_in
from capreview.core.model.review import corrected
from capreview.core.model.tasks import tasks_for

CAPTION = new_caption(
    "clip",
    "model",
    None,
    [
        Window(0, 2000, "One two. Three four."),
        Window(2000, 3000, "Five six"),
        Window(5000, 6000, ""),
    ],
)


def retyped(draft, text):
    return draft.with_changed(draft.current.spliced((0, len(draft.current.text)), text))


def marked(draft, mode):
    repair = draft.repair_of(draft.current)
    return fixing.toggled(draft, mode, repair.parts[:1] if repair else ())


times = st.integers(0, 12).map(lambda half_seconds: half_seconds * 500)
steps = st.one_of(
    st.sampled_from([editing.merged, editing.deleted, editing.reverted]),
    times.map(lambda time: lambda draft: editing.split(draft, time)),
    times.map(lambda time: lambda draft: editing.inserted(draft, time, 6000)),
    st.tuples(times, times).map(lambda s: lambda d: editing.retimed(d, *s, pull_neighbours=True)),
    st.sampled_from(["", "New", "Five six", "Six two. Three five."]).map(
        lambda t: lambda d: retyped(d, t)
    ),
    st.sampled_from(["timing", "camera", "segmentation"]).map(lambda m: lambda d: marked(d, m)),
    st.just(fixing.with_suggestions),
    st.integers(0, 9).map(lambda n: lambda d: editing.selected(d, d.stops[n % len(d.stops)].id)),
)


@settings(max_examples=300)
@given(st.lists(steps, max_size=10))
def test_whatever_is_done_the_review_holds_what_is_on_screen(done):
    draft = draft_of(CAPTION, Pass.WINDOWS)
    for step in done:
        with suppress(BadValue):
            draft = step(draft)
        editing.next_stop(draft)
    on_screen = [p.window for p in draft.pieces if p.solid and p.text]
    saved = [window for window in corrected(CAPTION.windows, draft.review) if window.text]
    assert sorted(saved, key=repr) == sorted(on_screen, key=repr)
    if not any(editing.blocker_of(draft, stop) for stop in draft.stops):
        assert not any(each.lacks_mode for each in repairs_in(CAPTION.windows, draft.review))
        assert draft_of(CAPTION, Pass.WINDOWS, draft.review).review == draft.review


def test_a_split_divides_the_text_at_a_sentence_and_merging_back_is_no_edit():
    halves = editing.split(draft_of(CAPTION, Pass.WINDOWS), 1500)
    assert [piece.text for piece in halves.pieces[:2]] == ["One two.", "Three four."]
    assert editing.merged(halves).review.outcome == "accepted"


def test_a_split_with_a_mode_on_one_half_is_the_same_review_when_reopened():
    draft = marked(retyped(editing.split(draft_of(CAPTION, Pass.WINDOWS), 500), "New"), "timing")
    assert draft_of(CAPTION, Pass.WINDOWS, draft.review).review == draft.review


def test_a_gap_that_the_reviewer_covers_is_no_longer_a_stop():
    draft = editing.selected(draft_of(CAPTION, Pass.WINDOWS), 1)
    assert [stop.is_gap for stop in draft.stops] == [False, False, True, False]
    assert not any(stop.is_gap for stop in editing.retimed(draft, 2000, 4500).stops)


def test_a_models_mistakes_are_flagged():
    spans = [
        (0, 2000, "a"),
        (1000, 3000, "A "),
        (4000, 3000, "b"),
        (5000, 5000, "c"),
        (5000, 9000, "d"),
    ]
    found = flags([Window(*span) for span in spans], duration=6000)
    assert found == [(), ("overlap", "repeated"), ("backwards",), ("empty",), ("overrun",)]


def test_only_a_gap_of_over_a_second_counts():
    spans = [Window(1500, 2000, "a"), Window(3000, 4000, "b"), Window(5001, 6000, "c")]
    assert gaps(spans) == [Window(4000, 5001, "")]
    assert [(w.start, w.end) for w in uncovered(spans, 8000)] == [
        (0, 1500),
        (4000, 5001),
        (6000, 8000),
    ]


def test_work_comes_clip_by_clip_with_models_shuffled_for_each_reviewer():
    captions = [
        new_caption(clip, model, "text", CAPTION.windows)
        for clip in ("c10", "c2")
        for model in "abcdef"
    ]
    order = {name: tasks_for(name, captions) for name in ("r1", "r2")}
    blocks = [(clip, which) for clip in ("c2", "c10") for which in Pass for _ in range(6)]
    assert [(task.caption.clip, task.which) for task in order["r1"]] == blocks
    assert [t.caption.model for t in order["r1"]] != [t.caption.model for t in order["r2"]]


def test_playing_a_stretch_twice_counts_it_once_and_a_break_is_not_active_time():
    given = Attention().having_played(0, 400).having_played(200, 500).having_played(900, 2000)
    assert given.share_seen(0, 1000) == 0.6
    assert given.after(2000).after(3_600_000).active_ms == 62_000
