from collections import Counter, defaultdict
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from capreview.core.model.caption import new_caption
from capreview.core.model.sharing import Terms, share_out


def captions_of(clips, models, lacking=lambda clip, model: False):
    return [
        new_caption(f"c{clip}", f"m{model}", "Text.", [])
        for clip in range(clips)
        for model in range(models)
        if not lacking(clip, model)
    ]


def teams(given_out):
    found = defaultdict(set)
    for person, own in given_out.items():
        for caption in own:
            found[caption].add(person)
    return found


def test_196_clips_six_models_and_four_people_come_out_even_and_varied():
    captions = captions_of(196, 6, lambda clip, model: model >= 4 and clip % 12 == model)
    given_out = share_out(captions, "abcd", Terms(), {}, {})
    loads = [len(own) for own in given_out.values()]
    assert max(loads) - min(loads) <= 6
    seen = Counter((person, c.model) for person, own in given_out.items() for c in own)
    for model in {caption.model for caption in captions}:
        each = [seen[person, model] for person in "abcd"]
        assert max(each) - min(each) <= 2
    by_clip = {caption.clip: tuple(sorted(team)) for caption, team in teams(given_out).items()}
    pairs = Counter(by_clip.values())
    assert set(pairs) == set(combinations("abcd", 2))
    assert max(pairs.values()) - min(pairs.values()) <= 4


@given(st.integers(1, 30), st.integers(1, 4), st.integers(1, 6), st.data())
def test_each_caption_gets_its_reviewers_and_a_clip_stays_together(clips, models, people, data):
    overlap, seed = data.draw(st.integers(1, people)), data.draw(st.integers(0, 9))
    captions, names = captions_of(clips, models), "abcdef"[:people]
    given_out = share_out(captions, names, Terms(overlap, seed=seed), {}, {})
    found = teams(given_out)
    assert all(len(found[caption]) == overlap for caption in captions)
    assert len({(c.clip, frozenset(team)) for c, team in found.items()}) == clips
    loads = [len(own) for own in given_out.values()]
    assert max(loads) - min(loads) <= models
    assert found == teams(share_out(captions[::-1], names, Terms(overlap, seed=seed), {}, {}))


def test_only_a_share_is_doubled_and_a_second_round_adds_nothing():
    captions = captions_of(40, 2)
    found = teams(share_out(captions, "abc", Terms(2, 0.25), {}, {}))
    assert Counter(map(len, found.values())) == {2: 20, 1: 60}
    held = {caption.id: team for caption, team in found.items()}
    assert not any(share_out(captions, "abc", Terms(2, 0.25, seed=5), held, {}).values())


def test_a_new_model_goes_to_those_who_know_each_clip():
    first = teams(share_out(captions_of(12, 2), "abcd", Terms(), {}, {}))
    held = {caption.id: team for caption, team in first.items()}
    second = teams(share_out(captions_of(12, 3), "abcd", Terms(), held, {}))
    assert {caption.model for caption in second} == {"m2"}
    assert {c.clip: team for c, team in second.items()} == {c.clip: t for c, t in first.items()}


def test_another_seed_gives_another_sharing():
    captions = captions_of(20, 1)
    shared = [teams(share_out(captions, "abcd", Terms(seed=seed), {}, {})) for seed in (0, 1)]
    assert shared[0] != shared[1]
