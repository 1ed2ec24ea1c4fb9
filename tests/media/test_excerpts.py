from io import BytesIO

import av
import numpy as np
import pytest

from capreview.media.excerpts import write_excerpt
from capreview.media.index import index_clip
from tests.clips import make_clip, number_of


def cut(path, start, end, room=(1280, 1280)):
    file = BytesIO()
    write_excerpt(index_clip(path), start, end, room, file)
    return av.open(BytesIO(file.getvalue()))


@pytest.mark.parametrize("kind", ["b_frames", "rotated_90", "rotated_180", "ten_bit", "late_start"])
def test_an_excerpt_has_just_the_frames_of_its_span_upright(clip_of_kind, kind):
    with cut(clip_of_kind(kind), 1200, 2000) as excerpt:
        frames = list(excerpt.decode(video=0))
        assert [number_of(frame) for frame in frames] == list(range(30, 50))
        assert (excerpt.duration, frames[0].rotation) == (800_000, 0)


def test_uneven_frames_are_given_a_steady_rate(clip_of_kind):
    with cut(clip_of_kind("variable_rate"), 0, 440) as excerpt:
        # The frames start at 0, 17, 57, 157 and 190 ms, and are looked at every 88 ms from 44.
        assert [number_of(frame) for frame in excerpt.decode(video=0)] == [1, 2, 4, 4, 4]


def test_a_span_within_one_frame_repeats_it_and_a_fast_clip_is_thinned(tmp_path):
    path = make_clip(tmp_path / "fast.mp4", frames=60, rate=60)
    with cut(path, 101, 102) as excerpt:
        assert [number_of(frame) for frame in excerpt.decode(video=0)] == [6] * 4
    with cut(path, 0, 1000, room=(125, 125)) as excerpt:
        video = excerpt.streams.video[0]
        assert (video.frames, video.average_rate) == (30, 30)
        assert (video.codec_context.width, video.codec_context.height) == (124, 70)


def test_a_clip_of_thirty_a_second_is_not_thinned_when_the_span_starts_within_a_frame(tmp_path):
    with cut(make_clip(tmp_path / "usual.mp4", frames=40, rate=30), 10, 1010) as excerpt:
        assert [number_of(frame) for frame in excerpt.decode(video=0)] == list(range(30))


def test_the_sound_is_that_of_the_span(clips):
    with cut(clips / "more" / "yard.mp4", 3500, 5000) as excerpt:
        wave = np.concatenate([frame.to_ndarray()[0] for frame in excerpt.decode(audio=0)])
    assert np.argmax(abs(wave) > 0.1) / 48_000 == pytest.approx(0.5, abs=0.03)


def test_colours_are_true_whether_or_not_a_decoder_reads_the_tags(tmp_path):
    import cv2

    green = (30, 160, 60)
    source = make_clip(
        tmp_path / "hd.mp4",
        frames=3,
        size=(1280, 720),
        matrix="ITU709",
        draw=lambda _, width, height: np.full((height, width, 3), green, np.uint8),
    )
    with (tmp_path / "cut.mp4").open("wb") as file:
        write_excerpt(index_clip(source), 0, 120, (1280, 1280), file)
    with av.open(tmp_path / "cut.mp4") as excerpt:
        frame = next(excerpt.decode(video=0))
    by_tags = frame.to_ndarray(format="rgb24")[9, 9]
    blindly = cv2.cvtColor(frame.to_ndarray(), cv2.COLOR_YUV2RGB_I420)[9, 9]
    assert frame.colorspace == 6
    assert [*by_tags, *blindly] == pytest.approx([*green, *green], abs=4)
