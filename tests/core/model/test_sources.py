"""Which clips are cut from one video, and the study's order."""

import pytest

from capreview.core.model.sources import sources_of

VIDEOS = ["harbour", "xk3_9-Qw", "dQw4w9WgXcQ", "Zoë's day", *(f"film{n}" for n in range(8))]


@pytest.mark.parametrize(
    "form",
    [
        "{video}_{n:02}",
        "{video}-Scene-{n:03}",
        "{video}_{n}0_{n}9",
        "{video}_{n}.5-{n}.9",
        "{video} ({n})",
        "{video}_00-0{n}-10_00-0{n}-20",
        "{video}_{n}s_to_1{n}s",
    ],
)
def test_a_source_is_the_key_less_a_number_or_a_time_range(form):
    truth = {form.format(video=video, n=n): video for video in VIDEOS for n in range(1, 5)}
    found = sources_of(truth, {}, {})
    assert found.basis == "keys"
    assert len({(video, found.of[clip]) for clip, video in truth.items()}) == found.number == 12


@pytest.mark.parametrize(
    "keys",
    [
        [f"clip_{n:03}" for n in range(50)],
        [str(n) for n in range(50)],
        [f"{video}_{n}" for video in VIDEOS[:4] for n in range(10)],
        [*VIDEOS[:4], *(f"{x}_a" for x in "abcdefg"), *(f"big_{n}" for n in range(9))],
    ],
)
def test_keys_that_give_few_sources_or_one_large_one_are_clips_of_their_own(keys):
    found = sources_of(keys, {}, {})
    assert (found.basis, found.number, found.too_few) == ("clips", len(keys), False)


def test_the_tag_comes_before_the_key_and_identical_files_join_their_sources():
    keys = [f"{video}_{n}" for video in VIDEOS for n in range(3)]
    found = sources_of(keys, {key: key[-1] for key in keys}, {keys[0]: "same", keys[1]: "same"})
    assert (found.basis, found.number, found.too_few) == ("tag", 2, True)
    assert "those videos only" in str(found)


def test_the_order_has_a_clip_of_each_source_before_a_second_of_any():
    keys = [f"{video}_{n}" for video in VIDEOS for n in range(3)]
    found = sources_of(keys, {}, {})
    for turn in range(3):
        assert len({found.of[clip] for clip in found.order[12 * turn : 12 * turn + 12]}) == 12


def test_clips_added_later_take_their_place_and_move_no_other():
    keys = [f"c{n}" for n in range(60)]
    before, after = (sources_of(own, {}, {}).order for own in (keys[:40], keys[::-1]))
    assert [clip for clip in after if clip in before] == before != sorted(before)
    assert set(after[:20]) - set(before)
