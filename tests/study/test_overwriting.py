"""An output replaces an earlier output of its kind, and nothing else."""

import shutil
from pathlib import Path

import pytest

from tests.clips import make_still
from tests.commands import (
    STREET,
    add_reviews,
    bundled,
    make_study,
    read_lines,
    refused,
    review,
    run,
    write_lines,
)

WRITERS = {
    "view": ("view", "clips/street.mp4", "captions.jsonl"),
    "bundle": ("export", "a.capreview", "--model", "quokka-model"),
    "captions": ("export", "a.capreview", "--format", "captions"),
    "subtitles": ("export", "a.capreview", "--format", "vtt", "--model", "quokka-model"),
    "report": ("report", "a.capreview"),
    "verdicts": ("score", "checklist", "--verdicts", "verdicts.jsonl"),
}
VERDICTS = {
    "image_id": "street",
    "checklist_items": [{"question": "A cup?"}],
    "gt_verdicts": [{"item_index": 0, "verdict": "yes"}],
}


@pytest.fixture
def study(clips, qapp):
    shutil.copytree(clips, "clips")
    write_lines("verdicts.jsonl", [VERDICTS])
    return make_study(clips="clips", reviews=[review("r1", overview="accept")])


def assert_kept(target, *command):
    before = Path(target).read_bytes()
    message = refused(*command, "-o", target)
    assert message.startswith(f"{Path(target)}: ") and "would be overwritten" in message
    assert Path(target).read_bytes() == before and not list(Path().rglob("*.part"))
    return message


@pytest.mark.parametrize("command", WRITERS.values(), ids=list(WRITERS))
def test_a_study_a_clip_a_pack_and_a_fuller_bundle_are_never_replaced(study, command):
    run("assign", study, "--reviewers", "r1", "-o", "packs")
    shutil.copy(study, "study.html")
    shutil.copy("clips/street.mp4", "unlinked.mp4")
    archive = bundled(study, "all.capbundle", "--format", "archive")
    kept = ["a.capreview", "study.html", "clips/street.mp4", "unlinked.mp4", "packs/r1.capbundle"]
    for target in [*kept, archive, bundled(study), make_still(Path("still.png"), 3)]:
        assert_kept(target, *command)


@pytest.mark.parametrize("command", WRITERS.values(), ids=list(WRITERS))
def test_an_earlier_output_is_replaced_whatever_it_is_called(study, command):
    Path("out.tmp").touch()
    for _ in range(2):
        run(*command, "-o", "out.tmp")
        assert Path("out.tmp").stat().st_size


@pytest.mark.parametrize(
    ("writer", "target"),
    [
        ("view", "captions.jsonl"),
        ("bundle", "captions.jsonl"),
        ("report", "captions.jsonl"),
        ("verdicts", "verdicts.jsonl"),
    ],
)
def test_an_input_is_not_replaced(study, writer, target):
    assert_kept(target, *WRITERS[writer])


def test_a_bundle_is_replaced_only_by_one_that_holds_all_of_it(study):
    archive = bundled(study, "all.capbundle", "--format", "archive")
    assert "2 clips that the new one would lack" in assert_kept(archive, "export", study)
    add_reviews(study, review("r2", overview="accept"))
    run("export", study, "--format", "archive", "-o", archive)
    assert_kept(bundled(study), "export", study, "--reviewer", "r1")


def test_subtitles_of_names_that_differ_in_case_alone_are_two_files_everywhere():
    twins = [{**STREET, "clip": c, "model": m} for c in ("Dog", "dog") for m in ("Ox", "ox")]
    run("export", make_study(captions=twins), "--format", "srt", "-o", "out")
    assert len({str(path).casefold() for path in Path("out").rglob("*.srt")}) == 4
    assert len(read_lines("captions.jsonl")) == 4
