"""The words that no other model uses, and the next flagged clip."""

import pytest

from capreview.core.model.caption import Window, new_caption
from capreview.review.spot_check import Page
from capreview.review.spotting.flagged import next_flagged
from capreview.review.spotting.lone_words import lone_words
from capreview.study.worker import Stopped
from tests.media.camera.filming import film

ENGLISH = "A man in a white shirt rides a bicycle along the street, and then he stops."
FRENCH = "Un homme en chemise blanche roule sur un vélo le long de la rue, puis il attend."


def lone(*overviews, models="abcdef"):
    captions = [
        new_caption("c", model, text, []) for model, text in zip(models, overviews, strict=False)
    ]
    found = zip(overviews, lone_words(captions), strict=True)
    return [[text[start:end] for start, end in own.get(text, ())] for text, own in found]


def test_forms_of_a_word_and_words_without_content_are_not_lone():
    found = lone("The children rode 2 bikes.", "A child is riding, with two bicycles and a dog.")
    assert found == [[], ["dog"]]


def test_a_word_in_any_other_model_s_window_is_shared():
    captions = [
        new_caption("c", "a", "A dog and a cat.", []),
        new_caption("c", "b", "A bird.", [Window(0, 1000, "The dog barks.")]),
    ]
    assert lone_words(captions)[0] == {"A dog and a cat.": ((12, 15),)}


def test_chinese_is_held_against_chinese_alone():
    pytest.importorskip("rjieba", reason="Wine 8 cannot load it", exc_type=ImportError)
    found = lone("一名男子骑着红色的自行车。", "一个男人骑着蓝色的自行车。", ENGLISH)
    assert found == [["红色"], ["蓝色"], []]


def test_another_language_and_a_model_s_own_second_caption_are_no_rivals():
    assert lone(ENGLISH, FRENCH, "Мужчина едет.") == [[], [], []]
    assert lone("A dog.", "A cat.", models="aa") == [[], []]


@pytest.fixture(scope="module")
def still_shot(tmp_path_factory):
    return film(tmp_path_factory.mktemp("still") / "still.mp4", ["static"])


def pages_of(clip, *overviews):
    return [Page("c", clip, (new_caption("c", "m", text, []),)) for text in overviews]


def test_a_camera_flag_is_not_skipped_in_a_clip_that_was_never_measured(still_shot):
    pages = pages_of(still_shot, "A wall.", "A static shot.", "The camera pans left.")
    assert next_flagged(pages, 0) == (2, 0)
    assert next_flagged(pages, 2) is None


def test_the_search_can_be_stopped_while_it_measures(still_shot):
    calls = []

    def progress(done, total):
        calls.append(done)
        if len(calls) > 1:
            raise Stopped

    with pytest.raises(Stopped):
        next_flagged(pages_of(still_shot, "A wall.", "The camera pans left."), 0, progress)
