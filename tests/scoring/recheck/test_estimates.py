"""What counts as clearly worse."""

from capreview.scoring.recheck.estimates import Count, clearly_rises


def by_clip(*hits):
    return {f"c{place}": Count(k, 100) for place, k in enumerate(hits)}


def test_a_few_clips_must_agree_more_closely_than_many():
    """The gaps are 2.4 standard errors from nought, where five clips take 2.78."""
    before, gaps = (30,) * 5, (-2, 4, 10, 16, 22)
    after = [k + gap for k, gap in zip(before, gaps, strict=True)]
    assert not clearly_rises(by_clip(*before), by_clip(*after), 0.05)
    assert clearly_rises(by_clip(*before * 4), by_clip(*after * 4), 0.05)


def test_the_same_harm_on_each_clip_is_clear():
    assert clearly_rises(by_clip(10, 10), by_clip(30, 30), 0.05)
