"""`study.captions`: looking up captions, and all that has been saved about them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from capreview.core.edits.tokens import folded
from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.clip import clip_key
from capreview.core.model.repairs import Repair, repairs_in
from capreview.core.model.review import Outcome
from capreview.core.model.standing import SavedReview
from capreview.core.packed import Packed
from capreview.core.words import quoted
from capreview.store.chains import chains, notes_of
from capreview.store.contents import Contents
from capreview.store.kinds import PASS_KINDS
from capreview.study.handle import StudyPart

_STATE_WORDS = {
    "standing": "this one counts",
    "forked": "saved elsewhere too",
    "carried over": "of an identical text",
}


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    """One revision of a review or ruling."""

    saved: SavedReview
    repairs: list[Repair]
    at: str
    """When it was saved, by that computer's clock. The time decides nothing."""
    state: str
    """`standing`, `latest`, `forked`, `replaced`, or `carried over` from an identical pass."""

    @property
    def heading(self) -> str:
        saved = self.saved
        who = f"settled by {saved.reviewer}" if saved.is_ruling else saved.reviewer
        return (
            f"{who}: {_in_words(saved.review.outcome)} ({_STATE_WORDS.get(self.state, self.state)})"
        )

    def record(self, caption: Caption) -> dict[str, object]:
        saved = self.saved
        return {
            "clip": caption.clip,
            "model": caption.model,
            "pass": saved.which,
            "reviewer": saved.reviewer,
            "adjudication": saved.is_ruling,
            "outcome": saved.review.outcome,
            "note": saved.review.note,
            "state": self.state,
            "at": self.at,
            "repairs": list(map(repair_record, self.repairs)),
        }


def repair_record(repair: Repair) -> dict[str, object]:
    """A repair, for JSON."""
    return {"before": repair.before, "after": repair.after, "modes": repair.modes}


class Listed(NamedTuple):
    """A caption in the lead's list: its cells, and then its id."""

    clip: str
    model: str
    state: str
    reviewers: str
    id: str


@dataclass(frozen=True, slots=True)
class CaptionSearch:
    """Which captions to list, and in what order."""

    text: str = ""
    """Each word of the search must be in a caption's cells or text."""
    column: int = 0
    descending: bool = False


class CaptionList:
    """Every caption, with its state in words."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        disputed = {caption for caption, _ in contents.open_disputes}
        self._rows = [
            Listed(
                caption.clip,
                caption.model or "unnamed",
                "to settle" if caption.id in disputed else _state(contents, caption),
                ", ".join(contents.reviews_of(caption)),
                caption.id,
            )
            for caption in contents.captions.values()
        ]
        self._packed = Packed(self._rows)

    def find(self, search: CaptionSearch, chosen: str | None) -> tuple[Packed[Listed], int]:
        """The captions found, and the place among them of the `chosen` id, or else 0."""
        rows, places = self._rows, list(range(len(self._rows)))
        for word in folded(search.text).split():
            texts = self._texts
            places = [place for place in places if word in texts[place]]
        places.sort(key=lambda p: rows[p][search.column].casefold(), reverse=search.descending)
        at = next((n for n, place in enumerate(places) if rows[place].id == chosen), 0)
        return self._packed.at(places), at

    def row_of(self, identity: str) -> Listed:
        """The row of the caption with this id."""
        return next(row for row in self._rows if row.id == identity)

    @cached_property
    def _texts(self) -> list[str]:
        return [
            folded(" ".join([*row[:-1], c.overview or "", *(w.text for w in c.windows)]))
            for row, c in zip(self._rows, self.contents.captions.values(), strict=True)
        ]


class CaptionsPart(StudyPart):
    """Look up captions and their history."""

    _list: CaptionList | None = None

    def all(self) -> list[Caption]:
        """Every caption that is not withdrawn, in order of clip and model."""
        return list(self._contents.captions.values())

    def listing(self) -> CaptionList:
        """The captions with their states, to search and sort."""

        if self._list is None or self._list.contents is not self._contents:
            self._list = CaptionList(self._contents)
        return self._list

    def get(self, identity: str) -> Caption | None:
        """The caption with this id, unless it is withdrawn."""
        return self._contents.captions.get(identity)

    def of_clip(self, clip: str, model: str | None = None) -> list[Caption]:
        """A clip's captions, or one model's caption of it. Refuses if there is none."""
        contents = self._contents
        if model is not None:
            contents.require_model(model)
        key = clip if clip in contents.clips else clip_key(clip)
        found = [
            c for c in contents.captions.values() if c.clip == key and model in (None, c.model)
        ]
        if not found:
            by = "" if model is None else f" by {quoted(model)}"
            raise Refusal(
                f"{contents.file.path}: it has no caption of the clip {quoted(clip)}{by}."
            )
        return found

    def history(self, caption: Caption) -> list[HistoryEntry]:
        """Pass by pass, each reviewer's revisions from the first, and then the rulings."""
        contents = self._contents
        events = _revisions(contents, caption)
        for which in caption.passes:
            if carried := contents.carried.get((caption.id, which)):
                source = _revisions(contents, contents.captions[carried.counted.caption])
                taken = (each for each in source if each.saved.revision == carried.counted.revision)
                events += [replace(each, state="carried over") for each in taken]
        return sorted(events, key=lambda event: event.saved.which)

    def replies(self, caption: Caption) -> list[str]:
        """The model's raw replies that a caption was read from."""
        return self._contents.replies_of(caption.id)

    def failed_replies(self, clip: str, model: str | None = None) -> list[tuple[str, str]]:
        """The model and raw reply of each failure on a clip, where a reply was kept."""
        contents = self._contents
        key = clip if clip in contents.clips else clip_key(clip)
        failed = {f.model for f in contents.failures if f.clip == key and model in (None, f.model)}
        return [
            (record.model or name, record.reply)
            for (own, name), record in contents.failure_records.items()
            if own == key and (record.model or name) in failed and record.reply is not None
        ]


def _revisions(contents: Contents, caption: Caption) -> list[HistoryEntry]:
    events = []
    for kind in PASS_KINDS:
        for each in chains(contents.file, kind, caption.id):
            stands = contents.standings.get((caption.id, Pass(each.key[1])))
            for revision in each.revisions:
                saved = contents.saved(each, revision)
                if stands and stands.counted.revision == revision.id:
                    state = "standing"
                elif revision in each.heads:
                    state = "latest" if revision is each.head else "forked"
                else:
                    state = "replaced"
                times = [note.at for note in notes_of(contents.file, revision)]
                texts = repairs_in(caption.originals(saved.which), saved.review)
                events.append(HistoryEntry(saved, texts, min(times, default=""), state))
    return events


def _state(contents: Contents, caption: Caption) -> str:
    if caption.id in contents.practice:
        return "practice"
    passes = [contents.standings.get((caption.id, which)) for which in caption.passes]
    if passes[0] is None:
        return "not reviewed"
    how = ", settled" if any(each and each.counted.is_ruling for each in passes) else ""
    how += ", a repeat" if any(each and each.carried_from for each in passes) else ""
    if passes[0].counted.accepted and any(each and not each.counted.accepted for each in passes):
        return f"windows fixed{how}"
    return f"{_in_words(passes[0].counted.review.outcome)}{how}"


def _in_words(outcome: Outcome) -> str:
    return "fixed" if outcome is Outcome.REJECTED else outcome
