"""Everything that has been saved about one caption."""

from __future__ import annotations

from dataclasses import dataclass, replace

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption, Pass
from capreview.core.model.clip import clip_key
from capreview.core.model.repairs import Repair, repairs_in
from capreview.core.model.standing import SavedReview
from capreview.core.words import quoted
from capreview.store.chains import chains, notes_of
from capreview.store.contents import Contents
from capreview.store.kinds import PASS_KINDS


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    """One revision of a review or ruling."""

    saved: SavedReview
    repairs: list[Repair]
    at: str
    """By the clock of the computer that saved it, which decides nothing."""
    state: str
    """`standing`, `latest`, `forked`, `replaced`, or `carried over` from an identical pass."""

    @property
    def heading(self) -> str:
        saved = self.saved
        who = f"ruling by {saved.reviewer}" if saved.is_ruling else saved.reviewer
        return f"{who}: {saved.review.outcome} ({self.state})"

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


def history(contents: Contents, caption: Caption) -> list[HistoryEntry]:
    """Pass by pass, each reviewer's revisions from the first, and then the rulings."""
    events = _revisions(contents, caption)
    for which in caption.passes:
        if carried := contents.carried.get((caption.id, which)):
            source = _revisions(contents, contents.captions[carried.counted.caption])
            taken = (each for each in source if each.saved.revision == carried.counted.revision)
            events += [replace(each, state="carried over") for each in taken]
    return sorted(events, key=lambda event: event.saved.which)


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


def captions_of(contents: Contents, clip: str, model: str | None) -> list[Caption]:
    """A clip's captions, or one model's of it. Refuses if there is none."""
    if model is not None:
        contents.require_model(model)
    key = clip if clip in contents.clips else clip_key(clip)
    found = [c for c in contents.captions.values() if c.clip == key and model in (None, c.model)]
    if not found:
        by = "" if model is None else f" by {quoted(model)}"
        raise Refusal(f"{contents.file.path}: it has no caption of the clip {quoted(clip)}{by}.")
    return found


def failed_replies(contents: Contents, clip: str, model: str | None) -> list[tuple[str, str]]:
    """The models and kept replies of the failures that count, of a clip or of one model on it."""
    key = clip if clip in contents.clips else clip_key(clip)
    failed = {f.model for f in contents.failures if f.clip == key and model in (None, f.model)}
    return [
        (record.model or name, record.reply)
        for (own, name), record in contents.failure_records.items()
        if own == key and (record.model or name) in failed and record.reply is not None
    ]
