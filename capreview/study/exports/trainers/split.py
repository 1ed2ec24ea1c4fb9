"""Which clips an export holds out. A source is never divided, and never changes sides.

If a new tag or a merge puts one source on both sides, it counts as trained on. Its clips that were
only ever held out then go in neither file.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

from capreview.core.model.identity import digest
from capreview.core.words import count
from capreview.store.contents import Contents

USUAL_SHARE = 0.2
FEWEST_CLIPS_TO_SPLIT = 10


def usual_share(clips: int, held_out: int) -> float:
    """The share to hold out unless told otherwise, given how many clips are held out already."""
    if clips >= FEWEST_CLIPS_TO_SPLIT:
        return USUAL_SHARE
    return min(USUAL_SHARE, held_out / max(1, clips))


class Split(NamedTuple):
    """The clips that have rows in training, and all those that are held out, with rows or not."""

    trained: Set[str]
    held_out: Set[str]

    def __str__(self) -> str:
        trained = f"{count(len(self.trained), 'clip')} in training"
        return f"{trained} and {len(self.held_out):,} held out"


def split_of(contents: Contents, with_rows: Set[str], share: float, seed: int) -> Split:
    """The recorded sides, with further sources held out until `share` of the clips are.

    The share is met among the reviewed sources first, so that there is something to test on.
    Filters play no part, except that the last source with any rows is left for training.
    """
    history = contents.training
    by_source: dict[str, set[str]] = defaultdict(set)
    for clip, source in contents.sources.of.items():
        by_source[source].add(clip)
    every = [by_source[name] for name in sorted(by_source, key=lambda s: digest(f"{seed} {s}"))]
    seen = {contents.live[caption].clip for caption, _ in contents.standings}
    reviewed = [clips for clips in every if clips & seen]
    unreviewed = [clips for clips in every if not clips & seen]
    held = set(history.held_out)
    for among, drawn_from in ((reviewed, reviewed), (every, unreviewed)) if share else ():
        clips = set().union(*among)
        free = [each for each in drawn_from if not (each & held or each & history.trained)]
        wanted = round(share * len(clips)) - len(held & clips)
        for each in _nearest(free, wanted, at_least_one=not held & clips):
            if not with_rows <= held | each:
                held |= each
    return Split(with_rows - held, held)


def _nearest(sources: Sequence[set[str]], wanted: int, at_least_one: bool) -> list[set[str]]:
    """The first sources that each bring the number of clips nearer to `wanted`."""
    chosen = []
    for clips in sources:
        if len(clips) < 2 * wanted:
            chosen.append(clips)
            wanted -= len(clips)
    return chosen or ([min(sources, key=len)] if sources and at_least_one else [])
