"""From named files and folders to captions with their clips."""

from pathlib import Path

import pytest

from capreview.core.errors import Refusal
from capreview.formats.findings import Findings
from capreview.formats.inputs.checking import check
from capreview.formats.inputs.gathering import ClipFinder, clip_files, read_sources
from capreview.formats.inputs.sorting import inputs_from, kind_of
from capreview.formats.options import Options
from tests.commands import STREET, YARD, review, windows, write_lines

CUES = "1\n00:00:00,000 --> 00:00:01,000\nA bus passes.\n"


def usual(path):
    return Options(model="zebra")


def clips_in(sources):
    return [read.caption.clip for source in sources for read in source.captions]


def test_a_folder_s_notes_are_passed_over_and_its_broken_file_is_a_bad_record():
    Path("run").mkdir()
    write_lines("run/good.jsonl", [STREET])
    Path("run/README.txt").write_text("These are the captions of the first run.")
    Path("run/broken.json").write_text('{"clip": "yard", "windows": [{"start": ')
    findings = Findings()
    assert clips_in(read_sources([Path("run")], usual, findings)) == ["street"]
    assert ["broken.json" in place for place, _ in findings.problems] == [True]


def test_a_folder_with_no_caption_file_is_refused(clips):
    with pytest.raises(Refusal, match="--clips"):
        read_sources([clips], usual, Findings())


def test_clips_are_found_in_subfolders_and_measured(clips):
    finder = ClipFinder(clip_files([clips]))
    assert [finder.length(clip) for clip in ("street", "yard", "lane")] == [3000, 6000, None]
    assert finder.edges("street")[:3] == [0, 40, 80]


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        (["street.en.srt"], ["street"]),
        (["lane.en.srt"], ["lane.en"]),
        (["street.en.srt", "street.fr.srt"], ["street.en", "street.fr"]),
    ],
)
def test_a_subtitle_s_language_is_dropped_only_where_that_names_one_clip(clips, names, keys):
    for name in names:
        Path(name).write_text(CUES)
    edges = ClipFinder(clip_files([clips])).edges
    assert clips_in(read_sources(list(map(Path, names)), usual, Findings(), edges)) == keys


@pytest.mark.parametrize(("end", "unit"), [(3, None), (3000, "ms"), (75, "frames")])
def test_times_that_overrun_the_clip_suggest_another_unit(clips, end, unit):
    path = write_lines("c.jsonl", [STREET | {"windows": windows((0, end, "A bus passes."))}])
    warnings = check([path], usual, [clips]).findings.all_warnings()
    advised = [text.partition("--time-unit ")[2] for text in warnings if "--time-unit" in text]
    assert advised == ([f"{unit}."] if unit else [])


def test_a_caption_whose_clip_is_not_at_hand_is_named(clips):
    path = write_lines("c.jsonl", [STREET, YARD | {"clip": "lane"}])
    assert check([path], usual, [clips]).missing_clips == ["lane"]


def test_dropped_files_are_sorted_by_what_they_hold_and_not_by_name(clips):
    captions = write_lines("a.jsonl", [STREET])
    reviews = write_lines("b.jsonl", [review("ana", overview="accept")])
    (tags := Path("c.csv")).write_text("clip,lighting\nstreet,dark\n")
    kinds = {path: kind_of(path) for path in (tags, reviews, clips, captions)}
    inputs = inputs_from(kinds, skip_bad=False)
    assert (inputs.captions, inputs.reviews) == ([captions], [reviews])
    assert (inputs.clips, inputs.tags) == ([clips], tags)
