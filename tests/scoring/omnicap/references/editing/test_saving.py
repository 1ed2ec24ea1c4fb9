import json
import subprocess
import sys
from pathlib import Path

import pytest

from capreview.core.errors import Refusal
from capreview.scoring.omnicap.references.editing import timing
from capreview.scoring.omnicap.references.editing.items import ItemTrack, Spot
from tests.commands import read_lines, refused, write_lines
from tests.scoring.omnicap.references.editing.samples import (
    FILE,
    opened,
    saved,
    shown,
    slot,
    subshots,
    yard,
)

SWEEP = Spot(ItemTrack.SUBSHOT, 0, 0)


def reword(editor, text):
    editor.select(SWEEP)
    editor.type(slot(editor, "Seen"), text)
    return editor.reference


def words(video):
    return subshots(video["mtss_caption"])[0][0][2]


def reworded(text):
    return json.loads(json.dumps(yard()).replace("[PERSON_1] sweeps.", text))


def set_aside():
    return [words(video) for path in Path().glob("*.set-aside-*") for video in read_lines(path)]


def test_unknown_fields_other_videos_and_broken_lines_survive(clips):
    others = [yard("elsewhere.mp4"), {"note": "no video", "score": float("inf")}]
    write_lines(FILE, [yard(), *others])
    with FILE.open("a") as file:
        file.write('{"video_path": "cut sho\n')
    reword(opened(clips), "Rakes.").save()
    *lines, last = FILE.read_text(encoding="utf-8").splitlines()
    assert list(map(json.loads, lines)) == [reworded("Rakes."), *others]
    assert last == '{"video_path": "cut sho'


def test_a_clip_joins_the_file_only_while_it_has_work_in_it(clips):
    editor = opened(clips)
    assert [Path(page.name).resolve() for page in editor.reference.pages] == [
        (clips / name).resolve() for name in ("street.mp4", "more/yard.mp4")
    ]
    editor.reference.save()
    assert not FILE.exists()
    editor.change(lambda tracks: timing.add_shot(tracks, 0, 3000))
    editor.reference.save()
    assert (saved()["duration_sec"], saved()["duration_bucket"]) == (3, "<1min")
    editor.undo()
    editor.reference.save()
    assert read_lines(FILE) == [] and len(opened(clips).reference.pages) == 2


def test_a_prediction_is_a_model_labelled_start_under_its_own_video_path(clips):
    row = {"status": "success", "model_prediction": yard()["mtss_caption"]}
    write_lines("m1.jsonl", [row | {"video_path": f"v/{n}.mp4"} for n in ("yard", "gone")])
    editor = opened(clips, prediction=Path("m1.jsonl"))
    assert "v/gone.mp4" in editor.reference.warnings[0]
    reword(editor, "Rakes.").save()
    (video,) = read_lines(FILE)
    assert (video["video_path"], video["duration_sec"]) == ("v/yard.mp4", 6)
    assert (video["labelling"], video["written_by"]["shots"]) == ("model-labelled", "m1")
    editor.mark_checked()
    editor.reference.save()
    assert (saved()["labelling"], saved()["checked_by"]) == ("checked", ["r1"])


def test_another_s_changes_to_other_videos_are_taken_in(clips):
    reference = reword(opened(clips, yard(), yard("b.mp4")), "Rakes.")
    write_lines(FILE, [yard("new.mp4"), yard(), yard("b.mp4") | {"theirs": 1}])
    before = FILE.read_bytes()
    reference.save()
    assert FILE.read_bytes() == before
    assert "b.mp4 and new.mp4" in reference.catch_up()[0]
    reference.save()
    assert read_lines(FILE) == [yard("new.mp4"), reworded("Rakes."), yard("b.mp4") | {"theirs": 1}]


@pytest.mark.parametrize(("ours", "kept", "aside"), [(True, "A", "B"), (False, "B", "A")])
def test_a_video_that_both_changed_waits_for_a_choice_and_loses_neither(clips, ours, kept, aside):
    reference = reword(opened(clips, yard()), "A")
    write_lines(FILE, [reworded("B")])
    reference.catch_up()
    reference.save()
    assert words(saved()) == "B"
    reference = opened(clips).reference
    reference.settle(reference.disputed[0], ours)
    reference.save()
    assert (words(saved()), set_aside(), reference.unsaved) == (kept, [aside], [])


def test_saved_work_that_another_program_overwrites_is_set_aside(clips):
    reference = reword(opened(clips, yard()), "Rakes.")
    reference.save()
    write_lines(FILE, [yard()])
    assert "Your version" in reference.catch_up()[1] and set_aside() == ["Rakes."]


@pytest.mark.parametrize("theirs", ["", "Not a reference."])
def test_a_file_that_became_unreadable_is_left_alone(clips, theirs):
    reference = reword(opened(clips, yard()), "Rakes.")
    FILE.write_text(theirs)
    with pytest.raises(Refusal):
        reference.catch_up()
    reference.save()
    assert FILE.read_text() == theirs and reference.unsaved


def test_a_running_editor_s_journal_is_left_to_it_and_a_killed_one_s_is_taken_over(clips):
    reference = reword(opened(clips, yard()), "Rakes.")
    reference.keep_journal()
    code = "from capreview.scoring.omnicap.references.editing.journal import Journal; "
    code += (
        "import pathlib, sys; print(Journal(pathlib.Path(sys.argv[1])).path, flush=True); input()"
    )
    command = [sys.executable, "-c", code, FILE.resolve()]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as other:
        journal = reference.journal.path.rename(other.stdout.readline().strip())
        assert not opened(clips).reference.unsaved
        other.kill()
    editor = opened(clips)
    editor.select(SWEEP)
    assert shown(editor, "Seen") == "Rakes."
    editor.reference.save()
    assert words(saved()) == "Rakes." and not journal.exists()


def test_what_is_not_a_reference_is_refused_and_left_as_it_is(clips):
    write_lines("m1.jsonl", [{"video_path": "yard.mp4", "model_prediction": {}}])
    Path("empty").mkdir()
    edit = ("reference", "edit")
    assert "--from m1.jsonl" in refused(*edit, "m1.jsonl", "--clips", clips)
    assert "street.mp4" in refused(*edit, clips / "street.mp4", "--clips", clips)
    assert "no clips" in refused(*edit, FILE, "--clips", "empty")
    assert '"success"' in refused(*edit, FILE, "--clips", clips, "--from", "m1.jsonl")
    assert not FILE.exists()
