"""Accepting text that cannot have been read, or footage that was not played."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from capreview.core.model.attention import LONGEST_PAUSE_MS
from capreview.core.words import count
from capreview.store.holdings import Holdings
from capreview.store.reviewer_quality.evidence import FEWEST_CLIPS, Observation, Sign
from capreview.store.reviewer_quality.reading_length import text_of, words_in
from capreview.store.reviewer_quality.work_sessions import BARELY_PLAYED, WorkSession, work_sessions

WORDS_A_MINUTE = 600
"""Over twice the usual speed of silent reading."""
GLANCE_MS = 500
"""Taken off the time to read, so that a few words may be taken in at a glance."""
FEWEST_CAPTIONS, HABIT = 8, 0.25
LATEST, LATE_HABIT = 30, 0.5
"""Someone who tires is judged on their latest captions too."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。！？]")


def haste(holdings: Holdings) -> Iterator[tuple[str, Observation]]:
    """Each sign with its reviewer. Imported reviews have no times or play, and show neither."""
    by_name: dict[str, list[WorkSession]] = defaultdict(list)
    for each in work_sessions(holdings):
        by_name[each.reviewer].append(each)
    for name, own in sorted(by_name.items()):
        signs = {
            Sign.FAST: (_too_fast(holdings, own), "faster than they can be read"),
            Sign.UNPLAYED: (_unplayed(holdings, own), "with their footage unplayed"),
        }
        for sign, (captions, how) in signs.items():
            if evidence := _habit(holdings, sign, captions, how):
                yield name, evidence


def is_over_all_work(evidence: Observation) -> bool:
    """Whether a sign of haste holds without the clocks that tell which work is the latest."""
    return evidence.k >= HABIT * evidence.n


def _too_fast(holdings: Holdings, own: list[WorkSession]) -> dict[str, bool]:
    """By accepted caption. A sentence met before on the clip needs no second reading.

    Clocks cannot be trusted to say which was met first, so that is the one that took longest.
    """
    whole = ((e, text_of(holdings.captions[e.caption], e.which)) for e in own if e.accepted)
    if sum(each.active_ms < _ms_to_read(text) for each, text in whole) < FEWEST_CAPTIONS:
        return {}  # Most reviewers are cleared without a look at their sentences.
    read: dict[str, set[str]] = defaultdict(set)
    found: dict[str, bool] = {}
    for each in sorted(own, key=lambda each: (-each.active_ms, each.caption, each.which)):
        caption = holdings.captions[each.caption]
        sentences = set(_SENTENCE_END.split(text_of(caption, each.which))) - read[caption.clip]
        read[caption.clip] |= sentences
        if each.accepted and (needed := _ms_to_read(" ".join(sentences))) > 0:
            found[each.caption] = found.get(each.caption, False) or each.active_ms < needed
    return {each.caption: found[each.caption] for each in own if each.caption in found}


def _ms_to_read(text: str) -> float:
    """At the least. Reading with no key pressed is timed only up to the longest pause."""
    return min(60_000 * words_in(text) / WORDS_A_MINUTE - GLANCE_MS, LONGEST_PAUSE_MS)


def _unplayed(holdings: Holdings, own: list[WorkSession]) -> dict[str, bool]:
    """By accepted caption. Footage that was watched for one caption is watched for them all."""
    watched: dict[str, float] = {}
    for each in own:
        if known := [part for part in each.played if part is not None]:
            clip = holdings.live[each.caption].clip
            watched[clip] = max(watched.get(clip, 0), sum(known) / len(known))
    return {
        each.caption: watched[clip] < BARELY_PLAYED
        for each in own
        if each.accepted and (clip := holdings.live[each.caption].clip) in watched
    }


def _habit(
    holdings: Holdings, sign: Sign, shows: Mapping[str, bool], how: str
) -> Observation | None:
    """`shows` says of each accepted caption, oldest first, whether it shows the sign."""
    captions = tuple(caption for caption, shown in shows.items() if shown)
    clips = {holdings.live[caption].clip for caption in captions}
    if len(captions) < FEWEST_CAPTIONS or len(clips) < FEWEST_CLIPS:
        return None
    text = f"accepted {len(captions):,} of {count(len(shows), 'caption')} {how}"
    if len(captions) < HABIT * len(shows):
        if (lately := sum(list(shows.values())[-LATEST:])) < LATE_HABIT * LATEST:
            return None
        text += f", {lately} of them among the last {LATEST}"
    return Observation(sign, len(captions), len(shows), text, captions)
