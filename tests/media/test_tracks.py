"""Which of a file's streams are its picture and its sound."""

from pathlib import Path

import pytest

from capreview import Refusal
from capreview.media.camera.measuring import measure
from capreview.media.decoder import Decoder
from capreview.media.index import index_clip
from tests.clips import number_of
from tests.media.test_decoding import heard
from tests.tracks import clip_with_cover_first, clip_with_two_sounds, song_with_cover


@pytest.mark.parametrize("ending", ["mp4", "mkv"])
@pytest.mark.parametrize(("default", "beep"), [(0, 0.2), (1, 0.6), (None, 0.2)])
def test_the_default_sound_track_is_played_or_else_the_first(ending, default, beep):
    index = index_clip(clip_with_two_sounds(Path(f"c.{ending}"), default))
    assert heard(index, 0, 1000, 1)[0] == pytest.approx(beep, abs=0.04)


@pytest.mark.parametrize(("name", "codec"), [("song.mp3", "mp3"), ("song.mp4", "aac")])
def test_a_song_with_a_cover_is_not_a_clip(name, codec):
    with pytest.raises(Refusal, match=f"{name}: .* no picture but its cover art"):
        index_clip(song_with_cover(Path(name), codec))


def test_a_clip_whose_first_stream_is_its_cover_plays_its_footage():
    index = index_clip(clip_with_cover_first(Path("c.mp4")))
    assert index.frames.duration == measure(index.path).duration == 1000
    decoder = Decoder(index)
    assert [number_of(decoder.frame(number)) for number in (24, 0, 13)] == [24, 0, 13]
    decoder.close()
