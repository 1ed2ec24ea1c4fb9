"""Two clips with one name are never taken for one."""

import json
from pathlib import Path

import pytest

from tests.commands import as_json, exported, refused, run, write_lines

ONE, TWO = "cooking/001.mp4", "sports/001.mp4"
WINDOW = {"start": 0, "end": 1, "text": "A ball."}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"video,start,end,text\n{ONE},0,1,A pan.\n{TWO},1,2,A ball.\n"),
        ("a.csv", f"video,model,caption\n{ONE},ox,A pan.\nsports\\001.mp4,yak,A ball.\n"),
        ("a.txt", f"{ONE} 0 1##A pan.\n{TWO} 1 2##A ball.\n"),
        ("a.json", json.dumps([{"video": ONE, **WINDOW}, {"video": TWO, **WINDOW}])),
        ("a.json", json.dumps({ONE: [WINDOW], TWO: [WINDOW]})),
        (
            "a.jsonl",
            "\n".join(
                json.dumps({"clip": c, "model": c[0], "windows": [WINDOW]}) for c in (ONE, TWO)
            ),
        ),
    ],
)
def test_one_name_in_two_folders_is_refused_with_both(name, text):
    Path(name).write_text(text)
    message = refused("import", "s.capreview", name)
    assert "cooking/001" in message and "sports/001" in message
    assert not Path("s.capreview").exists()


def test_one_clip_named_from_two_places_keeps_its_key():
    rows = [("ox", "videos/001.mp4"), ("ox", "./data/videos/001.mp4"), ("yak", "/m/videos/001.mp4")]
    write_lines("a.jsonl", [{"video": clip, "model": model, **WINDOW} for model, clip in rows])
    run("import", "s.capreview", "a.jsonl")
    assert [each["clip"] for each in exported("s.capreview", "captions")] == ["001", "001"]


def test_between_files_it_is_a_warning():
    files = [write_lines(f"{c[0]}.jsonl", [{"video": c, "caption": "A."}]) for c in (ONE, TWO)]
    (warning,) = as_json("check", *files)["warnings"]
    assert "cooking/001" in warning and "sports/001" in warning
