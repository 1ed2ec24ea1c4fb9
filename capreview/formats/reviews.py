"""The reviews file: the way in from other tools, and out to scripts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from capreview.errors import BadValue
from capreview.formats.parsing.columns import columns_of, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.times import time_of
from capreview.formats.parsing.values import clip_of, flag_of, name_of, position_of, text_of
from capreview.model.caption import Caption, Pass
from capreview.model.clip import loose_key
from capreview.model.clock import seconds
from capreview.model.modes import SEGMENTATION, Mode
from capreview.model.repairs import rewrites
from capreview.model.review import ACCEPTED, Change, Outcome, Review, review_of
from capreview.words import listed, quoted

_OTHER_NAMES = {"annotator": "reviewer", "rater": "reviewer", "mode": "modes", "source": "sources"}


@dataclass(frozen=True, slots=True)
class ReviewLine:
    """One reviewer's passes of one caption."""

    caption: Caption
    reviewer: str
    passes: Mapping[Pass, Review]
    is_ruling: bool = False


def read_review(
    record: Record, captions: Mapping[object, Caption], modes: Sequence[Mode]
) -> ReviewLine:
    """`captions` are the study's, both by id and by clip and model."""
    record = _respelt(record)
    caption = _caption(record, captions)
    reviewer = name_of(record.get("reviewer"), "reviewer")
    passes = _skips(record.get("skipped"))
    if record.get("overview") is not None:
        passes[Pass.OVERVIEW] = _overview(record["overview"], caption, modes)
    segmentation = flag_of(record.get("segmentation"), '"segmentation"')
    if record.get("windows") is not None or segmentation:
        passes[Pass.WINDOWS] = _windows(record.get("windows"), segmentation, caption, modes)
    if not passes:
        raise BadValue('there is neither an "overview" nor a "windows" review.')
    for which, review in list(passes.items()):
        if which not in caption.passes:
            if review is not ACCEPTED or len(passes) == 1:
                raise BadValue(f"this caption has no {which} to review.")
            del passes[which]
    return ReviewLine(
        caption, reviewer, passes, flag_of(record.get("adjudication"), '"adjudication"')
    )


def review_record(line: ReviewLine) -> Record:
    """A reviewer's passes as a line of the reviews file."""
    record: Record = {
        "clip": line.caption.clip,
        "model": line.caption.model,
        "reviewer": line.reviewer,
    }
    if line.caption.model is None:
        record["caption"] = line.caption.id
    if line.is_ruling:
        record["adjudication"] = True
    for which, review in sorted(line.passes.items()):
        if review.outcome is Outcome.SKIPPED:
            record.setdefault("skipped", {})[which.value] = review.note
        elif review.outcome is Outcome.ACCEPTED:
            record[which.value] = "accept"
        elif which is Pass.OVERVIEW:
            record["overview"] = {
                "text": review.changes[0].text,
                "modes": [*review.changes[0].modes],
            }
        else:
            record["windows"] = [_entry(change) for change in review.changes]
            record["segmentation"] = review.segmentation
    return record


def _respelt(record: Record) -> Record:
    """With each key under its own name, whatever its case or usual other name."""
    at, names = columns_of(tuple(record)).at, list(record)
    found = {_OTHER_NAMES.get(plain(key), plain(key)): value for key, value in record.items()}
    usual = {
        role: record[names[at[role]]] for role in ("clip", "model", "start", "end") if role in at
    }
    return found | usual


def _caption(record: Record, captions: Mapping[object, Caption]) -> Caption:
    if record.get("model") is None and isinstance(record.get("caption"), str):
        found, sought = captions.get(record["caption"]), quoted(record["caption"])
    else:
        clip, model = clip_of(record.get("clip")), name_of(record.get("model"), "model")
        found, sought = (
            captions.get((clip, model)) or captions.get((loose_key(clip), model, "loosely")),
            f"of the clip {quoted(clip)} by {quoted(model)}",
        )
    if found is None:
        raise BadValue(f"the study has no caption {sought}. Import the captions first.")
    return found


def _entry(change: Change) -> Record:
    times = {"start": change.start, "end": change.end}
    return {
        "sources": list(change.sources),
        **{name: seconds(time) for name, time in times.items() if time is not None},
        **({} if change.text is None else {"text": change.text}),
        "modes": list(change.modes),
    }


def _accepts(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() in ("accept", "accepted")


def _skips(value: Any) -> dict[Pass, Review]:
    if value is None:
        return {}
    if not isinstance(value, dict) or not value.keys() <= {*Pass}:
        raise BadValue('"skipped" should be like {"windows": "the note"}.')
    return {Pass(k): Review(Outcome.SKIPPED, note=text_of(v, "note")) for k, v in value.items()}


def _overview(value: Any, caption: Caption, modes: Sequence[Mode]) -> Review:
    if _accepts(value):
        return ACCEPTED
    if not isinstance(value, dict):
        raise BadValue(f'the overview is {quoted(value)}. Write "accept", or a "text" and "modes".')
    value = _respelt(value)
    change = Change((0,), text_of(value.get("text"), "overview's text"), modes=_modes(value, modes))
    if SEGMENTATION in change.modes:
        raise BadValue("segmentation is judged in the window pass, not on the overview.")
    return _checked(caption, Pass.OVERVIEW, [change], segmentation=False)


def _windows(value: Any, segmentation: bool, caption: Caption, modes: Sequence[Mode]) -> Review:
    entries = [] if value is None or _accepts(value) else value
    if not isinstance(entries, list):
        raise BadValue(f'the windows are {quoted(value)}. Write "accept", or a list of repairs.')
    changes = [_change(entry, modes) for entry in entries]
    uses = Counter(source for change in changes for source in change.sources)
    for change in changes:
        whole = None not in (change.text, change.start, change.end) or change.deletes
        if not whole and (not change.sources or any(uses[s] > 1 for s in change.sources)):
            raise BadValue(
                'a new window, and each part of a split, needs "text", "start" and "end".'
            )
    segmentation = segmentation or any(SEGMENTATION in change.modes for change in changes)
    return _checked(caption, Pass.WINDOWS, changes, segmentation)


def _change(entry: Any, modes: Sequence[Mode]) -> Change:
    entry = _respelt(entry) if isinstance(entry, dict) else {}
    sources = [entry["sources"]] if type(entry.get("sources")) is int else entry.get("sources")
    if not isinstance(sources, list):
        raise BadValue('each repair needs "sources": a list of window positions, from 0.')
    text, start, end = entry.get("text"), entry.get("start"), entry.get("end")
    return Change(
        tuple(dict.fromkeys(position_of(source, "source") for source in sources)),
        None if text is None else text_of(text, "text"),
        None if start is None else time_of(start, "start"),
        None if end is None else time_of(end, "end"),
        _modes(entry, modes),
    )


def _modes(entry: Record, modes: Sequence[Mode]) -> tuple[str, ...]:
    given = entry.get("modes") or []
    ids = {plain(name) or name: mode.id for mode in modes for name in (mode.label, mode.id)}
    found = []
    if not isinstance(given, list):
        given = [given] if plain(str(given)) in ids else re.split("[,;|]", str(given))
    for name in given:
        if (key := plain(str(name)) or str(name)) not in ids:
            known = listed([mode.id for mode in modes], most=20)
            raise BadValue(f"{quoted(name)} is not a failure mode. This study has {known}.")
        found.append(ids[key])
    return tuple(found)


def _checked(caption: Caption, which: Pass, changes: list[Change], segmentation: bool) -> Review:
    originals = caption.originals(which)
    review = review_of(originals, changes, segmentation)
    for rewrite in rewrites(originals, review):
        if rewrite.lacks_mode:
            what = "the overview" if which is Pass.OVERVIEW else f"sources {list(rewrite.sources)}"
            raise BadValue(f'the repair of {what} needs at least one failure mode in "modes".')
        for result in rewrite.results if rewrite.moved else ():
            if result.end <= result.start:
                raise BadValue(
                    f"a corrected window must end after it starts, but one runs from "
                    f"{seconds(result.start)} to {seconds(result.end)}."
                )
    return review
