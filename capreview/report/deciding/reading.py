"""A study's reviews, read into the arrays that the decision works on."""

from collections.abc import Iterable, Mapping, Sequence, Set

import numpy as np
from msgspec import Struct

from capreview.core.edits.counting import token_count
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.repairs import words_repaired
from capreview.core.model.sources import FEWEST_SOURCES
from capreview.core.model.standing import SavedReview, Standing
from capreview.report.deciding.evidence import (
    OVERVIEW,
    PASS_SETS,
    WINDOWS,
    Evidence,
    Flags,
    Floats,
)
from capreview.store.contents import Contents
from capreview.store.usage import prices_of

_PLACES = {Pass.OVERVIEW: 0, Pass.WINDOWS: 1}
_BITS = np.array([OVERVIEW, WINDOWS])


def evidence_of(
    contents: Contents,
    models: Sequence[str],
    clips: Set[str] | None = None,
    reviewer: str | None = None,
) -> Evidence:
    """The evidence on these models: from all clips or those given, and all reviewers or one."""
    sources = contents.sources
    order = [clip for clip in sources.order if clips is None or clip in clips]
    rows = {model: row for row, model in enumerate(models)}
    columns = {clip: column for column, clip in enumerate(order)}
    placed = [
        (rows[caption.model], columns[caption.clip], caption)
        for caption in contents.captions.values()
        if caption.model in rows and caption.clip in columns
    ]
    failed, excused, trained = np.zeros((3, len(rows), len(order)), bool)
    for model, row in rows.items():
        trained[row, [columns[c] for c in contents.trained_on(model) if c in columns]] = True
    if trained.any():
        placed = [each for each in placed if not trained[each[:2]]]
    for failure in contents.failures:
        if failure.model in rows and failure.clip in columns:
            failed[rows[failure.model], columns[failure.clip]] = True
    for row, column, caption in placed:
        excused[row, column] = caption.id in contents.practice
    placed = [each for each in placed if each[2].id not in contents.practice]
    passes = _read_passes(contents, placed, (len(rows), len(_PLACES), len(order)), reviewer)
    # A kind of pass that nobody has reviewed is left aside.
    elsewhere = _reviewed_elsewhere(contents, models, columns, reviewer)
    kinds = np.asarray(passes.given.any(axis=(0, 1, 3)) | elsewhere.any(axis=1))
    counted = passes.has & (kinds if kinds.any() else ~kinds)[:, None]
    share, words = _by_pass_set(passes)
    names = [sources.of[clip] for clip in order]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    videos = _few_videos(names, trained)
    few = sources.too_few or videos
    return Evidence(
        models=list(models),
        clips=order,
        sources=np.arange(len(order)) if few else np.array([numbers[n] for n in names], np.intp),
        passes=np.einsum("mpc,p->mc", counted, _BITS),
        captioned=np.asarray(passes.has.any(axis=1)),
        failed=failed & ~trained,
        excused=excused | trained,
        carried=np.asarray(counted.any(axis=1) & (passes.follows | ~counted).all(axis=1)),
        length=(passes.length * counted).sum(axis=1),
        share=share,
        words=words,
        prices=prices_of(contents),
        elsewhere=np.asarray(elsewhere.any(axis=0)),
        trained=trained,
        few_videos=0 if sources.too_few else videos,
    )


def _few_videos(sources: Sequence[str], trained: Flags) -> int:
    """The videos that are held out for a pair, if more of their clips could never be enough."""
    if len(trained) != 2 or not trained.any():
        return 0
    held = [sources[place] for place in np.flatnonzero(~trained.any(axis=0)).tolist()]
    return len(set(held)) if len(set(held)) < min(FEWEST_SOURCES, len(held)) else 0


def _reviewed_elsewhere(
    contents: Contents, models: Sequence[str], columns: Mapping[str, int], reviewer: str | None
) -> Flags:
    """By pass and clip, whether any other model has a review, which these might carry over.

    A checkpoint's reviews have no say in a choice among models that are no checkpoints.
    """
    found = np.zeros((len(_PLACES), len(columns)), bool)
    choice = set(contents.lineage.candidates)
    if others := (choice if choice.issuperset(models) else set(contents.models)) - set(models):
        for (caption, which), standing in contents.standings.items():
            entry = contents.live[caption]
            if entry.model in others and entry.clip in columns and _reviews(standing, reviewer):
                found[_PLACES[which], columns[entry.clip]] = True
    return found


class _Passes(Struct, frozen=True, eq=False):
    """The first three are by model, pass and clip. The rest by model, reviewer, pass and clip."""

    has: Flags
    follows: Flags
    """Whether the pass takes the review of an identical one."""
    length: Floats
    changed: Floats
    """The words that the reviewer changed. NaN is no review."""
    added: Floats

    @property
    def given(self) -> Flags:
        return ~np.isnan(self.changed)


def _read_passes(
    contents: Contents,
    placed: Iterable[tuple[int, int, Caption]],
    shape: tuple[int, int, int],
    reviewer: str | None,
) -> _Passes:
    standings, following = contents.standings, contents.twins.sources
    people: dict[str, int] = {}
    # Flat lists of rows, since NumPy is slow to take one number at a time.
    passes: list[int] = []
    verdicts: list[float] = []
    for row, column, caption in placed:
        for which in caption.passes:
            key, place, words = (caption.id, which), _PLACES[which], None
            for name, saved in _reviews(standings.get(key), reviewer).items():
                words = _length(caption, which, saved) if words is None else words
                verdicts += row, people.setdefault(name, len(people)), place, column
                verdicts += words_repaired(saved.repairs)
            passes += row, place, column, key in following, words or 0
    (has, follows), length = np.zeros((2, *shape), bool), np.zeros(shape)
    *cells, followed, lengths = np.array(passes, np.intp).reshape(-1, 5).T
    has[*cells], follows[*cells], length[*cells] = True, followed, lengths
    values = np.full((2, shape[0], max(1, len(people)), *shape[1:]), np.nan)
    columns = np.array(verdicts, float).reshape(-1, 6).T
    values[:, *columns[:4].astype(np.intp)] = columns[4:]
    return _Passes(has, follows, length, values[0], values[1])


def _reviews(standing: Standing | None, reviewer: str | None) -> Mapping[str, SavedReview]:
    """By name. A ruling takes the place of each review that it settles."""
    if standing is None:
        return {}
    if reviewer is not None:
        return {each.reviewer: each for each in standing.verdicts if each.reviewer == reviewer}
    if (ruling := standing.counted).is_ruling:
        return {each.reviewer: ruling for each in standing.verdicts or [ruling]}
    return {each.reviewer: each for each in standing.verdicts}


def _length(caption: Caption, which: Pass, saved: SavedReview) -> int:
    """The words in a pass. A repair has already counted those of the windows that it is of."""
    texts, known = [window.text for window in caption.originals(which)], 0
    for repair in saved.repairs:
        known += repair.measure.kept + repair.measure.removed
        for source in repair.sources:
            texts[source] = ""
    return known + token_count(" ".join(texts)) if any(texts) else known


def _by_pass_set(passes: _Passes) -> tuple[Floats, Floats]:
    """The share and the words repaired, by model, reviewer, set of passes and clip."""
    models, people, _, clips = passes.changed.shape
    share, words = np.full((2, models, people, PASS_SETS, clips), np.nan)
    total = passes.length[:, None] + passes.added
    words[:, :, _BITS], share[:, :, _BITS] = passes.changed, passes.changed / np.maximum(1, total)
    changed, total = (_of_both_passes(each, passes) for each in (passes.changed, total))
    words[:, :, _BITS.sum()], share[:, :, _BITS.sum()] = changed, changed / np.maximum(1, total)
    return share, words


def _of_both_passes(values: Floats, passes: _Passes) -> Floats:
    """The sum over both passes, for those who reviewed both.

    Where people divided the passes, each who did one that is not carried over takes the others'
    mean for the other.
    """
    given = passes.given
    whole = np.asarray(given.all(axis=2))
    own = np.asarray((given & ~passes.follows[:, None]).any(axis=2))
    some = np.where(own.any(axis=1, keepdims=True), own, given.any(axis=2))
    counting = np.where(whole.any(axis=1, keepdims=True), whole, some)
    reviews = given.sum(axis=1, keepdims=True)
    usual = np.nansum(values, axis=1, keepdims=True) / np.where(reviews, reviews, np.nan)
    return np.where(counting, np.where(given, values, usual).sum(axis=2), np.nan)
