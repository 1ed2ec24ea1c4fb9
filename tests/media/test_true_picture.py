"""Colours and interlacing, in the player's pictures, the filmstrip and the report's stills."""

import io
import random
import time
from pathlib import Path

import av
import numpy as np
import pytest

from capreview.media.feed import Feed, Plan
from capreview.media.index import index_clip, open_clip
from capreview.media.plans import paused_plan, playing_plan
from capreview.media.stills import stills
from capreview.media.strip import Strip
from tests import patches
from tests.clips import EVEN, make_clip, number_in, numbered
from tests.patches import ENCODINGS, levels_off, patch_clip, patch_picture, pixels_of


def awaited(get):
    deadline = time.monotonic() + 30
    while not (found := get()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


@pytest.fixture
def feed_of():
    feeds = []

    def opened(path):
        feeds.append(Feed(path, lambda: None))
        return feeds[-1]

    yield opened
    for feed in feeds:
        feed.close(wait=True)
        assert feed.failure is None


def shown(feed, number=0, room=(640, 640)):
    feed.follow(Plan((number,)), room)
    return pixels_of(awaited(lambda: feed.picture(number)))


def in_the_filmstrip(path):
    strip = Strip(index_clip(path), lambda: None)
    strip.want([range(1)])
    thumbnail = awaited(lambda: strip.thumbnail(range(1)))
    strip.close(wait=True)
    return pixels_of(thumbnail)


def in_the_report(path):
    with av.open(io.BytesIO(next(stills(path, None, 1))[1])) as container:
        return next(container.decode()).to_ndarray(format="rgb24").astype(int)


@pytest.fixture(params=["player", "filmstrip", "report"])
def seen(request, feed_of):
    places = {
        "player": lambda path: shown(feed_of(path)),
        "filmstrip": in_the_filmstrip,
        "report": in_the_report,
    }
    return places[request.param]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_patches_show_in_their_true_colours(encoding, seen):
    assert levels_off(seen(patch_clip(Path("c.mp4"), encoding))) <= ENCODINGS[encoding][1]


@pytest.mark.parametrize(("name", "most"), [("hlg.mp4", 20), ("untagged-hd.mp4", 8)])
def test_the_reference_patches_show_in_their_true_colours(name, most, shared, seen):
    assert levels_off(seen(shared / "colour" / name)) <= most


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [("p.jpg", "mjpeg", "yuvj420p"), ("p.png", "png", "rgb24"), ("p.webp", "libwebp", "yuv420p")],
)
def test_a_large_picture_is_not_taken_for_hd_video(name, codec, pixels, seen):
    assert levels_off(seen(patch_picture(Path(name), codec, pixels))) <= 8


def test_what_is_brighter_than_white_is_still_told_apart(feed_of):
    greys = np.repeat([[100], [150], [203], [300], [1000]], 3, axis=1)
    draw = patches.side_by_side(patches.pq_signal(greys))
    clip = make_clip(Path("c.mp4"), 1, draw=draw, tags=patches.PQ, **patches.TEN_BITS)
    levels = patches.patches_in(shown(feed_of(clip)))[:, 1].tolist()
    assert levels == sorted(set(levels)) and levels[-1] > 250


def test_hdr_frames_are_exact_in_any_order_and_at_any_size(feed_of):
    feed = feed_of(make_clip(Path("c.mp4"), tags=patches.HLG, **patches.TEN_BITS))
    for number, width in [(40, 256), (3, 256), (74, 128), (0, 200)]:
        assert number_on(shown(feed, number, (width, width))) == number


def test_large_hdr_plays_smaller_and_is_sharp_again_when_paused(feed_of):
    clip = make_clip(Path("c.mp4"), 3, size=patches.HD, tags=patches.HLG, **patches.TEN_BITS)
    feed = feed_of(clip)
    feed.follow(playing_plan(0, range(3), 2, 1, 12, None, None), patches.HD)
    assert awaited(lambda: feed.picture(1)).width < 1280
    feed.follow(paused_plan(1, 2, 12, None), patches.HD)
    awaited(lambda: (picture := feed.picture(1)) and picture.width == 1280)


def number_on(pixels):
    height, width, _ = pixels.shape
    return number_in(lambda x, y: pixels[int(y * height), int(x * width)].tolist())


def interlaced_clip(draw, order="tff", frames=75):
    return make_clip(Path("i.mp4"), frames, draw=draw, options={"crf": "10"}, fields=order)


def moving_bar(first_row):
    """A bar that is at the left in the first field, and has moved right by the second."""

    def draw(number, width, height):
        image = np.zeros((height, width, 3), np.uint8)
        image[first_row::2, : width // 4] = 255
        image[1 - first_row :: 2, width // 2 : 3 * width // 4] = 255
        return image

    return draw


@pytest.mark.parametrize("width", [256, 200, 128])
@pytest.mark.parametrize(("order", "first_row"), [("tff", 0), ("bff", 1)])
def test_an_interlaced_frame_shows_its_first_field_with_no_comb(order, first_row, width, feed_of):
    feed = feed_of(interlaced_clip(moving_bar(first_row), order, frames=3))
    inner_rows = shown(feed, 1, (width, width))[4:-4]
    assert inner_rows[:, width // 8].min() > 230 and inner_rows[:, 5 * width // 8].max() < 25


def test_interlaced_video_has_no_ghost_anywhere(seen):
    pixels = seen(interlaced_clip(moving_bar(0), frames=3))
    assert pixels[4:-4, 5 * pixels.shape[1] // 8].max() < 25


def test_interlaced_video_of_486_rows_can_be_shown_small(feed_of):
    clip = make_clip(
        Path("i.mp4"), 3, codec="mpeg2video", size=(720, 486), matrix="itu601", fields="bff"
    )
    assert open_clip(clip)[1].interlaced_frame
    assert number_on(shown(feed_of(clip), 2, (200, 200))) == 2


def test_interlaced_frames_keep_their_numbers_and_times(feed_of):
    clip = interlaced_clip(numbered)
    assert list(index_clip(clip).frames.times) == EVEN
    feed, asked = feed_of(clip), [0, 74, *random.Random(1).sample(range(75), 20)]
    assert [number_on(shown(feed, number)) for number in asked] == asked
