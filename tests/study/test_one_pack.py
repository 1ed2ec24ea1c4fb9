"""The newest pack is all that a reviewer needs, and the only one of theirs in the folder."""

import shutil
from itertools import permutations
from pathlib import Path

import pytest

from capreview.study.study import Study
from tests.bundles import members, records
from tests.clips import make_clip
from tests.commands import (
    STREET,
    YARD,
    add_reviews,
    as_json,
    bundled,
    make_study,
    refused,
    review,
    run,
)
from tests.questions import STREET_OVERVIEW, STREET_WINDOWS, UNSURE, answer, save

PACK = Path("packs/r1.capbundle")
LANE, DOCK = ({**YARD, "clip": clip, "overview": f"A {clip}."} for clip in ("lane", "dock"))


def assign(study, *options):
    return ["assign", study, "--reviewers", "r1", "-o", "packs", *options]


def new_work(study):
    make_study(captions=[LANE])
    run(*assign(study))


def second_opinion(study):
    make_study(captions=[DOCK])
    add_reviews(study, review("r2", DOCK, overview="accept", windows="accept"))
    run("reassign", study, "r2", "--all", "--to", "r1", "-o", "packs")


def news(study):
    answer(study, "mug", "A mug.")
    run("questions", study, "--send", "packs")


@pytest.mark.parametrize("steps", list(permutations([new_work, second_opinion, news])))
def test_the_last_pack_holds_all_that_is_owed_and_all_news_and_adds_to_begun_work(steps, clips):
    study = make_study(captions=[STREET, YARD], clips=clips)
    run(*assign(study))
    back = save(PACK, {STREET_OVERVIEW: UNSURE, STREET_WINDOWS: UNSURE})
    run("merge", back, "-o", study)
    for step in steps:
        step(study)
    assert set(Path("packs").resolve().iterdir()) == {PACK.resolve(), back.resolve()}
    assert {line["clip"] for line in records(PACK, "captions.jsonl")} == {"yard", "lane", "dock"}
    assert "clips/00001.mp4" in members(PACK)
    with Study.open(Study.take_in_pack(PACK)) as work:
        assert [message.text for message in work.inbox("r1").messages] == ["A mug."]
    own = as_json("status", PACK)["reviewers"]["r1"]
    assert (own["done"], own["assigned"]) == (1, 4)


def test_news_for_someone_who_has_their_own_footage_brings_none(clips):
    study = make_study(clips=clips)
    run(*assign(study, "--no-clips"))
    run("merge", save(PACK, {STREET_WINDOWS: UNSURE}), "-o", study)
    news(study)
    assert not [name for name in members(PACK) if name.startswith("clips/")]


def test_earlier_packs_go_under_whatever_name_and_other_files_stay():
    study = make_study(captions=[STREET])
    run(*assign(study))
    for name in ("r1 earlier", "r1-answers"):
        shutil.copy(PACK, f"packs/{name}.capbundle")
    bundled(study, "packs/r1-reviews.capbundle")
    new_work(study)
    assert sorted(path.stem for path in Path("packs").iterdir()) == ["r1", "r1-reviews"]


def returned_work(study):
    bundled(study, PACK)


def another_study_s_pack(study):
    run(*assign(make_study("b.capreview")))


def another_reviewer_s_pack(study):
    run("assign", shutil.copy(study, "copy.capreview"), "--reviewers", "r2", "-o", "far")
    shutil.copy("far/r2.capbundle", PACK)


def a_note(study):
    PACK.write_text("Mine.")


@pytest.mark.parametrize(
    "put", [returned_work, another_study_s_pack, another_reviewer_s_pack, a_note]
)
def test_nothing_else_is_overwritten(put):
    study = make_study()
    PACK.parent.mkdir()
    put(study)
    before = PACK.read_bytes()
    assert refused(*assign(study)).startswith(str(PACK))
    assert PACK.read_bytes() == before and not as_json("status", study)["reviewers"]


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: make_clip(path, frames=60)])
def test_no_pack_is_written_with_a_clip_that_has_gone_or_been_replaced(spoil, clips):
    study = make_study(clips=shutil.copytree(clips, "clips"))
    spoil(Path("clips/street.mp4"))
    said = refused(*assign(study))
    assert "street.mp4" in said and "relink" in said and not PACK.parent.exists()
    run(*assign(study, "--no-clips"))
