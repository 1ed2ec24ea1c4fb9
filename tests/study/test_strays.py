"""A bundle from another study is merged only when told, and then changes no setting."""

import shutil
from itertools import permutations
from pathlib import Path

import pytest

from tests.commands import STREET, YARD, as_json, bundled, make_study, refused, review, run

LANE, DOCK = ({**YARD, "clip": clip} for clip in ("lane", "dock"))


@pytest.fixture
def lead():
    return make_study("lead.capreview", [STREET], [review("r1", overview="accept")])


@pytest.fixture
def stray():
    study = make_study("other.capreview", [LANE], [review("r1", LANE, overview="accept")])
    Path("guide.txt").write_text("Theirs.")
    for critical in (0.1, 0.2):
        run("settings", study, "--critical", critical, "--title", f"Theirs {critical}")
    run("settings", study, "--guidelines", "guide.txt", "--mode", "timing", "Their timing")
    run("settings", study, "--mode", "signs", "Signs")
    run("amend", study, "--exclude", "r1")
    return bundled(study)


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_a_stray_is_refused_by_name_with_all_that_came_with_it(lead, stray, options):
    own = bundled(make_study("r2.capreview", [STREET], [review("r2", overview="accept")]))
    before = lead.read_bytes()
    for inputs in permutations([own, stray]):
        said = refused("merge", *inputs, "-o", lead, *options)
        assert said.startswith(str(stray)) and "--combine" in said
        assert "r2.capbundle" not in said
    assert lead.read_bytes() == before


def test_two_strays_do_not_vouch_for_each_other(lead, stray):
    said = refused("merge", stray, "other.capreview", "-o", lead)
    assert "other.capbundle" in said and "other.capreview" in said


def test_an_input_belongs_through_others_in_any_order(lead):
    links = [[STREET, YARD], [YARD, LANE], [LANE, DOCK]]
    chain = [bundled(make_study(f"{n}.capreview", own)) for n, own in enumerate(links)]
    for inputs in permutations(chain):
        run("merge", *inputs, "-o", lead, "--dry-run")


def test_the_study_s_own_bundle_needs_no_caption_in_common_and_vouches_for_others(lead, stray):
    copy = make_study(shutil.copy(lead, "copy.capreview"), [LANE])
    part = bundled(copy, "part.capbundle", "--clip", "lane")
    assert as_json("merge", stray, part, "-o", lead)["warnings"] == []


def test_a_new_study_takes_any_inputs(lead, stray):
    assert "shares no caption" in run("merge", lead, stray, "-o", "new.capreview").stderr


def test_combined_the_study_s_own_terms_stand_and_go_on_standing(lead, stray):
    run("settings", lead, "--title", "Ours")
    ours = as_json("settings", lead)
    for options in (["--combine"], []):
        assert as_json("merge", stray, "-o", lead, *options)["attention"] == []
        now = as_json("settings", lead)
        assert now == {**ours, "modes": [*ours["modes"], now["modes"][-1]]}
        assert now["modes"][-1]["label"] == "Signs"
        assert as_json("report", lead)["totals"]["reviewed"] == 2
    run("undo", lead)
    assert as_json("settings", lead) == ours
