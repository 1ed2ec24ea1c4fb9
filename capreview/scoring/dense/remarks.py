"""What the original scorer passes over in silence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from capreview.core.model.clip import loose_key
from capreview.core.words import count, listed, quoted
from capreview.scoring.dense.metrics import MOST_PREDICTIONS
from capreview.scoring.dense.windows import Videos


@dataclass(frozen=True, slots=True)
class PassedOver:
    """The videos of one model that do not score as one would think."""

    no_prediction: list[str]
    not_in_reference: list[str]
    cut_short: list[str]
    backwards_windows: int
    non_ascii_windows: int


def passed_over(predicted: Videos, reference_ids: Sequence[str]) -> PassedOver:
    """What is odd about a model's predictions for these videos."""
    scored = {video: predicted.get(video, []) for video in reference_ids}
    return PassedOver(
        no_prediction=[video for video, windows in scored.items() if not windows],
        not_in_reference=sorted(predicted.keys() - scored.keys()),
        cut_short=[video for video, windows in scored.items() if len(windows) > MOST_PREDICTIONS],
        backwards_windows=len(_backwards(scored)),
        non_ascii_windows=len(_non_ascii(scored)),
    )


def model_remarks(model: str, predicted: Videos, odd: PassedOver, left_out: bool) -> Iterator[str]:
    """Warnings about a model's predictions.

    `left_out` is whether a video with no prediction is left out, and not scored 0.
    """
    fate = "left out for every model" if left_out else "scored 0"
    for videos, what in (
        (odd.no_prediction, f"of the reference with no prediction, {fate}"),
        (odd.not_in_reference, "whose id does not match any in the reference, ignored"),
        (odd.cut_short, f"with over {MOST_PREDICTIONS:,} windows, of which only the first count"),
    ):
        if videos:
            yield f"{model}: {count(len(videos), 'video')} {what}: {listed(videos)}."
    wanted = {loose_key(video): video for video in odd.no_prediction}
    if alike := [video for video in odd.not_in_reference if loose_key(video) in wanted]:
        yield (
            f"{model}: in {count(len(alike), 'id')}, only letter case or a leading v_ differs, as "
            f"in {quoted(alike[0])} and {quoted(wanted[loose_key(alike[0])])}. Spell them alike."
        )
    ignored = set(odd.not_in_reference)
    yield from window_remarks(model, {v: own for v, own in predicted.items() if v not in ignored})


def window_remarks(name: str, videos: Videos) -> Iterator[str]:
    """Warnings about the windows of a model or of a reference."""
    for found, what in (
        (_backwards(videos), "backwards or of no length, counted but never matched"),
        (_non_ascii(videos), "with text outside ASCII, which is dropped before scoring"),
    ):
        if found:
            where = listed(dict.fromkeys(found))
            yield f"{name}: {count(len(found), 'window')} {what}, in {where}."


def _backwards(videos: Videos) -> list[str]:
    """The video's id for each window that is backwards or of no length."""
    return [video for video, own in videos.items() for each in own if each.end <= each.start]


def _non_ascii(videos: Videos) -> list[str]:
    return [video for video, own in videos.items() for each in own if not each.text.isascii()]
