"""The reviews file: the way in from other tools, and out to scripts."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.model.caption import Caption, Pass, joined
from capreview.core.model.clip import loose_key
from capreview.core.model.clock import seconds
from capreview.core.model.modes import SEGMENTATION, Mode
from capreview.core.model.repairs import repairs_in, stray_fixes, with_fixes_in_form
from capreview.core.model.review import (
    ACCEPTED,
    Doubt,
    Fix,
    Outcome,
    RepairedWindow,
    Review,
    review_of,
)
from capreview.core.words import listed, quoted
from capreview.formats.parsing.columns import columns_of, plain
from capreview.formats.parsing.json_text import Record
from capreview.formats.parsing.review_sources import placed_changes
from capreview.formats.parsing.times import time_of
from capreview.formats.parsing.values import clip_of, flag_of, name_of, position_of, text_of

_OTHER_NAMES = {"annotator": "reviewer", "rater": "reviewer", "mode": "modes", "source": "sources"}
_EXPORTED_KEYS = ("sources", "before", "start", "end", "text", "modes", "fixes")
WrittenOrder = Callable[[Caption], Sequence[int]]
"""Gives `Caption.written` for a study's caption."""


@dataclass(frozen=True, slots=True)
class ReviewLine:
    """One reviewer's passes of one caption."""

    caption: Caption
    reviewer: str
    passes: Mapping[Pass, Review]
    is_ruling: bool = False


def read_review(
    record: Record, captions: Mapping[object, Caption], modes: Sequence[Mode], order: WrittenOrder
) -> ReviewLine:
    """Read a line of the reviews file. `captions` has the study's, by id and by clip and model."""
    record = _respelt(record)
    caption = _caption(record, captions)
    reviewer = name_of(record.get("reviewer"), "reviewer")
    passes = _skips(record.get("skipped"))
    if record.get("overview") is not None:
        passes[Pass.OVERVIEW] = _overview(record["overview"], caption, modes)
    segmentation = flag_of(record.get("segmentation"), '"segmentation"')
    if record.get("windows") is not None or segmentation:
        passes[Pass.WINDOWS] = _windows(record, segmentation, caption, modes, order)
    if not passes:
        raise BadValue('there is neither an "overview" nor a "windows" review.')
    for which, review in list(passes.items()):
        if which not in caption.passes:
            if review is not ACCEPTED or len(passes) == 1:
                raise BadValue(f"this caption has no {which} to review.")
            del passes[which]
    for which, doubts in _doubts(record.get("unsure")).items():
        if which not in passes:
            raise BadValue(f'"unsure" is about the {which}, of which this line has no review.')
        passes[which] = replace(passes[which], unsure=doubts)
    return ReviewLine(
        caption, reviewer, passes, flag_of(record.get("adjudication"), '"adjudication"')
    )


def review_record(line: ReviewLine, order: WrittenOrder) -> Record:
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
        if review.unsure:
            record.setdefault("unsure", {})[which.value] = list(map(_doubt_entry, review.unsure))
        if review.outcome is Outcome.SKIPPED:
            record.setdefault("skipped", {})[which.value] = review.note
        elif review.outcome is Outcome.ACCEPTED:
            record[which.value] = "accept"
        elif which is Pass.OVERVIEW:
            record["overview"] = {"text": review.changes[0].text, **_faults(review.changes[0])}
        else:
            quoting = line.caption if review.changes and order(line.caption) else None
            record["windows"] = [_entry(change, quoting) for change in review.changes]
            record["segmentation"] = review.segmentation
    return record


def _respelt(record: Record) -> Record:
    """The record with each key under its standard name, whatever its case or usual other name."""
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


def _entry(change: RepairedWindow, quoting: Caption | None) -> Record:
    """A repaired window as JSON. With `quoting`, the entry has the text that it repairs."""
    before = quoting and joined(quoting.windows[source] for source in change.sources).text
    times = {"start": change.start, "end": change.end}
    return {
        "sources": list(change.sources),
        **({"before": before} if before else {}),
        **{name: seconds(time) for name, time in times.items() if time is not None},
        **({} if change.text is None else {"text": change.text}),
        **_faults(change),
    }


def _faults(change: RepairedWindow) -> Record:
    fixes = {"fixes": [fix.record() for fix in change.fixes]} if change.fixes else {}
    return {"modes": list(change.modes), **fixes}


def _doubt_entry(doubt: Doubt) -> Record:
    at = None if doubt.at is None else seconds(doubt.at)
    rest = {"about": doubt.about or None, "at": at, "skipped": list(doubt.skipped) or None}
    return {"note": doubt.note} | {key: value for key, value in rest.items() if value is not None}


def _doubts(value: Any) -> dict[Pass, tuple[Doubt, ...]]:
    if value is None:
        return {}
    if not isinstance(value, dict) or not value.keys() <= {*Pass}:
        raise BadValue('"unsure" should be like {"windows": [{"note": "the note"}]}.')
    return {
        Pass(which): tuple(map(_doubt, given if isinstance(given, list) else [given]))
        for which, given in value.items()
    }


def _doubt(entry: Any) -> Doubt:
    entry = _respelt(entry) if isinstance(entry, dict) else {"note": entry}
    skipped = entry.get("skipped") or []
    if not isinstance(skipped, list):
        raise BadValue('"skipped" in "unsure" should be a list of window positions, from 0.')
    return Doubt(
        text_of(entry.get("note") or "", "note"),
        text_of(entry.get("about") or "", '"about"'),
        None if entry.get("at") is None else time_of(entry["at"], '"at"'),
        tuple(position_of(source, "skipped window") for source in skipped),
    )


def _with_faults(change: RepairedWindow, entry: Record, modes: Sequence[Mode]) -> RepairedWindow:
    given = entry.get("fixes") or []
    if not isinstance(given, list) or not all(isinstance(fix, dict) for fix in given):
        raise BadValue('"fixes" should be a list of {"before", "after", "modes"}.')
    fixes = tuple(
        Fix(
            text_of(fix.get("before") or "", '"before"'),
            text_of(fix.get("after") or "", '"after"'),
            _modes(fix, modes),
        )
        for fix in map(_respelt, given)
    )
    return replace(change, modes=_modes(entry, modes), fixes=fixes)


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
    change = _with_faults(
        RepairedWindow((0,), text_of(value.get("text"), "overview's text")), value, modes
    )
    if SEGMENTATION in {*change.modes}.union(*(fix.modes for fix in change.fixes)):
        raise BadValue("segmentation is judged in the window pass, not on the overview.")
    return _checked(caption, Pass.OVERVIEW, [change], segmentation=False)


def _windows(
    record: Record, segmentation: bool, caption: Caption, modes: Sequence[Mode], order: WrittenOrder
) -> Review:
    value = record.get("windows")
    entries = [] if value is None or _accepts(value) else value
    if not isinstance(entries, list):
        raise BadValue(f'the windows are {quoted(value)}. Write "accept", or a list of repairs.')
    changes = [_change(entry, modes) for entry in entries]
    if changes:
        befores = [text_of(_respelt(each).get("before") or "", '"before"') for each in entries]
        changes = placed_changes(
            changes, befores, caption.windows, order(caption), _is_as_exported(record)
        )
    uses = Counter(source for change in changes for source in change.sources)
    for change in changes:
        whole = None not in (change.text, change.start, change.end) or change.deletes
        if not whole and (not change.sources or any(uses[s] > 1 for s in change.sources)):
            raise BadValue(
                'a new window, and each part of a split, needs "text", "start" and "end".'
            )
    segmentation = segmentation or any(SEGMENTATION in change.modes for change in changes)
    return _checked(caption, Pass.WINDOWS, changes, segmentation)


def _is_as_exported(record: Record) -> bool:
    """Whether a line's window repairs have just the keys of `review_record`, in its order."""
    return (
        list(record)[:3] == ["clip", "model", "reviewer"]
        and list(record)[-2:] == ["windows", "segmentation"]
        and all(
            "modes" in entry and list(entry) == [key for key in _EXPORTED_KEYS if key in entry]
            for entry in record["windows"]
        )
    )


def _change(entry: Any, modes: Sequence[Mode]) -> RepairedWindow:
    entry = _respelt(entry) if isinstance(entry, dict) else {}
    sources = [entry["sources"]] if type(entry.get("sources")) is int else entry.get("sources")
    if not isinstance(sources, list):
        raise BadValue('each repair needs "sources": a list of window positions, from 0.')
    text, start, end = entry.get("text"), entry.get("start"), entry.get("end")
    change = RepairedWindow(
        tuple(dict.fromkeys(position_of(source, "source") for source in sources)),
        None if text is None else text_of(text, "text"),
        None if start is None else time_of(start, "start"),
        None if end is None else time_of(end, "end"),
    )
    return _with_faults(change, entry, modes)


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


def _checked(
    caption: Caption, which: Pass, changes: list[RepairedWindow], segmentation: bool
) -> Review:
    originals = caption.originals(which)
    review = review_of(originals, _with_modes_of_fixes(changes), segmentation)
    for repair in repairs_in(originals, review):
        if repair.lacks_mode:
            what = "the overview" if which is Pass.OVERVIEW else f"sources {list(repair.sources)}"
            raise BadValue(f'the repair of {what} needs at least one failure mode in "modes".')
        for fix in stray_fixes(repair):
            raise BadValue(
                f"the fix of {quoted(fix.before)} to {quoted(fix.after)} "
                "is not among the changes that the text makes."
            )
        for result in repair.results if repair.moved else ():
            if result.end <= result.start:
                raise BadValue(
                    f"a corrected window must end after it starts, but one runs from "
                    f"{seconds(result.start)} to {seconds(result.end)}."
                )
    return with_fixes_in_form(originals, review)


def _with_modes_of_fixes(changes: list[RepairedWindow]) -> list[RepairedWindow]:
    """The repaired windows, with the modes of their fixes added to their own."""
    found = []
    for change in changes:
        linked = [
            change,
            *(c for c in changes if change.fixes and {*c.sources} & {*change.sources}),
        ]
        named = {SEGMENTATION, *(mode for each in linked for mode in each.modes)}
        more = {mode for fix in change.fixes for mode in fix.modes} - named
        found.append(replace(change, modes=(*change.modes, *more)))
    return found
