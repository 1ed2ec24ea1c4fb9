"""Merging is a union: order, grouping and repeats make no difference."""

import shutil
from itertools import count
from pathlib import Path
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from capreview.core.model.caption import Pass, Window, new_caption
from capreview.core.model.review import ACCEPTED, WITHDRAWN, Outcome, RepairedWindow, Review
from capreview.store import kinds
from capreview.store import writer as writing
from capreview.store.bundle.lines import caption_lines, revision_lines
from capreview.store.bundle.writing import write_bundle
from capreview.store.file import StudyFile, creating
from capreview.store.records import NameRecord, SettingRecord
from capreview.study.study import Study

CAPTIONS = [
    new_caption("c", model, "A man lifts a cup.", [Window(0, 900, "He sits.")]) for model in "xy"
]
REVIEWS = [
    ACCEPTED,
    WITHDRAWN,
    Review(Outcome.SKIPPED, note="dark"),
    *(
        Review(Outcome.REJECTED, (RepairedWindow((0,), text, modes=("camera",)),))
        for text in ("No.", "A cup.")
    ),
]
_names = count()

saves = st.tuples(
    st.sampled_from(CAPTIONS),
    st.sampled_from(Pass),
    st.sampled_from(["r1", "R1", "r2", "ruling", "rename", "thresholds"]),
    st.sampled_from(REVIEWS),
    st.sampled_from(["1970-01-01T00:00:00Z", "2031-05-05T10:00:00Z", "2999-01-01T00:00:00Z"]),
)
histories = st.lists(saves, max_size=5)


def fresh(ending=".capreview"):
    return Path(f"s{next(_names)}{ending}")


def worked_on(study, history):
    if not study.exists():
        with creating(study, "one"):
            pass
    with StudyFile.open(study) as file, file.transaction():
        writing.Writer(file).add_captions(CAPTIONS)
        for caption, which, who, review, clock in history:
            with mock.patch.object(writing, "now", return_value=clock):
                writer, variety = writing.Writer(file), REVIEWS.index(review)
            if who == "ruling":
                writer.save_ruling(caption, which, "lead", review, None)
            elif who == "rename":
                writer.revise(kinds.NAME, (caption.id,), NameRecord(f"{caption.model}{variety}"))
            elif who == "thresholds":
                limits = {"critical": variety / 5, "moderate": 0.9}
                writer.revise(kinds.SETTING, (who,), SettingRecord(limits))
            else:
                writer.save_review(caption, which, who, review)
    return study


def as_input(study, form):
    if form == "study":
        return study
    bundle = fresh(".capbundle")
    with StudyFile.open(study) as file:
        captions = [r._replace(model=None) if form == "blind" else r for r in caption_lines(file)]
        write_bundle(bundle, file.study_id, captions, revision_lines(file))
    return bundle


@st.composite
def three_inputs(draw):
    """They share a past, so that they hold forks and stale copies of each other's chains."""
    base = worked_on(fresh(), draw(histories))
    forms = st.sampled_from(["study", "bundle", "blind"])
    copies = [Path(shutil.copy(base, fresh())) for _ in range(3)]
    return [as_input(worked_on(copy, draw(histories)), draw(forms)) for copy in copies]


def merged(*inputs):
    study = fresh()
    with Study(study) as opened:
        opened.imports.merge(inputs)
    return study


def state(study):
    with StudyFile.open(study) as file:
        contents = file.contents
        records = list(caption_lines(file)), list(revision_lines(file))
        return records, contents.captions, contents.standings, contents.settings, contents.roster


@settings(max_examples=30)
@given(three_inputs())
def test_order_grouping_and_repeats_make_no_difference(inputs):
    a, b, c = inputs
    whole = state(merged(a, b, c))
    assert state(merged(c, a, b)) == whole
    assert state(merged(merged(a, b), c)) == whole
    assert state(merged(a, as_input(merged(c, b), "bundle"))) == whole
    again = merged(b, b, c)
    with Study(again) as opened:
        opened.imports.merge([a, c, a])
    assert state(again) == whole


def test_the_deeper_head_stands_whatever_the_clocks_say():
    early, late = "1970-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
    own = CAPTIONS[0], Pass.OVERVIEW, "r1"
    twice = worked_on(fresh(), [(*own, ACCEPTED, early), (*own, REVIEWS[3], early)])
    once = worked_on(fresh(), [(*own, REVIEWS[4], late)])
    assert state(merged(once, twice))[2][CAPTIONS[0].id, Pass.OVERVIEW].counted.review == REVIEWS[3]
