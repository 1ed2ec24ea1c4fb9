"""Keeping one reference file to one set of models."""

from collections.abc import Sequence

from capreview.core.errors import Refusal
from capreview.core.words import listed, quoted
from capreview.formats.captions.structured import object_at
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references.drafting.journal import DraftJournal
from capreview.scoring.omnicap.references.drafting.order import Cast, DraftOrder
from capreview.scoring.omnicap.references.record import (
    APPROVED_BY,
    CHOSEN_BY,
    WRITTEN_BY,
    is_model_labelled,
)

_WRITING = ("--model", "--server-model")


def refuse_other_models(order: DraftOrder, videos: Sequence[Record], journal: DraftJournal) -> None:
    """A file that already has the drafts of several sets of models may carry on with any of them.

    Until it has a draft, only the writer is held to, whose replies would be paid for again.
    """
    earlier = [cast for video in videos if (cast := _cast_of(video, journal))]
    way_on = "or name another file with -o"
    if not earlier:
        begun = (cast for name, cast in journal.begun_by().items() if name not in journal.failures)
        earlier = [{part: cast[part] for part in _WRITING if part in cast} for cast in begun]
        way_on = f"name another file with -o, or delete {journal.path} to begin again"
    now = order.cast
    clashes = [_clashes(cast, now) for cast in earlier]
    if clashes and all(clashes):
        nearest = min(clashes, key=len)
        raise Refusal(
            f"{order.output}: it was begun with other models: {'; '.join(nearest)}. "
            f"Nothing was sent. Name the same models to carry on, {way_on}."
        )


def _cast_of(video: Record, journal: DraftJournal) -> Cast:
    """As far as the journal or else the record says. Empty for a video that is a person's work."""
    name = str(video.get("video_path"))
    writer = object_at(video, WRITTEN_BY).get("shots")
    if not writer:
        return {}
    if name in journal.casts:
        return journal.casts[name]
    if not (is_model_labelled(video) or journal.has_begun(name)):
        return {}
    approved = object_at(video, APPROVED_BY).get("shots")
    evaluators = sorted(map(str, approved)) if isinstance(approved, list) else []
    cast = {"--model": [str(writer)], "--evaluator": evaluators}
    if chooser := object_at(video, CHOSEN_BY).get("shots"):
        cast["--chooser"] = [str(chooser)]
    return cast


def _clashes(before: Cast, now: Cast) -> list[str]:
    return [
        f"{part} was {_in_words(names)}, and is now {_in_words(now.get(part, []))}"
        for part, names in before.items()
        if names != now.get(part, [])
    ]


def _in_words(names: list[str]) -> str:
    return listed(quoted(name, 200) for name in names) or "not given"
