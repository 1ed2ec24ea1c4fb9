"""Each shot and each burst of movement has a frame on the contact sheet."""

import subprocess
import sys
import threading
from contextlib import closing
from itertools import pairwise

import av
import numpy as np
import pytest

from capreview.core.disk.builds import LEFT_OUT
from capreview.media.sheet import survey as surveying
from capreview.media.sheet.survey import ClipSurvey
from tests.clips import make_clip, make_still, number_of

RATE = 10


def surveyed(path):
    changed = threading.Event()
    with closing(ClipSurvey(path, changed.set)) as survey:
        while not survey.whole:
            assert changed.wait(60)
            changed.clear()
    return survey


def seconds_on_the_sheet(path):
    survey = surveyed(path)
    return [survey.index.frames.times[number] / 1000 for number in survey.chosen]


def missed(seconds, spans):
    return [(start, end) for start, end in spans if not any(start <= s < end for s in seconds)]


def scene(seed):
    """Larger than a clip, so that a camera can move over it."""
    coarse = np.random.default_rng(seed).integers(30, 180, (9, 15, 3), np.uint8)
    return np.kron(coarse, np.ones((20, 20, 1), np.uint8))


def filmed(tmp_path, seconds, draw):
    def frame(number, width, height):
        return draw(number / RATE)[:height, :width]

    return make_clip(tmp_path / "c.mp4", seconds * RATE, RATE, draw=frame)


def crossed(picture, second, spans, side):
    """The picture, with a white square that crosses it during each span."""
    picture = picture.copy()
    for start, end in spans:
        if start <= second < end:
            left = int((second - start) / (end - start) * 230)
            picture[60 : 60 + side, left : left + side] = 255
    return picture


def test_every_shot_has_a_frame_even_when_there_are_more_than_twelve(tmp_path):
    cuts = [0, 9, *(9 + 0.6 * n for n in range(1, 16)), 20]
    clip = filmed(tmp_path, 20, lambda s: scene(sum(cut <= s + 0.001 for cut in cuts)))
    assert missed(seconds_on_the_sheet(clip), pairwise(cuts)) == []


@pytest.mark.parametrize(("side", "shake"), [(5, 0), (16, 6)], ids=["tiny", "shaking camera"])
def test_a_brief_crossing_has_a_frame_and_the_sheet_stays_small(tmp_path, side, shake):
    spans, chance, ground = (
        [(3.1, 3.8), (4.9, 5.6), (26.2, 26.9)],
        np.random.default_rng(1),
        scene(0),
    )

    def draw(second):
        down, across = chance.integers(0, 2 * shake + 1, 2)
        return crossed(ground[down:, across:], second, spans, side)

    seconds = seconds_on_the_sheet(filmed(tmp_path, 30, draw))
    assert missed(seconds, spans) == [] and len(seconds) <= 14


def test_each_side_of_a_slow_dissolve_has_a_frame(tmp_path):
    def draw(second):
        mixed = np.clip((second - 1) / 8, 0, 1)
        return (scene(0) * (1 - mixed) + scene(1) * mixed).astype(np.uint8)

    assert missed(seconds_on_the_sheet(filmed(tmp_path, 10, draw)), [(0, 2), (4, 6), (8, 10)]) == []


def test_a_long_clip_is_done_in_parts_and_misses_nothing_in_the_last(tmp_path, monkeypatch):
    monkeypatch.setattr(surveying, "PART_MS", 4000)
    spans, ground = [(1.0, 1.7), (30.1, 30.8)], scene(0)
    seconds = seconds_on_the_sheet(filmed(tmp_path, 32, lambda s: crossed(ground, s, spans, 12)))
    assert missed(seconds, spans) == [] and seconds == sorted(seconds)


def test_each_picture_is_the_frame_that_it_is_said_to_be(clips):
    survey = surveyed(clips / "street.mp4")
    assert len(survey.chosen) >= 12
    for number in survey.chosen:
        picture = survey.picture(number)
        rows = np.frombuffer(picture.pixels, np.uint8).reshape(picture.height, -1, 4)
        assert number_of(av.VideoFrame.from_ndarray(rows[:, : picture.width], "bgra")) == number


@pytest.mark.parametrize("frames", [2, 3, 7])
def test_a_clip_of_a_few_frames_shows_them_all(tmp_path, frames):
    assert list(surveyed(make_clip(tmp_path / "c.mp4", frames)).chosen) == list(range(frames))


def test_a_still_has_one_frame_and_a_file_that_is_no_clip_has_none(tmp_path):
    assert list(surveyed(make_still(tmp_path / "s.png", 3)).chosen) == [0]
    (tmp_path / "c.mp4").write_text("no clip")
    assert surveyed(tmp_path / "c.mp4").chosen == {}


def test_it_needs_nothing_that_the_reviewer_s_build_lacks(clips):
    script = f"""
import pathlib, sys, time
sys.modules.update(dict.fromkeys({LEFT_OUT}))
from capreview.media.sheet.survey import ClipSurvey
survey = ClipSurvey(pathlib.Path(sys.argv[1]), lambda: None)
while not survey.whole:
    time.sleep(0.01)
print(len(survey.chosen))"""
    command = [sys.executable, "-c", script, clips / "street.mp4"]
    assert int(subprocess.check_output(command, timeout=60)) >= 12


@pytest.mark.parametrize(
    ("clip", "spans"),
    [
        ("bikes.mp4", list(pairwise([0, 1.2, 3.04, 5.48, 7.48, 9.68]))),
        ("car-detection.mp4", [(5.5, 7), (16, 17.3), (26, 27.2)]),
    ],
)
def test_real_footage_has_every_shot_and_every_car(shared, clip, spans):
    seconds = seconds_on_the_sheet(shared / "clips" / clip)
    assert missed(seconds, spans) == [] and len(seconds) <= 14
