"""The pages of clips and captions that a spot check gathers."""

import shutil
from pathlib import Path

from capreview.formats.options import Options
from capreview.review.spot_check import spot_check, study_of, with_files
from capreview.review.spotting.flagged import flagged_caption
from tests.commands import CAPTIONS, STREET, STREET_TOO, YARD, refused, write_lines


def test_one_model_can_be_picked_and_a_wrong_name_or_clip_is_refused(clips):
    path = write_lines("c.jsonl", CAPTIONS)
    (page,) = spot_check(clips / "street.mp4", [path], Options("quokka-model")).pages
    assert [caption.overview for caption in page.captions] == [STREET_TOO["overview"]]
    assert "none by" in refused("view", clips / "street.mp4", path, "--model", "x")
    shutil.copy(clips / "street.mp4", "other.mp4")
    assert "The clips named are street and yard" in refused("view", "other.mp4", path)


def test_subtitles_beside_the_clip_are_found(clips):
    shutil.copy(clips / "street.mp4", "street.mp4")
    Path("street.en.vtt").write_text(
        "WEBVTT\n\n00:01.000 --> 00:02.500 line:0\n<v A>Salt &amp;\npepper\n"
    )
    ((caption,),) = [page.captions for page in spot_check(Path("street.mp4")).pages]
    assert [(w.start, w.end, w.text) for w in caption.windows] == [(1000, 2500, "Salt & pepper")]


def models_by_clip(check):
    return {page.clip: sorted(each.model for each in page.captions) for page in check.pages}


def test_a_dropped_caption_file_joins_those_on_the_clip(clips):
    check = spot_check(clips / "street.mp4", [write_lines("one.jsonl", [STREET])])
    check = with_files(check, [write_lines("two.jsonl", [STREET_TOO])])
    assert models_by_clip(check) == {"street": ["quokka-model", "zebra-model"]}


def test_a_gap_between_windows_flags_a_page(clips):
    pages = spot_check(clips, [write_lines("c.jsonl", [STREET, YARD])]).pages
    assert {page.clip: flagged_caption(page) for page in pages} == {"street": None, "yard": 0}


def test_a_study_made_of_a_spot_check_has_its_captions_and_clips(clips):
    again = spot_check(study_of(spot_check(clips, [write_lines("c.jsonl", CAPTIONS)])))
    assert models_by_clip(again) == {
        "street": ["quokka-model", "zebra-model"],
        "yard": ["zebra-model"],
    }
    assert [page.path.name for page in again.pages] == ["street.mp4", "yard.mp4"]
