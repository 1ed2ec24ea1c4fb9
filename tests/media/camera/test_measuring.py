from pathlib import Path

import numpy as np
import pytest

from capreview.core.model.camera import camerawork_of
from tests.clips import make_clip
from tests.commands import as_json, fix, make_study, refused, review, run, windows, write_lines
from tests.media.camera.filming import STEPS, film, scene

# Model-labelled, from pairs of frames at every sudden change.
TEARS_OF_STEEL = [2.167, 5.083, 6.583, 9.208, 12.875, 29.792, 32.833, 36.333, 37.542, 41.125]
TEARS_OF_STEEL += [46.958, 48.208, 50.125, 51.417, 51.917, 53.5, 56.042, 57.417, 59.583]
TEARS_OF_STEEL += [61.333, 63.542, 65.458, 67.417, 68.75, 70.375]


def measured(path):
    return camerawork_of(as_json("footage", path))


@pytest.mark.parametrize("crossing", [False, True])
def test_each_movement_is_named_for_nine_tenths_of_its_length(crossing):
    work = measured(film(Path("a.mp4"), list(STEPS), crossing=crossing))
    shares = {m: work.time_in(2000 * n, 2000 * n + 2000)[m] / 2000 for n, m in enumerate(STEPS)}
    assert min(shares.values()) >= 0.9 and work.cuts == (), shares


def test_cuts_are_found_to_the_frame_and_a_turned_clip_is_measured_upright():
    work = measured(film(Path("a.mp4"), ["pan_left"], ["tilt_down"], ["static"], rotation=90))
    assert work.cuts == (2000, 4000) and work.tags["cuts"] == "1 to 3"
    assert [each.motion for each in work.stretches] == ["pan_left", "tilt_down", "static"]


def test_a_flash_is_no_cut():
    def draw(n, width, height):
        lit = n in (10, 20, 21, 22)
        return (
            np.full((height, width, 3), 255, np.uint8) if lit else scene(0)[:height, :width].copy()
        )

    assert measured(make_clip(Path("a.mp4"), 40, draw=draw)).cuts == ()


def test_an_object_on_a_blank_ground_is_unknown_and_no_pan():
    def draw(n, width, height):
        frame = np.full((height, width, 3), 120, np.uint8)
        frame[36:108, 2 * n : 2 * n + 128] = scene(0)[:72, :128]
        return frame

    assert [s.motion for s in measured(make_clip(Path("a.mp4"), 50, draw=draw)).stretches] == [
        "unknown"
    ]


def test_a_file_that_is_no_clip_is_refused():
    Path("a.mp4").write_text("no")
    assert "cannot be decoded" in refused("footage", "a.mp4")
    assert "this is a folder" in refused("footage", ".")


def test_real_clips(shared):
    clips = shared / "clips"
    assert measured(clips / "bikes.mp4").cuts == (1200, 3040, 5480, 7480, 9680)
    for name in ("bottle-detection.mp4", "book.mkv"):
        work = measured(clips / name)
        assert work.cuts == () and work.time_in(0, work.duration)["static"] >= 0.95 * work.duration
    cars = measured(clips / "car-detection.mp4")
    assert cars.cuts == () and not any(each.motion.is_move for each in cars.stretches)
    found, cuts = (
        set(as_json("footage", clips / "tears-of-steel.webm")["cuts"]),
        set(TEARS_OF_STEEL),
    )
    assert len(found & cuts) >= 22 and len(found - cuts) <= 2


def test_check_points_out_what_the_footage_contradicts():
    film(Path("c/a.mp4"), ["pan_right"], ["static"])
    said = {
        (0, 2, "The camera slowly pans to the left."): "a pan right is measured",
        (0, 2, "A static wide shot of a wall."): "a pan right is measured",
        (2, 4, "The camera zooms in."): "measures as static",
        (0, 4, "One continuous shot."): "a cut at 0:02.00",
        (0, 2, "The camera pans from left to right."): None,
        (2, 4, "The camera does not pan left, and he tilts his head up."): None,
        (2, 4, "In this shot, frying pans are left on the stove."): None,
    }
    path = write_lines("m.jsonl", [{"clip": "a", "windows": windows(*said)}])
    found = {hint["text"]: hint["hint"] for hint in as_json("check", path, "--clips", "c")["hints"]}
    assert found.keys() == {text for (*_, text), hint in said.items() if hint}
    assert all(hint in found[text] for (*_, text), hint in said.items() if hint)


def test_measured_tags_feed_the_report_and_a_lead_s_own_win():
    film(Path("c/a.mp4"), ["pan_right"])
    film(Path("c/b.mp4"), ["static"])
    rows = [{"clip": clip, "model": "m", "overview": "x"} for clip in "ab"]
    reviews = [review("r", rows[0], overview="accept"), review("r", rows[1], overview=fix("y"))]
    study = make_study(captions=rows, reviews=reviews, clips="c")
    run("footage", study)

    def camera(tags=None):
        if tags:
            Path("t.csv").write_text(f"clip,camera\n{tags}")
            run("import", study, "--tags", "t.csv")
        factor = as_json("report", study)["factors"]["camera"]
        return list(factor["levels"]), factor["measured"]

    assert camera() == (["moving", "static"], True)
    assert camera("a,handheld") == (["handheld", "static"], True)
    assert camera("a,drone") == (["drone"], False)
